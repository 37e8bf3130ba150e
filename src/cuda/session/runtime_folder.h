/* Finds our CUDA runtime. A build that leaves the runtime out has no_runtime.c in place of
 * runtime_folder.c. */
#pragma once

#include "base/error.h"

/* The folder of our libcudart. Raises an error if there is none. */
const char *runtime_folder(ErrorContext *errors);
