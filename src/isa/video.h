/* PTX's video instructions, which work on bytes and half-words of their operands. A scalar
 * instruction such as vadd takes one part of each operand. The SIMD instructions such as vadd2
 * and vadd4 take two or four parts side by side. */
#pragma once

#include "isa/opcodes.h"

INLINE bool is_video(Opcode opcode) {
    return opcode >= OP_vadd && opcode <= OP_vset4;
}
/* The SIMD width of a video instruction: 1, 2 or 4. */
INLINE int video_ways(Opcode opcode) {
    return opcode >= OP_vadd4 ? 4 : opcode >= OP_vadd2 ? 2 : 1;
}

/* The parts that the operands' selectors, such as .b3210, pick. An instruction holds this union
 * as its fourth source. The parts of one width are numbered from the lowest part of source a to
 * the highest part of source b. `a_parts` and `b_parts` give a part's number in four bits for
 * each SIMD way. `result_parts` has a bit for each part of the result that is written. */
typedef union {
    struct {
        uint16_t a_parts, b_parts;
        uint8_t a_width, b_width, result_width;
        unsigned result_parts : 4, negates_product : 1, negates_addend : 1;
    };
    uint64_t bits;
} VideoControl;
_Static_assert(sizeof(VideoControl) == sizeof(uint64_t), "it is one operand");
