/* The machine code by which a kernel is timed. */
#pragma once

#include "cuda/driver/modules.h"

/* Once, after its PTX is read. If there can be none, this says why, and the PTX is timed. */
void sass_loading_try(CudaFunction *function);
