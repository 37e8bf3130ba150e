/* The semantics of each arithmetic opcode in one lane, after NVIDIA's PTX ISA. SEMANTICS(add)
 * defines semantics_add(mods, x), where `mods` are the instruction's modifiers and x->a to x->d are
 * its sources. The opcodes that only floats have are in floating_point_inline.h. Nothing here knows
 * of warps or time. */
#pragma once

#include "simt/semantics/floating_point_inline.h"
#include "simt/semantics/video.h"

/* Sums and products */

/* Returns a + b + carry, and leaves the carry out in x->second. */
INLINE uint64_t add_with_carry(Modifiers mods, LaneOperands *x, uint64_t a, uint64_t b,
                               uint64_t carry) {
    if (mods.saturate)
        return clamp_to(mods.type,
                        exact_integer(mods.type, a) + exact_integer(mods.type, b) + carry);
    uint64_t total = a + b + carry;
    if (mods.carry)
        x->second =
            truncate_to_type(mods.type, (a & b) | ((a | b) & ~total)) >> (type_bits(mods.type) - 1);
    return total;
}

INLINE uint64_t integer_product(Modifiers mods, const LaneOperands *x) {
    if (mods.part == PART_HIGH && type_bytes(mods.type) <= 4)
        return extend(mods.type, x->a) * extend(mods.type, x->b) >> type_bits(mods.type);
    if (mods.part == PART_HIGH)
        return (uint64_t)((Uint128)exact_integer(mods.type, x->a) *
                              (Uint128)exact_integer(mods.type, x->b) >>
                          type_bits(mods.type));
    return extend(mods.type, x->a) * extend(mods.type, x->b);
}

SEMANTICS(add) {
    return is_float(mods.type) ? FLOAT_BINARY(add) : add_with_carry(mods, x, x->a, x->b, 0);
}
/* The hardware subtracts by adding the complement and a carry, so after sub.cc the flag says that
 * there was no borrow. */
SEMANTICS(sub) {
    return is_float(mods.type) ? FLOAT_BINARY(sub) : add_with_carry(mods, x, x->a, ~x->b, 1);
}
SEMANTICS(addc) {
    return add_with_carry(mods, x, x->a, x->b, x->c);
}
SEMANTICS(subc) {
    return add_with_carry(mods, x, x->a, ~x->b, x->c);
}
SEMANTICS(mul) {
    return is_float(mods.type) ? FLOAT_BINARY(mul) : integer_product(mods, x);
}
SEMANTICS(mad) {
    return is_float(mods.type) ? semantics_fma(mods, x)
                               : add_with_carry(mods, x, integer_product(mods, x), x->c, 0);
}
SEMANTICS(madc) {
    return add_with_carry(mods, x, integer_product(mods, x), x->c, x->d);
}

SEMANTICS(mul24) {
    return (uint64_t)(bit_field(mods.type, x->a, 0, 24) * bit_field(mods.type, x->b, 0, 24)) >>
           (mods.part == PART_HIGH ? 16 : 0);
}
SEMANTICS(mad24) {
    return add_with_carry(mods, x, semantics_mul24(mods, x), x->c, 0);
}

INLINE uint64_t dot_product(Modifiers mods, const LaneOperands *x, int terms, int first_byte) {
    uint64_t total = x->c;
    for (int i = 0; i < terms; i++)
        total += bit_field(mods.type, x->a, 32 / terms * i, 32 / terms) *
                 bit_field(mods.second_type, x->b, 8 * (first_byte + i), 8);
    return total;
}

SEMANTICS(dp4a) {
    return dot_product(mods, x, 4, 0);
}
SEMANTICS(dp2a) {
    return dot_product(mods, x, 2, mods.part == PART_HIGH ? 2 : 0);
}

