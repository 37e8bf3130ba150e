/* Prints a class's marks, for the lecturer and for each student. `class` is a spool (host/spool.h)
 * of objects with `submission`, `points`, `possible` and `cases`. Each judged case also has its own
 * `points` and `possible`. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

void marks_print_table(FILE *out, FILE *class, bool as_csv);
void marks_print_feedback(FILE *out, FILE *class);
/* Prints Gradescope's results.json. */
void marks_print_gradescope(FILE *out, FILE *class);
