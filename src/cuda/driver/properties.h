/* What the device reports about itself: cudaDeviceProp, and the attributes that repeat it. */
#pragma once

#include "cuda/driver/context.h"

/* The memPitch that the device reports, and that copies enforce. */
enum { MAX_COPY_PITCH = INT32_MAX };

/* These two give a usual figure if the GPU's configuration has none. */
int64_t properties_memory_bytes(void);
int properties_capability(void); /* 80 for 8.0 */
/* Fills a cudaDeviceProp in the layout of CUDA 12 or 13. */
CudaError properties_fill(void *properties, int device, int cuda_major);
CudaError properties_get_attribute(int *value, int attribute);
