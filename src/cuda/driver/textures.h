/* CUDA arrays. Their texels lie row by row in device memory, with no gaps. */
#pragma once

#include "cuda/driver/regions.h"

struct TexelArray {
    Object object;
    Region *region;
    ChannelFormat format;
    Extent extent; /* as it was asked for, with 0 for a dimension that it lacks */
    unsigned flags;
    size_t texel_bytes;
};

/* Null if the handle is none. */
TexelArray *array_of(const TexelArray *handle);
