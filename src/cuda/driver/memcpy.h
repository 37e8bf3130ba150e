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

typedef struct {
    CopyOperand to, from;
    CudaExtent box;
    int direction;   /* as the program has named it */
    bool is_awaited; /* the host waits for it within the call */
    void *staged;    /* the source, if that is a copy on the heap which the run frees */
} CopyOperation;

typedef struct {
    CopyOperand to;
    CudaExtent box;
    uint32_t value;
    unsigned element_bytes; /* 1, 2 or 4 */
} SetOperation;

/* A stream handle for the calls that have no Async in their names. It stands for the default
 * stream. NVIDIA's "API synchronization behavior" says when the host waits in either form. */
#define SYNCHRONOUS ((CudaStream *)&cuda_context)

CopyOperand memcpy_flat_operand(const void *pointer);
CopyOperand memcpy_symbol_operand(const void *symbol, size_t offset);
/* The box starts at `at`. The widths of both are in bytes. */
CopyOperand memcpy_array_operand(const CudaArray *array, CudaExtent at, CudaExtent box);
CopyOperand memcpy_volume_operand(CudaPitchedPtr pointer);
CopyOperation memcpy_of_3d(const CudaMemcpy3DParms *parameters);

/* Checks all that does not depend on what is allocated. */
CudaError memcpy_check(const CopyOperation *copy);
/* The `run` of a CopyOperation and of a SetOperation. */
CudaError memcpy_run(CudaStream *stream, const void *arguments);
CudaError memcpy_run_set(CudaStream *stream, const void *arguments);

CudaError memcpy_box(CopyOperand to, CopyOperand from, CudaExtent box, int direction,
                     CudaStream *handle);
CudaError memcpy_3d(const CudaMemcpy3DParms *parameters, CudaStream *stream);
CudaError memcpy_set_box(CopyOperand to, int value, CudaExtent box, CudaStream *handle);
