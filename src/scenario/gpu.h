/* From layers of machine sections to a machine. */
#pragma once

#include "isa/kernel.h"
#include "scenario/settings.h"

typedef LIST(const Source *) Inputs;

/* Starts from the toy, or from the last preset that a layer names. Notes the files that it reads.
 */
Machine gpu_build(Loader *loader, const Layer *layers, int count, const Names *params,
                  Inputs *inputs);
