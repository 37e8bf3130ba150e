/* [kernel] machine_code: from a kernel of PTX to what a GPU runs. */
#pragma once

#include "scenario/gpu_sections.h"
#include "toolkit/assembler.h"

/* `setting` is yes, no or a listing's path. Returns the kernel to run, which for no is `ptx`. */
const Kernel *machine_code_choose(ErrorContext *errors, const Setting *setting,
                                  const GpuConfig *gpu, const Kernel *ptx, const Span *texts,
                                  int count, InputFiles *inputs);
