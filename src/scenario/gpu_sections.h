/* From layers of machine sections to a machine. */
#pragma once

#include "isa/kernel.h"
#include "scenario/settings.h"

typedef LIST(const Source *) InputFiles;

/* Starts from the toy, or from the last preset that a layer names. Notes the files that it reads.
 */
GpuConfig gpu_sections_build(ErrorContext *errors, const Layer *layers, int count,
                             const Names *params, InputFiles *inputs);
