/* [kernel] machine_code: from a kernel of PTX to what a GPU runs. */
#pragma once

#include "scenario/gpu_sections.h"
#include "toolkit/assembler.h"

/* Why the GPU can run no machine code, or nothing. With a stored listing its chip does not matter.
 */
Phrase assembler_gpu_obstacle(const GpuConfig *gpu, bool is_stored);
/* `setting` is yes, no or a listing's path. Returns the kernel to run, which for no is `ptx`. */
const Kernel *machine_code_choose(ErrorContext *errors, const Setting *setting,
                                  const GpuConfig *gpu, const Kernel *ptx, const Span *texts,
                                  int count, InputFiles *inputs);
