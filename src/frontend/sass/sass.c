/* Builds a kernel from the sections of a SASS listing: finds its code, lays out its shared
 * memory, translates each line, and numbers its registers. */
#include "frontend/sass/sass.h"

#include "frontend/sass/constant_banks.h"
#include "frontend/sass/dispatch.h"
#include "frontend/sass/translator.h"
#include "isa/flow.h"

/* Hopper reserves the first bytes of each block's shared memory for the system. */
enum { RESERVED_ON_HOPPER = 1024, ALL_REGISTERS = FIRST_TEMPORARY + MAX_TEMPORARIES };

typedef LIST(const SassSection *) SassSections;

static void add_section(SassTranslator *t, SassSections *sections, const SassSection *section) {
    int64_t *base = &t->section_starts[section - t->listing->sections.items];
    if (*base >= 0 || section->lines.count == 0)
        return;
    *base = (int64_t)t->kernel->code.count * INSTRUCTION_BYTES;
    *APPEND(t->errors->arena, *sections) = section;
    t->kernel->code.count += section->lines.count;
    if (t->kernel->code.count > MAX_INSTRUCTIONS)
        error_raise(t->errors, section->name,
                    "the machine code has more instructions than the limit of %s",
                    phrase_number(MAX_INSTRUCTIONS).text);
}

static void add_function(SassTranslator *t, SassSections *sections, Span name) {
    const SassLabel *label = disassembly_find_label(t->listing, name);
    if (label)
        add_section(t, sections, &t->listing->sections.items[label->section]);
}

/* In linked code each function has its own section. The sections of the functions that the
 * kernel may call are placed after the kernel's section. */
static SassSections find_code(SassTranslator *t) {
    const Kernel *ptx = t->sass->ptx;
    const SassSection *own =
        disassembly_find_section(t->errors->arena, t->listing, ".text.", ptx->entry);
    SassSections sections = {0};
    t->section_starts = NEW(t->errors->arena, int64_t, t->listing->sections.count);
    memset(t->section_starts, -1, t->listing->sections.count * sizeof *t->section_starts);
    if (!own || own->lines.count == 0)
        error_raise(t->errors, t->listing->text, "the listing has no code for the kernel '%.*s'",
                    QUOTE(ptx->entry));
    add_section(t, &sections, own);
    EACH (const Subroutine, function, ptx->subroutines)
        add_function(t, &sections, function->name);
    for (int i = 0; i < sections.count; i++) {
        EACH (const SassLine, line, sections.items[i]->lines) {
            Span rest = line->text;
            span_cut(&rest, "`(");
            if (rest.at)
                add_function(t, &sections, span_cut(&rest, ")"));
        }
    }
    return sections;
}

/* The index of the first source line in the comments that the PTX kernel also has, or -1. The
 * comments go from the innermost inlined line outwards, and the PTX kernel has only the user's
 * lines. */
static int find_source_line(const Kernel *kernel, Span line_comments) {
    for (Span rest = line_comments; rest.at;) {
        span_cut(&rest, "\"");
        Span path = rest.at ? span_cut(&rest, "\", line ") : rest, file = path;
        while (path.at)
            file = span_cut(&path, "/");
        int line = 0;
        for (int i = 0;
             rest.at && i < MIN(rest.length, 9) && rest.at[i] >= '0' && rest.at[i] <= '9'; i++)
            line = 10 * line + rest.at[i] - '0';
        EACH (const SourceLocation, source_line, kernel->source_lines)
            if (line && source_line->line == line && span_equals(file, source_line->file))
                return (int)(source_line - kernel->source_lines.items);
    }
    return -1;
}

/* `callers` has, for the first pc of each routine, one more than the source line of a call of it.
 */
