/* Skips the launches of a timing loop. If a launch has left memory and L2 exactly as it found them,
 * then a launch with the same arguments on the same memory and L2 must do so too, with the same
 * results. */
#pragma once

#include "launch/launcher.h"

/* Belongs to one series, and starts zeroed. */
typedef struct {
    uint64_t arguments;        /* a hash of the last launch's */
    int64_t alike;             /* the launches in a row that had those arguments */
    int64_t next_try;          /* the count of them at which to look for a repeat again */
    int64_t last_instructions; /* of the last launch that ran */
    uint64_t fixed_state;      /* a hash of the state that the kept launch left unchanged, or 0 */
    KeptResults kept;
} Repeats;

/* As launch_run. The request must have a series. */
Results repeats_run(ErrorContext *errors, Repeats *repeats, const LaunchRequest *request);
