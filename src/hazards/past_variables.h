/* Finds what the variables of a finding's threads held. When a race or a skipped barrier is seen,
 * a thread that it concerns has moved on, and may have ended. So the checked run only counts
 * accesses, and a second run looks at those threads as they come to their instructions. */
#pragma once

#include "hazards/checker.h"

/* Makes the checker count accesses, if the kernel has variables. */
void past_variables_start(Checker *checker);
/* Fills in the variables of the pending findings. Memory ends as it is now. */
void past_variables_find(ErrorContext *errors, Checker *checker, FunctionalJob job,
                         const MemorySnapshot *before);