static void note_call(const SassTranslator *t, int *callers) {
    const Instruction *call = &t->instruction;
    if (call->opcode != OP_call || !call->sources.count ||
        call->sources.items->kind != OPERAND_CONSTANT)
        return;
    uint64_t pc = call->sources.items->value / INSTRUCTION_BYTES;
    if (pc < (uint64_t)t->kernel->code.count && !callers[pc])
        callers[pc] = call->source_line + 1;
}

static void translate_section(SassTranslator *t, const SassSection *section) {
    int source_line = -1, *callers = NEW(t->errors->arena, int, t->kernel->code.count);
    t->end = section->lines.items + section->lines.count;
    for (t->line = section->lines.items; t->line < t->end; t->line++) {
        const SassLine *line = t->line;
        /* A routine with no line of the user's, such as that for a division, is charged to its
         * first call. Other such code is charged to the user's latest line. */
        bool moves =
            line == section->lines.items || line->line_comments.at != line[-1].line_comments.at;
        int own = moves ? find_source_line(t->kernel, line->line_comments) : -1;
        source_line = own >= 0 ? own : callers[t->pc] ? callers[t->pc] - 1 : source_line;
        t->instruction = (Instruction){.indexed_symbol = -1,
                                       .line = line->line,
                                       .source_line = source_line,
                                       .text = line->text,
                                       .label = line->label,
                                       .address = line->address};
        sass_translate_line(t);
        note_call(t, callers);
        t->kernel->code.items[t->pc++] = t->instruction;
    }
}

/* A BSYNC has no line of its own. It runs in all lanes again, so it is charged to the first branch
 * that leads to it, and not to the end of that branch's body. */
static void place_reconvergences(Kernel *kernel) {
    Instruction *code = kernel->code.items;
    for (int pc = kernel->code.count - 1; pc >= 0; pc--)
        if (is_branch(&code[pc]) && code[pc].target > pc && code[pc].target < kernel->code.count &&
            code[code[pc].target].modifiers.is_bsync)
            code[code[pc].target].source_line = code[pc].source_line;
}

/* Drops the padding at the end of the code: a branch to itself and some NOPs, which nothing
 * reaches. */
static void drop_padding(Kernel *kernel) {
    Instruction *code = kernel->code.items;
    int count = kernel->code.count, end = count;
    while (end > 1 && code[end - 1].opcode == OP_nop)
        end--;
    if (end < 2 || code[end - 1].opcode != OP_bra || code[end - 1].target != end - 1 ||
        !is_branch(&code[end - 2]) || is_predicated(&code[end - 2]))
        return;
    for (int pc = 0; pc < end - 1; pc++)
        if (code[pc].target >= end - 1 && code[pc].target < count)
            return;
    kernel->code.count = end - 1;
    for (int pc = 0; pc < end - 1; pc++)
        code[pc].target = MIN(code[pc].target, end - 1);
}

static void visit_registers(Instruction *instruction, void (*visit)(Operand *, void *),
                            void *context) {
    for (int i = 0; i < instruction_operand_count(instruction); i++)
        if (instruction_operand(instruction, i)->kind == OPERAND_REGISTER)
            visit((Operand *)instruction_operand(instruction, i), context);
    EACH (Instruction, part, instruction->micro_ops)
        visit_registers(part, visit, context);
}

static void note_type(Operand *operand, void *context) {
    Type *types = context;
    for (int i = operand->index; i <= operand->index + operand->paired; i++)
        if (!types[i] || (operand->type == F32 && types[i] != PRED))
            types[i] = operand->paired                                           ? B32
                       : type_bytes(operand->type) == 4 || operand->type == PRED ? operand->type
                                                                                 : U32;
}

static void renumber(Operand *operand, void *context) {
    operand->index = ((const int *)context)[operand->index];
}

static int add_register(SassTranslator *t, const char *name, Type type) {
    *APPEND(t->errors->arena, t->kernel->registers) =
        (Register){.name = span_literal(name), .type = type};
    return t->kernel->registers.count - 1;
}

