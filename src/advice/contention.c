#include "advice/contention.h"

#include "advice/array_names.h"
#include "advice/waiting_loops.h"

#include <math.h>

/* The share of a retry loop's turns that are retries. The loop ends at `last`. */
static double retry_share(const Inquiry *inquiry, int pc, int last) {
    return fmax(
        1 - ratio((double)inquiry->lines[last + 1].issued, (double)inquiry->lines[pc].issued), 0);
}

static double atomic_waste(Inquiry *inquiry, int pc) {
    const Totals *totals = inquiry->finished->totals;
    const LineCounts *line = &inquiry->lines[pc];
    int first = 0, last = 0;
    double passes = inquiry_share_of_passes(inquiry, CLASS_SHARED, line->atomic_passes),
           retries = 0;
    if (atomic_retry_loop(inquiry->kernel, pc, &first, &last))
        for (int member = first; member <= last; member++)
            retries +=
                inquiry_share_of_instruction(inquiry, member) * retry_share(inquiry, pc, last);
    double queueing = totals_atomic_utilization(totals) *
                      ratio((double)line->queued, (double)totals->counters.atomic_queued);
    if (retries == 0 && (queueing <= 0.01 || totals_atomic_utilization(totals) < QUEUING_ATOMICS))
        return passes;
    /* Atomics that each have a word to themselves may queue too, or be tried again at the next word
     * of a hash table. But they cannot be combined. */
    const Observation *seen = inquiry_seen(inquiry, pc);
    bool has_own_words = seen->space == SPACE_GLOBAL && seen->words < 2 * seen->fresh_words;
    return passes + (has_own_words ? 0 : retries + queueing);
}

static const char *atomic_repair(const Observation *seen, bool is_combined) {
    if (is_combined)
        return "Each block already makes only one atomic on each word. So launch fewer and larger "
               "blocks, of up to 1,024 threads. Keep at least one for each SM, and "
               "let each thread handle many elements, stepping by gridDim.x * blockDim.x.";
    if (seen->uniform == seen->requests)
        return "Combine the values of a block first: within each warp by __shfl_down_sync, and "
               "then across the warps through shared memory. Let one thread of the block make the "
               "atomic.";
    if (seen->space == SPACE_SHARED)
        return "Spread the updates over more words: give each warp a copy of the array, or let "
               "each thread add up a run of equal indices before it makes an atomic.";
    return "Give each block a __shared__ copy of the array, make the atomics on that, and add the "
           "copy to the global array once at the end. Let each thread handle many elements.";
}

static Phrase tries_text(const Inquiry *inquiry, int pc, int last) {
    return phrase_figure(
        ratio((double)inquiry->lines[pc].issued, (double)inquiry->lines[last + 1].issued), 3);
}

/* A word is a lock if an exchange gives it back later. */
static bool takes_lock(Inquiry *inquiry, int pc) {
    for (int later = pc + 1; later < inquiry->kernel->code.count; later++)
        if (is_atomic_of(&inquiry->kernel->code.items[later], REDUCE_EXCH) &&
            inquiry_seen(inquiry, later)->address == inquiry_seen(inquiry, pc)->address)
            return true;
    return false;
}

/* An experiment would have to wait for the lock too. So we take the retries out of the warps'
 * cycles, and share the rest among the warps that the GPU holds at a time. */
static double speedup_without_retries(const Inquiry *inquiry, int pc, int first, int last) {
    const Launch *launch = inquiry->finished->launch;
    const Totals *totals = inquiry->finished->totals;
    double waited = 0;
    for (const LineCounts *line = &inquiry->lines[first]; line <= &inquiry->lines[last]; line++) {
        waited += (double)line->issued;
        for (size_t state = 0; state < COUNT(line->waits); state++)
            waited += (double)line->waits[state];
    }
    waited *= retry_share(inquiry, pc, last);
    int64_t warps = block_warps(launch) *
                    MIN(volume(launch->blocks), launch->gpu->sms * launch_occupancy(launch).blocks);
    return ratio((double)totals->cycles,
                 fmax(((double)totals->warp_cycles - waited) / (double)warps,
                      (double)totals->cycles - waited));
}

static bool describe_lock(Inquiry *inquiry, const Suspects *suspects, int first, int last,
                          Advice *advice) {
    advice->speedup = speedup_without_retries(inquiry, suspects->worst, first, last);
    advice->cause = arena_format(inquiry->arena,
                                 "Threads wait for a lock in %s, which lets one through at a time: "
                                 "a warp needs %s tries to get it.",
                                 array_names_of(inquiry, suspects, "memory", advice).text,
                                 tries_text(inquiry, suspects->worst, last).text);
    advice->repair =
        "Do without the lock: update the value with one atomic, such as atomicAdd or atomicMax. Or "
        "let each block store its own result, and combine those in a second kernel.";
    return inquiry_is_worth_a_word(inquiry, advice->speedup);
}

bool find_contended_atomics(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, atomic_waste, &suspects, advice))
        return false;
    int first = 0, last = 0;
    if (atomic_retry_loop(inquiry->kernel, suspects.worst, &first, &last) &&
        takes_lock(inquiry, suspects.worst))
        return describe_lock(inquiry, &suspects, first, last, advice);
    const Observation *seen = inquiry_seen(inquiry, suspects.worst);
    bool is_combined =
        seen->space == SPACE_GLOBAL &&
        seen->words <= seen->fresh_words * miniature_survey(&inquiry->miniature)->blocks &&
        block_shared_bytes(inquiry->finished->launch);
    if (is_combined &&
        volume(inquiry->finished->launch->blocks) <= inquiry->finished->launch->gpu->sms)
        return false;
    advice->is_bound = is_combined || seen->uniform < seen->requests;
    Relief relief = inquiry_rewrite(inquiry, &suspects, ideal_combined);
    relief.l2_share = 0;
    relief.ends_atomic_queue = true;
    EACH (const int, pc, suspects.pcs)
        if (atomic_retry_loop(inquiry->kernel, *pc, &first, &last))
            for (int member = first; member <= last; member++)
                relief.of[member].free_share = retry_share(inquiry, *pc, last);
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    const LineCounts *line = &inquiry->lines[suspects.worst];
    Phrase cost =
        atomic_retry_loop(inquiry->kernel, suspects.worst, &first, &last)
            ? phrase("a warp needs %s tries for each",
                     tries_text(inquiry, suspects.worst, last).text)
        : line->shared_requests
            ? phrase("each takes a warp %.3g passes",
                     (double)line->passes / (double)line->shared_requests)
            : phrase("the busiest atomic unit works %s of the time",
                     phrase_percent(totals_atomic_utilization(inquiry->finished->totals)).text);
    advice->cause =
        arena_format(inquiry->arena,
                     "Many threads update the same words of %s, and such atomics take turns: %s.",
                     array_names_of(inquiry, &suspects, "memory", advice).text, cost.text);
    advice->repair = atomic_repair(seen, is_combined);
    /* The atomics of grid.sync are not the user's to repair. */
    return strcmp(advice->array, WORKSPACE_NAME) != 0;
}
