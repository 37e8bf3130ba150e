/* The front end for SASS, NVIDIA's machine code. translator.h explains how it works. */
#pragma once

#include "frontend/sass/disassembly.h"
#include "isa/kernel.h"

/* The architectures whose SASS can be read: sm_70 to sm_90. */
enum { SASS_FIRST_CHIP = 70, SASS_LAST_CHIP = 90 };

/* Builds the SASS kernel that was assembled from the kernel `ptx`, which supplies the
 * parameters, variables and source lines. Raises an error at the first instruction that cannot
 * be read. */
const Kernel *sass_kernel(ErrorContext *errors, const Disassembly *listing, const Kernel *ptx);
