/* The key [kernel] machine_code, which replaces a PTX kernel with its SASS. */
#pragma once

#include "scenario/gpu_sections.h"
#include "toolkit/assembler.h"

/* `setting` is null, "no", "yes" or the path of an nvdisasm listing. With "yes", the `count` PTX
 * `texts` are assembled. Returns the kernel to run, which is `ptx` for null or "no". */
const Kernel *machine_code_choose(ErrorContext *errors, const Setting *setting,
                                  const GpuConfig *gpu, const Kernel *ptx, const Span *texts,
                                  int count, InputFiles *inputs);
