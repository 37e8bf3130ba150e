/* Holds the results of a run against what its scenario expects: the metrics in [expect], and the
 * contents of the arrays. */
#pragma once

#include "scenario/scenario.h"

/* False, with an error, if one is about a metric that only the timed engine knows. */
bool expectations_need_no_clock(const Expectations *expectations, Error *error);

/* A model is as fast as itself, and may well be the slow kernel that others have to beat. */
void expectations_drop_speedup(Expectations *expectations);

bool expectations_name_hazards(const Expectations *expectations);
/* Whether one is about all hazards, or about those of the kind. */
bool expectations_cover(const Expectations *expectations, HazardKind kind);

/* Whether something is expected of arrays that the run has not finished. */
bool expectations_skip_arrays(const Scenario *scenario, const Results *results);

typedef enum { VERDICT_PASSED, VERDICT_FAILED, VERDICT_BAD_INPUT } Verdict;

/* Writes a line to `out` for each expectation that fails. Bad input sets `error`. */
Verdict expectations_judge(const Scenario *scenario, const Results *results, FILE *out,
                           Error *error);
