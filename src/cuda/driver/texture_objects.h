/* CUDA arrays. Their texels lie row by row in device memory, with no gaps. */
#pragma once

#include "cuda/driver/buffers.h"

struct CudaArray {
    DriverObject object;
    CudaBuffer *buffer;
    CudaChannelFormatDesc format;
    CudaExtent extent; /* as it was asked for, with 0 for a dimension that it lacks */
    unsigned flags;
    size_t texel_bytes;
};

/* Null if the handle is none. */
CudaArray *texture_array_find(const CudaArray *handle);
