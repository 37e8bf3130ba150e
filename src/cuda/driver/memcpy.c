#include "cuda/driver/memcpy.h"

#include "cuda/driver/messages.h"
#include "cuda/driver/modules.h"
#include "cuda/driver/properties.h"
#include "cuda/driver/queue.h"
#include "cuda/driver/texture_objects.h"
#include "gpu/hierarchy.h"
#include "gpu/written.h"

static CopyOperand offset_by(CopyOperand operand, CudaExtent by) {
    operand.address += (by.depth * operand.slice_rows + by.height) * operand.pitch + by.width;
    return operand;
}

CopyOperand memcpy_symbol_operand(const void *symbol, size_t offset) {
    Allocation *allocation = NULL;
    CopyOperand operand = {.pitch = SIZE_MAX,
                           .problem = modules_find_variable(symbol, &allocation),
                           .is_on_device = true};
    if (!operand.problem && offset > (size_t)allocation->size)
        operand.problem = cudaErrorInvalidValue;
    operand.address = operand.problem ? 0 : allocation->address + offset;
    return operand;
}

CopyOperand memcpy_array_operand(const CudaArray *array, CudaExtent at, CudaExtent box) {
    if (!texture_array_find(array))
        return (CopyOperand){.problem = cudaErrorInvalidResourceHandle};
    CopyOperand operand = {.address = array->buffer->object.first,
                           .pitch = array->extent.width * array->texel_bytes,
                           .slice_rows = MAX(array->extent.height, 1),
                           .is_on_device = true};
    if (at.width > operand.pitch || box.width > operand.pitch - at.width ||
        at.height > operand.slice_rows || box.height > operand.slice_rows - at.height ||
        at.depth > array->extent.depth)
        operand.problem =
            message_refuse(cudaErrorInvalidValue, "the copy does not lie within the array");
    return offset_by(operand, at);
}

static bool is_empty(CudaExtent box) {
    return box.width == 0 || box.height == 0 || box.depth == 0;
}

/* The bytes from the first of a box to its last, or SIZE_MAX if that number overflows. */
static size_t span_bytes(CopyOperand operand, CudaExtent box) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(box.depth - 1, operand.slice_rows, &bytes) ||
                     __builtin_add_overflow(bytes, box.height - 1, &bytes) ||
                     __builtin_mul_overflow(bytes, operand.pitch, &bytes) ||
                     __builtin_add_overflow(bytes, box.width, &bytes);
    return overflows ? SIZE_MAX : bytes;
}

/* Checks that the box lies within its memory, and sets `bytes` to where the host has its start. */
static CudaError find_bytes(CopyOperand operand, CudaExtent box, bool is_target, uint8_t **bytes) {
    const char *role = is_target ? "destination" : "source";
    Allocation *allocation = buffer_allocation_at(operand.address);
    *bytes = pointer_to(operand.address);
    if (box.width > operand.pitch || (box.depth > 1 && box.height > operand.slice_rows))
        return message_refuse(cudaErrorInvalidPitchValue,
                              "a row of %zu bytes is wider than the %s's pitch", box.width, role);
    if (operand.pitch > MAX_COPY_PITCH && operand.pitch != SIZE_MAX && box.height * box.depth > 1)
        return message_refuse(cudaErrorInvalidPitchValue, "the %s's pitch is over the limit of %s",
                              role, phrase_count(MAX_COPY_PITCH, "byte").text);
    if (!allocation &&
        (operand.is_on_device || buffer_is_device_only(operand.address) || !operand.address))
        return message_refuse(cudaErrorInvalidValue, "the %s, %p, is %s", role, (void *)*bytes,
                              !operand.address ? "null"
                              : buffer_is_device_only(operand.address)
                                  ? "in no allocation; was it freed?"
                                  : "host memory, not device memory");
    if (!allocation)
        return cudaSuccess;
    size_t offset = operand.address - allocation->address, size = span_bytes(operand, box);
    if (size > allocation->size - offset)
        return message_refuse(cudaErrorInvalidValue, "the %s has %s, not %zu", role,
                              phrase_count(allocation->size - (int64_t)offset, "byte").text, size);
    *bytes = is_target ? memory_writable(&cuda_context.device->memory, allocation, (int64_t)offset,
                                         (int64_t)size)
                       : allocation->bytes + offset;
    return cudaSuccess;
}

static uint8_t *row_of(uint8_t *bytes, CopyOperand operand, size_t y, size_t z) {
    return bytes + (z * operand.slice_rows + y) * operand.pitch;
}

static void note_box_written(CopyOperand to, CudaExtent box) {
    Allocation *target = buffer_allocation_at(to.address);
    if (target)
        written_mark(target, (int64_t)(to.address - target->address), (int64_t)span_bytes(to, box));
}

