/* Takes a run back in time, by checkpoints and replay.
 *
 * The engine only runs forward, but a person may ask for any cycle, and most often for the one just
 * before this. Running again from the start is too slow in a long run, and keeping every cycle's
 * state takes too much memory.
 *
 * The engine is deterministic, so a few saved states are enough. While it runs we take a checkpoint
 * (the engine's snapshot and the journal) every `spacing` instructions. To reach a cycle, we
 * restore the last checkpoint at or before it and run forward. Spacing counts instructions and not
 * cycles, since a cycle in which nothing issues costs nothing to replay.
 *
 * When the memory budget is full, a checkpoint has to go. We drop the one that leaves the smallest
 * gap for its distance from the present, so they stay dense nearby and thin out far away. A replay
 * takes checkpoints too, so after a long jump they grow dense again around the new place. On a
 * large GPU they are still far apart, so a long way also ends with one shortly before its goal.
 * While that goal is far, nearly every checkpoint would be dropped again, so few are taken.
 *
 * A checkpoint holds global memory as a fork, which costs nothing until the run overwrites a page
 * that it shares. A copied page serves all the checkpoints before it, so only dropping the farthest
 * frees it. A page that would go over the budget is not copied, and its checkpoints are lost.
 *
 * For example, take one instruction a cycle, a spacing of 100, and room for three checkpoints, now
 * at 100, 200 and 300. At 400 another is due. Dropping any of the three leaves a gap of 200, so the
 * farthest goes, and 200, 300 and 400 remain. A jump back to 350 restores 300 and replays 50
 * cycles. A jump to 150 finds no checkpoint, and replays from the start. */
#include "ui/replay/history.h"

#include "host/allocation.h"
#include "timing/inspect.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Spacing grows with a checkpoint's size, so that copying takes a small share of the time. */
enum { LEAST_SPACING = 1 << 14, BYTES_FOR_AN_INSTRUCTION = 256 };

void history_start(History *history, Sim *sim, Journal *journal) {
    *history = (History){.sim = sim, .journal = journal, .budget = HISTORY_BUDGET};
    history->spacing =
        MAX(LEAST_SPACING,
            (int64_t)(sim_snapshot_bytes_to_scan(sim) + journal->size) / BYTES_FOR_AN_INSTRUCTION);
    history->start.cycle = sim_cycle(sim);
    assert(history->start.cycle < 0);
    if (!sim_snapshot_take(&history->start.snapshot, sim))
        allocation_fail();
}

static void free_checkpoint(const History *history, Checkpoint *checkpoint) {
    sim_snapshot_free(&checkpoint->snapshot, history->sim);
    compressed_copy_free(&checkpoint->journal);
}

static void drop(History *history, int index) {
    assert(index >= 0 && index < history->count);
    Checkpoint *checkpoint = &history->checkpoints[index];
    history->bytes -= checkpoint->bytes;
    free_checkpoint(history, checkpoint);
    memmove(checkpoint, checkpoint + 1, (size_t)(--history->count - index) * sizeof *checkpoint);
}

void history_free(History *history) {
    while (history->count > 0)
        drop(history, history->count - 1);
    free_checkpoint(history, &history->focus);
    free_checkpoint(history, &history->start);
    assert(history->bytes == 0);
}

size_t history_bytes(const History *history) {
    return history->bytes + sim_device(history->sim)->memory.saved_bytes;
}

/* How many checkpoints lie at or before the cycle. */
static int count_until(const History *history, Cycle cycle) {
    int count = 0;
    while (count < history->count && history->checkpoints[count].cycle <= cycle)
        count++;
    return count;
}

static bool serves_home(const History *history, int index) {
    return history->home && index == count_until(history, history->home) - 1;
}

/* The checkpoint whose loss leaves the smallest gap, relative to its distance from the current
 * cycle. */
static int cheapest_to_drop(const History *history) {
    int64_t now = sim_instructions(history->sim);
    int chosen = 0;
    double least = 0;
    for (int i = 0; i < history->count; i++) {
        const Checkpoint *at = &history->checkpoints[i];
        int64_t before = i ? at[-1].instructions : 0,
                after = i + 1 < history->count ? at[1].instructions
                                               : MAX(now, at->instructions + history->spacing);
        double loss =
            (double)(after - before) / (double)(llabs(now - at->instructions) + history->spacing);
        if (serves_home(history, i))
            loss = INFINITY;
        if (i == 0 || loss < least) {
            chosen = i;
            least = loss;
        }
    }
    return chosen;
}

static int farthest(const History *history) {
    int64_t now = sim_instructions(history->sim);
    int last = history->count - 1;
    return now - history->checkpoints[0].instructions >=
                   history->checkpoints[last].instructions - now
               ? 0
               : last;
}

/* Drops checkpoints until one of `bytes` fits. An eighth of the budget stays free for the pages of
 * global memory that the run overwrites before the next checkpoint. */
static bool make_room(History *history, size_t bytes) {
    size_t own_budget = history->budget / 4 * 3, whole_budget = history->budget / 8 * 7;
    if (bytes > own_budget)
        return false;
    while (history->count == MAX_CHECKPOINTS || history->bytes + bytes > own_budget)
        drop(history, cheapest_to_drop(history));
    while (history->count > 0 && history_bytes(history) + bytes > whole_budget)
        drop(history, farthest(history));
    return true;
}

