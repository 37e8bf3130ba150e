#include "advice/uneven_work.h"

#include "advice/limits.h"
#include "advice/waiting_loops.h"

#include <math.h>

/* Divergence is looked into if it leaves this share of all lanes idle. */
#define LEAST_IDLE_SHARE 0.1
/* Uneven work is looked into if the busiest warp has this many instructions more than the mean. */
enum { LEAST_EXCESS = 64 };

/* Idle lanes in only one warp of each block are the edge of the work, as in `if (tid < d)`. No
 * other order of the threads would fill them. */
static bool could_be_regrouped(const Inquiry *inquiry, const Observation *seen) {
    return count_bits(seen->split_warps) >= MIN(block_warps(inquiry->finished->launch), 2);
}

/* The waste is charged to the branch that causes it. Lanes that idle while others only wait are a
 * matter of contention. */
static const double *divergence_waste(Inquiry *inquiry, const bool *waits) {
    int length = inquiry->kernel->code.count;
    double *waste = NEW(inquiry->arena, double, length),
           lanes = (double)inquiry->finished->launch->gpu->warp_size;
    for (int pc = 0; pc < length; pc++) {
        const Observation *seen = inquiry_seen(inquiry, pc);
        if (could_be_regrouped(inquiry, seen) && !waits[pc] && !waits[seen->cause])
            waste[seen->cause] += inquiry_share_of_instruction(inquiry, pc) *
                                  (double)seen->idle_lanes / lanes / (double)seen->issued;
    }
    return waste;
}

/* The compiler unrolls a loop into several, with branches of the loop's line between them. */
static bool ends_loop(const Kernel *kernel, int pc) {
    const Instruction *code = kernel->code.items;
    bool has_loop_on_line = false;
    for (int last = 0; last < kernel->code.count; last++) {
        if (code[last].opcode != OP_bra || code[last].target > last)
            continue;
        if (code[last].target <= pc && pc <= last &&
            (pc == last || (is_branch(&code[pc]) && code[pc].target > last)))
            return true;
        if (instructions_share_line(&code[last], &code[pc])) {
            if (code[last].target <= pc && pc <= last)
                return false;
            has_loop_on_line = true;
        }
    }
    return has_loop_on_line;
}

static void describe_divergence(Inquiry *inquiry, int cause, Advice *advice) {
    const Instruction *code = inquiry->kernel->code.items;
    double issued = 0, idle = 0, lanes = (double)inquiry->finished->launch->gpu->warp_size;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        const Observation *seen = inquiry_seen(inquiry, pc);
        if (seen->idle_lanes && instructions_share_line(&code[seen->cause], &code[cause])) {
            issued += (double)seen->issued;
            idle += (double)seen->idle_lanes;
        }
    }
    bool is_loop = ends_loop(inquiry->kernel, cause);
    advice->cause = arena_format(
        inquiry->arena, "Warps diverge here: %s, with %.3g of %.0f lanes idle on average.",
        is_loop ? "their threads leave the loop at different times, and a warp runs until its last"
                : "their threads go different ways, which a warp runs one after the other",
        ratio(idle, issued), lanes);
    advice->repair =
        is_loop ? "Give the threads of a warp equally long work, for example by sorting the items "
                  "by their length."
                : "Deal out the work so that the threads of a warp go the same way: test a range "
                  "of threads, as in tid < n, and not every second or n-th; or sort the items by "
                  "the way that they take.";
}

/* Stores and atomics stay as they are, since each thread that makes one would still have to. */
bool find_divergence(Inquiry *inquiry, Advice *advice) {
    const FinishedLaunch *finished = inquiry->finished;
    const Launch *launch = finished->launch;
    double with_threads =
        (double)volume(launch->threads) / (double)(block_warps(launch) * launch->gpu->warp_size);
    const bool *waits = waiting_loops(inquiry->arena, inquiry->kernel);
    Suspects suspects;
    if (totals_simd_efficiency(launch, finished->totals) > with_threads * (1 - LEAST_IDLE_SHARE) ||
        !inquiry_suspects_among(inquiry, divergence_waste(inquiry, waits), &suspects, advice))
        return false;
    bool *is_suspect = NEW(inquiry->arena, bool, inquiry->kernel->code.count);
    EACH (const int, pc, suspects.pcs)
        is_suspect[*pc] = true;
    Relief relief = relief_new(inquiry->arena, finished);
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        const Observation *seen = inquiry_seen(inquiry, pc);
        relief.of[pc].follows_one_lane =
            could_be_regrouped(inquiry, seen) && is_suspect[seen->cause] && !waits[pc] &&
            !((inquiry->kernel->code.items[pc].effects & STORES) && seen->space == SPACE_GLOBAL);
    }
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    describe_divergence(inquiry, suspects.worst, advice);
    return true;
}

/* The work of the launch's blocks, as the functional engine counted it. */
typedef struct {
    double mean_warp;    /* the instructions of a warp */
    double mean_longest; /* those of a block's busiest warp */
    double most_longest;
    int64_t longest_block;
    /* The time of the launch over that with even blocks, if each block took as long as its busiest
     * warp and started when there was room. */
    double tail;
} WorkSpread;

