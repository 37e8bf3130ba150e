/* Every copy and every set moves a box of rows, in memory of any kind. */
#include "cuda/driver/modules.h"
#include "cuda/driver/streams.h"
#include "cuda/driver/texture_objects.h"
#include "gpu/written.h"

/* Where a box starts, and how the rows and the slices around it lie. */
typedef struct {
    uint64_t address;
    size_t pitch, slice_rows;
    CudaError problem;
    bool is_on_device; /* whatever the direction says */
} CopyOperand;

/* Stands for the legacy stream, and for a host that then waits. */
static CudaStream *const SYNCHRONOUS = (CudaStream *)&cuda_context;

static CopyOperand pitched(const void *pointer, size_t pitch) {
    return (CopyOperand){.address = address_of(pointer), .pitch = pitch};
}

static CopyOperand flat(const void *pointer) {
    return pitched(pointer, SIZE_MAX);
}

static CudaExtent row(size_t bytes) {
    return (CudaExtent){bytes, 1, 1};
}

static CopyOperand moved(CopyOperand side, CudaExtent by) {
    side.address += (by.depth * side.slice_rows + by.height) * side.pitch + by.width;
    return side;
}

static CopyOperand in_symbol(const void *symbol, size_t offset) {
    Allocation *allocation = NULL;
    CopyOperand side = {.pitch = SIZE_MAX, .problem = variable_find(symbol, &allocation), true};
    if (!side.problem && offset > (size_t)allocation->size)
        side.problem = cudaErrorInvalidValue;
    side.address = side.problem ? 0 : allocation->address + offset;
    return side;
}

/* The widths are in bytes. */
static CopyOperand in_array(const CudaArray *array, CudaExtent at, CudaExtent box) {
    if (!texture_array_find(array))
        return (CopyOperand){.problem = cudaErrorInvalidResourceHandle};
    CopyOperand side = {array->buffer->object.first, array->extent.width * array->texel_bytes,
                        MAX(array->extent.height, 1), cudaSuccess, true};
    if (at.width > side.pitch || box.width > side.pitch - at.width || at.height > side.slice_rows ||
        box.height > side.slice_rows - at.height || at.depth > array->extent.depth)
        side.problem =
            message_refuse(cudaErrorInvalidValue, "the copy does not lie within the array");
    return moved(side, at);
}

/* A copy that runs on from one row to the next. */
static CopyOperand along_array(const CudaArray *array, size_t x, size_t y) {
    CopyOperand side = in_array(array, (CudaExtent){x, y, 0}, (CudaExtent){0});
    side.pitch = SIZE_MAX;
    return side;
}

static bool is_empty(CudaExtent box) {
    return box.width == 0 || box.height == 0 || box.depth == 0;
}

/* From the first byte of a box to its last; SIZE_MAX if that is beyond counting. */
static size_t span_bytes(CopyOperand side, CudaExtent box) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(box.depth - 1, side.slice_rows, &bytes) ||
                     __builtin_add_overflow(bytes, box.height - 1, &bytes) ||
                     __builtin_mul_overflow(bytes, side.pitch, &bytes) ||
                     __builtin_add_overflow(bytes, box.width, &bytes);
    return overflows ? SIZE_MAX : bytes;
}

static CudaError locate(CopyOperand side, CudaExtent box, bool is_target, uint8_t **bytes) {
    const char *role = is_target ? "destination" : "source";
    Allocation *allocation = buffer_allocation_at(side.address);
    *bytes = pointer_to(side.address);
    if (box.width > side.pitch || (box.depth > 1 && box.height > side.slice_rows))
        return message_refuse(cudaErrorInvalidPitchValue,
                              "a row of %zu bytes is wider than the %s's pitch", box.width, role);
    if (side.pitch > MAX_COPY_PITCH && side.pitch != SIZE_MAX && box.height * box.depth > 1)
        return message_refuse(cudaErrorInvalidPitchValue, "the %s's pitch is over the limit of %s",
                              role, phrase_count(MAX_COPY_PITCH, "byte").text);
    if (!allocation && (side.is_on_device || buffer_is_device_only(side.address) || !side.address))
        return message_refuse(cudaErrorInvalidValue, "the %s, %p, is %s", role, (void *)*bytes,
                              !side.address ? "null"
                              : buffer_is_device_only(side.address)
                                  ? "in no allocation; was it freed?"
                                  : "host memory, not device memory");
    if (!allocation)
        return cudaSuccess;
    size_t offset = side.address - allocation->address, size = span_bytes(side, box);
    if (size > allocation->size - offset)
        return message_refuse(cudaErrorInvalidValue, "the %s has %s, not %zu", role,
                              phrase_count(allocation->size - (int64_t)offset, "byte").text, size);
    *bytes = is_target ? memory_writable(&cuda_context.device->memory, allocation, (int64_t)offset,
                                         (int64_t)size)
                       : allocation->bytes + offset;
    return cudaSuccess;
}

