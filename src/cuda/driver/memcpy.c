#include "cuda/driver/memcpy.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/copy_commands.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/modules.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/properties.h"
#include "cuda/driver/streams.h"
#include "cuda/driver/texture_objects.h"
#include "gpu/hierarchy.h"
#include "gpu/written.h"
#include "host/allocation.h"
#include "host/mappings.h"

#include <stdlib.h>

static CopyOperand offset_by(CopyOperand operand, CudaExtent by) {
    operand.address += (by.depth * operand.slice_rows + by.height) * operand.pitch + by.width;
    return operand;
}

CopyOperand memcpy_flat_operand(const void *pointer) {
    return (CopyOperand){.address = address_of(pointer), .pitch = SIZE_MAX};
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

/* The offset of the first of the bytes that nothing has written. There must be one. */
static int64_t first_unwritten(const Allocation *allocation, int64_t offset, int64_t size) {
    while (size > 1) {
        int64_t half = size / 2;
        bool is_written = written_covers(allocation, offset, half);
        offset += is_written ? half : 0;
        size = is_written ? size - half : half;
    }
    return offset;
}

/* Correct programs copy such bytes too, as the padding of structures, so this is only a note. */
static void check_results_are_written(const CopyOperation *copy) {
    const Allocation *source = buffer_allocation_at(copy->from.address);
    if (!source || !written_has_gaps(source) || buffer_is_device_only(copy->to.address))
        return;
    int64_t width = (int64_t)copy->box.width;
    for (size_t row = 0; row < copy->box.height * copy->box.depth; row++) {
        CudaExtent at = {.height = row % copy->box.height, .depth = row / copy->box.height};
        int64_t offset = (int64_t)(offset_by(copy->from, at).address - source->address);
        if (written_covers(source, offset, width))
            continue;
        program_log_add_finding(&(ProgramFinding){
            .kind = HAZARD_NOTE,
            .message = phrase("the host gets device memory that nothing has written, first at byte "
                              "%s of %s. If it should hold results, check that the grid covers "
                              "all of the data.",
                              phrase_number(first_unwritten(source, offset, width)).text,
                              phrase_number(source->size).text),
            .sides = {{.site = program_log_call_site()}}});
        return;
    }
}

/* Programs that only time a copy do this too, so it is only a note. */
static void check_pinned_source_is_written(const CopyOperation *copy, const uint8_t *source) {
    const CudaBuffer *buffer = buffer_find_pinned(pointer_to(copy->from.address));
    if (buffer && buffer->kind == BUFFER_PINNED &&
        !cuda_context.session.control->settings.skips_hazards &&
        mapping_is_untouched(source, span_bytes(copy->from, copy->box)))
        program_log_add_finding(&(ProgramFinding){
            .kind = HAZARD_NOTE,
            .message = phrase("a copy reads pinned memory that nothing has written. It holds zeros "
                              "here, but CUDA does not promise that. Give it its first values."),
            .sides = {{.site = program_log_call_site()}}});
}

static bool lives_on_device(uint64_t address) {
    return copy_side_of(address) < SIDE_PINNED;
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

static bool names_device_target(int direction) {
    return direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE;
}

static bool names_device_source(int direction) {
    return direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
}

CudaError memcpy_check(const CopyOperation *copy) {
    if (copy->to.problem || copy->from.problem)
        return copy->to.problem ? copy->to.problem : copy->from.problem;
    if (copy->direction != MEMCPY_DEFAULT &&
        ((unsigned)copy->direction > MEMCPY_DEFAULT ||
         copy->to.is_on_device > names_device_target(copy->direction) ||
         copy->from.is_on_device > names_device_source(copy->direction)))
        return message_refuse(cudaErrorInvalidMemcpyDirection,
                              "this copy cannot go in that direction");
    return cudaSuccess;
}

static CudaError run_copy(const CudaStream *stream, const CopyOperation *copy) {
    CopyOperand to = copy->to, from = copy->from;
    CudaExtent box = copy->box;
    if (is_empty(box) || cuda_context.pending_error)
        return cudaSuccess;
    to.is_on_device |= names_device_target(copy->direction);
    from.is_on_device |= names_device_source(copy->direction);
    uint8_t *target = NULL, *source = NULL;
    CudaError status = find_bytes(to, box, true, &target);
    if (status || (status = find_bytes(from, box, false, &source)))
        return status;
    check_pinned_source_is_written(copy, source);
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memmove(row_of(target, to, y, z), row_of(source, from, y, z), box.width);
    check_results_are_written(copy);
    note_box_copied(to, from, box);
    pass_through_l2(to, from, box);
    copy_command_submit(stream, copy);
    return cudaSuccess;
}

CudaError memcpy_run(CudaStream *stream, const void *arguments) {
    const CopyOperation *copy = arguments;
    CudaError status = run_copy(stream, copy);
    free(copy->staged);
    return status;
}

CudaError memcpy_run_set(CudaStream *stream, const void *arguments) {
    const SetOperation *set = arguments;
    CopyOperand to = set->to;
    CudaExtent box = set->box;
    if (is_empty(box) || cuda_context.pending_error)
        return cudaSuccess;
    uint8_t *target = NULL;
    to.is_on_device = true;
    CudaError status = find_bytes(to, box, true, &target);
    if (status)
        return status;
    for (size_t row = 0; row < box.height * box.depth; row++) {
        uint8_t *bytes = row_of(target, to, row % box.height, row / box.height);
        memset(bytes, (uint8_t)set->value, box.width);
        for (size_t at = 0; at < box.width && set->element_bytes > 1; at += set->element_bytes)
            memcpy(bytes + at, &set->value, set->element_bytes);
    }
    note_box_written(to, box);
    pass_through_l2(to, (CopyOperand){0}, box);
    copy_command_submit_set(stream, set);
    return cudaSuccess;
}

static CudaError issue(CudaStream *handle, Operation operation) {
    if (handle != SYNCHRONOUS)
        return operation_issue(handle, operation);
    CudaError status = capture_forbid_stream(stream_find(NULL));
    return status ? status : operation_issue(NULL, operation);
}

static CudaStream *stream_of(CudaStream *handle) {
    return stream_find(handle == SYNCHRONOUS ? NULL : handle);
}

/* The program may change a pageable source as soon as the call has returned. */
static CudaError stage_source(CopyOperation *copy) {
    uint8_t *source = NULL;
    copy->from.is_on_device |= names_device_source(copy->direction);
    CudaError status = find_bytes(copy->from, copy->box, false, &source);
    if (status)
        return status;
    size_t size = span_bytes(copy->from, copy->box);
    copy->staged = memcpy(allocation_zeroed(size, 1), source, size);
    copy->from.address = address_of(copy->staged);
    return cudaSuccess;
}

/* The driver stages pageable memory. A small upload fits in its buffer, a larger one keeps the host
 * until it ends, and only one to the host lets the program rely on that. */
static CudaError issue_copy(CopyOperation copy, CudaStream *handle) {
    enum { STAGING_BYTES = 64 << 10 };
    const CudaStream *stream = stream_of(handle);
    CudaError status = stream ? memcpy_check(&copy) : cudaErrorInvalidResourceHandle;
    if (status)
        return status;
    CopySide to = copy_side_of(copy.to.address), from = copy_side_of(copy.from.address);
    bool runs_now = !capture_has_stream(stream);
    copy.is_awaited =
        runs_now && (handle == SYNCHRONOUS ? to != SIDE_DEVICE || from != SIDE_DEVICE
                                           : to == SIDE_PAGEABLE || MIN(to, from) >= SIDE_PINNED);
    if (runs_now && from == SIDE_PAGEABLE && !copy.is_awaited && !is_empty(copy.box) &&
        backlog_holds(stream) && (status = stage_source(&copy)))
        return status;
    if ((status = issue(handle, OPERATION(NODE_MEMCPY, memcpy_run, copy))))
        return status;
    if (copy.is_awaited || (handle == SYNCHRONOUS && cuda_context.pending_error))
        return queue_wait_for_stream(stream);
    if (runs_now && from == SIDE_PAGEABLE && copy_box_bytes(copy.box) > STAGING_BYTES)
        queue_spend_until(queue_frontier(stream));
    return cudaSuccess;
}

CudaError memcpy_box(CopyOperand to, CopyOperand from, CudaExtent box, int direction,
                     CudaStream *handle) {
    return issue_copy((CopyOperation){.to = to, .from = from, .box = box, .direction = direction},
                      handle);
}

CudaError memcpy_set_box(CopyOperand to, int value, CudaExtent box, CudaStream *handle) {
    SetOperation set = {.to = to, .box = box, .value = (uint8_t)value, .element_bytes = 1};
    CudaError status = issue(handle, OPERATION(NODE_MEMSET, memcpy_run_set, set));
    return !status && handle == SYNCHRONOUS && !is_empty(box) &&
                   copy_side_of(to.address) != SIDE_DEVICE
               ? queue_wait_for_stream(stream_of(handle))
               : status;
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

CopyOperation memcpy_of_3d(const CudaMemcpy3DParms *parameters) {
    if (!parameters)
        return (CopyOperation){.to.problem = cudaErrorInvalidValue};
    const CudaArray *array =
        texture_array_find(parameters->dstArray ? parameters->dstArray : parameters->srcArray);
    CudaExtent box = parameters->extent;
    box.width *= array ? array->texel_bytes : 1;
    return (CopyOperation){
        .to = operand_3d(parameters->dstArray, parameters->dstPtr, parameters->dstPos, box),
        .from = operand_3d(parameters->srcArray, parameters->srcPtr, parameters->srcPos, box),
        .box = box,
        .direction = parameters->kind};
}

CudaError memcpy_3d(const CudaMemcpy3DParms *parameters, CudaStream *stream) {
    return issue_copy(memcpy_of_3d(parameters), stream);
}
