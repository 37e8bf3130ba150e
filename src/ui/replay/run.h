/* One run as the screen sees it: it can stand at any cycle. */
#pragma once

#include "scenario/scenario.h"
#include "ui/replay/arrays.h"
#include "ui/replay/config.h"
#include "ui/replay/folds.h"
#include "ui/replay/history.h"
#include "ui/replay/listing.h"
#include "ui/replay/timeline.h"
#include "ui/replay/trail.h"
#include "ui/replay/writers.h"

typedef struct {
    Arena arena;
    RunConfig config;
    Scenario *scenario;
    const Launch *launch;
    Sim *sim;
    Journal journal;
    History history;
    Timeline timeline;
    Trail trail;
    Writers writers;
    Listing listing;
    DataArrays arrays;
    IssueHistogram overview; /* of all that has ever been run, which is up to `furthest` */
    Cycle furthest;
    double furthest_share; /* a guess at how much of the run that is */
    bool is_checked;       /* whole; its scenario may have the findings of a part */
    bool has_end;
    Cycle end; /* the last cycle that it can stand at */
    Totals totals;
} Run;

/* At cycle 0, or null on an error. */
Run *run_open(const Document *document, int variant, Assignments assignments, Error *error);
void run_free(Run *run);

/* These return false if they were stopped, and then leave the run wherever it had got to.
 * A cycle past the end stands for the end. */
bool run_seek(Run *run, Cycle cycle, ProgressHook progress);
/* These also find out what a view needs of the past. The first makes the timeline hold the
 * `columns` that end at the cycle, with lulls folded if `folds`. */
bool run_seek_recording(Run *run, Cycle cycle, int sm, int64_t scale, int columns, bool folds,
                        ProgressHook progress);
bool run_seek_trail(Run *run, Cycle cycle, int sm, int slot, ProgressHook progress);
/* The run stands at a cycle, and returns there. The element is in the shared memory of the warp's
 * block, or in global memory. */
bool run_find_writer(Run *run, int sm, int slot, const DataArray *array, int64_t element,
                     ProgressHook progress);
/* Lets the observer hear the cycles from `first` to `last`, and leaves the run at `last`. */
bool run_replay(Run *run, Cycle first, Cycle last, Observer *observer, ProgressHook progress);
/* Runs on to `limit`, or through the cycle that spends the instructions. */
void run_advance(Run *run, Cycle limit, int64_t instructions);
/* Looks for hazards in so many instructions at most, and moves the run to before its start. */
bool run_check(Run *run, int64_t instructions, Error *error);
/* Finds the end, if it comes within that many instructions. Moves the run. */
void run_look_ahead(Run *run, int64_t instructions);
/* The warp slots that are worth a row. */
int run_warp_rows(const Run *run, int sm);
