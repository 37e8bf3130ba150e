/* What the session keeps of a launch: its record, and perhaps a scenario that runs it again. */
#pragma once

#include "cuda/driver/functions.h"
#include "host/progress_bar.h"

/* A launch from the time that it is accepted until it is recorded. */
typedef struct {
    CudaFunction *function;
    const Launch *launch;
    FunctionSeries *series;
    int64_t number;         /* from 1, over all processes of the session */
    MemorySnapshot *before; /* of a launch that is saved only if it fails, or null */
    bool is_saved;
    /* It has come to wait before. If it was saved then, it is saved anew under its name. */
    bool is_retried, was_saved;
    TouchedBytes *touched;   /* where its touches are recorded, or null */
    struct PollWatch *polls; /* null if it must run to its end */
    ProgressBar progress_bar;
    Results results;
} LaunchJob;

/* Before the launch runs. Saves it if the session's limits allow, or else takes the snapshot. */
void launch_recording_begin(LaunchJob *job);
/* After the launch has run. If it failed and is not yet saved, this undoes its writes to memory and
 * saves it, with an empty L2. The caller frees the snapshot. */
void launch_recording_end(LaunchJob *job, double microseconds);
