#include "report/lines.h"

#include "host/allocation.h"

#include <stdlib.h>

/* As a share of all the kernel's instructions. */
#define NOTABLE_WASTE 0.05

int64_t stall_cycles(const LineCounts *counts) {
    int64_t total = 0;
    for (size_t i = 0; i < COUNT(counts->waits); i++)
        total += counts->waits[i];
    return total;
}

WarpState main_stall(const LineCounts *counts) {
    size_t most = 0;
    for (size_t i = 1; i < COUNT(counts->waits); i++)
        if (counts->waits[i] > counts->waits[most])
            most = i;
    return (WarpState)(STATE_BARRIER + most);
}

double active_lanes(const LineCounts *counts) {
    return ratio((double)counts->threads, (double)counts->issued);
}

double sectors_per_request(const LineCounts *counts) {
    return ratio((double)counts->sectors, (double)counts->global_requests);
}

double passes_per_request(const LineCounts *counts) {
    return ratio((double)counts->passes, (double)counts->shared_requests);
}

Phrase mean_text(double mean) {
    return mean > 0 ? phrase("%.*f", mean < 100, mean) : (Phrase){""};
}

static int64_t least_sectors(const Launch *launch, const LineCounts *counts) {
    return MAX(counts->global_requests, counts->bytes_asked / launch->machine->memory.sector);
}

/* The excess, if it is at least half as much again as what is needed. */
static double excess(int64_t taken, int64_t needed) {
    return 2 * taken >= 3 * needed ? (double)(taken - needed) : 0;
}

double wasted(const Launch *launch, const LineCounts *counts, Waste kind) {
    enum { LONG_QUEUE = 32 };
    int64_t lanes = MIN(launch->machine->warp_size, volume(launch->threads));
    switch (kind) {
    case WASTE_ATOMICS:
        return excess(counts->passes, counts->passes - counts->atomic_passes) +
               (counts->queued >= LONG_QUEUE * counts->global_requests ? (double)counts->queued
                                                                       : 0);
    case WASTE_BANKS:
        return excess(counts->passes - counts->atomic_passes,
                      counts->passes - counts->atomic_passes - counts->conflicts);
    case WASTE_SECTORS: return excess(counts->sectors, least_sectors(launch, counts));
    case WASTE_CONSTANTS: return excess(counts->constant_passes, counts->constant_requests);
    default: return excess(counts->issued * lanes, counts->threads) / (double)lanes;
    }
}

/* Of the kinds before `end`. */
static Waste worst_waste(const Launch *launch, const LineCounts *counts, Waste end) {
    Waste worst = WASTE_ATOMICS;
    for (Waste kind = worst; kind < end; kind++)
        worst = wasted(launch, counts, kind) > wasted(launch, counts, worst) ? kind : worst;
    return worst;
}

static int compare_places(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->origin != b->origin ? a->origin - b->origin
           : a->line != b->line   ? a->line - b->line
                                  : a->pc - b->pc;
}

LineCost *line_costs(const Launch *launch, const LineCounts *lines, int *count) {
    const Kernel *kernel = launch->kernel;
    LineCost *costs = allocate(kernel->code.count, sizeof *costs);
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        costs[pc] =
            (LineCost){pc,
                       instruction->origin,
                       instruction->origin < 0 ? instruction->line : 0,
                       lines[pc],
                       stall_cycles(&lines[pc]),
                       pc,
                       lines[pc],
                       wasted(launch, &lines[pc], worst_waste(launch, &lines[pc], WASTE_LANES))};
    }
    qsort(costs, kernel->code.count, sizeof *costs, compare_places);
    *count = 1;
    for (const LineCost *next = costs + 1; next < costs + kernel->code.count; next++) {
        LineCost *last = &costs[*count - 1];
        if (next->origin != last->origin || next->line != last->line) {
            costs[(*count)++] = *next;
            continue;
        }
        add_line_counts(&last->counts, &next->counts);
        last->stalls += next->stalls;
        if (next->waste >
            wasted(launch, &last->wasteful, worst_waste(launch, &last->wasteful, WASTE_LANES))) {
            last->wasteful_pc = next->pc;
            last->wasteful = next->counts;
        }
        last->waste += next->waste;
    }
    int64_t issued = 0;
    for (int pc = 0; pc < kernel->code.count; pc++)
        issued += lines[pc].issued;
    for (LineCost *cost = costs; cost < costs + *count; cost++) {
        cost->waste += wasted(launch, &cost->counts, WASTE_LANES);
        cost->waste *= cost->waste >= NOTABLE_WASTE * (double)issued;
    }
    return costs;
}

static int compare_stalls(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->stalls == b->stalls ? a->pc - b->pc : a->stalls < b->stalls ? 1 : -1;
}

