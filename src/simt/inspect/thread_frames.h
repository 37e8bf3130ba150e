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
/* Reads up to eight bytes at a generic address. False if nothing lies there. */
bool thread_read_memory(const Warp *warp, int lane, uint64_t address, int bytes, uint64_t *bits);
/* Cuts a bit field out of its word, and extends any number to 64 bits. */
uint64_t member_extend(const DebugMember *member, uint64_t bits);
/* How many bytes must be read for a member that is a number. */
int member_bytes(const DebugMember *member);
