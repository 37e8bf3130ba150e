#include "advice/shape_flaws.h"

#include "advice/limits.h"
#include "advice/uneven_work.h"
#include "advice/waiting_loops.h"

#include <math.h>

/* The size of block that the repairs suggest, and the fewest registers that a kernel can do with.
 */
enum { GOOD_BLOCK = 256, FEW_REGISTERS = 32 };

static const char LARGER_BLOCKS[] = "Launch fewer and larger blocks, of 256 threads.";

/* Larger blocks are fewer, so neither their number in an SM nor their starting is a limit. */
static void merge_blocks(Relief *relief, const Launch *launch) {
    relief->gpu.limits.blocks = MAX_WARPS;
    relief->gpu.limits.shared_bytes += MAX_WARPS * relief->gpu.limits.shared_reserved;
    relief->start_share = fmin((double)volume(launch->threads) / GOOD_BLOCK, 1);
    relief->gpu.start_rate = llround((double)relief->gpu.start_rate / relief->start_share);
}

/* Halving the registers is the most that a kernel can hope for. */
static void lift_limit(Relief *relief, const Launch *launch, Limiter limiter) {
    GpuConfig *gpu = &relief->gpu;
    switch (limiter) {
    case LIMITER_SHARED:
        gpu->limits.shared_bytes = MAX_WARPS * launch_shared_allocation(launch);
        gpu->l1.holds_shared = false;
        break;
    case LIMITER_REGISTERS:
        gpu->limits.registers = gpu->limits.registers * launch->registers /
                                MAX(launch->registers / 2, MIN(launch->registers, FEW_REGISTERS));
        break;
    case LIMITER_BLOCKS: merge_blocks(relief, launch); break;
    default:
        if (gpu->limits.warps % block_warps(launch))
            gpu->limits.warps = MIN(round_up(gpu->limits.warps, block_warps(launch)), MAX_WARPS);
        gpu->limits.registers *= 2;
    }
}

static void describe_occupancy(Inquiry *inquiry, Occupancy occupancy, Advice *advice) {
    const Launch *launch = inquiry->finished->launch;
    Phrase reason = phrase("as it takes only %s", phrase_count(occupancy.blocks, "block").text);
    advice->repair = LARGER_BLOCKS;
    if (occupancy.limiter == LIMITER_WARPS) {
        reason = phrase("as another block of %d does not fit", block_warps(launch));
        advice->repair = "Launch more and smaller blocks, of 128 or 256 threads.";
        advice->is_bound = true;
    } else if (occupancy.limiter == LIMITER_REGISTERS) {
        reason =
            phrase("as each thread takes %s", phrase_count(launch->registers, "register").text);
        advice->repair = "Let each thread keep fewer values at a time, or ask for more blocks with "
                         "__launch_bounds__(threads, blocks).";
        advice->is_bound = true;
    } else if (occupancy.limiter == LIMITER_SHARED) {
        int64_t taken = block_shared_bytes(launch),
                used = miniature_survey(&inquiry->miniature)->shared_bytes;
        reason = phrase("as each block takes %s of shared memory", phrase_bytes(taken).text);
        advice->is_bound = 2 * used > taken;
        advice->repair =
            advice->is_bound
                ? "Take less shared memory for each thread: use smaller tiles, or more threads in "
                  "a block."
                : arena_format(inquiry->arena,
                               "Make the shared arrays only as large as a block needs. The blocks "
                               "that were watched used no more than %s.",
                               phrase_bytes(used).text);
    }
    advice->cause = arena_format(
        inquiry->arena, "An SM holds only %d of its %s, %s. So few warps cannot hide the waits.",
        occupancy.blocks * block_warps(launch),
        phrase_count(launch->gpu->limits.warps, "warp").text, reason.text);
}

/* Small blocks may end as fast as the GPU can start them. Then the SMs never fill up. */
static bool find_slow_starts(Inquiry *inquiry, Advice *advice) {
    const Launch *launch = inquiry->finished->launch;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    merge_blocks(&relief, launch);
    advice->cause = arena_format(
        inquiry->arena,
        "Blocks of %s end as fast as the GPU can start them, so the SMs are only %s full of warps.",
        phrase_count(volume(launch->threads), "thread").text,
        phrase_percent(totals_achieved_occupancy(launch, inquiry->finished->totals)).text);
    advice->repair = LARGER_BLOCKS;
    return inquiry_try(inquiry, NULL, &relief, advice);
}

