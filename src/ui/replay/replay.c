#include "ui/replay/replay.h"

#include "cuda/session/timeline_json.h"
#include "host/allocation.h"
#include "timing/inspect.h"

#include <assert.h>
#include <stdlib.h>

enum {
    INSTRUCTIONS_BETWEEN_REPORTS = 1 << 14,
    RECORDS_BETWEEN_REPORTS = 1 << 8,
    SPARE_COLUMNS = 64,
    NEAR_CYCLES = 1024
};

static void read_trace(ErrorContext *errors, void *context) {
    Replay *run = context;
    run->commands = timeline_json_read_trace(errors, run->scenario->trace);
}

Replay *replay_open(const Document *document, int variant, Assignments assignments, Error *error) {
    Scenario *scenario = scenario_build(document, variant, assignments, error);
    Sim *sim = scenario ? scenario_start(scenario, error) : NULL;
    if (!sim) {
        scenario_free(scenario);
        return NULL;
    }
    Replay *run = allocation_zeroed(1, sizeof *run);
    run->config = run_config_copy(variant, assignments);
    run->scenario = scenario;
    run->launch = &scenario->launch;
    run->sim = sim;
    run->focus = NO_FOCUS;
    run->arena = allocation_arena();
    run->listing = listing_build(&run->arena, scenario->launch.kernel);
    run->arrays = data_arrays_list(&run->arena, scenario);
    journal_start(&run->journal, sim);
    history_start(&run->history, sim, &run->journal);
    whole_run_read_saved(run);
    replay_seek(run, 0, (ProgressHook){0});
    if (!scenario->trace || error_try(&scenario->arena, error, read_trace, run))
        return run;
    replay_free(run);
    return NULL;
}

bool replay_is_as_written(const Replay *run) {
    return run->config.variant == BASE_VARIANT && run->config.count == 0;
}

void replay_free(Replay *run) {
    if (!run)
        return;
    history_free(&run->history);
    journal_free(&run->journal);
    scenario_free(run->scenario);
    arena_free(&run->arena);
    run_config_free(&run->config);
    free(run);
}

static void advance_towards(Replay *run, Cycle limit, int64_t instructions, Cycle goal) {
    history_advance(&run->history, MIN(limit, state_history_due(&run->states)), instructions, goal);
    state_history_sample(&run->states, run->sim);
    if (sim_outcome(run->sim) == OUTCOME_RUNNING)
        return;
    if (run->has_end) {
        /* Checkpoints are sound only if every replay does exactly what the first run did. */
        assert(sim_cycle(run->sim) == run->end && sim_outcome(run->sim) == run->totals.outcome);
        return;
    }
    run->has_end = true;
    run->end = sim_cycle(run->sim);
    run->totals = sim_totals(run->sim);
    if (run->focus == NO_FOCUS)
        whole_run_note_end(run);
}

void replay_advance(Replay *run, Cycle limit, int64_t instructions) {
    advance_towards(run, limit, instructions, 0);
}

/* A cycle that the run is known to reach, or 0. An estimate may be a tenth too high. */
static Cycle least_end(const Replay *run) {
    const Results *whole = &run->whole.results;
    if (run->has_end)
        return run->end;
    return run->focus == NO_FOCUS && run->whole.is_known
               ? whole->totals.cycles - (whole->is_estimated ? whole->totals.cycles / 10 : 0)
               : 0;
}

static bool is_short_of(const Replay *run, Cycle cycle) {
    return sim_cycle(run->sim) < cycle && sim_outcome(run->sim) == OUTCOME_RUNNING;
}

/* Reports how far the run has come from `from` to `to`. Returns false if the user stops it. */
static bool keep_going(const Replay *run, Cycle from, Cycle to, ProgressHook progress) {
    Cycle now = sim_cycle(run->sim);
    if (run->has_end)
        to = MIN(to, run->end);
    double share =
        to < NEVER ? ratio((double)(now - from), (double)(to - from)) : sim_progress(run->sim);
    return progress_report(progress, share, now);
}

