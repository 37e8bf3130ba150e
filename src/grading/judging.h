/* Runs and judges one case, which is one variant of a scenario. A judged case is a JSON object, so
 * that it can pass from the job's process to the command's. */
#pragma once

#include "grading/verdict.h"

#include <jansson.h>

typedef struct {
    Assignments assignments; /* if they name a submission, that is graded */
    bool values_only;
    bool refuses_hazards; /* a hazard that the case does not expect fails it */
    int threads;
    const char *outputs[2]; /* files that the command will write, or null */
} Judging;

/* Returns an object with `name`, `passed`, `loads`, `details`, `cycles`, `hazards`, `advice` and
 * `seconds`. It has `reads_output` if the case reads one of the outputs. A submission's case has
 * `fault` if the host is to blame for its failure. */
json_t *case_judge(const Judging *judging, const Document *document, int variant);
/* These two make such an object for a case that could not be judged. `details` is whole lines. */
json_t *case_failed(const char *name, bool loads, const char *details);
json_t *case_refused(const char *name, const Error *error);

/* These two give "" and 0 for a key that the object lacks. */
const char *case_text(const json_t *judged, const char *key);
double case_number(const json_t *judged, const char *key);
/* The first line of the case's `details`. */
Phrase case_first_detail(const json_t *judged);
Verdict case_verdict(const json_t *judged);
/* Prints the case's `details`, with `indent` before each line. */
void case_print_details(FILE *out, const json_t *judged, const char *indent);