/* Blocks of less than a warp are left to find_partial_warps. */
bool find_low_occupancy(Inquiry *inquiry, Advice *advice) {
    const Launch *launch = inquiry->finished->launch;
    const GpuConfig *gpu = launch->gpu;
    Occupancy occupancy = launch_occupancy(launch);
    int64_t threads = volume(launch->threads);
    if (volume(launch->blocks) <= gpu->sms * occupancy.blocks ||
        (threads < gpu->warp_size && occupancy.limiter == LIMITER_BLOCKS))
        return false;
    if (threads < GOOD_BLOCK / 2 && utilization_of(inquiry->finished).starts >= SATURATED)
        return find_slow_starts(inquiry, advice);
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    lift_limit(&relief, launch, occupancy.limiter);
    Launch lifted = *launch;
    lifted.gpu = &relief.gpu;
    int warps = occupancy.blocks * block_warps(launch),
        tried = launch_occupancy(&lifted).blocks * block_warps(launch);
    if (tried <= warps || limits_most_speedup(inquiry->finished) < ADVICE_LEAST_SPEEDUP)
        return false;
    describe_occupancy(inquiry, occupancy, advice);
    if (!inquiry_try(inquiry, NULL, &relief, advice))
        return false;
    /* One more whole block may be more than an SM holds. */
    return tried <= gpu->limits.warps ||
           inquiry_bound(inquiry,
                         1 + (advice->speedup - 1) * (double)(gpu->limits.warps - warps) /
                                 (tried - warps),
                         advice);
}

/* Full warps cost what partial ones do, and fewer of them are needed. */
bool find_partial_warps(Inquiry *inquiry, Advice *advice) {
    const Launch *launch = inquiry->finished->launch;
    int64_t threads = volume(launch->threads), lanes = launch->gpu->warp_size;
    double filled = (double)threads / (double)(block_warps(launch) * lanes);
    if (filled * ADVICE_LEAST_SPEEDUP > 1 || volume(launch->blocks) <= launch->gpu->sms)
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    merge_blocks(&relief, launch);
    relief.block_share = relief.l2_share = filled;
    advice->cause = arena_format(
        inquiry->arena,
        "A block has %s, but runs as %s of %d lanes. So %s of all lanes never have a thread.",
        phrase_count(threads, "thread").text, phrase_count(block_warps(launch), "warp").text,
        (int)lanes, phrase_percent(1 - filled).text);
    advice->repair = arena_format(inquiry->arena,
                                  "Give a block a multiple of %d threads, such as 128 or 256, and "
                                  "launch fewer blocks to match.",
                                  (int)lanes);
    return inquiry_try(inquiry, NULL, &relief, advice);
}

/* How many times a warp runs the average instruction that it runs at all. Only work that is in
 * loops can be dealt out to more threads, and waiting is no such work. */
static double mean_trips(const Inquiry *inquiry, double warps) {
    const bool *waits = waiting_loops(inquiry->arena, inquiry->kernel);
    double all = 0, once = 0;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        double issued = waits[pc] ? 0 : (double)inquiry->lines[pc].issued;
        all += issued;
        once += fmin(issued, warps);
    }
    return ratio(all, once);
}

/* At best, each warp is delayed by no other, and has its loops shared among as many warps as fill
 * the GPU. A launch that is shorter than the cost of launching it is not worth that. */
