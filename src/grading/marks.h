/* A class's marks, for the lecturer and for each student. A class is a spool of objects with
 * `submission`, `points`, `possible` and `cases`, and each judged case has the middle two as well.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

void marks_print_table(FILE *out, FILE *class, bool as_csv);
void marks_print_feedback(FILE *out, FILE *class);
/* Gradescope's results.json. */
void marks_print_gradescope(FILE *out, FILE *class);
