/* Launches a kernel: checks it as a GPU would, runs it, and puts its time in the queue. */
#pragma once

#include "cuda/driver/context.h"

/* A kernel's fault is not in the result, since the host sees that only when it next waits.
 * `chevrons` is a return address in the line with the launch's <<< >>>, or null if it has none. */
CudaError launching_submit(const CudaLaunchConfig *config, const void *stub, void **arguments,
                           bool is_cooperative, const void *chevrons);