/* A register that the listing does not show, such as a temporary, has an empty name. */
static const char *register_name(Arena *arena, int number) {
    return number < FIRST_UNIFORM             ? arena_format(arena, "R%d", number)
           : number < FIRST_PREDICATE         ? arena_format(arena, "UR%d", number - FIRST_UNIFORM)
           : number < FIRST_UNIFORM_PREDICATE ? arena_format(arena, "P%d", number - FIRST_PREDICATE)
           : number < FIRST_CONVERGENCE_BARRIER
               ? arena_format(arena, "UP%d", number - FIRST_UNIFORM_PREDICATE)
           : number < BARRIER_RESULT
               ? arena_format(arena, "B%d", number - FIRST_CONVERGENCE_BARRIER)
               : "";
}

/* Gives the kernel only the registers that its code names, and renumbers the operands to match. */
static void keep_used_registers(SassTranslator *t) {
    Type types[ALL_REGISTERS] = {0};
    int numbers[ALL_REGISTERS] = {0};
    EACH (Instruction, instruction, t->kernel->code)
        visit_registers(instruction, note_type, types);
    for (int number = 0; number < ALL_REGISTERS; number++)
        if (types[number])
            numbers[number] =
                add_register(t, register_name(t->errors->arena, number), types[number]);
    EACH (Instruction, instruction, t->kernel->code)
        visit_registers(instruction, renumber, numbers);
}

/* Adds the pseudo-registers through which the timed engine waits for stall counts, scoreboard
 * barriers and asynchronous copies. */
static void add_wait_registers(SassTranslator *t) {
    SassInfo *sass = t->sass;
    sass->stall_register = add_register(t, "", NO_TYPE);
    for (int barrier = 0; barrier < SCOREBOARD_BARRIERS; barrier++) {
        int depth = 1;
        EACH (const Instruction, instruction, t->kernel->code)
            if (instruction->control.depbar_barrier == barrier)
                depth = MAX(depth, instruction->control.depbar_count + 1);
        sass->scoreboard_barriers[barrier].first = t->kernel->registers.count;
        for (sass->scoreboard_barriers[barrier].depth = depth; depth > 0; depth--)
            add_register(t, "", NO_TYPE);
    }
    int copies = add_register(t, "", NO_TYPE);
    *APPEND(t->errors->arena, t->kernel->copy_groups) = copies;
}

/* ptxas lays shared variables out in the order of their declarations. nvlink sorts them by
 * alignment and then by size. */
static bool is_placed_before(const Symbol *a, const Symbol *b, bool is_linked) {
    if (is_linked && (a->alignment != b->alignment || symbol_bytes(a) != symbol_bytes(b)))
        return a->alignment != b->alignment ? a->alignment > b->alignment
                                            : symbol_bytes(a) < symbol_bytes(b);
    return a->declared.at < b->declared.at;
}

/* The listing gives only the total of shared memory, so the variables' offsets are a guess. No
 * computed value depends on the guess. */
static void place_shared(SassTranslator *t, bool is_linked) {
    Kernel *kernel = t->kernel;
    SassInfo *sass = t->sass;
    const SassSection *section =
        disassembly_find_section(t->errors->arena, t->listing, ".nv.shared.", kernel->entry);
    Symbol *symbols = NEW(t->errors->arena, Symbol, kernel->symbols.list.count);
    LIST(Symbol *) order = {0};
    for (int i = 0; i < kernel->symbols.list.count; i++) {
        Symbol *symbol = memcpy(&symbols[i], &kernel->symbols.list.items[i], sizeof *symbol);
        if (symbol->space != SPACE_SHARED)
            continue;
        sass->scratch_bytes += symbol->is_hidden ? symbol_bytes(symbol) : 0;
        symbol->length = symbol->is_hidden ? 0 : symbol->length;
        Symbol **at = APPEND(t->errors->arena, order);
        for (; at > order.items && is_placed_before(symbol, at[-1], is_linked); at--)
            at[0] = at[-1];
        *at = symbol;
    }
    kernel->symbols.list.items = symbols;
    sass->shared_start = sass->chip >= HOPPER ? RESERVED_ON_HOPPER : 0;
    int64_t next = sass->shared_start, end = MAX(section ? section->size : 0, next);
    EACH (Symbol *, at, order) {
        Symbol *symbol = *at;
        next = round_up(next, symbol->alignment);
        bool fits = next + symbol_bytes(symbol) <= end;
        symbol->offset = fits ? (uint32_t)next : 0;
        symbol->length = fits ? symbol->length : 0;
        next += symbol_bytes(symbol);
    }
    kernel->symbols.shared_bytes = end;
    kernel->dynamic_shared = round_up(end, MAX(kernel->dynamic_alignment, 1));
}

