#include "cuda/driver/copy_commands.h"

#include "cuda/driver/kernel_commands.h"
#include "cuda/driver/link.h"
#include "cuda/driver/managed_memory.h"
#include "host/allocation.h"

CopySide copy_side_of(uint64_t address) {
    if (buffer_is_device_only(address))
        return SIDE_DEVICE;
    const CudaBuffer *buffer = object_find(OBJECT_BUFFER, address);
    return !buffer ? SIDE_PAGEABLE : buffer->kind < BUFFER_PINNED ? SIDE_MANAGED : SIDE_PINNED;
}

static bool is_on_gpu(uint64_t address) {
    return copy_side_of(address) < SIDE_PINNED && !managed_memory_is_on_host(address);
}

static ByteBox box_of(CopyOperand operand, CudaExtent box, Touch how) {
    return (ByteBox){.address = operand.address,
                     .width = box.width,
                     .rows = box.height,
                     .pitch = operand.pitch,
                     .slices = box.depth,
                     .slice_pitch = operand.slice_rows * operand.pitch,
                     .how = how};
}

static TouchedBytes touched_by(Arena *arena, const CudaStream *stream, const ByteBox *boxes,
                               int count) {
    return byte_boxes_touched(arena, boxes, queue_needs_touches(stream) ? count : 0);
}

/* A set, or a copy within the GPU, is a kernel that takes all of DRAM's bandwidth. */
static void submit_within_gpu(const CudaStream *stream, Command command, int64_t dram_bytes) {
    const GpuConfig *gpu = &cuda_context.gpu;
    command.cost =
        (CommandCost){.microseconds = ratio((double)dram_bytes,
                                            (double)gpu->memory.bandwidth * (double)gpu->clock_mhz),
                      .uses[THROUGHPUT_DRAM] = 1};
    kernel_command_submit(stream, command, 0);
}

void copy_command_submit(const CudaStream *stream, const CopyOperation *copy) {
    static const char *const names[DIRECTION_COUNT] = {
        [DIRECTION_TO_GPU] = "copy to the GPU",
        [DIRECTION_TO_HOST] = "copy to the host",
        [DIRECTION_WITHIN_GPU] = "copy within the GPU",
        [DIRECTION_WITHIN_HOST] = "copy within the host"};
    static const Direction directions[2][2] = {{DIRECTION_WITHIN_HOST, DIRECTION_TO_GPU},
                                               {DIRECTION_TO_HOST, DIRECTION_WITHIN_GPU}};
    Arena arena = allocation_arena();
    uint64_t from = copy->from.address, to = copy->to.address;
    Direction direction = directions[is_on_gpu(from)][is_on_gpu(to)];
    bool is_pageable = MAX(copy_side_of(from), copy_side_of(to)) == SIDE_PAGEABLE;
    int64_t bytes = copy_box_bytes(copy->box);
    const ByteBox boxes[] = {box_of(copy->from, copy->box, TOUCH_READS),
                             box_of(copy->to, copy->box, TOUCH_WRITES)};
    Command command = {.entry = {.kind = TIMELINE_COPY,
                                 .name = names[direction],
                                 .written = boxes[1],
                                 .bytes = bytes,
                                 .direction = direction,
                                 .is_pageable = is_pageable},
                       .touched = touched_by(&arena, stream, boxes, COUNT(boxes)),
                       .is_awaited = copy->is_awaited};
    if (direction == DIRECTION_WITHIN_GPU) {
        submit_within_gpu(stream, command, 2 * bytes);
    } else {
        command.call_microseconds = microseconds_of(cuda_context.gpu.link.copy_ns);
        command.cost =
            (CommandCost){.microseconds = command.call_microseconds +
                                          link_transfer_time(direction, is_pageable, bytes),
                          .engine = link_engine(direction)};
        managed_memory_copy(&command);
        queue_submit(stream, &command);
    }
    arena_free(&arena);
}

void copy_command_submit_set(const CudaStream *stream, const SetOperation *set) {
    Arena arena = allocation_arena();
    ByteBox box = box_of(set->to, set->box, TOUCH_WRITES);
    int64_t bytes = copy_box_bytes(set->box);
    submit_within_gpu(
        stream,
        (Command){.entry = {.kind = TIMELINE_SET, .name = "set", .written = box, .bytes = bytes},
                  .touched = touched_by(&arena, stream, &box, 1)},
        bytes);
    arena_free(&arena);
}
