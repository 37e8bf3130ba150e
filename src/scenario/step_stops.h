/* Finds where the steps of a lecture stop, and checks that the run gets there. */
#pragma once

#include "scenario/scenario.h"

/* A search for the step's breakpoint in a run of the kernel, from its first cycle. Fails if its
 * condition is wrong. */
bool step_stops_watch(Arena *arena, const LectureStep *step, const Kernel *kernel,
                      BreakpointWatch *watch, Error *error);
/* Sets the error for a step whose search came to the end of the run. */
void step_stops_report_miss(const LectureStep *step, const BreakpointWatch *watch, Error *error);
/* Writes a line to `out` for each step on the scenario's variant that lies past the end of its run,
 * and returns whether there is none. The scenario's timed run must have ended. */
bool step_stops_check(const Scenario *scenario, Assignments assignments, FILE *out);
