/* Branches, calls, and what has no effect on values. */
#include "frontend/sass/translator.h"

/* A branch may have a predicate besides its guard. */
void take_second_guard(Translator *t) {
    if (!at_predicate(t))
        return;
    Operand second = take_condition(t), *predicate = &t->made.predicate;
    *predicate = !predicate->kind ? second
                                  : choice(t, choice(t, literal(U32, 1), literal(U32, 0), second),
                                           literal(U32, 0), *predicate);
}

static uint64_t code_address(Translator *t, Span text) {
    Operand address = symbol_value(t, text);
    if (address.kind != OPERAND_CONSTANT ||
        address.value >= (uint64_t)t->kernel->code.count * INSTRUCTION_BYTES)
        refuse_instruction(t);
    return address.value;
}

static void branch_to(Translator *t, Modifiers modifiers, OperandList sources, Span label) {
    become(t, OP_bra, modifiers, NO_OPERANDS, sources);
    t->made.target = (int)(code_address(t, label) / INSTRUCTION_BYTES);
}

void sass_branch(Translator *t) {
    Modifiers modifiers = {.mode = takes(t, "U") ? BRANCH_IF_ALL + takes(t, "ANY") : 0};
    int test = takes_one_of(t, "DIV CONV");
    modifiers.mode = test ? (uint8_t)(BRANCH_IF_DIVERGED - 1 + test) : modifiers.mode;
    take_second_guard(t);
    Operand member_mask =
        test && t->word_count - t->next_word == 2 ? take_source(t, U32) : literal(U32, UINT32_MAX);
    branch_to(t, modifiers, (OperandList){&member_mask, test != 0}, take_text(t));
}

/* For the control flow graph, a call leads to the next instruction, and the others to the end. */
static void jump_to(Translator *t, Opcode opcode, Operand address) {
    become(t, opcode, (Modifiers){0}, NO_OPERANDS, OPERANDS(address));
    t->made.effects |= JUMPS_INDIRECTLY;
    t->made.target = opcode == OP_call ? t->pc + 1 : t->kernel->code.count;
}

/* "R20 `(kernel)" or "R20 0x0": a register, and what it counts from. */
static Operand relative_address(Translator *t, Span text, uint64_t start) {
    Operand value = word_value(t, parse_word(span_cut(&text, " ")), U32);
    int64_t offset = 0;
    if (text.at && !read_integer(span_trim(text), &offset))
        offset = (int64_t)code_address(t, span_trim(text));
    start = (uint32_t)(start + offset);
    return start ? PART(t, add, AS(U32), value, literal(U32, start)) : value;
}

void sass_branch_by_table(Translator *t) {
    jump_to(t, OP_bra,
            relative_address(t, take_text(t), (uint64_t)(t->pc + 1) * INSTRUCTION_BYTES));
}

/* The driver's routines take their arguments from R4 on, and leave their result there. */
static bool call_routine(Translator *t, Span name) {
    Operand first = numbered(4, U64), second = numbered(6, U64);
    switch (place_in(name, "vprintf malloc free __assertfail")) {
    case 1:
        become(t, OP_call_vprintf, AS(U64), OPERANDS(lower_half(first)), OPERANDS(first, second));
        break;
    case 2: become(t, OP_call_malloc, AS(U64), OPERANDS(first), OPERANDS(first)); break;
    case 3: become(t, OP_call_free, AS(U64), NO_OPERANDS, OPERANDS(first)); break;
    case 4:
        become(t, OP_call_assertfail, AS(U64), NO_OPERANDS,
               OPERANDS(first, second, numbered(8, U32)));
        break;
    default: return false;
    }
    if (t->kernel->heap < 0 && (t->made.opcode == OP_call_malloc || t->made.opcode == OP_call_free))
        refuse_instruction(t);
    t->kernel->prints |= t->made.opcode == OP_call_vprintf;
    t->made.op_class = CLASS_INT;
    return true;
}

void sass_call_function(Translator *t) {
    bool is_absolute = needs_one_of(t, "REL ABS") == 2;
    needs_one_of(t, "NOINC");
    take_second_guard(t);
    Span text = take_text(t), name = text;
    if (!take_prefix(&name, "`(")) {
        Operand address = relative_address(t, text, 0);
        if (!is_absolute)
            jump_to(t, OP_call, address);
        else if (address.kind != OPERAND_REGISTER || address.index >= FIRST_UNIFORM ||
                 !call_routine(t, t->known[address.index].routine))
            jump_to(t, OP_call, native_pointer(t, address, false));
    } else if (take_prefix(&name, ".L")) {
        /* The way out of a long loop, which never returns. */
        branch_to(t, (Modifiers){0}, NO_OPERANDS, text);
    } else if (!call_routine(t, span_cut(&name, ")"))) {
        jump_to(t, OP_call, literal(U32, code_address(t, text)));
    }
}

void sass_return_from_call(Translator *t) {
    needs_one_of(t, "REL ABS");
    needs_one_of(t, "NODEC");
    take_second_guard(t);
    jump_to(t, OP_ret, relative_address(t, take_text(t), 0));
}

void sass_end_thread(Translator *t) {
    take_second_guard(t);
    become(t, OP_exit, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    t->made.target = t->kernel->code.count;
}

void sass_break_point(Translator *t) {
    needs_one_of(t, "TRAP INT");
    t->next_word = t->word_count;
    become(t, OP_trap, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

void sass_read_address(Translator *t) {
    Operand result = take_result(t, U64);
    give(t, result,
         literal(U64, has_word(t) ? code_address(t, take_text(t))
                                  : (uint64_t)t->pc * INSTRUCTION_BYTES));
}

/* Every access here takes effect at once, so a fence has nothing to do. */
void sass_no_effect(Translator *t) {
    t->sass->may_spin |= place_in(t->name, "YIELD NANOSLEEP") != 0;
    t->untaken = 0;
    t->next_word = t->word_count;
    become(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}
