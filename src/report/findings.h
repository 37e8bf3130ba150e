/* Hazards, as a compiler would print its errors, and as JSON. */
#pragma once

#include "hazards/hazards.h"

#include <jansson.h>

/* Its first line is "file:line: kind: message", and then come the lines of source. */
void finding_print(FILE *out, const Kernel *kernel, const Finding *finding);
/* " (64 times)", or nothing. */
Phrase finding_count_suffix(const Finding *finding);
/* Either the findings or the notes. */
json_t *json_of_findings(const Kernel *kernel, const Findings *findings, bool notes);
