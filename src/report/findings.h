/* Prints the hazard checker's findings as a compiler prints its errors, or as JSON. */
#pragma once

#include "hazards/hazards.h"

#include <jansson.h>

/* Prints "file:line: kind: message", and then the lines of source. */
void finding_print(FILE *out, const Kernel *kernel, const Finding *finding);
/* Returns " (64 times)", or nothing for a finding that occurred once. */
Phrase finding_count_suffix(const Finding *finding);
/* A list of the notes if `notes` is set, and of the hazards otherwise. */
json_t *json_of_findings(const Kernel *kernel, const Findings *findings, bool notes);
