/* The runtime API's copies and sets. Each describes its two sides and its size to memcpy.h. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/memcpy.h"
#include "cuda/driver/objects.h"

static CopyOperand pitched(const void *pointer, size_t pitch) {
    return (CopyOperand){.address = address_of(pointer), .pitch = pitch};
}

static CopyOperand flat(const void *pointer) {
    return pitched(pointer, SIZE_MAX);
}

static CudaExtent row(size_t bytes) {
    return (CudaExtent){bytes, 1, 1};
}

/* For a copy that may run on from one row of the array into the next. */
static CopyOperand along_array(const CudaArray *array, size_t x, size_t y) {
    CopyOperand operand = memcpy_array_operand(array, (CudaExtent){x, y, 0}, (CudaExtent){0});
    operand.pitch = SIZE_MAX;
    return operand;
}

/* Defines a call and its Async form from their common parameters. `work` uses the variable
 * `stream`, which is the Async form's last parameter, and is `plain_stream` in the other form. */
#define SYNC_AND_ASYNC(name, plain_stream, work, ...)                                              \
    CUDA_API CudaError name(__VA_ARGS__) {                                                         \
        CudaStream *stream = plain_stream;                                                         \
        return CALL(work);                                                                         \
    }                                                                                              \
    CUDA_API CudaError name##Async(__VA_ARGS__, CudaStream *stream) {                              \
        return CALL(work);                                                                         \
    }                                                                                              \
    ALIAS(name, ptds);                                                                             \
    ALIAS(name##Async, ptsz)

SYNC_AND_ASYNC(cudaMemcpy, SYNCHRONOUS,
               memcpy_box(flat(to), flat(from), row(size), direction, stream), void *to,
               const void *from, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemcpy2D, SYNCHRONOUS,
               memcpy_box(pitched(to, to_pitch), pitched(from, from_pitch),
                          (CudaExtent){width, height, 1}, direction, stream),
               void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpy3D, SYNCHRONOUS, memcpy_3d(copy, stream), const CudaMemcpy3DParms *copy);

SYNC_AND_ASYNC(cudaMemcpyToSymbol, SYNCHRONOUS,
               memcpy_box(memcpy_symbol_operand(symbol, offset), flat(from), row(size), direction,
                          stream),
               const void *symbol, const void *from, size_t size, size_t offset, int direction);

SYNC_AND_ASYNC(cudaMemcpyFromSymbol, SYNCHRONOUS,
               memcpy_box(flat(to), memcpy_symbol_operand(symbol, offset), row(size), direction,
                          stream),
               void *to, const void *symbol, size_t size, size_t offset, int direction);

SYNC_AND_ASYNC(cudaMemcpy2DToArray, SYNCHRONOUS,
               memcpy_box(memcpy_array_operand(to, (CudaExtent){x, y, 0},
                                               (CudaExtent){width, height, 1}),
                          pitched(from, pitch), (CudaExtent){width, height, 1}, direction, stream),
               CudaArray *to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpy2DFromArray, SYNCHRONOUS,
               memcpy_box(pitched(to, pitch),
                          memcpy_array_operand(from, (CudaExtent){x, y, 0},
                                               (CudaExtent){width, height, 1}),
                          (CudaExtent){width, height, 1}, direction, stream),
               void *to, size_t pitch, const CudaArray *from, size_t x, size_t y, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpyToArray, SYNCHRONOUS,
               memcpy_box(along_array(to, x, y), flat(from), row(size), direction, stream),
               CudaArray *to, size_t x, size_t y, const void *from, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemcpyFromArray, SYNCHRONOUS,
               memcpy_box(flat(to), along_array(from, x, y), row(size), direction, stream),
               void *to, const CudaArray *from, size_t x, size_t y, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemset, NULL, memcpy_set_box(flat(to), value, row(size), stream), void *to,
               int value, size_t size);

SYNC_AND_ASYNC(cudaMemset2D, NULL,
               memcpy_set_box(pitched(to, pitch), value, (CudaExtent){width, height, 1}, stream),
               void *to, size_t pitch, int value, size_t width, size_t height);

SYNC_AND_ASYNC(cudaMemset3D, NULL, memcpy_set_box(memcpy_volume_operand(to), value, extent, stream),
               CudaPitchedPtr to, int value, CudaExtent extent);

CUDA_API CudaError cudaMemcpy2DArrayToArray(CudaArray *to, size_t to_x, size_t to_y,
                                            const CudaArray *from, size_t from_x, size_t from_y,
                                            size_t width, size_t height, int direction) {
    CudaExtent box = {width, height, 1};
    return CALL(memcpy_box(memcpy_array_operand(to, (CudaExtent){to_x, to_y, 0}, box),
                           memcpy_array_operand(from, (CudaExtent){from_x, from_y, 0}, box), box,
                           direction, SYNCHRONOUS));
}
ALIAS(cudaMemcpy2DArrayToArray, ptds);

CUDA_API CudaError cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                       size_t size, CudaStream *stream) {
    return CALL(context_check_device(to_device) || context_check_device(from_device)
                    ? cudaErrorInvalidDevice
                    : memcpy_box(flat(to), flat(from), row(size), DEVICE_TO_DEVICE, stream));
}

CUDA_API CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                                  size_t size) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size, SYNCHRONOUS);
}
