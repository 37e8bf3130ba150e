/* A GpuConfig as bytes that hold no pointer, so that another process can use it without reading any
 * INI file. The bytes are the struct itself, and then each of its texts with a NUL after it. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "gpu/config.h"

/* The GPU of a program whose user chooses none. */
#define DEFAULT_PRESET "a100"
/* That preset, packed. The build makes this with build-aux/pack_default_gpu.c. */
extern const uint8_t PACKED_DEFAULT_GPU[];

Bytes packed_gpu_write(Arena *arena, GpuConfig gpu);
/* The result's texts point into `packed`. */
GpuConfig packed_gpu_read(const uint8_t *packed);
