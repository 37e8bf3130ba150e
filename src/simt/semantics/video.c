#include "simt/semantics/video.h"

#include "isa/video.h"

static Int128 video_operation(Opcode opcode, Modifiers mods, int64_t a, int64_t b) {
    int by = (int)(mods.clamp ? MIN(b, 32) : b & 31);
    /* clang-format off */
    switch (opcode) {
    case OP_vadd: case OP_vadd2: case OP_vadd4: return a + b;
    case OP_vsub: case OP_vsub2: case OP_vsub4: return a - b;
    case OP_vabsdiff: case OP_vabsdiff2: case OP_vabsdiff4: return MAX(a, b) - MIN(a, b);
    case OP_vmin: case OP_vmin2: case OP_vmin4: return MIN(a, b);
    case OP_vmax: case OP_vmax2: case OP_vmax4: return MAX(a, b);
    case OP_vavrg2: case OP_vavrg4: return (a + b + (a + b >= 0)) >> 1;
    case OP_vshl: return (Int128)a * (Int128)bit(by);
    case OP_vshr: return a >> by;
    case OP_vmad: return (Int128)a * b;
    default: return (RELATION(a, b) & mods.mode) != 0;
    }
    /* clang-format on */
}

/* Finishes a vmad. The types and negations of its sources say whether the sum is signed, and the
 * type of its result does not. */
static uint64_t scaled_sum(Modifiers mods, VideoControl control, Int128 product, uint64_t c) {
    bool has_sign = is_signed(mods.second_type) || is_signed(mods.third_type) ||
                    control.negates_product || control.negates_addend;
    Type type = has_sign ? S32 : U32;
    Int128 sum = (control.negates_product ? -product : product) +
                 (control.negates_addend ? -exact_integer(type, c) : exact_integer(type, c)) +
                 mods.plus_one;
    return mods.saturate ? clamp_to(type, sum >> mods.scale) : (uint64_t)(sum >> mods.scale);
}

uint64_t video_result(Opcode opcode, Modifiers mods, const LaneOperands *x) {
    VideoControl control = {.bits = x->d};
    uint64_t sources = x->b << 32 | (uint32_t)x->a;
    int width = control.result_width;
    Int128 result = exact_integer(mods.type, x->c);
    EACH_BIT (part, control.result_parts) {
        int way = video_ways(opcode) > 1 ? part : 0;
        int a_at = (control.a_parts >> 4 * way & 15) * control.a_width,
            b_at = (control.b_parts >> 4 * way & 15) * control.b_width;
        Int128 value = video_operation(opcode, mods,
                                       bit_field(mods.second_type, sources, a_at, control.a_width),
                                       bit_field(mods.third_type, sources, b_at, control.b_width));
        if (opcode == OP_vmad)
            return scaled_sum(mods, control, value, x->c);
        if (mods.saturate)
            value = clamp_to_width(mods.type, width, value);
        uint64_t mask = first_bits(width) << part * width;
        switch (mods.combine) {
        case REDUCE_ADD: result += value; break;
        case REDUCE_MIN: result = MIN(result, value); break;
        case REDUCE_MAX: result = MAX(result, value); break;
        default: result = ((uint64_t)result & ~mask) | ((uint64_t)value << part * width & mask);
        }
    }
    return (uint64_t)result;
}
