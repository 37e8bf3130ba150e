/* The front end for machine code, which NVIDIA calls SASS. */
#pragma once

#include "frontend/sass/disassembly.h"
#include "isa/kernel.h"

enum { SASS_FIRST_CHIP = 70, SASS_LAST_CHIP = 90 };

/* The machine code of a PTX kernel, which gives it its parameters, variables and source lines. It
 * fails at the first instruction that it cannot read. */
const Kernel *sass_kernel(ErrorContext *errors, const Disassembly *listing, const Kernel *ptx);
