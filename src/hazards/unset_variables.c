/* nvcc keeps a variable such as `float sum;` in a register, and does one of three things with it:
 *
 * - It reads the register before any write. Correct code has such registers too, as in
 *   `if (inside) x = a[i]; ...; if (inside) b[i] = x;`. So they start with a taint, and only a use
 *   is a finding.
 * - In a loop that it unrolls fully, it takes a NaN for the first value of a sum.
 * - It drops the code that depends on the variable, and warns.
 *
 * Registers start as zeros in code that is written by hand, so only compiled code is checked. */
#include "hazards/unset_variables.h"

#include "hazards/findings.h"
#include "hazards/taints.h"

static bool is_users_compiled_code(const Kernel *kernel) {
    return kernel->source_lines.count && !kernel->code.items[0].in_library;
}

/* nvcc's registers have names with a %. Those that our front end adds, such as the frame pointer,
 * start as zeros. */
static bool may_be_unset(const Kernel *kernel, const LoweredCode *code, const Operand *operand) {
    if (operand->kind != OPERAND_REGISTER)
        return false;
    const RegisterPlan *plan = &code->registers[operand->index];
    Span name = kernel->registers.items[operand->index].name;
    return plan->lifetime.read_before_written && name.length && name.at[0] == '%';
}

static bool has_folded_nan(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    Type type = instruction->modifiers.type;
    if ((opcode != OP_add && opcode != OP_sub && opcode != OP_mul && opcode != OP_fma) ||
        (type != F32 && type != F64))
        return false;
    EACH (const Operand, source, instruction->sources)
        if (source->kind == OPERAND_CONSTANT &&
            source->value == (type == F32 ? UINT64_C(0x7fc00000) : UINT64_C(0x7ff8) << 48))
            return true;
    return false;
}

/* Whether the line updates a variable, as `sum += x` and `sum = sum + x` do. */
static bool accumulates(Span text) {
    if (span_find(text, "+=") || span_find(text, "-=") || span_find(text, "*="))
        return true;
    Span variable = span_cut(&text, "=");
    return text.at && span_is_name(variable) &&
           span_find(text, phrase("%.*s", QUOTE(variable)).text);
}

static bool mentions_nan(const Kernel *kernel) {
    EACH (const SourceLocation, line, kernel->source_lines) {
        Span file = line->text.source ? span_of(line->text.source) : line->text;
        if (span_find(file, "NAN") || span_find(file, "quiet_NaN") || span_find(file, "nan(\"") ||
            span_find(file, "nanf(\""))
            return true;
    }
    return false;
}

UnsetVariables unset_variables_find(Arena *arena, const Kernel *kernel, const LoweredCode *code) {
    UnsetVariables unset = {.folded_pc = -1};
    if (!is_users_compiled_code(kernel))
        return unset;
    bool *is_listed = NEW(arena, bool, kernel->registers.count), is_in_first_run = true;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        is_in_first_run &= code->ops[pc].alu_run > 0;
        if (instruction->in_library)
            continue;
        if (unset.folded_pc < 0 && has_folded_nan(instruction) && instruction->source_line >= 0 &&
            accumulates(kernel->source_lines.items[instruction->source_line].text))
            unset.folded_pc = pc;
        for (int i = 0; i < instruction_read_count(instruction); i++) {
            const Operand *operand = instruction_operand(instruction, i);
            if (!may_be_unset(kernel, code, operand) || is_listed[operand->index])
                continue;
            is_listed[*APPEND(arena, unset.registers) = operand->index] = true;
            unset.are_read_at_once |= is_in_first_run;
        }
    }
    if (unset.folded_pc >= 0 && mentions_nan(kernel))
        unset.folded_pc = -1;
    return unset;
}

void unset_variables_taint(Checker *checker, WarpShadow *warp_shadow, Bitmask lanes) {
    EACH (const int, reg, checker->unset.registers)
        taints_fill(checker, warp_shadow, *reg, lanes,
                    &(Taint){.bits = UINT64_MAX,
                             .pc = NOT_YET_READ,
                             .origin = FROM_REGISTER,
                             .kind = TAINT_UNSET},
                    NULL);
}

bool unset_variables_are_folded(const Checker *checker) {
    return checker->unset.folded_pc >= 0 || checker->kernel->unset_variable.name.length;
}

/* If the run has met the variable itself, the compiler's warning would only repeat that finding. */
void unset_variables_report_folded(Checker *checker, const FunctionalResult *work) {
    int pc = checker->unset.folded_pc;
    Finding *finding = pc >= 0 && work->counts[pc].threads
                           ? findings_add(checker, HAZARD_UNINITIALIZED, pc, -1)
                           : NULL;
    if (finding)
        findings_describe(checker, finding,
                          "%s updates a variable that nothing has set, so the result is NaN.",
                          findings_line_text(checker, pc).text);
    const UnsetVariable *warned = &checker->kernel->unset_variable;
    finding = warned->name.length && !checker->found_counts[HAZARD_UNINITIALIZED]
                  ? findings_add(checker, HAZARD_UNINITIALIZED, 0, -1)
                  : NULL;
    if (!finding)
        return;
    finding->dropped_line = &warned->place;
    findings_describe(checker, finding,
                      "line %d uses '%.*s', which nothing has set, so the compiler may drop the "
                      "code that depends on it.",
                      warned->place.line, QUOTE(warned->name));
}
