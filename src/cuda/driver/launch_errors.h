/* Keeps track of whether the program asks for the error of a launch that was refused. A launch with
 * <<< >>> returns nothing, so only cudaGetLastError or cudaPeekAtLastError can tell of it. */
#pragma once

#include "cuda/driver/context.h"

/* `caller` is the return address of a call that the launch's own line made. */
void launch_errors_note(const char *kernel, CudaError status, const void *caller);
/* The calling thread has asked for its last error. */
void launch_errors_forget(void);
