/* A submission may read only itself, the toolkit's and the system's headers, and the task's. */
#pragma once

#include "toolkit/include_trace.h"
#include "toolkit/nvcc.h"

/* Before it is compiled: refuses #embed, which reads a file and leaves no trace. */
void confinement_check_text(Loader *loader, const Compilation *compilation, Bytes text);
/* After it is compiled, with or without errors. */
void confinement_check_headers(Loader *loader, const Compilation *compilation,
                               const IncludeTrace *trace);
