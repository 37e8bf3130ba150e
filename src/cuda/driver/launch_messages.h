/* Tells the program's user about a launch's fault, deadlock or hazards. */
#pragma once

#include "cuda/driver/context.h"
#include "launch/metrics.h"

/* For a launch that did not finish. Returns the error that a GPU would give. `has_waited`
 * says that it has been in the backlog, and nobody has released it. */
CudaError launch_messages_print_stop(const Results *results, bool has_waited);
/* Prints each hazard only once, however often its kernel is launched. */
void launch_messages_print_findings(const Results *results, int64_t launch);