static WorkSpread spread_of(const FinishedLaunch *finished) {
    const Launch *launch = finished->launch;
    int64_t blocks = volume(launch->blocks),
            room = MIN(launch->gpu->sms * launch_occupancy(launch).blocks, blocks);
    int shift = block_range_shift(blocks);
    WorkSpread spread = {0};
    double instructions = 0, longest = 0, end = 0;
    for (int64_t first = 0; first < blocks; first += (int64_t)bit(shift)) {
        const BlockWork *range = &finished->blocks[first >> shift];
        double each = (double)range->longest / (double)MIN((int64_t)bit(shift), blocks - first);
        end = fmax(end, (first < room ? 0 : longest / (double)room - each / 2) + each);
        spread.longest_block = each > spread.most_longest ? first : spread.longest_block;
        spread.most_longest = fmax(spread.most_longest, each);
        instructions += (double)range->instructions;
        longest += (double)range->longest;
    }
    spread.mean_warp = instructions / (double)(blocks * block_warps(launch));
    spread.mean_longest = longest / (double)blocks;
    spread.tail = ratio(end, longest / (double)room);
    return spread;
}

double blocks_unevenness(const FinishedLaunch *finished) {
    WorkSpread spread = spread_of(finished);
    return ratio(spread.most_longest, spread.mean_longest);
}

/* For each instruction, the share of the busiest warp's issues that an average warp does not have.
 */
static const double *excess_of(const Inquiry *inquiry, const Survey *survey) {
    const Launch *launch = inquiry->finished->launch;
    int length = inquiry->kernel->code.count;
    double *excess = NEW(inquiry->arena, double, length), all = 0,
           warps = (double)(volume(launch->blocks) * block_warps(launch));
    for (int pc = 0; pc < length; pc++)
        all += (double)survey->of[pc].by_busiest;
    for (int pc = 0; pc < length; pc++) {
        double usual = (double)inquiry->lines[pc].issued / warps * (double)survey->blocks;
        excess[pc] = ratio(fmax((double)survey->of[pc].by_busiest - usual, 0), all);
    }
    return excess;
}

/* The first thread of a block runs many instructions in grid.sync, but they are no work. */
static bool suspects_only_wait(const Inquiry *inquiry, const Suspects *suspects) {
    return suspects->pcs.count && waiting_loops(inquiry->arena, inquiry->kernel)[suspects->worst];
}

static bool find_uneven_warps(Inquiry *inquiry, WorkSpread spread, Advice *advice) {
    const FinishedLaunch *finished = inquiry->finished;
    const Survey *survey = miniature_survey(&inquiry->miniature);
    Suspects suspects;
    if (!inquiry_suspects_among(inquiry, excess_of(inquiry, survey), &suspects, advice) ||
        suspects_only_wait(inquiry, &suspects))
        return false;
    Relief relief = relief_new(inquiry->arena, finished);
    double threads = (double)volume(finished->launch->threads),
           blocks = (double)volume(finished->launch->blocks);
    EACH (const int, pc, suspects.pcs)
        relief.of[*pc].free_share =
            1 - fmin(ratio((double)inquiry->lines[*pc].threads / blocks / threads,
                           (double)survey->of[*pc].by_busiest / (double)survey->blocks),
                     1);
    advice->cause =
        arena_format(inquiry->arena,
                     "Some threads have far more work than the rest of their block, which waits "
                     "for them: the busiest warp runs %s times the instructions of an average one.",
                     phrase_figure(spread.mean_longest / spread.mean_warp, 3).text);
    advice->repair =
        "Share this work evenly among the threads of the block. If items differ in length, give "
        "each thread both long and short ones. For a sum or a maximum, let each thread take a "
        "part, and combine the parts with __shfl_down_sync and shared memory.";
    /* The experiment drops the excess, but the other threads would have to do it. */
    Utilization used = utilization_of(finished);
    advice->is_bound = true;
    return inquiry_try(inquiry, &suspects, &relief, advice) &&
           inquiry_bound(inquiry,
                         fmin(advice->speedup,
                              1 / fmax(used.issue, used.pipe) /
                                  totals_simd_efficiency(finished->launch, finished->totals)),
                         advice);
}

/* The tail is in the order of all the blocks, which a miniature does not have. */
static bool find_uneven_blocks(Inquiry *inquiry, WorkSpread spread, Advice *advice) {
    double speedup = spread.tail * spread.mean_longest / spread.mean_warp;
    Suspects suspects;
    if (!inquiry_bound(inquiry, fmin(speedup, limits_most_speedup(inquiry->finished)), advice))
        return false;
    inquiry_suspects_among(
        inquiry,
        excess_of(inquiry, miniature_survey_block(&inquiry->miniature, spread.longest_block)),
        &suspects, advice);
    advice->cause = arena_format(
        inquiry->arena,
        "Some blocks have far more work than others, and the GPU waits for them: a warp of block "
        "%s runs %s times the instructions of an average one.",
        phrase_number(spread.longest_block).text,
        phrase_figure(spread.most_longest / spread.mean_warp, 3).text);
    advice->repair = "Give all blocks about the same work: split each long item among several "
                     "threads or blocks, or give each thread both long and short items.";
    return !suspects_only_wait(inquiry, &suspects);
}

bool find_imbalance(Inquiry *inquiry, Advice *advice) {
    WorkSpread spread = spread_of(inquiry->finished);
    if (spread.most_longest - spread.mean_warp < LEAST_EXCESS)
        return false;
    if (spread.most_longest >= UNEVEN * spread.mean_longest && spread.tail >= ADVICE_LEAST_SPEEDUP)
        return find_uneven_blocks(inquiry, spread, advice);
    return spread.mean_longest >= UNEVEN * spread.mean_warp &&
           spread.mean_longest - spread.mean_warp >= LEAST_EXCESS &&
           find_uneven_warps(inquiry, spread, advice);
}
