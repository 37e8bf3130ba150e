/* Holds the results of a run against what its scenario expects: the metrics in [expect], and the
 * contents of the arrays. */
#pragma once

#include "scenario/scenario.h"

/* False, with an error, if an expectation is about a metric that only the timed engine knows. */
bool expectations_need_no_clock(const Expectations *expectations, Error *error);

/* Removes the expectation of `speedup`, for judging the model solution. The model is as fast as
 * itself, and may well be the slow kernel that students have to beat. */
void expectations_drop_speedup(Expectations *expectations);

/* Whether some expectation is about hazards, and so needs the checker. */
bool expectations_name_hazards(const Expectations *expectations);
/* Whether some expectation is about hazards of this kind, or about all hazards. */
bool expectations_cover(const Expectations *expectations, HazardKind kind);

/* Whether arrays that should be checked cannot be, since the kernel did not finish. */
bool expectations_skip_arrays(const Scenario *scenario, const Results *results);

typedef struct {
    int64_t index;     /* -1 for none */
    uint64_t expected; /* the bits of the right value */
} WrongElement;

/* Whether the scenario says which values the array must end with. */
bool expectations_know_array(const Scenario *scenario, const Array *array);
/* Finds the first element of such an array, from `first` up to `end`, that does not have its value.
 * False if the array's formula has an error. */
bool expectations_find_wrong(const Scenario *scenario, const Array *array, int64_t first,
                             int64_t end, WrongElement *wrong, Error *error);

typedef enum { VERDICT_PASSED, VERDICT_FAILED, VERDICT_BAD_INPUT } Verdict;

/* Writes a line to `out` for each expectation that fails. Bad input sets `error`. */
Verdict expectations_judge(const Scenario *scenario, const Results *results, FILE *out,
                           Error *error);