static bool run_forward(Replay *run, Cycle cycle, ProgressHook progress) {
    Cycle goal = MIN(cycle, run->has_end ? run->end : NEVER - 1), stop = goal;
    for (Cycle from = sim_cycle(run->sim); is_short_of(run, cycle);) {
        stop = stop == goal ? history_approach(&run->history, goal) : stop;
        advance_towards(run, stop, INSTRUCTIONS_BETWEEN_REPORTS, MIN(goal, least_end(run)));
        if (stop < goal && sim_cycle(run->sim) == stop) {
            history_mark(&run->history);
            stop = goal;
        }
        if (is_short_of(run, cycle) && !keep_going(run, from, cycle, progress))
            return false;
    }
    return true;
}

bool replay_seek(Replay *run, Cycle cycle, ProgressHook progress) {
    history_jump(&run->history, cycle);
    return run_forward(run, cycle, progress);
}

bool replay_observe(Replay *run, Cycle first, Cycle last, Observer *observer,
                    ProgressHook progress) {
    if (!replay_seek(run, first - 1, progress))
        return false;
    sim_observe(run->sim, observer);
    bool arrived = run_forward(run, last, progress);
    sim_stop_observing(run->sim, observer);
    return arrived;
}

static bool has_left(const Replay *run, int64_t block) {
    return block < sim_blocks_started(run->sim) &&
           !replay_find_block(run, block, &(int){0}, &(int){0});
}

static bool search_on(Replay *run, int64_t block, Observer *observer, const bool *is_found,
                      ProgressHook progress) {
    bool goes_on = true;
    sim_observe(run->sim, observer);
    while (goes_on && !*is_found && sim_outcome(run->sim) == OUTCOME_RUNNING &&
           !has_left(run, block)) {
        replay_advance(run, NEVER - 1, INSTRUCTIONS_BETWEEN_REPORTS);
        goes_on = *is_found || keep_going(run, 0, NEVER, progress);
    }
    sim_stop_observing(run->sim, observer);
    return goes_on;
}

bool replay_search(Replay *run, Observer *observer, const bool *is_found, ProgressHook progress) {
    focus_leave(run);
    history_jump(&run->history, -1);
    return search_on(run, volume(run->launch->blocks), observer, is_found, progress);
}

bool replay_search_block(Replay *run, int64_t block, Observer *observer, const bool *is_found,
                         ProgressHook progress) {
    if (run->may_focus && !focus_on_block(run, block, progress))
        return false;
    history_jump(&run->history, history_before_block(&run->history, block));
    return search_on(run, block, observer, is_found, progress);
}

/* The earliest cycle whose states a folded timeline shows. A fold needs only the states of its last
 * cycle. */
static Cycle first_unfolded(const Replay *run, int sm, int columns) {
    TimeCell cells[TIMELINE_COLUMNS / 2];
    int count = folds_lay_out(&run->journal, sm, columns, 1, cells);
    return MIN(count ? cells[count - 1].end - 1 : NEVER, sim_cycle(run->sim));
}

bool replay_seek_with_timeline(Replay *run, Cycle cycle, int sm, int64_t scale, int columns,
                               bool folds, ProgressHook progress) {
    SmTimeline *timeline = &run->timeline;
    columns = MIN(columns, TIMELINE_COLUMNS / 2);
    bool same = timeline->sm == sm && timeline->scale == scale;
    Cycle first = MAX(0, cycle / scale - columns + 1) * scale;
    /* The folds, and so the first cycle on the screen, are known only once the run is at `cycle`.
     * If `cycle` is near, it is cheaper to record all the way there and to look afterwards. */
    bool goes_on = same && cycle >= timeline->to && cycle - timeline->to < NEAR_CYCLES &&
                   sim_cycle(run->sim) + 1 >= timeline->to && timeline->from <= first;
    if (folds && goes_on) {
        first = timeline->from;
    } else if (folds) {
        if (!replay_seek(run, cycle, progress))
            return false;
        first = first_unfolded(run, sm, columns);
    }
    /* When going back, record some spare columns, so that the next steps back need not replay the
     * whole width again. */
    if (!same || first < timeline->from || first > timeline->to)
        sm_timeline_restart(timeline, sm, scale,
                            same && first < timeline->from ? MAX(0, first - SPARE_COLUMNS * scale)
                                                           : first);
    for (int64_t count = 1; timeline->to <= cycle && !(run->has_end && timeline->to > run->end);
         count++) {
        if (!replay_seek(run, timeline->to, count == 1 ? progress : (ProgressHook){0}))
            return false;
        if (sim_cycle(run->sim) == timeline->to)
            sm_timeline_record(timeline, &run->journal,
                               sim_outcome(run->sim) == OUTCOME_RUNNING ? cycle : timeline->to);
        if (count % RECORDS_BETWEEN_REPORTS == 0 && !keep_going(run, first, cycle, progress))
            return false;
    }
    return replay_seek(run, cycle, progress) &&
           (!folds || !goes_on ||
            replay_seek_with_timeline(run, sim_cycle(run->sim), sm, scale, columns, true,
                                      progress));
}

