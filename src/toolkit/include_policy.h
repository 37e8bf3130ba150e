/* Keeps a student's submission from reading other files. It may include only the toolkit's headers,
 * the system's and the task's. */
#pragma once

#include "toolkit/include_trace.h"
#include "toolkit/nvcc.h"

/* Call this before compiling. It refuses #embed, which reads a file that no trace shows. */
void include_policy_check_text(ErrorContext *errors, const Compilation *compilation, Bytes text);
/* Call this after compiling, whether or not that succeeded. It refuses any other header. */
void include_policy_check_headers(ErrorContext *errors, const Compilation *compilation,
                                  const IncludeTrace *trace);
