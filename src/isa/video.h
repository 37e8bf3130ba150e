/* The video instructions, which work on bytes and half-words of their operands: one of each, as
 * vadd, or two or four side by side, as vadd2 and vadd4. */
#pragma once

#include "isa/opcodes.h"

INLINE bool is_video(Opcode opcode) {
    return opcode >= OP_vadd && opcode <= OP_vset4;
}
INLINE int video_ways(Opcode opcode) {
    return opcode >= OP_vadd4 ? 4 : opcode >= OP_vadd2 ? 2 : 1;
}

/* What the operands' suffixes pick. The instruction has this as its fourth source. Parts of a width
 * are numbered from the lowest of a to the highest of b, and a source names one in four bits for
 * each way. The result has a bit for each of its parts that is written. */
typedef union {
    struct {
        uint16_t a_parts, b_parts;
        uint8_t a_width, b_width, result_width;
        unsigned result_parts : 4, negates_product : 1, negates_addend : 1;
    };
    uint64_t bits;
} VideoControl;
_Static_assert(sizeof(VideoControl) == sizeof(uint64_t), "it is one operand");