void sort_by_stalls(LineCost *costs, int count) {
    qsort(costs, count, sizeof *costs, compare_stalls);
}

static int compare_waste(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->waste == b->waste ? a->pc - b->pc : a->waste < b->waste ? 1 : -1;
}

void sort_by_waste(LineCost *costs, int count) {
    qsort(costs, count, sizeof *costs, compare_waste);
}

Phrase line_label(const Kernel *kernel, const LineCost *cost) {
    if (cost->origin < 0)
        return kernel->machine ? phrase("0x%x", kernel->code.items[cost->pc].address)
                               : phrase("line %d", cost->line);
    return phrase("%s:%d", kernel->origins.items[cost->origin].file,
                  kernel->origins.items[cost->origin].line);
}

Phrase line_text(const Kernel *kernel, const LineCost *cost) {
    Span text = cost->origin < 0 ? (Span){0} : kernel->origins.items[cost->origin].text;
    return text.length ? phrase("%.*s", text.length, text.at)
                       : instruction_text(&kernel->code.items[cost->pc], 0);
}

static bool only_ends(const Kernel *kernel, const LineCost *cost) {
    const Instruction *first = &kernel->code.items[cost->pc];
    return is_branch(first) && !is_guarded(first) && first->target == kernel->code.count;
}

const LineCost *costliest_line(const Kernel *kernel, const LineCost *costs, int count) {
    const LineCost *stalling = costs, *wasting = costs;
    for (const LineCost *cost = costs; cost < costs + count; cost++) {
        stalling = cost->stalls > stalling->stalls ? cost : stalling;
        wasting = cost->waste > wasting->waste ? cost : wasting;
    }
    return only_ends(kernel, stalling) && wasting->waste > 0 ? wasting : stalling;
}

/* In the source a division is one sign, so nothing shows how much work it is. */
static bool divides(const Kernel *kernel, const LineCost *cost) {
    EACH (const Instruction, at, ptx_of(kernel)->code)
        if (cost->origin >= 0 && at->origin == cost->origin &&
            (at->opcode == OP_div || at->opcode == OP_rem))
            return true;
    return false;
}

Phrase stall_reason(const Kernel *kernel, const LineCost *cost) {
    static const char *const reasons[STATE_COUNT] = {[STATE_BARRIER] =
                                                         "for the slowest of their block",
                                                     [STATE_BRANCH] = "for its branches",
                                                     [STATE_MEMORY] = "for global memory",
                                                     [STATE_SHARED] = "for shared memory",
                                                     [STATE_DEPENDENCY] = "for earlier results",
                                                     [STATE_UNIT] = "for a unit or a scheduler"};
    WarpState stall = main_stall(&cost->counts);
    Phrase text =
        phrase(only_ends(kernel, cost) ? "warps cannot end while earlier lines still wait %s"
                                       : "warps wait here mostly %s",
               reasons[stall]);
    if (stall >= STATE_DEPENDENCY && divides(kernel, cost))
        phrase_add(&text, ", and its / or %% takes a GPU many steps");
    return text;
}

Phrase waste_reason(const Launch *launch, const LineCost *cost) {
    const LineCounts *one = &cost->wasteful;
    const char *noun = instruction_noun(&launch->kernel->code.items[cost->wasteful_pc]);
    Waste kind = worst_waste(launch, one, WASTE_LANES);
    if (cost->waste == 0)
        return (Phrase){""};
    switch (2 * wasted(launch, &cost->counts, WASTE_LANES) > cost->waste ? WASTE_LANES : kind) {
    case WASTE_ATOMICS:
        return one->atomic_passes
                   ? phrase("Its %s is contended: lanes on one word take turns, in %.1f passes.",
                            noun, passes_per_request(one))
                   : phrase("Its %s is contended: on average it queues for %s behind others to the "
                            "same address.",
                            noun,
                            counted(one->queued / MAX(one->global_requests, 1), "cycle").text);
    case WASTE_BANKS:
        return phrase("Its %s has bank conflicts: %.1f passes a request, where %.3g would do.",
                      noun, passes_per_request(one),
                      ratio((double)(one->passes - one->conflicts), (double)one->shared_requests));
    case WASTE_SECTORS:
        return phrase("Its %s is not coalesced: %.1f sectors a request, where %.2g would do.", noun,
                      sectors_per_request(one),
                      ratio((double)least_sectors(launch, one), (double)one->global_requests));
    case WASTE_CONSTANTS:
        return phrase("Its %s asks for %.1f addresses, which are served one at a time.", noun,
                      ratio((double)one->constant_passes, (double)one->constant_requests));
    default:
        return phrase("Its warps are divergent: only %.1f of %ld lanes are active.",
                      active_lanes(&cost->counts), (long)launch->machine->warp_size);
    }
}
