/* An access that lands in a neighbouring array is no fault on a GPU, so no engine sees it.
 *
 * We find for each register the one array that its value is derived from, if there is one: an
 * address or a pointer argument starts a derivation, and copies and added offsets pass it on.
 * Anything else that is done to a pointer, or a choice between two, makes the array unknown, and
 * such an access is not checked. */
#include "hazards/bounds.h"

#include "hazards/findings.h"
#include "simt/address_names.h"

/* A register's base is an index into the list of extents, or else: not yet seen, a plain number, or
 * a pointer into an array that is not known. */
enum { UNSEEN = -1, NUMBER = -2, UNKNOWN = -3 };

typedef struct {
    Checker *checker;
    LIST(ArrayExtent) extents;
    int *bases; /* for each register */
} Derivation;

static int base_for(Derivation *job, StateSpace space, uint64_t begin, int64_t size,
                    uint64_t pointer) {
    ArrayExtent extent = {.space = space,
                          .begin = begin,
                          .size = (uint64_t)size,
                          .pointer = pointer,
                          .is_confirmed = pointer == begin};
    for (int i = 0; i < job->extents.count; i++)
        if (job->extents.items[i].pointer == extent.pointer &&
            job->extents.items[i].size == extent.size)
            return i;
    *APPEND(job->checker->arena, job->extents) = extent;
    return job->extents.count - 1;
}

static int base_of(Derivation *job, const Operand *operand) {
    const Launch *launch = job->checker->launch;
    if (operand->kind == OPERAND_REGISTER)
        return job->bases[operand->index];
    if (operand->kind == OPERAND_ADDRESS && operand->index == DYNAMIC_SHARED) {
        uint64_t begin = (uint64_t)launch->kernel->dynamic_shared;
        return base_for(job, SPACE_SHARED, begin, launch->shared_bytes, begin);
    }
    if (operand->kind == OPERAND_ADDRESS) {
        const Symbol *symbol = &launch->kernel->symbols.list.items[operand->index];
        uint64_t begin = launch->addresses[operand->index];
        return symbol->is_hidden ? UNKNOWN
                                 : base_for(job, symbol->space, begin, symbol_bytes(symbol), begin);
    }
    if (operand->kind != OPERAND_PARAMETER || type_bytes(operand->type) != sizeof(uint64_t))
        return NUMBER;
    uint64_t value = load_bits(launch->parameters + operand->value, sizeof value);
    const Allocation *allocation = memory_nearest(job->checker->memory, value);
    return allocation_holds(allocation, value)
               ? base_for(job, SPACE_GLOBAL, allocation->address, allocation->size, value)
           : value < GLOBAL_BASE ? NUMBER
                                 : UNKNOWN;
}

static int derive(Derivation *job, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    int base = NUMBER;
    for (int i = 0; is_arithmetic(opcode) && i < instruction->sources.count; i++) {
        int own = base_of(job, &instruction->sources.items[i]);
        bool passes_on = opcode == OP_add || opcode == OP_cvta || opcode == OP_cvt ||
                         (opcode == OP_mov && !instruction->packs) ||
                         (opcode == OP_mad && i == 2) || (opcode == OP_sub && i == 0);
        if (own == UNSEEN)
            return UNSEEN;
        base = own == NUMBER ? base : base == NUMBER && passes_on ? own : UNKNOWN;
    }
    /* A wide number from memory may be a pointer, or the distance between two. */
    bool is_wide = type_bytes(instruction->results.items[0].type) == sizeof(uint64_t);
    return !is_arithmetic(opcode) && is_wide ? UNKNOWN : base;
}