static uint8_t *row_of(uint8_t *bytes, CopyOperand side, size_t y, size_t z) {
    return bytes + (z * side.slice_rows + y) * side.pitch;
}

static void note_box_written(CopyOperand to, CudaExtent box) {
    Allocation *target = buffer_allocation_at(to.address);
    if (target)
        written_mark(target, (int64_t)(to.address - target->address), (int64_t)span_bytes(to, box));
}

/* A copy of bytes that nobody has written leaves them unwritten. */
static void note_box_copied(CopyOperand to, CopyOperand from, CudaExtent box) {
    Allocation *target = buffer_allocation_at(to.address);
    const Allocation *source = buffer_allocation_at(from.address);
    if (!target || !source || !written_has_gaps(source)) {
        note_box_written(to, box);
        return;
    }
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            written_copy(
                target, (int64_t)(moved(to, (CudaExtent){0, y, z}).address - target->address),
                source, (int64_t)(moved(from, (CudaExtent){0, y, z}).address - source->address),
                (int64_t)box.width);
}

static bool lives_on_device(uint64_t address) {
    const CudaBuffer *buffer = object_find(OBJECT_BUFFER, address);
    return buffer ? buffer->kind < BUFFER_PINNED : buffer_is_device_only(address);
}

static double volume_of(CudaExtent box) {
    return (double)box.width * (double)box.height * (double)box.depth;
}

