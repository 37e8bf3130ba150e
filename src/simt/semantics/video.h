/* The meanings of the video instructions. They are too rare to need a copy each. */
#pragma once

#include "simt/semantics/lane_operands.h"

uint64_t video_result(Opcode opcode, Modifiers mods, const LaneOperands *x);

#define X(name, ...)                                                                               \
    SEMANTICS(name) {                                                                              \
        return video_result(OP_##name, mods, x);                                                   \
    }
VIDEO_OPCODES(X)
#undef X
