#include "isa/liveness.h"

#include "isa/flow.h"

/* A budget of steps keeps the analysis linear in the kernel's length. Once the budget is spent,
 * the remaining registers count as always live. */
enum { STEPS_FOR_EACH_INSTRUCTION = 200, SPARE_STEPS = 1000000 };

typedef struct {
    const Kernel *kernel;
    Arena *arena;
    IntLists predecessors, readers;
    int *seen; /* for each pc, one plus the last register that was found live on entry */
    int *pending;
    int64_t steps_left;
} LivenessWalk;

static LivenessWalk start_walk(Arena *arena, const Kernel *kernel) {
    int length = kernel->code.count, count = 0;
    LivenessWalk walk = {.kernel = kernel,
                         .arena = arena_scratch(arena),
                         .steps_left = (int64_t)length * STEPS_FOR_EACH_INSTRUCTION + SPARE_STEPS};
    size_t most = 0;
    EACH (const Instruction, instruction, kernel->code)
        most += instruction_read_count(instruction);
    int(*reads)[2] = arena_take(walk.arena, most, sizeof *reads);
    for (int pc = 0; pc < length; pc++) {
        for (int i = 0; i < instruction_read_count(&kernel->code.items[pc]); i++) {
            const Operand *read = instruction_operand(&kernel->code.items[pc], i);
            if (read->kind != OPERAND_REGISTER)
                continue;
            reads[count][0] = read->index;
            reads[count++][1] = pc;
        }
    }
    walk.readers =
        flow_group_pairs(walk.arena, kernel->registers.count, (const int(*)[2])reads, count);
    walk.predecessors = flow_predecessors(walk.arena, kernel);
    walk.seen = NEW(walk.arena, int, length);
    walk.pending = NEW(walk.arena, int, length);
    return walk;
}

static bool overwrites(const Instruction *instruction, int reg) {
    EACH (const Operand, result, instruction->results)
        if (result->kind == OPERAND_REGISTER && result->index == reg)
            return !is_predicated(instruction);
    return false;
}

static void extend_range(LiveRange *range, int position) {
    range->first = MIN(range->first, position);
    range->last = MAX(range->last, position);
}

static void mark_live(LivenessWalk *walk, int reg, int pc, int *count) {
    if (walk->seen[pc] == reg + 1)
        return;
    walk->seen[pc] = reg + 1;
    walk->pending[(*count)++] = pc;
}

static bool is_entry_point(const LivenessWalk *walk, int pc) {
    return pc == 0 || (walk->kernel->code.items[pc - 1].effects & RETURNS) ||
           (walk->kernel->subroutines.count && pc == walk->kernel->subroutines.items[0].first);
}

/* Finds a register's live range by walking back from each read to the writes that reach the
 * read. */
static LiveRange walk_back(LivenessWalk *walk, int reg) {
    if (walk->steps_left < 0)
        return (LiveRange){
            .first = 0, .last = 2 * walk->kernel->code.count, .read_before_written = true};
    LiveRange range = {.first = INT32_MAX, .last = -1, .read_before_written = false};
    int count = 0;
    for (int i = walk->readers.starts[reg]; i < walk->readers.starts[reg + 1]; i++)
        mark_live(walk, reg, walk->readers.items[i], &count);
    while (count > 0) {
        int pc = walk->pending[--count];
        extend_range(&range, 2 * pc);
        range.read_before_written |= is_entry_point(walk, pc);
        for (int i = walk->predecessors.starts[pc]; i < walk->predecessors.starts[pc + 1];
             i++, walk->steps_left--) {
            int earlier = walk->predecessors.items[i];
            extend_range(&range, 2 * earlier + 1);
            if (!overwrites(&walk->kernel->code.items[earlier], reg))
                mark_live(walk, reg, earlier, &count);
        }
    }
    return range;
}

void liveness_find_ranges(Arena *arena, const Kernel *kernel, LiveRange *ranges) {
    LivenessWalk walk = start_walk(arena, kernel);
    for (int reg = 0; reg < kernel->registers.count; reg++)
        ranges[reg] = walk_back(&walk, reg);
    for (int pc = 0; pc < kernel->code.count; pc++)
        EACH (const Operand, result, kernel->code.items[pc].results)
            if (result->kind == OPERAND_REGISTER)
                extend_range(&ranges[result->index], 2 * pc + 1);
    arena_free(walk.arena);
}

void liveness_find_live_registers(Arena *arena, const Kernel *kernel, int pc, bool *live) {
    LivenessWalk walk = start_walk(arena, kernel);
    for (int reg = 0; reg < kernel->registers.count; reg++) {
        bool always = walk.steps_left < 0;
        walk_back(&walk, reg);
        live[reg] = always || (pc < kernel->code.count && walk.seen[pc] == reg + 1);
    }
    arena_free(walk.arena);
}
