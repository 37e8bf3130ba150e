/* One case, from its scenario to a verdict with its reasons. */
#pragma once

#include "grading/verdict.h"

#include <jansson.h>

typedef struct {
    Assignments assignments; /* with a submission, it is graded */
    bool values_only;
    bool refuses_hazards; /* that the case does not expect */
    int threads;
    const char *outputs[2]; /* files that the command will write, or null */
} Judging;

/* An object with `name`, `passed`, `loads`, `details`, `cycles`, `hazards`, `advice` and `seconds`,
 * and `reads_output` if the case reads one of the outputs. A submission's case has `fault` if the
 * host is to blame for its failure. */
json_t *case_judge(const Judging *judging, const Document *document, int variant);
/* The same for a case that could not be judged. `details` is whole lines. */
json_t *case_failed(const char *name, bool loads, const char *details);
json_t *case_refused(const char *name, const Error *error);

const char *case_text(const json_t *judged, const char *key);
double case_number(const json_t *judged, const char *key);
/* The first line of its `details`. */
Phrase case_first_detail(const json_t *judged);
Verdict case_verdict(const json_t *judged);
/* Its details, each line after that indent. */
void case_print_details(FILE *out, const json_t *judged, const char *indent);