static CudaError copy(CopyOperand to, CopyOperand from, CudaExtent box, int direction,
                      CudaStream *handle) {
    CudaStream *stream = stream_find(handle == SYNCHRONOUS ? NULL : handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (to.problem || from.problem)
        return to.problem ? to.problem : from.problem;
    bool to_device = direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE,
         from_device = direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
    if (direction != MEMCPY_DEFAULT &&
        ((unsigned)direction > MEMCPY_DEFAULT || to.is_on_device > to_device ||
         from.is_on_device > from_device))
        return message_refuse(cudaErrorInvalidMemcpyDirection,
                              "this copy cannot go in that direction");
    if (handle == SYNCHRONOUS && queue_wait_for_stream(stream))
        return cuda_context.sticky_error;
    if (is_empty(box) || cuda_context.pending_error)
        return cudaSuccess;
    to.is_on_device |= to_device;
    from.is_on_device |= from_device;
    uint8_t *target = NULL, *source = NULL;
    CudaError status = locate(to, box, true, &target);
    if (status || (status = locate(from, box, false, &source)))
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memmove(row_of(target, to, y, z), row_of(source, from, y, z), box.width);
    note_box_copied(to, from, box);
    stream_copy(stream,
                lives_on_device(to.address) * HOST_TO_DEVICE +
                    lives_on_device(from.address) * DEVICE_TO_HOST,
                volume_of(box));
    return handle == SYNCHRONOUS ? queue_wait_for_stream(stream) : cudaSuccess;
}

static CudaError set(CopyOperand to, int value, CudaExtent box, CudaStream *handle) {
    CudaStream *stream = stream_find(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (is_empty(box) || cuda_context.pending_error)
        return cudaSuccess;
    uint8_t *target = NULL;
    to.is_on_device = true;
    CudaError status = locate(to, box, true, &target);
    if (status)
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memset(row_of(target, to, y, z), value, box.width);
    note_box_written(to, box);
    stream_copy(stream, DEVICE_TO_DEVICE, volume_of(box) / 2); /* it reads nothing */
    return cudaSuccess;
}

static CopyOperand in_volume(CudaPitchedPtr pointer) {
    return (CopyOperand){.address = address_of(pointer.ptr), pointer.pitch, pointer.ysize};
}

static CopyOperand side_3d(const CudaArray *array, CudaPitchedPtr pointer, CudaExtent at,
                           CudaExtent box) {
    if (!array == !pointer.ptr)
        return (CopyOperand){.problem = cudaErrorInvalidValue};
    at.width *= array && texture_array_find(array) ? array->texel_bytes : 1;
    return array ? in_array(array, at, box) : moved(in_volume(pointer), at);
}

static CudaError copy_3d(const CudaMemcpy3DParms *what, CudaStream *stream) {
    if (!what)
        return cudaErrorInvalidValue;
    const CudaArray *array = texture_array_find(what->dstArray ? what->dstArray : what->srcArray);
    CudaExtent box = what->extent;
    box.width *= array ? array->texel_bytes : 1;
    return copy(side_3d(what->dstArray, what->dstPtr, what->dstPos, box),
                side_3d(what->srcArray, what->srcPtr, what->srcPos, box), box, what->kind, stream);
}

/* Defines a call and its Async twin from their parameters, with `waits` for the stream of the
 * first. `work` uses `stream`. */
#define SYNC_AND_ASYNC(name, waits, work, ...)                                                     \
    CudaError name(__VA_ARGS__) {                                                                  \
        CudaStream *stream = waits;                                                                \
        return CALL(work);                                                                         \
    }                                                                                              \
    CudaError name##Async(__VA_ARGS__, CudaStream *stream) {                                       \
        return CALL(work);                                                                         \
    }                                                                                              \
    ALIAS(name, ptds);                                                                             \
    ALIAS(name##Async, ptsz)

SYNC_AND_ASYNC(cudaMemcpy, SYNCHRONOUS, copy(flat(to), flat(from), row(size), direction, stream),
               void *to, const void *from, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemcpy2D, SYNCHRONOUS,
               copy(pitched(to, to_pitch), pitched(from, from_pitch),
                    (CudaExtent){width, height, 1}, direction, stream),
               void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpy3D, SYNCHRONOUS, copy_3d(copy, stream), const CudaMemcpy3DParms *copy);

SYNC_AND_ASYNC(cudaMemcpyToSymbol, SYNCHRONOUS,
               copy(in_symbol(symbol, offset), flat(from), row(size), direction, stream),
               const void *symbol, const void *from, size_t size, size_t offset, int direction);

SYNC_AND_ASYNC(cudaMemcpyFromSymbol, SYNCHRONOUS,
               copy(flat(to), in_symbol(symbol, offset), row(size), direction, stream), void *to,
               const void *symbol, size_t size, size_t offset, int direction);

SYNC_AND_ASYNC(cudaMemcpy2DToArray, SYNCHRONOUS,
               copy(in_array(to, (CudaExtent){x, y, 0}, (CudaExtent){width, height, 1}),
                    pitched(from, pitch), (CudaExtent){width, height, 1}, direction, stream),
               CudaArray *to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpy2DFromArray, SYNCHRONOUS,
               copy(pitched(to, pitch),
                    in_array(from, (CudaExtent){x, y, 0}, (CudaExtent){width, height, 1}),
                    (CudaExtent){width, height, 1}, direction, stream),
               void *to, size_t pitch, const CudaArray *from, size_t x, size_t y, size_t width,
               size_t height, int direction);

SYNC_AND_ASYNC(cudaMemcpyToArray, SYNCHRONOUS,
               copy(along_array(to, x, y), flat(from), row(size), direction, stream), CudaArray *to,
               size_t x, size_t y, const void *from, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemcpyFromArray, SYNCHRONOUS,
               copy(flat(to), along_array(from, x, y), row(size), direction, stream), void *to,
               const CudaArray *from, size_t x, size_t y, size_t size, int direction);

SYNC_AND_ASYNC(cudaMemset, NULL, set(flat(to), value, row(size), stream), void *to, int value,
               size_t size);

SYNC_AND_ASYNC(cudaMemset2D, NULL,
               set(pitched(to, pitch), value, (CudaExtent){width, height, 1}, stream), void *to,
               size_t pitch, int value, size_t width, size_t height);

SYNC_AND_ASYNC(cudaMemset3D, NULL, set(in_volume(to), value, extent, stream), CudaPitchedPtr to,
               int value, CudaExtent extent);

CudaError cudaMemcpy2DArrayToArray(CudaArray *to, size_t to_x, size_t to_y, const CudaArray *from,
                                   size_t from_x, size_t from_y, size_t width, size_t height,
                                   int direction) {
    CudaExtent box = {width, height, 1};
    return CALL(copy(in_array(to, (CudaExtent){to_x, to_y, 0}, box),
                     in_array(from, (CudaExtent){from_x, from_y, 0}, box), box, direction,
                     SYNCHRONOUS));
}
ALIAS(cudaMemcpy2DArrayToArray, ptds);

CudaError cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                              size_t size, CudaStream *stream) {
    return CALL(context_check_device(to_device) || context_check_device(from_device)
                    ? cudaErrorInvalidDevice
                    : copy(flat(to), flat(from), row(size), DEVICE_TO_DEVICE, stream));
}

CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size, SYNCHRONOUS);
}
