/* What the driver tells the program's user on standard error. Programs seldom check error codes, so
 * a call that fails also says why, but only once. */
#pragma once

#include "cuda/driver/context.h"

void message_print(const char *format, ...) PRINTF(1);
/* True only the first time that a runtime call of the present name asks about this topic. */
bool message_is_first(const char *topic);
/* Says why the present call fails, once for each format. Returns `status`. */
CudaError message_refuse(CudaError status, const char *format, ...) PRINTF(2);
/* Says that the present call is not supported, and returns cudaErrorNotSupported. `part` narrows
 * that down, as in "with mipmaps", or is null. */
CudaError message_unsupported(const char *part);

/* What cudaGetErrorName and cudaGetErrorString return. These two need no lock. */
const char *message_error_name(CudaError status);
const char *message_error_text(CudaError status);