ArrayExtent **bounds_find_extents(Checker *checker) {
    enum { MOST_ROUNDS = 32 };
    const Kernel *kernel = checker->kernel;
    Derivation job = {.checker = checker,
                      .bases = NEW(checker->arena, int, kernel->registers.count)};
    ArrayExtent **extents = NEW(checker->arena, ArrayExtent *, kernel->code.count);
    for (int reg = 0; reg < kernel->registers.count; reg++)
        job.bases[reg] = UNSEEN;
    bool changes = true;
    for (int round = 0; changes && round < MOST_ROUNDS; round++) {
        changes = false;
        EACH (const Instruction, instruction, kernel->code) {
            int base = instruction->results.count ? derive(&job, instruction) : UNSEEN;
            EACH (const Operand, result, instruction->results) {
                int *known = result->kind == OPERAND_REGISTER ? &job.bases[result->index] : &base;
                if (base == UNSEEN || *known == base || *known == UNKNOWN)
                    continue;
                *known = *known == UNSEEN ? base : UNKNOWN;
                changes = true;
            }
        }
    }
    int *bases = NEW(checker->arena, int, kernel->code.count);
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        bool is_plain = is_plain_access(instruction) && instruction->indexed_symbol < 0;
        bases[pc] = is_plain && !changes ? base_of(&job, instruction->sources.items) : UNKNOWN;
    }
    /* The list of extents has stopped growing, so its items stay where they are. */
    for (int pc = 0; job.extents.items && pc < kernel->code.count; pc++)
        if (bases[pc] >= 0 && job.extents.items[bases[pc]].size)
            extents[pc] = &job.extents.items[bases[pc]];
    return extents;
}

bool bounds_find_stored_arrays(Checker *checker) {
    const Kernel *kernel = checker->kernel;
    bool knows_all = true;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        ArrayExtent extent = checker->extents[pc] ? *checker->extents[pc] : (ArrayExtent){0};
        if (instruction->indexed_symbol >= 0)
            extent = (ArrayExtent){
                .space = kernel->symbols.list.items[instruction->indexed_symbol].space,
                .begin = checker->launch->addresses[instruction->indexed_symbol],
                .size = 1};
        StateSpace space = extent.size ? extent.space : instruction->modifiers.space;
        if (!(instruction->effects & STORES) || space == SPACE_SHARED || space == SPACE_LOCAL ||
            instruction->opcode == OP_cp_async)
            continue;
        Allocation *allocation = extent.size ? memory_nearest(checker->memory, extent.begin) : NULL;
        if (allocation)
            int_map_set(&checker->stored_to, allocation->index, allocation);
        knows_all &= allocation != NULL;
    }
    return knows_all;
}

void bounds_check_access(Checker *checker, const Access *access) {
    ArrayExtent *extent = checker->extents[checker->pc];
    if (!extent || extent->space != access->space)
        return;
    uint64_t end = extent->begin + extent->size;
    bool is_inside = access->lowest >= extent->begin && access->highest + access->bytes <= end;
    /* Any block may confirm an extent, so a checker that sees only some leaves extents alone. */
    if (checker->sees_part) {
        checker->needs_all_blocks |= !is_inside;
        return;
    }
    if (is_inside) {
        extent->is_confirmed = true;
        return;
    }
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        if (address >= extent->begin && address + access->bytes <= end) {
            extent->is_confirmed = true;
            continue;
        }
        PendingFinding *pending_finding = findings_count(checker, HAZARD_BOUNDS, checker->pc, -1);
        if (pending_finding->extent &&
            (pending_finding->extent->is_confirmed || !extent->is_confirmed))
            continue;
        Finding *finding = &pending_finding->finding;
        pending_finding->extent = extent;
        Type type = checker->op->instruction->modifiers.type;
        ArrayElement first = array_element_declared(checker->launch, checker->memory, access->space,
                                                    (int64_t)extent->begin, type);
        finding->space = access->space;
        finding->address = address;
        findings_describe(
            checker, finding,
            "%s %s %s on %s, but the array has %s, so this lands on %s. Check the index.",
            findings_thread_text(checker, checker_thread(checker, lane)).text,
            access->stores ? "writes" : "reads",
            array_element_text(&first, (int64_t)(address - extent->begin), 0).text,
            findings_line_text(checker, checker->pc).text, array_size_text(&first).text,
            findings_element_text(checker, checker->pc, access->space, address).text);
    }
}
