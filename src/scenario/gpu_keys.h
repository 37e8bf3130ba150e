/* From a machine back to the text of its keys. */
#pragma once

#include "gpu/config.h"

#include <stdio.h>

/* Calls `visit` for every key of the machine, with its header and its value as they are written. */
typedef void KeyVisitor(void *context, const char *header, const char *key, const char *value);
void gpu_keys_visit(const GpuConfig *gpu, KeyVisitor *visit, void *context);

/* Prints the GPU as a preset file that has every key. */
void gpu_keys_print(FILE *out, const GpuConfig *gpu);