bool find_few_blocks(Inquiry *inquiry, Advice *advice) {
    enum { ENOUGH_WARPS_PER_SCHEDULER = 3 };
    const Launch *launch = inquiry->finished->launch;
    const Totals *totals = inquiry->finished->totals;
    const GpuConfig *gpu = launch->gpu;
    int64_t blocks = volume(launch->blocks), warps = blocks * block_warps(launch);
    if ((blocks >= gpu->sms && warps >= ENOUGH_WARPS_PER_SCHEDULER * gpu->schedulers * gpu->sms) ||
        totals->cycles * 1000 < gpu->launch_ns * gpu->clock_mhz)
        return false;
    double undelayed = (double)(totals->warp_cycles - totals->states[STATE_UNIT] -
                                totals->states[STATE_READY]) /
                       (double)totals->warp_cycles,
           parts = fmin(mean_trips(inquiry, (double)warps),
                        (double)(gpu->sms * gpu->limits.warps) / (double)warps),
           speedup = parts / (blocks < gpu->sms ? undelayed : 1);
    /* More blocks would wait no less for grid.sync. */
    if (kernel_ptx(inquiry->kernel)->workspace >= 0 &&
        2 * totals->states[STATE_BARRIER] > totals->warp_cycles)
        return false;
    if (!inquiry_bound(inquiry, fmin(speedup, limits_most_speedup(inquiry->finished)), advice))
        return false;
    advice->cause =
        blocks < gpu->sms
            ? arena_format(inquiry->arena, "The grid has only %s, so %s of the %s have no work.",
                           phrase_count(blocks, "block").text,
                           phrase_number(gpu->sms - blocks).text, phrase_count(gpu->sms, "SM").text)
            : arena_format(inquiry->arena,
                           "The grid has only %s for each SM, which could hold %d. So few cannot "
                           "hide the waits.",
                           phrase_count(divide_up(warps, gpu->sms), "warp").text,
                           (int)gpu->limits.warps);
    advice->repair = arena_format(
        inquiry->arena,
        "Share the work among more threads, in about %s of %d. Each thread can take every n-th "
        "element, where n is gridDim.x * blockDim.x. To get one result, let each block combine its "
        "own values and make one atomic.",
        phrase_count(divide_up(gpu->sms * gpu->limits.warps * gpu->warp_size, GOOD_BLOCK), "block")
            .text,
        GOOD_BLOCK);
    return true;
}

/* Blocks that wait for each other end one by one, however many they are. */
static bool mostly_waits(const Inquiry *inquiry) {
    const bool *waits = waiting_loops(inquiry->arena, inquiry->kernel);
    int64_t waiting = 0;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        waiting += waits[pc] ? inquiry->lines[pc].issued : 0;
    return 2 * waiting > inquiry->finished->totals->counters.instructions;
}

/* The gain is at most the time in which SMs stand empty, and at most what rounding up to whole
 * waves adds. In a launch of less than a wave, each SM's next block counts as a wave. SMs also
 * stand empty while a queue of atomics drains, which no number of blocks would change. */
bool find_last_wave(Inquiry *inquiry, Advice *advice) {
    /* The start and the end of any launch leave the SMs empty for a while. */
    const double least_emptiness = 1.15;
    const FinishedLaunch *finished = inquiry->finished;
    const Launch *launch = finished->launch;
    int64_t blocks = volume(launch->blocks), sms = launch->gpu->sms,
            room = sms * launch_occupancy(launch).blocks, wave = blocks > room ? room : sms;
    double rounding = (double)round_up(blocks, wave) / (double)blocks,
           emptiness = ratio((double)(finished->totals->cycles * sms),
                             (double)finished->totals->counters.sm_cycles);
    if (blocks <= sms || emptiness < least_emptiness ||
        totals_atomic_utilization(finished->totals) >= SATURATED ||
        !inquiry_bound(inquiry, fmin(fmin(rounding, emptiness), limits_most_speedup(finished)),
                       advice) ||
        blocks_unevenness(finished) >= UNEVEN || mostly_waits(inquiry))
        return false;
    Phrase all = phrase_count(blocks, "block"), rest = phrase_number(blocks % wave);
    advice->cause = arena_format(
        inquiry->arena, "%s. The SMs stand empty for %s of the time.",
        blocks > room
            ? phrase("The GPU takes the %s in waves of %s, and the last wave has only %s", all.text,
                     phrase_number(wave).text, rest.text)
                  .text
            : phrase("The %s are dealt out to %s, and %s of those get one more than the rest",
                     all.text, phrase_count(sms, "SM").text, rest.text)
                  .text,
        phrase_percent(1 - 1 / emptiness).text);
    advice->repair = arena_format(inquiry->arena, "Divide the work into a multiple of %s%s.",
                                  phrase_count(wave, "block").text,
                                  inquiry->finished->totals->counters.traffic.atomic_busy_cycles
                                      ? ""
                                      : ", or into many more and smaller ones");
    return true;
}
