/* Writes a trace of a timed run, with a CSV row or a Chrome trace event for every instruction that
 * issues. */
#pragma once

#include "timing/sim.h"

typedef enum { TRACE_CSV, TRACE_CHROME } TraceFormat;

typedef struct {
    FILE *out;
    TraceFormat format;
    const Launch *launch;
    Observer observer;
    Bitmask named[MAX_SMS]; /* the warp slots that have a track */
} IssueTrace;

IssueTrace *trace_start(FILE *out, TraceFormat format, Sim *sim);
void trace_finish(IssueTrace *trace, Sim *sim);