bool replay_check_hazards(Replay *run, int64_t instructions, Error *error) {
    focus_leave(run);
    history_jump(&run->history, -1);
    if (!scenario_check(run->scenario, instructions, (ProgressHook){0}, error))
        return false;
    run->is_checked = run->scenario->findings->is_whole || instructions == INT64_MAX;
    return true;
}

void replay_look_ahead(Replay *run, int64_t instructions) {
    /* Each warp issues at least once, so a launch with more warps cannot end within the limit. */
    if (volume(run->launch->blocks) * block_warps(run->launch) > instructions)
        return;
    while (!run->has_end && sim_instructions(run->sim) < instructions)
        replay_advance(run, NEVER - 1, instructions - sim_instructions(run->sim));
}

int replay_blocks_per_sm(const Replay *run) {
    return (int)MIN(sim_block_slots(run->sim),
                    divide_up(volume(run->launch->blocks), run->launch->gpu->sms));
}

int replay_sms_in_use(const Replay *run) {
    return (int)MIN(run->launch->gpu->sms, volume(run->launch->blocks));
}

int replay_warp_rows(const Replay *run, int sm) {
    int blocks = replay_blocks_per_sm(run);
    for (int slot = blocks; slot < sim_block_slots(run->sim); slot++)
        if (sim_block(run->sim, sm, slot).state == BLOCK_RUNNING)
            blocks = slot + 1;
    return blocks * block_warps(run->launch);
}

bool replay_find_block(const Replay *run, int64_t block, int *sm, int *slot) {
    for (int at = 0; at < run->launch->gpu->sms; at++) {
        for (int place = 0; place < sim_block_slots(run->sim); place++) {
            BlockInfo info = sim_block(run->sim, at, place);
            if (info.state == BLOCK_RUNNING && info.block == block) {
                *sm = at;
                *slot = lowest_bit(info.slots);
                return true;
            }
        }
    }
    return false;
}

bool replay_shows_last_issue(const WarpInfo *warp) {
    return warp->status.state <= STATE_BRANCH || !warp->has_instructions;
}

int replay_shown_pc(const Replay *run, int sm, int slot) {
    WarpInfo warp = sim_warp(run->sim, sm, slot);
    return replay_shows_last_issue(&warp) ? warp.last_pc : warp.pc;
}

Phrase replay_end_text(const Replay *run) {
    const Results *whole = &run->whole.results;
    if (run->has_end)
        return phrase_number(run->end);
    if (run->focus != NO_FOCUS)
        return (Phrase){""};
    if (run->whole.is_known && whole->totals.outcome == OUTCOME_FINISHED)
        return phrase("%s%s", whole->is_estimated ? "~" : "",
                      phrase_number(whole->totals.cycles).text);
    /* A saved estimate says nothing of a run with other settings. */
    return run->scenario->estimated_cycles && replay_is_as_written(run)
               ? phrase("~%s", phrase_number(run->scenario->estimated_cycles).text)
               : (Phrase){""};
}

Phrase replay_total_text(const Replay *run) {
    if (!run->has_end)
        return *replay_end_text(run).text ? phrase("%s cycles", replay_end_text(run).text)
                                          : phrase("an unknown time");
    Phrase text = phrase_count(run->totals.cycles, "cycle");
    if (run->totals.outcome != OUTCOME_FINISHED)
        phrase_add(&text, " (%s)", OUTCOME_NAMES[run->totals.outcome]);
    return text;
}

bool replay_may_go_on(const Replay *run, int64_t steps, ProgressHook progress) {
    enum { STEPS_BETWEEN_REPORTS = 256 };
    return steps % STEPS_BETWEEN_REPORTS ||
           progress_report(progress, sim_progress(run->sim), sim_cycle(run->sim));
}
