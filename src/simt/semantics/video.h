/* The semantics of PTX's video instructions, such as vadd and vabsdiff4. They are rare, so they
 * share one function. */
#pragma once

#include "simt/semantics/lane_operands.h"

uint64_t video_result(Opcode opcode, Modifiers mods, const LaneOperands *x);

#define X(name, ...)                                                                               \
    SEMANTICS(name) {                                                                              \
        return video_result(OP_##name, mods, x);                                                   \
    }
VIDEO_OPCODES(X)
#undef X
