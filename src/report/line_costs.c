#include "report/line_costs.h"

#include "host/allocation.h"

#include <stdlib.h>

/* A line's waste is mentioned once it is this share of all the instructions that the kernel issued.
 */
#define NOTABLE_WASTE 0.05

void line_counts_merge(LineCounts *line, const LineCounts *instruction) {
    LineCounts global = instruction->sectors > line->sectors ? *instruction : *line,
               shared = instruction->passes > line->passes ? *instruction : *line;
    line_counts_add(line, instruction);
    line->global_requests = global.global_requests;
    line->sectors = global.sectors;
    line->bytes_asked = global.bytes_asked;
    line->queued = global.queued;
    line->local_requests = global.local_requests;
    line->local_sectors = global.local_sectors;
    line->shared_requests = shared.shared_requests;
    line->passes = shared.passes;
    line->conflicts = shared.conflicts;
    line->atomic_passes = shared.atomic_passes;
}

int64_t line_stall_cycles(const LineCounts *counts) {
    int64_t total = 0;
    for (size_t i = 0; i < COUNT(counts->waits); i++)
        total += counts->waits[i];
    return total;
}

WarpState line_main_stall(const LineCounts *counts) {
    size_t most = 0;
    for (size_t i = 1; i < COUNT(counts->waits); i++)
        if (counts->waits[i] > counts->waits[most])
            most = i;
    return (WarpState)(STATE_BARRIER + most);
}

double line_active_lanes(const LineCounts *counts) {
    return ratio((double)counts->threads, (double)counts->issued);
}

double line_sectors_per_request(const LineCounts *counts) {
    return ratio((double)counts->sectors, (double)counts->global_requests);
}

double line_passes_per_request(const LineCounts *counts) {
    return ratio((double)counts->passes, (double)counts->shared_requests);
}

Phrase line_mean_text(double mean) {
    return mean > 0 ? phrase("%.*f", mean < 100, mean) : (Phrase){""};
}

/* Returns `taken` - `needed` if `taken` is at least 1.5 times `needed`, and 0 otherwise. */
static double excess(int64_t taken, int64_t needed) {
    return 2 * taken >= 3 * needed ? (double)(taken - needed) : 0;
}

double line_waste(const Launch *launch, const LineCounts *counts, Waste kind) {
    enum { LONG_QUEUE = 32 };
    int64_t lanes = MIN(launch->gpu->warp_size, volume(launch->threads));
    switch (kind) {
    case WASTE_ATOMICS:
        return excess(counts->passes, counts->passes - counts->atomic_passes) +
               (counts->queued >= LONG_QUEUE * counts->global_requests ? (double)counts->queued
                                                                       : 0);
    case WASTE_BANKS:
        return excess(counts->passes - counts->atomic_passes,
                      counts->passes - counts->atomic_passes - counts->conflicts);
    case WASTE_SECTORS: return (double)line_counts_excess_sectors(launch->gpu, counts);
    case WASTE_CONSTANTS: return excess(counts->constant_passes, counts->constant_requests);
    default: return excess(counts->issued * lanes, counts->threads) / (double)lanes;
    }
}

/* The worst kind of waste in memory accesses. Idle lanes do not count here. */
static Waste worst_waste(const Launch *launch, const LineCounts *counts) {
    Waste worst = WASTE_ATOMICS;
    for (Waste kind = worst; kind < WASTE_LANES; kind++)
        worst = line_waste(launch, counts, kind) > line_waste(launch, counts, worst) ? kind : worst;
    return worst;
}

static double memory_waste(const Launch *launch, const LineCounts *counts) {
    return line_waste(launch, counts, worst_waste(launch, counts));
}

/* The issues that an instruction wastes on idle lanes, if about half of them or more are idle. A
 * warp whose predicate is false in all lanes has not diverged. So only those issues of a predicated
 * instruction count that are known to have had a lane, which are the requests of an access. */
static double lane_waste(const Launch *launch, const Instruction *instruction,
                         const LineCounts *counts) {
    double issues = (double)(is_predicated(instruction) && !is_branch(instruction)
                                 ? counts->global_requests + counts->shared_requests
                                 : counts->issued),
           needed = (double)counts->threads /
                    (double)MIN(launch->gpu->warp_size, volume(launch->threads));
    return issues >= 1.8 * needed ? issues - needed : 0;
}

