/* From layers of machine sections to a machine. */
#pragma once

#include "isa/kernel.h"
#include "scenario/document.h"

typedef LIST(const Source *) InputFiles;

/* Starts from the toy, or from the last preset that a layer names. Notes the files that it reads.
 */
GpuConfig gpu_sections_build(ErrorContext *errors, const Layer *layers, int count,
                             const Names *params, InputFiles *inputs);

/* The machine that a document of machine sections describes, with its texts in the arena. */
bool gpu_config_from_settings(Arena *arena, const Document *document, Assignments assignments,
                              GpuConfig *gpu, Error *error);
