/* Writes a GPU's configuration back as the sections and keys of a preset. */
#pragma once

#include "gpu/config.h"

#include <stdio.h>

/* Calls `visit` for every key of the GPU, with the section's header and the value as a file has
 * them. */
typedef void KeyVisitor(void *context, const char *header, const char *key, const char *value);
void gpu_keys_visit(const GpuConfig *gpu, KeyVisitor *visit, void *context);

/* Prints the GPU as a preset file that has every key. */
void gpu_keys_print(FILE *out, const GpuConfig *gpu);
