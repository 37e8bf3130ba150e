/* Tracks whether the program asks for the error of a refused launch. A launch with <<< >>> returns
 * nothing, so only cudaGetLastError or cudaPeekAtLastError can reveal its error. */
#pragma once

#include "cuda/driver/context.h"

/* `caller` is a return address in the host's line with the <<< >>>. */
void launch_errors_note(const char *kernel, CudaError status, const void *caller);
/* The calling thread has asked for its last error. This needs no lock. */
void launch_errors_forget(void);