static int compare_places(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->source_line != b->source_line ? a->source_line - b->source_line
           : a->line != b->line             ? a->line - b->line
                                            : a->pc - b->pc;
}

LineCost line_of_instruction(const Kernel *kernel, int pc) {
    const Instruction *instruction = &kernel->code.items[pc];
    return (LineCost){.pc = pc,
                      .source_line = instruction->source_line,
                      .line = instruction->source_line < 0 ? instruction->line : 0,
                      .access_pcs = {-1, -1, -1},
                      .wasteful_pc = pc};
}

static LineCost instruction_cost(const Launch *launch, int pc, const LineCounts *counts) {
    const Instruction *instruction = &launch->kernel->code.items[pc];
    LineCost cost = line_of_instruction(launch->kernel, pc);
    int kind = is_atomic(instruction)         ? ACCESS_ATOMIC
               : instruction->effects & LOADS ? ACCESS_LOAD
                                              : ACCESS_STORE;
    cost.counts = cost.wasteful = *counts;
    cost.access_pcs[kind] = counts->sectors + counts->passes ? pc : -1;
    cost.stalls = line_stall_cycles(counts);
    cost.waste = memory_waste(launch, counts);
    cost.lane_waste = lane_waste(launch, instruction, counts);
    return cost;
}

static int64_t access_cost(const LineCounts *lines, int pc) {
    return pc < 0 ? 0 : lines[pc].sectors + lines[pc].passes;
}

LineCost *line_costs(const Launch *launch, const LineCounts *lines, int *count) {
    const Kernel *kernel = launch->kernel;
    LineCost *costs = allocation_zeroed(kernel->code.count, sizeof *costs);
    for (int pc = 0; pc < kernel->code.count; pc++)
        costs[pc] = instruction_cost(launch, pc, &lines[pc]);
    qsort(costs, kernel->code.count, sizeof *costs, compare_places);
    *count = 1;
    for (const LineCost *next = costs + 1; next < costs + kernel->code.count; next++) {
        LineCost *last = &costs[*count - 1];
        if (next->source_line != last->source_line || next->line != last->line) {
            costs[(*count)++] = *next;
            continue;
        }
        line_counts_merge(&last->counts, &next->counts);
        for (int kind = 0; kind < ACCESS_KINDS; kind++)
            if (access_cost(lines, next->access_pcs[kind]) >
                access_cost(lines, last->access_pcs[kind]))
                last->access_pcs[kind] = next->access_pcs[kind];
        last->lane_waste += next->lane_waste;
        last->stalls += next->stalls;
        if (next->waste > memory_waste(launch, &last->wasteful)) {
            last->wasteful_pc = next->pc;
            last->wasteful = next->counts;
        }
        last->waste += next->waste;
    }
    int64_t issued = 0;
    for (int pc = 0; pc < kernel->code.count; pc++)
        issued += lines[pc].issued;
    for (LineCost *cost = costs; cost < costs + *count; cost++) {
        cost->waste += cost->lane_waste;
        cost->waste *= cost->waste >= NOTABLE_WASTE * (double)issued;
    }
    return costs;
}

static int compare_stalls(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->stalls == b->stalls ? a->pc - b->pc : a->stalls < b->stalls ? 1 : -1;
}

void line_costs_sort_by_stalls(LineCost *costs, int count) {
    qsort(costs, count, sizeof *costs, compare_stalls);
}

static int compare_waste(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->waste == b->waste ? a->pc - b->pc : a->waste < b->waste ? 1 : -1;
}

void line_costs_sort_by_waste(LineCost *costs, int count) {
    qsort(costs, count, sizeof *costs, compare_waste);
}

Phrase line_label(const Kernel *kernel, const LineCost *cost) {
    if (cost->source_line < 0)
        return kernel->sass ? phrase("0x%x", kernel->code.items[cost->pc].address)
                            : phrase("line %d", cost->line);
    return phrase("%s:%d", kernel->source_lines.items[cost->source_line].file,
                  kernel->source_lines.items[cost->source_line].line);
}

