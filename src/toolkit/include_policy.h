/* A submission may read only itself, the toolkit's and the system's headers, and the task's. */
#pragma once

#include "toolkit/include_trace.h"
#include "toolkit/nvcc.h"

/* Before it is compiled: refuses #embed, which reads a file and leaves no trace. */
void include_policy_check_text(ErrorContext *errors, const Compilation *compilation, Bytes text);
/* After it is compiled, with or without errors. */
void include_policy_check_headers(ErrorContext *errors, const Compilation *compilation,
                                  const IncludeTrace *trace);
