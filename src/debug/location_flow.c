/* Each assignment gives a variable a new register. nvcc lists these by the order of the code: a
 * location lasts from its assignment up to the next one in the text. That is wrong wherever the
 * lanes do not come from the text above:
 *
 *     int x = 1;       %r1
 *     if (c) x = 2;    %r2
 *     else f(x);       nvcc says %r2, but these lanes have never written it
 *
 * So we keep only the points at which the locations start, and follow the control flow from there.
 * Where paths with different locations meet, the compiler has copied the value into one register,
 * which has several writes. If it has not, nothing reads the variable again, and it has no value.
 */
#include "debug/location_flow.h"

enum { MAX_PASSES = 16, UNSEEN = -2, NOWHERE = -1 };

typedef struct {
    const Kernel *kernel;
    const IntLists *predecessors;
    const VariableLocation *listed;
    int first, end;
    /* For each instruction from `first` on, an index into `listed`: as the compiler gives it, and
     * as we find it. */
    int *given, *found;
} LocationFlow;

static bool is_same(const LocationFlow *flow, int one, int other) {
    if (one < 0 || other < 0)
        return one == other;
    const VariableLocation *a = &flow->listed[one], *b = &flow->listed[other];
    return a->kind == b->kind && a->index == b->index && a->number == b->number;
}

/* Two assignments in a row to one register make only one entry in the compiler's list. */
static bool is_assigned_before(const LocationFlow *flow, const VariableLocation *location, int pc) {
    if (location->first == pc)
        return true;
    const Instruction *before = &flow->kernel->code.items[pc - 1];
    EACH (const Operand, result, before->results)
        if (location->kind == LOCATION_REGISTER && result->kind == OPERAND_REGISTER &&
            result->index == location->index)
            return true;
    return false;
}

static int location_before(const LocationFlow *flow, int pc) {
    int given = flow->given[pc - flow->first], met = UNSEEN;
    const VariableLocation *location = given < 0 ? NULL : &flow->listed[given];
    if (pc == flow->first || (location && is_assigned_before(flow, location, pc)))
        return given;
    for (int i = flow->predecessors->starts[pc]; i < flow->predecessors->starts[pc + 1]; i++) {
        int from = flow->predecessors->items[i], coming = from >= flow->first && from < flow->end
                                                              ? flow->found[from - flow->first]
                                                              : NOWHERE;
        if (met != UNSEEN && coming != UNSEEN && !is_same(flow, met, coming))
            return location && location->kind == LOCATION_REGISTER &&
                           flow->kernel->registers.items[location->index].writes > 1
                       ? given
                       : NOWHERE;
        met = coming == UNSEEN ? met : coming;
    }
    return met;
}

void location_flow_correct(Arena *arena, const Kernel *kernel, const IntLists *predecessors,
                           ScopedVariable *variable, int first, int end) {
    Arena *scratch = arena_scratch(arena);
    LocationFlow flow = {.kernel = kernel,
                         .predecessors = predecessors,
                         .listed = variable->locations.items,
                         .first = first,
                         .end = end,
                         .given = NEW(scratch, int, end - first),
                         .found = NEW(scratch, int, end - first)};
    for (int at = 0; at < end - first; at++) {
        flow.given[at] = NOWHERE;
        flow.found[at] = UNSEEN;
    }
    for (int i = 0; i < variable->locations.count; i++)
        for (int pc = MAX(flow.listed[i].first, first); pc < MIN(flow.listed[i].end, end); pc++)
            flow.given[pc - first] = i;
    bool has_changed = true;
    for (int pass = 0; has_changed && pass < MAX_PASSES; pass++) {
        has_changed = false;
        for (int pc = first; pc < end; pc++) {
            int location = location_before(&flow, pc);
            has_changed |= !is_same(&flow, location, flow.found[pc - first]);
            flow.found[pc - first] = location;
        }
    }
    memset(&variable->locations, 0, sizeof variable->locations);
    for (int pc = first; pc < end; pc++) {
        const int *found = &flow.found[pc - first];
        if (*found < 0)
            continue;
        if (pc == first || found[-1] != *found) {
            VariableLocation *location = APPEND(arena, variable->locations);
            *location = flow.listed[*found];
            location->first = pc;
        }
        variable->locations.items[variable->locations.count - 1].end = pc + 1;
    }
    arena_free(scratch);
}
