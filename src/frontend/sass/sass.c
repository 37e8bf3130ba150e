/* From the segments of a listing to a kernel. */
#include "frontend/sass/translator.h"
#include "host/files.h"
#include "isa/flow.h"

enum { RESERVED_ON_HOPPER = 1024, ALL_REGISTERS = FIRST_TEMPORARY + MAX_TEMPORARIES };

typedef LIST(const Segment *) Segments;

static void add_segment(Translator *t, Segments *segments, const Segment *segment) {
    int64_t *base = &t->bases[segment - t->all->segments.items];
    if (*base >= 0 || segment->lines.count == 0)
        return;
    *base = (int64_t)t->kernel->code.count * INSTRUCTION_BYTES;
    *APPEND(t->loader->arena, *segments) = segment;
    t->kernel->code.count += segment->lines.count;
    if (t->kernel->code.count > MAX_INSTRUCTIONS)
        fail(t->loader, segment->name,
             "the machine code has more instructions than the limit of %s",
             grouped(MAX_INSTRUCTIONS).text);
}

static void add_function(Translator *t, Segments *segments, Span name) {
    const Label *label = find_label(t->all, name);
    if (label)
        add_segment(t, segments, &t->all->segments.items[label->segment]);
}

/* In linked code each function has a segment of its own. Those that the kernel may call follow it.
 */
static Segments find_code(Translator *t) {
    const Kernel *ptx = t->machine->ptx;
    const Segment *own = find_segment(t->loader->arena, t->all, ".text.", ptx->entry);
    Segments segments = {0};
    t->bases = NEW(t->loader->arena, int64_t, t->all->segments.count);
    memset(t->bases, -1, t->all->segments.count * sizeof *t->bases);
    if (!own || own->lines.count == 0)
        fail(t->loader, t->all->text, "the listing has no code for the kernel '%.*s'",
             QUOTE(ptx->entry));
    add_segment(t, &segments, own);
    EACH (const Subroutine, function, ptx->subroutines)
        add_function(t, &segments, function->name);
    for (int i = 0; i < segments.count; i++) {
        EACH (const Line, line, segments.items[i]->lines) {
            Span rest = line->text;
            span_cut(&rest, "`(");
            if (rest.at)
                add_function(t, &segments, span_cut(&rest, ")"));
        }
    }
    return segments;
}

/* The comments go from the innermost line outwards, and the PTX knows which of them are the user's.
 */
static int origin_of(const Kernel *kernel, Span places) {
    for (Span rest = places; rest.at;) {
        span_cut(&rest, "\"");
        Span path = rest.at ? span_cut(&rest, "\", line ") : rest, file = path;
        while (path.at)
            file = span_cut(&path, "/");
        int line = 0;
        for (int i = 0;
             rest.at && i < MIN(rest.length, 9) && rest.at[i] >= '0' && rest.at[i] <= '9'; i++)
            line = 10 * line + rest.at[i] - '0';
        EACH (const Origin, origin, kernel->origins)
            if (line && origin->line == line && span_equals(file, origin->file))
                return (int)(origin - kernel->origins.items);
    }
    return -1;
}

static void translate_segment(Translator *t, const Segment *segment) {
    int origin = -1;
    t->end = segment->lines.items + segment->lines.count;
    for (t->line = segment->lines.items; t->line < t->end; t->line++) {
        const Line *line = t->line;
        /* A line that is not the user's, such as one of a division, goes with the last that is. */
        bool moves = line == segment->lines.items || line->places.at != line[-1].places.at;
        int own = moves ? origin_of(t->kernel, line->places) : -1;
        origin = own < 0 ? origin : own;
        t->made = (Instruction){.array = -1,
                                .line = line->line,
                                .origin = origin,
                                .text = line->text,
                                .label = line->label,
                                .address = line->address};
        translate(t);
        t->kernel->code.items[t->pc++] = t->made;
    }
}

