/* Reads the variables of a running thread. Nothing here changes the run, or can make it fault. */
#pragma once

#include "debug/scopes.h"
#include "simt/control/call_stack.h"

/* A frame of one thread. There is none if `source.scope` is null. */
typedef struct {
    SourceFrame source;
    const Warp *warp;
    int lane;
    /* `call.caller` is the frame pointer. `call.pc` is the call of a subroutine that the frame
     * waits for, which has saved its registers; or -1. */
    CallFrames call;
} ThreadFrame;

/* The innermost frame of the user's code, for a lane that is about to run the instruction. */
ThreadFrame thread_frame_at(const Warp *warp, int lane, int pc);
ThreadFrame thread_frame_caller(ThreadFrame frame);

/* A variable or a part of one. `bits` is its value, or its generic address. */
typedef struct {
    enum { VALUE_NONE, VALUE_IN_BITS, VALUE_IN_MEMORY } kind;
    uint64_t bits;
} VariableValue;

VariableValue thread_frame_value(const ThreadFrame *frame, VariableLocation location);
/* An array, or the shared, local or parameter memory of a warp's threads. */
typedef struct {
    uint64_t address; /* generic */
    Bytes bytes;      /* of lane 0 */
    int64_t stride;   /* from one lane's bytes to the next lane's */
} ThreadMemory;

/* The memory that holds a generic address, if any does. */
ThreadMemory thread_memory_at(const Warp *warp, uint64_t address);

INLINE bool thread_memory_read(const ThreadMemory *memory, int lane, uint64_t address, int bytes,
                               uint64_t *bits) {
    uint64_t offset = address - memory->address;
    if (offset >= memory->bytes.size || (size_t)bytes > memory->bytes.size - offset)
        return false;
    *bits = load_bits(memory->bytes.at + lane * memory->stride + offset, bytes);
    return true;
}

/* Reads up to eight bytes at a generic address. False if nothing lies there. */
bool thread_read_memory(const Warp *warp, int lane, uint64_t address, int bytes, uint64_t *bits);
/* Cuts a bit field out of its word, and extends any number to 64 bits. */
uint64_t member_extend(const DebugMember *member, uint64_t bits);
/* How many bytes must be read for a member that is a number. */
int member_bytes(const DebugMember *member);