static int64_t attribute_of(const SassTranslator *t, NvInfoAttribute attribute) {
    const Name *found = names_find(&t->listing->attributes[attribute], t->kernel->entry);
    return found ? found->value : 0;
}

static void read_attributes(SassTranslator *t) {
    /* A recursive kernel has no minimum stack size, and the launch adds a stack for it. */
    int64_t stack = attribute_of(t, NV_INFO_MIN_STACK_SIZE) < UINT32_MAX
                        ? attribute_of(t, NV_INFO_MIN_STACK_SIZE)
                        : 0;
    t->kernel->local_bytes =
        round_up(MAX(stack, attribute_of(t, NV_INFO_FRAME_SIZE)), FRAME_ALIGNMENT);
    t->sass->registers = (int)MIN(attribute_of(t, NV_INFO_REGISTERS), FIRST_UNIFORM);
    if (!t->sass->registers)
        error_raise(
            t->errors, t->listing->text,
            "the listing does not give the kernel's count of registers; keep its section .nv.info");
    if (t->kernel->local_bytes > MAX_LOCAL_BYTES)
        error_raise(t->errors, t->listing->text,
                    "a thread's local data is larger than the limit of %s",
                    phrase_bytes(MAX_LOCAL_BYTES).text);
}

const Kernel *sass_kernel(ErrorContext *errors, const Disassembly *listing, const Kernel *ptx) {
    if (listing->chip < SASS_FIRST_CHIP || listing->chip > SASS_LAST_CHIP)
        error_raise(errors, listing->text,
                    "this is machine code for sm_%d, and Warploom reads that for sm_%d to sm_%d",
                    listing->chip, SASS_FIRST_CHIP, SASS_LAST_CHIP);
    Arena *scratch = arena_scratch(errors->arena);
    SassTranslator *t = NEW(scratch, SassTranslator, 1);
    *t = (SassTranslator){.errors = errors,
                          .listing = listing,
                          .kernel = NEW(errors->arena, Kernel, 1),
                          .sass = NEW(errors->arena, SassInfo, 1)};
    Kernel *kernel = t->kernel;
    *t->sass = (SassInfo){.chip = listing->chip, .ptx = ptx};
    *kernel = *ptx;
    memset(&kernel->code, 0, sizeof kernel->code);
    memset(&kernel->registers, 0, sizeof kernel->registers);
    memset(&kernel->subroutines, 0, sizeof kernel->subroutines);
    memset(&kernel->copy_groups, 0, sizeof kernel->copy_groups);
    kernel->scopes = NULL;
    kernel->sass = t->sass;
    SassSections sections = find_code(t);
    kernel->code.items = NEW(errors->arena, Instruction, kernel->code.count);
    read_attributes(t);
    place_shared(t, sections.count > 1);
    sass_build_constant_banks(t);
    EACH (const SassSection *, section, sections)
        translate_section(t, *section);
    drop_padding(kernel);
    place_reconvergences(kernel);
    keep_used_registers(t);
    add_wait_registers(t);
    flow_find_reconvergence_points(errors->arena, kernel);
    arena_free(scratch);
    return kernel;
}
