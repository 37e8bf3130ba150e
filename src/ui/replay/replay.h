/* One run of a scenario that can stand at any cycle. The timed engine only runs forward, so going
 * back restores a checkpoint and runs on from there (see history.c). A Replay also holds all that
 * the views need to know of the run. */
#pragma once

#include "cuda/session/time_table.h"
#include "scenario/scenario.h"
#include "timing/inspect.h"
#include "ui/replay/data_arrays.h"
#include "ui/replay/focus.h"
#include "ui/replay/folds.h"
#include "ui/replay/history.h"
#include "ui/replay/last_writers.h"
#include "ui/replay/line_accesses.h"
#include "ui/replay/listing.h"
#include "ui/replay/run_config.h"
#include "ui/replay/sm_timeline.h"
#include "ui/replay/state_history.h"
#include "ui/replay/warp_trace.h"
#include "ui/replay/warp_variables.h"
#include "ui/replay/whole_run.h"

typedef struct Replay {
    Arena arena;
    RunConfig config;
    Scenario *scenario;
    const Launch *launch;
    Sim *sim;
    Journal journal;
    History history;
    SmTimeline timeline;
    WarpTrace trace;
    LastWriters writers;
    LineAccesses accesses;
    WarpVariables *variables; /* null until they are first shown */
    Listing listing;
    DataArrays arrays;
    StateHistory states;
    bool may_focus;  /* it is a debug build, and too long to be timed up to any block */
    int64_t focus;   /* the block that starts in cycle 0, or NO_FOCUS; see focus.h */
    bool is_checked; /* the hazard checker has seen the whole run, and not just its start */
    bool has_end;    /* the run has reached its end once, so `end` and `totals` are known */
    Cycle end;       /* the last cycle that the run can stand at */
    Totals totals;
    WholeRun whole;
    Timeline commands; /* from the trace of the scenario's program, or empty */
} Replay;

/* Returns the run at cycle 0, or null on an error. */
Replay *replay_open(const Document *document, int variant, Assignments assignments, Error *error);
void replay_free(Replay *run);
/* Whether the run has the settings of its file, with no variant and no knobs. */
bool replay_is_as_written(const Replay *run);

/* The functions that take a ProgressHook return false if the hook stops them, and then leave the
 * run wherever it has got to. A cycle past the end of the run means the end. */
bool replay_seek(Replay *run, Cycle cycle, ProgressHook progress);
/* As replay_seek, and makes the timeline hold the `columns` that end at the cycle. With `folds`,
 * the timeline reaches as far back as it shows once its idle spans are folded. */
bool replay_seek_with_timeline(Replay *run, Cycle cycle, int sm, int64_t scale, int columns,
                               bool folds, ProgressHook progress);
/* Runs the cycles from `first` to `last` with the observer attached, and leaves the run at
 * `last`. */
bool replay_observe(Replay *run, Cycle first, Cycle last, Observer *observer,
                    ProgressHook progress);

/* Runs from the start of the launch with the observer attached, until the observer has set
 * `*is_found` or the run has ended. The run may go on a little past what was found. */
bool replay_search(Replay *run, Observer *observer, const bool *is_found, ProgressHook progress);
/* As replay_search, from shortly before a block starts and until it has left at the latest. If the
 * run may have a focus, the focus moves to that block. */
bool replay_search_block(Replay *run, int64_t block, Observer *observer, const bool *is_found,
                         ProgressHook progress);

/* Runs on to the cycle `limit`, but stops after the cycle in which `instructions` are used up. */
void replay_advance(Replay *run, Cycle limit, int64_t instructions);
/* A search calls this after each of its steps, which it counts from 1. Now and then it reports the
 * run's progress, and returns false if the user has stopped the search. */
bool replay_may_go_on(const Replay *run, int64_t steps, ProgressHook progress);
/* Checks at most that many instructions for hazards. Leaves the run before its first cycle. */
bool replay_check_hazards(Replay *run, int64_t instructions, Error *error);
/* Finds the end of the run, if the end comes within that many instructions. Moves the run. */
void replay_look_ahead(Replay *run, int64_t instructions);

/* The most blocks of this launch that an SM holds at once, if they are spread evenly. */
int replay_blocks_per_sm(const Replay *run);
/* The SMs that the launch has a block for. */
int replay_sms_in_use(const Replay *run);
/* The number of warp slots that need a row on the screen: those that the launch's blocks can
 * fill. */
int replay_warp_rows(const Replay *run, int sm);
/* Finds the SM that holds the block now, and the slot of the block's first warp. */
bool replay_find_block(const Replay *run, int64_t block, int *sm, int *slot);
/* The instruction that a warp is shown at: the one that it issues, the branch or barrier that holds
 * it, or else its next instruction. */
int replay_shown_pc(const Replay *run, int sm, int slot);
bool replay_shows_last_issue(const WarpInfo *warp);
/* The last cycle, as in "104"; or an estimate of it, as in "~100"; or "". */
Phrase replay_end_text(const Replay *run);
/* The length of the run, as in "104 cycles", with the outcome if the run did not finish. */
Phrase replay_total_text(const Replay *run);
