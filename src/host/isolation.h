/* Jobs that each run in a process of their own, so that none can harm another. */
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct {
    int64_t seconds, mebibytes;
} ProcessLimits;

typedef struct {
    int count, at_once;
    ProcessLimits limits;
    void *context;
    /* In the job's process. It adds its results to that spool. */
    void (*work)(void *context, int index, FILE *results);
    /* In ours, in the order of the indices, with a list of the results. `mishap` says why the job
     * did not come to its end, or is empty. */
    void (*done)(void *context, int index, json_t *results, const char *failure);
    /* May be null. Otherwise a mishap that is no job's own doing is not passed to `done`, but ends
     * all jobs and leaves its message here. `done` may end them too, by setting a message. */
    Error *fault;
    int faulty_index; /* is then set */
} IsolatedJobs;

void isolation_run_jobs(IsolatedJobs *jobs);
