/* Copies and sets. Each of them moves a box of bytes: `width` bytes in each of `height` rows, in
 * each of `depth` slices. A plain cudaMemcpy is a box of one row. The memory may be of any kind. */
#pragma once

#include "cuda/driver/context.h"

/* The source or the destination of a copy. */
typedef struct {
    uint64_t address;  /* of the box's first byte */
    size_t pitch;      /* the bytes from one row to the next; SIZE_MAX for linear memory */
    size_t slice_rows; /* the rows from one slice to the next */
    CudaError problem; /* why the operand is invalid; the copy returns this */
    bool is_on_device; /* the call requires device memory here, as for a symbol or an array */
} CopyOperand;

/* A stream handle that stands for the legacy default stream, with a host that waits for the copy.
 */
#define SYNCHRONOUS ((CudaStream *)&cuda_context)

CopyOperand memcpy_symbol_operand(const void *symbol, size_t offset);
/* The box starts at `at`. The widths of both are in bytes. */
CopyOperand memcpy_array_operand(const CudaArray *array, CudaExtent at, CudaExtent box);
CopyOperand memcpy_volume_operand(CudaPitchedPtr pointer);

CudaError memcpy_box(CopyOperand to, CopyOperand from, CudaExtent box, int direction,
                     CudaStream *handle);
CudaError memcpy_3d(const CudaMemcpy3DParms *parameters, CudaStream *stream);
CudaError memcpy_set_box(CopyOperand to, int value, CudaExtent box, CudaStream *handle);