Phrase line_text(const Kernel *kernel, const LineCost *cost) {
    Span text =
        cost->source_line < 0 ? (Span){0} : kernel->source_lines.items[cost->source_line].text;
    return text.length ? phrase("%.*s", text.length, text.at)
                       : instruction_text(&kernel->code.items[cost->pc], 0);
}

/* Whether the line starts with the kernel's exit, where warps wait for their earlier instructions.
 */
static bool only_ends(const Kernel *kernel, const LineCost *cost) {
    const Instruction *first = &kernel->code.items[cost->pc];
    return is_branch(first) && !is_predicated(first) && first->target == kernel->code.count;
}

const LineCost *line_costs_worst(const Kernel *kernel, const LineCost *costs, int count) {
    const LineCost *stalling = costs, *wasting = costs;
    for (const LineCost *cost = costs; cost < costs + count; cost++) {
        stalling = cost->stalls > stalling->stalls ? cost : stalling;
        wasting = cost->waste > wasting->waste ? cost : wasting;
    }
    return only_ends(kernel, stalling) && wasting->waste > 0 ? wasting : stalling;
}

/* In the source a division is one sign, so nothing shows how much work it is. */
static bool divides(const Kernel *kernel, const LineCost *cost) {
    EACH (const Instruction, at, kernel_ptx(kernel)->code)
        if (cost->source_line >= 0 && at->source_line == cost->source_line &&
            (at->opcode == OP_div || at->opcode == OP_rem))
            return true;
    return false;
}

Phrase line_stall_reason(const Kernel *kernel, const LineCost *cost) {
    static const char *const reasons[STATE_COUNT] = {[STATE_BARRIER] =
                                                         "for the slowest of their block",
                                                     [STATE_BRANCH] = "for its branches",
                                                     [STATE_MEMORY] = "for global memory",
                                                     [STATE_SHARED] = "for shared memory",
                                                     [STATE_DEPENDENCY] = "on a dependency",
                                                     [STATE_UNIT] = "for a unit or a scheduler"};
    WarpState stall = line_main_stall(&cost->counts);
    Phrase text =
        phrase(only_ends(kernel, cost) ? "warps cannot end while earlier lines still wait %s"
                                       : "warps wait here mostly %s",
               reasons[stall]);
    if (stall >= STATE_DEPENDENCY && divides(kernel, cost))
        phrase_add(&text, ", and its / or %% takes a GPU many steps");
    return text;
}

Phrase line_waste_reason(const Launch *launch, const LineCost *cost) {
    const LineCounts *worst = &cost->wasteful;
    const char *noun = instruction_noun(&launch->kernel->code.items[cost->wasteful_pc]);
    Waste kind = worst_waste(launch, worst);
    if (cost->waste == 0)
        return (Phrase){""};
    switch (2 * cost->lane_waste > cost->waste ? WASTE_LANES : kind) {
    case WASTE_ATOMICS:
        return worst->atomic_passes
                   ? phrase("Its %s is contended: lanes on one word take turns, in %.1f passes.",
                            noun, line_passes_per_request(worst))
                   : phrase("Its %s is contended: on average it queues for %s behind others to the "
                            "same address.",
                            noun,
                            phrase_count(worst->queued / MAX(worst->global_requests, 1), "cycle")
                                .text);
    case WASTE_BANKS:
        return phrase(
            "Its %s has bank conflicts: %.1f passes a request, where %.3g would do.", noun,
            line_passes_per_request(worst),
            ratio((double)(worst->passes - worst->conflicts), (double)worst->shared_requests));
    case WASTE_SECTORS:
        return phrase(
            "Its %s is not coalesced: %.1f sectors a request, where %.2g would do.", noun,
            line_sectors_per_request(worst),
            ratio((double)(worst->sectors - line_counts_excess_sectors(launch->gpu, worst)),
                  (double)worst->global_requests));
    case WASTE_CONSTANTS:
        return phrase("Its %s asks for %.1f addresses, which are served one at a time.", noun,
                      ratio((double)worst->constant_passes, (double)worst->constant_requests));
    default:
        return phrase("Its warps are divergent: only %.1f of %lld lanes are active.",
                      line_active_lanes(&cost->counts), (long long)launch->gpu->warp_size);
    }
}
