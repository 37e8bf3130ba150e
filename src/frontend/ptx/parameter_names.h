/* Recovers the names of a kernel's parameters, which PTX drops, from the kernel's signature in
 * the CUDA source. */
#pragma once

#include "isa/kernel.h"

/* Sets the `label` of each parameter, if the kernel's source lines are loaded and its signature
 * is found. */
void ptx_find_parameter_names(Kernel *kernel);
