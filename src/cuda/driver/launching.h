/* Runs a launch that the GPU has taken, and tells the session of it. */
#pragma once

#include "cuda/driver/modules.h"

/* A kernel's fault is not the result: the host sees that when it next waits. */
CudaError run_in_series(CudaFunction *function, const Launch *launch, CudaStream *stream);
