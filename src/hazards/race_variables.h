/* Finds what the variables of two racing threads held at their accesses. When a race is seen, the
 * earlier thread has moved on, and may have ended. So the checked run only counts accesses, and a
 * second run looks at both threads as they come to theirs. */
#pragma once

#include "hazards/checker.h"

/* Makes the checker count accesses, if the kernel has variables. */
void race_variables_start(Checker *checker);
/* Fills in the variables of the pending races. Memory ends as it is now. */
void race_variables_find(ErrorContext *errors, Checker *checker, FunctionalJob job,
                         const MemorySnapshot *before);