static inline bool is_in_order(const History *history) {
    for (int i = 1; i < history->count; i++) {
        const Checkpoint *at = &history->checkpoints[i];
        if (at[-1].cycle >= at->cycle || at[-1].instructions > at->instructions)
            return false;
    }
    return true;
}

/* Takes a checkpoint, unless an earlier one lies within `gap` instructions. */
static void take_checkpoint(History *history, int64_t gap) {
    Sim *sim = history->sim;
    const Journal *journal = history->journal;
    int before = count_until(history, sim_cycle(sim));
    history->last = sim_instructions(sim);
    /* A replay comes by the checkpoints that an earlier run through these cycles took. */
    if (before > 0 && history->last - history->checkpoints[before - 1].instructions < gap) {
        history->last = history->checkpoints[before - 1].instructions;
        return;
    }
    Checkpoint taken = {.cycle = sim_cycle(sim),
                        .instructions = history->last,
                        .blocks_started = sim_blocks_started(sim)};
    bool is_taken = sim_snapshot_take(&taken.snapshot, sim) &&
                    compressed_copy_save(&taken.journal, journal->bytes, journal->size);
    size_t bytes = taken.bytes = sim_snapshot_bytes(&taken.snapshot, sim) + taken.journal.size;
    if (!is_taken || !make_room(history, bytes)) {
        free_checkpoint(history, &taken);
        return;
    }
    Checkpoint *place = &history->checkpoints[count_until(history, sim_cycle(sim))];
    memmove(place + 1, place,
            (size_t)(history->checkpoints + history->count++ - place) * sizeof *place);
    *place = taken;
    history->bytes += bytes;
    sim_device(sim)->memory.saved_limit =
        history->has_focused ? 0 : history->budget - history->bytes;
    assert(is_in_order(history) &&
           (history->has_focused || history_bytes(history) <= history->budget));
}

static const Checkpoint *earliest(const History *history) {
    return history->focus.snapshot.memory ? &history->focus : &history->start;
}

/* Returns false, and changes nothing, if the checkpoint has lost a page of memory. */
static bool restore(History *history, const Checkpoint *checkpoint) {
    if (!sim_snapshot_restore(&checkpoint->snapshot, history->sim))
        return false;
    compressed_copy_restore(&checkpoint->journal, history->journal->bytes, history->journal->size);
    history->last = sim_instructions(history->sim);
    assert(sim_cycle(history->sim) == checkpoint->cycle &&
           history->last == checkpoint->instructions);
    return true;
}

void history_jump(History *history, Cycle cycle) {
    for (int count = count_until(history, cycle);; drop(history, --count)) {
        const Checkpoint *checkpoint = count ? &history->checkpoints[count - 1] : earliest(history);
        Cycle now = sim_cycle(history->sim);
        if ((checkpoint->cycle <= now && now <= cycle) || restore(history, checkpoint))
            return;
    }
}

/* The instructions in so many cycles, at the rate of the run so far. */
static double instructions_in(const History *history, Cycle cycles) {
    return ratio((double)sim_instructions(history->sim), (double)sim_cycle(history->sim)) *
           (double)cycles;
}

/* A gap is also at most half of the run so far, since the rate of a run's start says little. */
static int64_t spacing_towards(const History *history, Cycle goal) {
    const Sim *sim = history->sim;
    return (int64_t)fmax(
        (double)history->spacing,
        fmin(instructions_in(history, goal - sim_cycle(sim)), (double)sim_instructions(sim)) / 2);
}

void history_advance(History *history, Cycle cycle, int64_t instructions, Cycle goal) {
    Sim *sim = history->sim;
    int64_t spacing = spacing_towards(history, goal);
    if (sim_instructions(sim) - history->last >= spacing)
        take_checkpoint(history, spacing);
    int64_t until_due = history->last + spacing - sim_instructions(sim);
    /* With no instructions to spend the run would not move, and a seek would never end. */
    assert(instructions > 0 && until_due > 0);
    sim_run(sim, cycle + 1, MIN(instructions, until_due));
}

Cycle history_approach(const History *history, Cycle goal) {
    Cycle now = sim_cycle(history->sim);
    double lead = ratio(LEAST_SPACING, instructions_in(history, 1));
    return history->spacing > 2 * LEAST_SPACING && lead > 0 && (double)(goal - now) > 2 * lead
               ? goal - (Cycle)lead - 1
               : goal;
}

void history_mark(History *history) {
    take_checkpoint(history, LEAST_SPACING / 2);
}

Cycle history_before_block(const History *history, int64_t block) {
    Cycle latest = sim_blocks_started(history->sim) <= block ? sim_cycle(history->sim) : -1;
    for (int i = 0; i < history->count && history->checkpoints[i].blocks_started <= block; i++)
        latest = MAX(latest, history->checkpoints[i].cycle);
    return latest;
}

void history_rewind(History *history, bool keeps_focus) {
    while (history->count > 0)
        drop(history, history->count - 1);
    if (!keeps_focus) {
        free_checkpoint(history, &history->focus);
        history->focus = (Checkpoint){0};
    }
    history->has_focused = true;
    sim_device(history->sim)->memory.saved_limit = 0;
    if (!restore(history, earliest(history)))
        allocation_fail();
}

void history_take_focus(History *history) {
    free_checkpoint(history, &history->focus);
    history->focus = (Checkpoint){.cycle = sim_cycle(history->sim)};
    if (!sim_snapshot_take(&history->focus.snapshot, history->sim))
        allocation_fail();
}