/* The code ends with a branch to itself and some NOPs, which nothing reaches. */
static void drop_padding(Kernel *kernel) {
    Instruction *code = kernel->code.items;
    int count = kernel->code.count, end = count;
    while (end > 1 && code[end - 1].opcode == OP_nop)
        end--;
    if (end < 2 || code[end - 1].opcode != OP_bra || code[end - 1].target != end - 1 ||
        !is_branch(&code[end - 2]) || is_guarded(&code[end - 2]))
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
    for (int i = 0; i < operand_count(instruction); i++)
        if (operand_at(instruction, i)->kind == OPERAND_REGISTER)
            visit((Operand *)operand_at(instruction, i), context);
    EACH (Instruction, part, instruction->parts)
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

static int add_register(Translator *t, const char *name, Type type) {
    *APPEND(t->loader->arena, t->kernel->registers) = (Register){.name = span_literal(name), type};
    return t->kernel->registers.count - 1;
}

/* Those that the listing does not show have no name. */
static const char *register_name(Arena *arena, int number) {
    return number < FIRST_UNIFORM             ? formatted(arena, "R%d", number)
           : number < FIRST_PREDICATE         ? formatted(arena, "UR%d", number - FIRST_UNIFORM)
           : number < FIRST_UNIFORM_PREDICATE ? formatted(arena, "P%d", number - FIRST_PREDICATE)
           : number < FIRST_BARRIER  ? formatted(arena, "UP%d", number - FIRST_UNIFORM_PREDICATE)
           : number < BARRIER_RESULT ? formatted(arena, "B%d", number - FIRST_BARRIER)
                                     : "";
}

static void keep_used_registers(Translator *t) {
    Type types[ALL_REGISTERS] = {0};
    int numbers[ALL_REGISTERS] = {0};
    EACH (Instruction, instruction, t->kernel->code)
        visit_registers(instruction, note_type, types);
    for (int number = 0; number < ALL_REGISTERS; number++)
        if (types[number])
            numbers[number] =
                add_register(t, register_name(t->loader->arena, number), types[number]);
    EACH (Instruction, instruction, t->kernel->code)
        visit_registers(instruction, renumber, numbers);
}

static void add_waits(Translator *t) {
    MachineCode *machine = t->machine;
    machine->stall_register = add_register(t, "", NO_TYPE);
    for (int counter = 0; counter < COUNTERS; counter++) {
        int depth = 1;
        EACH (const Instruction, instruction, t->kernel->code)
            if (instruction->control.lowered == counter)
                depth = MAX(depth, instruction->control.down_to + 1);
        machine->counters[counter].first = t->kernel->registers.count;
        for (machine->counters[counter].depth = depth; depth > 0; depth--)
            add_register(t, "", NO_TYPE);
    }
    int copies = add_register(t, "", NO_TYPE);
    *APPEND(t->loader->arena, t->kernel->copy_groups) = copies;
}

/* ptxas lays shared variables out as they are declared, and nvlink by alignment and then by size.
 */
static bool lies_before(const Symbol *a, const Symbol *b, bool is_linked) {
    if (is_linked && (a->alignment != b->alignment || symbol_bytes(a) != symbol_bytes(b)))
        return a->alignment != b->alignment ? a->alignment > b->alignment
                                            : symbol_bytes(a) < symbol_bytes(b);
    return a->declared.at < b->declared.at;
}

/* The listing gives only the sum, so the places are a guess, which no value depends on. */
static void place_shared(Translator *t, bool is_linked) {
    Kernel *kernel = t->kernel;
    MachineCode *machine = t->machine;
    const Segment *segment = find_segment(t->loader->arena, t->all, ".nv.shared.", kernel->entry);
    Symbol *symbols = NEW(t->loader->arena, Symbol, kernel->symbols.list.count);
    LIST(Symbol *) order = {0};
    for (int i = 0; i < kernel->symbols.list.count; i++) {
        Symbol *symbol = memcpy(&symbols[i], &kernel->symbols.list.items[i], sizeof *symbol);
        if (symbol->space != SPACE_SHARED)
            continue;
        machine->scratch_bytes += symbol->is_hidden ? symbol_bytes(symbol) : 0;
        symbol->length = symbol->is_hidden ? 0 : symbol->length;
        Symbol **at = APPEND(t->loader->arena, order);
        for (; at > order.items && lies_before(symbol, at[-1], is_linked); at--)
            at[0] = at[-1];
        *at = symbol;
    }
    kernel->symbols.list.items = symbols;
    machine->shared_start = machine->chip >= HOPPER ? RESERVED_ON_HOPPER : 0;
    int64_t next = machine->shared_start, end = MAX(segment ? segment->size : 0, next);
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

static int64_t fact_of(const Translator *t, Fact fact) {
    const Name *found = names_find(&t->all->facts[fact], t->kernel->entry);
    return found ? found->value : 0;
}

static void read_facts(Translator *t) {
    /* With recursion there is no least size of the stack, and the launch adds one. */
    int64_t stack = fact_of(t, FACT_STACK) < UINT32_MAX ? fact_of(t, FACT_STACK) : 0;
    t->kernel->local_bytes = round_up(MAX(stack, fact_of(t, FACT_FRAME)), FRAME_UNIT);
    t->machine->registers = (int)MIN(fact_of(t, FACT_REGISTERS), FIRST_UNIFORM);
    if (!t->machine->registers)
        fail(
            t->loader, t->all->text,
            "the listing does not give the kernel's count of registers; keep its section .nv.info");
    if (t->kernel->local_bytes > MAX_LOCAL_BYTES)
        fail(t->loader, t->all->text, "a thread's local data is larger than the limit of %s",
             byte_size(MAX_LOCAL_BYTES).text);
}

const Kernel *sass_kernel(Loader *loader, const Disassembly *all, const Kernel *ptx) {
    if (all->chip < FIRST_CHIP || all->chip > LAST_CHIP)
        fail(loader, all->text,
             "this is machine code for sm_%d, and Warploom reads that for sm_%d to sm_%d",
             all->chip, FIRST_CHIP, LAST_CHIP);
    Arena *scratch = arena_scratch(loader->arena);
    Translator *t = NEW(scratch, Translator, 1);
    *t = (Translator){.loader = loader,
                      .all = all,
                      .kernel = NEW(loader->arena, Kernel, 1),
                      .machine = NEW(loader->arena, MachineCode, 1)};
    Kernel *kernel = t->kernel;
    *t->machine = (MachineCode){.chip = all->chip, .ptx = ptx};
    *kernel = *ptx;
    memset(&kernel->code, 0, sizeof kernel->code);
    memset(&kernel->registers, 0, sizeof kernel->registers);
    memset(&kernel->subroutines, 0, sizeof kernel->subroutines);
    memset(&kernel->copy_groups, 0, sizeof kernel->copy_groups);
    kernel->machine = t->machine;
    Segments segments = find_code(t);
    kernel->code.items = NEW(loader->arena, Instruction, kernel->code.count);
    read_facts(t);
    place_shared(t, segments.count > 1);
    build_banks(t);
    EACH (const Segment *, segment, segments)
        translate_segment(t, *segment);
    drop_padding(kernel);
    keep_used_registers(t);
    add_waits(t);
    find_rejoin_points(loader->arena, kernel);
    arena_free(scratch);
    return kernel;
}
