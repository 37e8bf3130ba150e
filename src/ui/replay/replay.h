/* One run as the screen sees it: it can stand at any cycle. */
#pragma once

#include "scenario/scenario.h"
#include "ui/replay/data_arrays.h"
#include "ui/replay/folds.h"
#include "ui/replay/history.h"
#include "ui/replay/last_writers.h"
#include "ui/replay/listing.h"
#include "ui/replay/run_config.h"
#include "ui/replay/timeline.h"
#include "ui/replay/warp_trace.h"

typedef struct {
    Arena arena;
    RunConfig config;
    Scenario *scenario;
    const Launch *launch;
    Sim *sim;
    Journal journal;
    History history;
    Timeline timeline;
    WarpTrace trail;
    LastWriters writers;
    Listing listing;
    DataArrays arrays;
    IssueHistogram overview; /* of all that has ever been run, which is up to `furthest` */
    Cycle furthest;
    double furthest_share; /* a guess at how much of the run that is */
    bool is_checked;       /* whole; its scenario may have the findings of a part */
    bool has_end;
    Cycle end; /* the last cycle that it can stand at */
    Totals totals;
} Replay;

/* At cycle 0, or null on an error. */
Replay *replay_open(const Document *document, int variant, Assignments assignments, Error *error);
void replay_free(Replay *run);

/* These return false if they were stopped, and then leave the run wherever it had got to.
 * A cycle past the end stands for the end. */
bool replay_seek(Replay *run, Cycle cycle, ProgressHook progress);
/* These also find out what a view needs of the past. The first makes the timeline hold the
 * `columns` that end at the cycle, with lulls folded if `folds`. */
bool replay_seek_with_timeline(Replay *run, Cycle cycle, int sm, int64_t scale, int columns,
                               bool folds, ProgressHook progress);
bool replay_seek_with_trace(Replay *run, Cycle cycle, int sm, int slot, ProgressHook progress);
/* The run stands at a cycle, and returns there. The element is in the shared memory of the warp's
 * block, or in global memory. */
bool replay_find_writer(Replay *run, int sm, int slot, const DataArray *array, int64_t element,
                        ProgressHook progress);
/* Lets the observer hear the cycles from `first` to `last`, and leaves the run at `last`. */
bool replay_observe(Replay *run, Cycle first, Cycle last, Observer *observer,
                    ProgressHook progress);
/* Runs on to `limit`, or through the cycle that spends the instructions. */
void replay_advance(Replay *run, Cycle limit, int64_t instructions);
/* Looks for hazards in so many instructions at most, and moves the run to before its start. */
bool replay_check_hazards(Replay *run, int64_t instructions, Error *error);
/* Finds the end, if it comes within that many instructions. Moves the run. */
void replay_look_ahead(Replay *run, int64_t instructions);
/* The warp slots that are worth a row. */
int replay_warp_rows(const Replay *run, int sm);
