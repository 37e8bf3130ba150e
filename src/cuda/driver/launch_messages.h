/* Tells the program's user what went wrong in a launch. */
#pragma once

#include "cuda/driver/context.h"
#include "launch/metrics.h"

/* For one that did not finish. Returns the error that a GPU would give. */
CudaError launch_messages_print_stop(const Results *results);
/* A kernel that is launched in a loop says each thing once. */
void launch_messages_print_findings(const Results *results);
