/* Gets the SASS by which a kernel is timed, from NVIDIA's ptxas and nvdisasm. */
#pragma once

#include "cuda/driver/functions.h"

/* Sets the function's `sass_kernel`, once its PTX is read. If the tools fail, this says why, and
 * the function is timed as PTX. */
void sass_loading_try(CudaFunction *function);