SEMANTICS(div) {
    if (mods.type == F32 && mods.approximate && fabsf(as_f32(x->b)) > 0x1p126F)
        return result_f32(mods, source_f32(mods, x->a) * copysignf(0, as_f32(x->b)));
    if (is_float(mods.type))
        return FLOAT_BINARY(div);
    uint64_t a = extend(mods.type, x->a), b = extend(mods.type, x->b);
    /* A double holds a 32-bit quotient closely enough, and the host can divide doubles in SIMD. */
    if (type_bytes(mods.type) == 4) {
        uint32_t by = (uint32_t)b, is_plain = by + is_signed(mods.type) > 1,
                 safe = is_plain ? by : 2,
                 quotient = is_signed(mods.type)
                                ? (uint32_t)(int32_t)((double)(int32_t)a / (int32_t)safe)
                                : (uint32_t)(int32_t)((double)(uint32_t)a / safe);
        return is_plain ? quotient : by == 0 ? UINT32_MAX : (uint32_t)a * by;
    }
    if (b == 0)
        return UINT64_MAX;
    if (!is_signed(mods.type))
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

SEMANTICS(rem) {
    return x->a - semantics_div(mods, x) * x->b;
}

/* Comparisons */

/* These macros give 1 or 0 without a branch. They start from the answer for one relation, `base`,
 * and flip it if another relation holds whose answer differs. */
#define FLIP_IF(condition, relation, base)                                                         \
    (-(condition) & (((relations & (relation)) != 0) ^ ((relations & (base)) != 0)))
#define COMPARE_INTEGERS(Word, a, b)                                                               \
    (((relations & IF_GREATER) != 0) ^ FLIP_IF((Word)((a) < (b)), IF_LESS, IF_GREATER) ^           \
     FLIP_IF((Word)((a) == (b)), IF_EQUAL, IF_GREATER))
#define COMPARE_FLOATS(Word, a, b)                                                                 \
    (((relations & IF_UNORDERED) != 0) ^ FLIP_IF((Word)((a) < (b)), IF_LESS, IF_UNORDERED) ^       \
     FLIP_IF((Word)((a) == (b)), IF_EQUAL, IF_UNORDERED) ^                                         \
     FLIP_IF((Word)((a) > (b)), IF_GREATER, IF_UNORDERED))

/* Returns 1 if a and b stand in one of the `relations` (IF_LESS, IF_EQUAL and so on), or else 0. */
INLINE uint64_t compare_values(Modifiers mods, Type type, uint64_t a, uint64_t b,
                               uint32_t relations) {
    if (type == F64)
        return COMPARE_FLOATS(uint64_t, as_f64(a), as_f64(b));
    if (is_float(type))
        return COMPARE_FLOATS(uint32_t, source_as_float(mods, type, a),
                              source_as_float(mods, type, b));
    /* An unsigned number sorts like a signed one once it is shifted to the top of a word and its
     * highest bit is flipped. */
    uint64_t flip = is_signed(type) && !(relations & AS_UNSIGNED) ? 0 : sign_bit(type);
    if (type_bytes(type) == 8)
        return COMPARE_INTEGERS(uint64_t, (int64_t)(a ^ flip), (int64_t)(b ^ flip));
    int shift = 32 - type_bits(type);
    return COMPARE_INTEGERS(uint32_t, (int32_t)((uint32_t)(a ^ flip) << shift),
                            (int32_t)((uint32_t)(b ^ flip) << shift));
}

INLINE bool is_true(uint64_t predicate) {
    return (uint32_t)predicate != 0;
}

INLINE uint64_t combine_predicates(Modifiers mods, uint64_t own, uint64_t other) {
    return mods.combine == REDUCE_AND   ? own & is_true(other)
           : mods.combine == REDUCE_OR  ? own | is_true(other)
           : mods.combine == REDUCE_XOR ? own ^ is_true(other)
                                        : own;
}

SEMANTICS(setp) {
    uint64_t own = compare_values(mods, mods.type, x->a, x->b, mods.mode);
    x->second = combine_predicates(mods, own ^ 1, x->c);
    return combine_predicates(mods, own, x->c);
}

SEMANTICS(set) {
    bool all = combine_predicates(
        mods, compare_values(mods, mods.second_type, x->a, x->b, mods.mode), x->c);
    return is_float(mods.type) ? result_from_double(mods, all, 0) : -(uint64_t)all;
}

INLINE uint64_t min_or_max(Modifiers mods, const LaneOperands *x, int wanted) {
    if (is_float(mods.type)) {
        uint64_t of_two = float_min_or_max(mods, x->a, x->b, wanted);
        return mods.has_third ? float_min_or_max(mods, of_two, x->c, wanted) : of_two;
    }
    uint64_t value = compare_values(mods, mods.type, x->a, x->b, wanted) ? x->a : x->b;
    return mods.relu && (value & sign_bit(mods.type)) ? 0 : value;
}

SEMANTICS(min) {
    return min_or_max(mods, x, IF_LESS);
}
SEMANTICS(max) {
    return min_or_max(mods, x, IF_GREATER);
}
SEMANTICS(sad) {
    return x->c + semantics_max(mods, x) - semantics_min(mods, x);
}
SEMANTICS(selp) {
    return is_true(x->c) ? x->a : x->b;
}
SEMANTICS(slct) {
    return compare_values(mods, mods.second_type, x->c, 0, IF_GREATER | IF_EQUAL) ? x->a : x->b;
}

SEMANTICS(abs) {
    return is_float(mods.type)                                    ? with_sign(mods, x->a, 0)
           : is_signed(mods.type) && (x->a & sign_bit(mods.type)) ? -x->a
                                                                  : x->a;
}
SEMANTICS(neg) {
    return is_float(mods.type) ? with_sign(mods, x->a, ~x->a) : -x->a;
}

/* Bits */

SEMANTICS(and) {
    return x->a & x->b;
}
SEMANTICS(or) {
    return x->a | x->b;
}
SEMANTICS(xor) {
    return x->a ^ x->b;
}
SEMANTICS(not ) {
    return mods.type == PRED ? !is_true(x->a) : ~x->a;
}
SEMANTICS(cnot) {
    return truncate_to_type(mods.type, x->a) == 0;
}
SEMANTICS(popc) {
    return count_bits(truncate_to_type(mods.type, x->a));
}
SEMANTICS(clz) {
    return type_bits(mods.type) - (truncate_to_type(mods.type, x->a)
                                       ? highest_bit(truncate_to_type(mods.type, x->a)) + 1
                                       : 0);
}

/* Takes each bit from `if_one` or from `if_zero`, as the same bit of `which` says. */
INLINE uint32_t bit_select(uint64_t which, uint32_t if_one, uint32_t if_zero) {
    return ((if_one ^ if_zero) & (uint32_t)which) ^ if_zero;
}

/* Looks up entry `row` or `row` + 1 of lop3's truth table in each bit, as that bit of c says. */
INLINE uint32_t lut_pair(const LaneOperands *x, int row) {
    return bit_select(x->c, -((uint32_t)x->d >> (row + 1) & 1), -((uint32_t)x->d >> row & 1));
}

SEMANTICS(lop3) {
    return bit_select(x->a, bit_select(x->b, lut_pair(x, 6), lut_pair(x, 4)),
                      bit_select(x->b, lut_pair(x, 2), lut_pair(x, 0)));
}

/* The shifts treat 32 bits apart from 64, so that the 32-bit loops vectorize. */
SEMANTICS(shl) {
    uint32_t by = (uint32_t)x->b;
    if (type_bytes(mods.type) <= 4)
        return ((uint32_t)x->a << (by & 31)) & -(uint32_t)(by < 32);
    return by < 64 ? x->a << by : 0;
}

SEMANTICS(shr) {
    uint32_t by = (uint32_t)x->b;
    uint64_t a = extend(mods.type, x->a);
    if (type_bytes(mods.type) <= 4)
        return is_signed(mods.type) ? (uint32_t)((int32_t)a >> MIN(by, 31))
                                    : ((uint32_t)a >> (by & 31)) & -(uint32_t)(by < 32);
    return is_signed(mods.type) ? (uint64_t)((int64_t)a >> MIN(by, 63)) : by < 64 ? a >> by : 0;
}

INLINE int shift_count(Modifiers mods, uint64_t bits) {
    return (int)(mods.clamp ? MIN((uint32_t)bits, 32) : bits & 31);
}

SEMANTICS(shf) {
    int by = shift_count(mods, x->c);
    uint32_t down = mods.mode == SHIFT_LEFT ? 32 - by : by;
    return ((uint32_t)x->a >> (down & 31) & -(uint32_t)(down < 32)) |
           ((uint32_t)x->b << ((32 - down) & 31) & -(uint32_t)(down > 0));
}

SEMANTICS(bfind) {
    uint64_t bits = truncate_to_type(
        mods.type, is_signed(mods.type) && (x->a & sign_bit(mods.type)) ? ~x->a : x->a);
    return !bits ? UINT32_MAX
                 : (uint64_t)(mods.shift_amount ? type_bits(mods.type) - 1 - highest_bit(bits)
                                                : highest_bit(bits));
}

SEMANTICS(fns) {
    int64_t offset = (int32_t)x->c, left = offset < 0 ? -offset : offset;
    for (uint32_t at = (uint32_t)x->b; at < 32; at += offset < 0 ? -1 : 1) {
        if (has_bit(x->a, (int)at) && --left <= 0)
            return at;
        if (offset == 0)
            break;
    }
    return UINT32_MAX;
}

SEMANTICS(bmsk) {
    return first_bits(shift_count(mods, x->b)) << shift_count(mods, x->a);
}
SEMANTICS(szext) {
    return shift_count(mods, x->b)
               ? (uint64_t)bit_field(mods.type, x->a, 0, shift_count(mods, x->b))
               : 0;
}

/* Swaps neighbouring bits, then pairs of bits, and so on. */
INLINE uint32_t reversed_word(uint32_t bits) {
    bits = (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    bits = (bits >> 4 & 0x0f0f0f0f) | (bits & 0x0f0f0f0f) << 4;
    return __builtin_bswap32(bits);
}

SEMANTICS(brev) {
    uint64_t low = reversed_word((uint32_t)x->a);
    return type_bytes(mods.type) == 8 ? low << 32 | reversed_word((uint32_t)(x->a >> 32)) : low;
}

SEMANTICS(bfe) {
    int position = (int)(x->b & 0xff), width = (int)(x->c & 0xff);
    if (type_bytes(mods.type) == 4) {
        uint32_t above = (uint32_t)MAX(32 - position - width, 0);
        LaneOperands moved = {.a = semantics_shl(mods, &(LaneOperands){.a = x->a, .b = above}),
                              .b = above + position};
        return (uint32_t)semantics_shr(mods, &moved) & -(uint32_t)(width != 0);
    }
    if (width == 0 || (position > 63 && !is_signed(mods.type)))
        return 0;
    position = MIN(position, 63);
    return (uint64_t)bit_field(mods.type, extend(mods.type, x->a), position,
                               MIN(width, 64 - position));
}

SEMANTICS(bfi) {
    if (type_bytes(mods.type) == 4) {
        uint64_t ones = semantics_shl(mods, &(LaneOperands){.a = 1, .b = x->d & 0xff}) - 1;
        return bit_select(semantics_shl(mods, &(LaneOperands){.a = ones, .b = x->c & 0xff}),
                          (uint32_t)x->a << (x->c & 31), (uint32_t)x->b);
    }
    /* This flips the bits of the field that differ from a. A position or a width has 8 bits, of
     * which the upper two say that it is 64 or more. */
    uint64_t at = x->c & 63, width = x->d & 63, differing = x->b >> at ^ x->a,
             beyond = differing >> width << width & -(uint64_t)((x->d & 0xc0) == 0);
    return x->b ^ ((differing ^ beyond) << at & -(uint64_t)((x->c & 0xc0) == 0));
}

SEMANTICS(prmt) {
    /* Each named mode is four ordinary selectors, one for each value of c. */
    static const uint16_t selectors[][4] = {
        [PERMUTE_F4E] = {0x3210, 0x4321, 0x5432, 0x6543},
        [PERMUTE_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
        [PERMUTE_RC8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [PERMUTE_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
        [PERMUTE_ECR] = {0x0000, 0x1110, 0x2210, 0x3210},
        [PERMUTE_RC16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint32_t selector = mods.mode ? selectors[mods.mode][x->c & 3] : (uint32_t)x->c, result = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, selector >>= 4) {
        uint32_t byte = (uint32_t)(selector & 4 ? x->b : x->a) >> 8 * (selector & 3) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

/* Moves */

SEMANTICS(mov) {
    return x->a;
}
SEMANTICS(cvta) {
    return mods.to_space && space_window(mods.space) ? (uint32_t)x->a
                                                     : x->a | space_window(mods.space);
}

/* Applies a semantics function to a lane, once for each half if the type is a packed pair. It is a
 * macro so that a loop over the lanes can inline the function. */
#define EVALUATE(semantics, opcode, modifiers, lane)                                               \
    (works_on_pairs(opcode, modifiers)                                                             \
         ? join_pair(opcode, lane,                                                                 \
                     semantics(element_modifiers(modifiers),                                       \
                               (LaneOperands[]){pair_half(opcode, lane, 0)}),                      \
                     semantics(element_modifiers(modifiers),                                       \
                               (LaneOperands[]){pair_half(opcode, lane, 1)}))                      \
         : semantics(modifiers, lane))
