/* The state of a launch on its way through launcher.c and launch_timing.c. */
#pragma once

#include "launch/launcher.h"

typedef struct {
    const LaunchRequest *request;
    Launch timed; /* for the timed engine; no instruction limit if that applies per block */
    Sim *sim;
    const Findings *findings;
    Profile *profile; /* that the functional engine fills in, or null */
    LaunchAccesses accesses;
    bool may_estimate; /* if not, the launch is timed whole or not at all */
    FunctionalResult work;
    MemorySnapshot *before, *after;
    const MemorySnapshot *callers_before; /* for launch_advise */
    Results results;
} LaunchRun;

INLINE MemorySnapshot *take_snapshot(ErrorContext *errors, Memory *memory) {
    MemorySnapshot *snapshot = memory_snapshot(memory);
    if (!snapshot)
        error_raise_no_memory(errors);
    return snapshot;
}

INLINE void restore_snapshot(ErrorContext *errors, Memory *memory, const MemorySnapshot *snapshot) {
    if (!memory_restore(memory, snapshot))
        error_raise_no_memory(errors);
}

INLINE FunctionalJob functional_job(const LaunchRequest *request) {
    return (FunctionalJob){.memory = &request->device->memory,
                           .code = request->code,
                           .launch = request->launch,
                           .threads = request->threads,
                           .progress = request->progress,
                           .polls = request->polls,
                           .records_touches = request->touched};
}
