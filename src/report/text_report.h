/* The report that `warploom run` prints for a person to read. */
#pragma once

#include "scenario/scenario.h"

void report_text(FILE *out, const Scenario *scenario, const Results *results, bool unicode);
/* Prints each element on a line of its own, for --dump. */
void report_array(FILE *out, const Array *array);