/* For the hazard checker, the copy of a byte that nobody has written is unwritten too. */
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
                target, (int64_t)(offset_by(to, (CudaExtent){0, y, z}).address - target->address),
                source, (int64_t)(offset_by(from, (CudaExtent){0, y, z}).address - source->address),
                (int64_t)box.width);
}

static bool lives_on_device(uint64_t address) {
    const CudaBuffer *buffer = object_find(OBJECT_BUFFER, address);
    return buffer ? buffer->kind < BUFFER_PINNED : buffer_is_device_only(address);
}

static double volume_of(CudaExtent box) {
    return (double)box.width * (double)box.height * (double)box.depth;
}

/* Leaves in L2 what the copy reads and writes of the device's memory. A set has no source. Twice
 * the size of L2 evicts all that came before, so only the end of a long copy is gone through. */
static void pass_through_l2(CopyOperand to, CopyOperand from, CudaExtent box) {
    enum { PIECE_BYTES = 16 << 10 };
    const CopyOperand sides[] = {from, to};
    const bool is_cached[] = {lives_on_device(from.address), lives_on_device(to.address)};
    if (!cuda_context.session.control->settings.budget || !(is_cached[0] || is_cached[1]))
        return;
    size_t total = box.width * box.height * box.depth,
           kept = 2 * cuda_context.gpu.l2.bytes / (is_cached[0] + is_cached[1]);
    for (size_t done = total - MIN(total, kept), size = 0; done < total; done += size) {
        size_t row = done / box.width;
        CudaExtent at = {
            .width = done % box.width, .height = row % box.height, .depth = row / box.height};
        size = MIN(PIECE_BYTES, box.width - at.width);
        for (size_t i = 0; i < COUNT(sides); i++)
            if (is_cached[i])
                hierarchy_copy(
                    cuda_context.device,
                    (AddressRange){.address = offset_by(sides[i], at).address, .size = size}, i);
    }
}

CudaError memcpy_box(CopyOperand to, CopyOperand from, CudaExtent box, int direction,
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
    CudaError status = find_bytes(to, box, true, &target);
    if (status || (status = find_bytes(from, box, false, &source)))
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memmove(row_of(target, to, y, z), row_of(source, from, y, z), box.width);
    note_box_copied(to, from, box);
    pass_through_l2(to, from, box);
    /* The time goes by where the bytes really are, whatever direction the program has named. */
    direction = lives_on_device(to.address) * HOST_TO_DEVICE +
                lives_on_device(from.address) * DEVICE_TO_HOST;
    if (direction != HOST_TO_HOST)
        queue_submit(
            stream,
            (StreamCommand){.kind = STREAM_COPY, .direction = direction, .bytes = volume_of(box)});
    return handle == SYNCHRONOUS ? queue_wait_for_stream(stream) : cudaSuccess;
}

CudaError memcpy_set_box(CopyOperand to, int value, CudaExtent box, CudaStream *handle) {
    CudaStream *stream = stream_find(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (is_empty(box) || cuda_context.pending_error)
        return cudaSuccess;
    uint8_t *target = NULL;
    to.is_on_device = true;
    CudaError status = find_bytes(to, box, true, &target);
    if (status)
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memset(row_of(target, to, y, z), value, box.width);
    note_box_written(to, box);
    pass_through_l2(to, (CopyOperand){0}, box);
    /* A set reads nothing, so it moves as much as a copy of half its size. */
    queue_submit(stream, (StreamCommand){.kind = STREAM_COPY,
                                         .direction = DEVICE_TO_DEVICE,
                                         .bytes = volume_of(box) / 2});
    return cudaSuccess;
}

CopyOperand memcpy_volume_operand(CudaPitchedPtr pointer) {
    return (CopyOperand){
        .address = address_of(pointer.ptr), .pitch = pointer.pitch, .slice_rows = pointer.ysize};
}

static CopyOperand operand_3d(const CudaArray *array, CudaPitchedPtr pointer, CudaExtent at,
                              CudaExtent box) {
    if (!array == !pointer.ptr)
        return (CopyOperand){.problem = cudaErrorInvalidValue};
    at.width *= array && texture_array_find(array) ? array->texel_bytes : 1;
    return array ? memcpy_array_operand(array, at, box)
                 : offset_by(memcpy_volume_operand(pointer), at);
}

CudaError memcpy_3d(const CudaMemcpy3DParms *parameters, CudaStream *stream) {
    if (!parameters)
        return cudaErrorInvalidValue;
    const CudaArray *array =
        texture_array_find(parameters->dstArray ? parameters->dstArray : parameters->srcArray);
    CudaExtent box = parameters->extent;
    box.width *= array ? array->texel_bytes : 1;
    return memcpy_box(operand_3d(parameters->dstArray, parameters->dstPtr, parameters->dstPos, box),
                      operand_3d(parameters->srcArray, parameters->srcPtr, parameters->srcPos, box),
                      box, parameters->kind, stream);
}
