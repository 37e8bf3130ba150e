#include "simt/inspect/thread_frames.h"

static ThreadFrame return_from_subroutine(ThreadFrame frame) {
    const Kernel *kernel = frame.warp->grid->launch->kernel;
    frame.call = kernel_in_subroutine(kernel, frame.source.pc)
                     ? call_stack_caller(frame.warp, frame.lane, frame.call.caller)
                     : (CallFrames){.pc = -1};
    frame.source = source_frame_at(kernel, frame.call.pc);
    return frame;
}

/* Goes outwards through the subroutines that have no scope. */
static ThreadFrame first_with_scope(ThreadFrame frame) {
    while (!frame.source.scope &&
           kernel_in_subroutine(frame.warp->grid->launch->kernel, frame.source.pc))
        frame = return_from_subroutine(frame);
    return frame;
}

static uint64_t read_register(const ThreadFrame *frame, int reg) {
    VregPair storage = frame->warp->grid->code.registers[reg].storage;
    return frame->call.pc < 0
               ? warp_read_lane(frame->warp, storage, frame->lane)
               : call_stack_read_saved(frame->warp, frame->lane, frame->call, storage);
}

ThreadFrame thread_frame_at(const Warp *warp, int lane, int pc) {
    const Kernel *kernel = warp->grid->launch->kernel;
    ThreadFrame frame = {
        .source = source_frame_at(kernel, pc), .warp = warp, .lane = lane, .call.pc = -1};
    if (!kernel->scopes)
        return frame;
    if (kernel->scopes->frame_register >= 0)
        frame.call.caller = (uint32_t)read_register(&frame, kernel->scopes->frame_register);
    return first_with_scope(frame);
}

ThreadFrame thread_frame_caller(ThreadFrame frame) {
    frame.source = source_frame_caller(frame.source);
    return first_with_scope(frame);
}

VariableValue thread_frame_value(const ThreadFrame *frame, VariableLocation location) {
    const Launch *launch = frame->warp->grid->launch;
    uint64_t base = 0;
    switch (location.kind) {
    case LOCATION_NONE: return (VariableValue){.kind = VALUE_NONE};
    case LOCATION_REGISTER:
        return (VariableValue){VALUE_IN_BITS, read_register(frame, location.index)};
    case LOCATION_CONSTANT: return (VariableValue){VALUE_IN_BITS, location.number};
    case LOCATION_ADDRESS: break;
    case LOCATION_AT_REGISTER:
        base = location.index == launch->kernel->scopes->frame_register && frame->call.pc >= 0
                   ? (uint64_t)frame->call.caller
                   : read_register(frame, location.index);
        break;
    case LOCATION_AT_SYMBOL: base = launch->addresses[location.index]; break;
    }
    return (VariableValue){VALUE_IN_MEMORY, base + location.number};
}

ThreadMemory thread_memory_at(const Warp *warp, uint64_t address) {
    const Grid *grid = warp->grid;
    const uint64_t window = address >> 32 << 32;
    switch (address >> 32) {
    case WINDOW_SHARED: return (ThreadMemory){window, {warp->block->shared, grid->shared_bytes}, 0};
    case WINDOW_LOCAL:
        return (ThreadMemory){window, {warp->local, grid->local_bytes}, grid->local_bytes};
    case WINDOW_PARAMETERS: return (ThreadMemory){window, grid->parameters, 0};
    default: {
        const Allocation *array = memory_nearest(grid->memory, address);
        return array ? (ThreadMemory){array->address, {array->bytes, array->size}, 0}
                     : (ThreadMemory){0};
    }
    }
}

bool thread_read_memory(const Warp *warp, int lane, uint64_t address, int bytes, uint64_t *bits) {
    ThreadMemory memory = thread_memory_at(warp, address);
    return thread_memory_read(&memory, lane, address, bytes, bits);
}

uint64_t member_extend(const DebugMember *member, uint64_t bits) {
    if (!member->bits)
        return extend(member->type->scalar, bits);
    uint64_t sign = is_signed(member->type->scalar) ? bit(member->bits - 1) : 0;
    return (((bits >> member->first_bit) & first_bits(member->bits)) ^ sign) - sign;
}

int member_bytes(const DebugMember *member) {
    return member->bits ? (int)divide_up(member->first_bit + member->bits, 8)
                        : type_bytes(member->type->scalar);
}
