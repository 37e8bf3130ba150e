/* Conversions for the floats that are narrower than f32: f16, bf16 and tf32.
 *
 * Each fits in a float exactly, so arithmetic widens the operands, works in float, and narrows
 * the result. The result is therefore rounded twice. Double rounding does no harm to a sum or a
 * product, since a float has more than twice the precision of these types. Other results are
 * first rounded "to odd": an inexact float gets its last bit set, so that it cannot be taken for
 * a tie. For example, 1 + 2^-11 + 2^-40 lies just above the midpoint of two f16 values. The
 * nearest float is the midpoint itself, which would round down to 1. The odd float rounds up, as
 * it should.
 *
 * Nothing here branches on a value, so that loops over a warp's lanes vectorize. */
#pragma once

#include "base/double_double.h"
#include "isa/types.h"

enum { ROUND_NEAREST = 1, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_NEAREST_AWAY };

enum { F32_FRACTION_BITS = 23, F32_INFINITY = 0x7f800000, F32_MAGNITUDE = 0x7fffffff };
/* The exponent bias of f32 minus the exponent bias of f16. */
enum { F16_REBIAS = 127 - 15 };

/* How many fewer fraction bits the type has than an f32. */
INLINE int narrow_missing_bits(Type type) {
    return type == BF16 ? 16 : 13;
}

/* The bits of the type's NaN, infinity and largest finite value, with the sign bit clear. A tf32
 * lies in the upper bits of a 32-bit word. */
INLINE uint32_t narrow_nan(Type type) {
    return type == TF32 ? F32_MAGNITUDE : 0x7fff;
}
INLINE uint32_t narrow_infinity(Type type) {
    return type == F16 ? 0x7c00 : type == BF16 ? 0x7f80 : F32_INFINITY;
}
INLINE uint32_t narrow_largest(Type type) {
    return narrow_infinity(type) - (type == TF32 ? 1U << narrow_missing_bits(TF32) : 1);
}

INLINE float narrow_to_float(Type type, uint32_t bits) {
    if (type != F16)
        return as_f32(type == BF16 ? bits << 16 : bits & -(1U << narrow_missing_bits(TF32)));
    int32_t size = (int32_t)(bits & 0x7fff);
    uint32_t normal =
        ((uint32_t)size << narrow_missing_bits(F16)) + (F16_REBIAS << F32_FRACTION_BITS);
    uint32_t wide = size < 0x400 ? f32_bits((float)size * 0x1p-24F) : normal;
    return as_f32(wide | (size >= 0x7c00 ? F32_INFINITY : 0) | (bits & 0x8000) << 16);
}

/* Rounds a float to the type. `round` is a ROUND_ mode, and 0 means ROUND_NEAREST. */
INLINE uint32_t narrow_from_float(Type type, float value, int round) {
    uint32_t negative = f32_bits(value) >> 31;
    int32_t size = (int32_t)(f32_bits(value) & F32_MAGNITUDE), fixed = size;
    int shift = narrow_missing_bits(type);
    if (type == F16) {
        /* A subnormal result has an explicit leading bit, and loses one more fraction bit for
         * each step that its exponent is below the normal range. */
        int rebias = CLAMP((size >> F32_FRACTION_BITS) - 1, 0, F16_REBIAS);
        fixed = size - (rebias << F32_FRACTION_BITS);
        shift = MIN(shift + F16_REBIAS - rebias, 30);
    }
    uint32_t unit = 1U << shift;
    bool to_nearest = round <= ROUND_NEAREST || round == ROUND_NEAREST_AWAY,
         outwards = round == (negative ? ROUND_DOWN : ROUND_UP);
    uint32_t push = round <= ROUND_NEAREST ? (unit >> 1) - 1 + (fixed >> shift & 1)
                    : to_nearest           ? unit >> 1
                    : outwards             ? unit - 1
                                           : 0;
    uint32_t bits = ((uint32_t)fixed + push) >> shift << (type == TF32 ? shift : 0);
    uint32_t most = to_nearest || outwards || size == F32_INFINITY ? narrow_infinity(type)
                                                                   : narrow_largest(type);
    return size > F32_INFINITY ? narrow_nan(type)
                               : MIN(bits, most) | negative << (type_bits(type) - 1);
}

/* The exact value is `value` + `rest`, where `rest` is too small to show in a double. Returns
 * how much further from zero the exact value lies than the nearest float. */
INLINE double excess_over_float(double value, double rest) {
    return (value - (float)value + rest) * copysign(1, value);
}

INLINE float round_to_odd(double value, double rest) {
    double excess = excess_over_float(value, rest);
    return as_f32((f32_bits((float)value) - (excess < 0)) | (excess < 0 || excess > 0));
}

/* Computes a * b + c, rounded to odd. A double holds the product exactly. */
INLINE float fma_to_odd(float a, float b, float c) {
    DoubleDouble sum = dd_sum((double)a * b, c);
    return round_to_odd(sum.high, sum.low);
}

/* Rounds an integer that is too long for a double to an odd multiple of 2^11, which is not. */
INLINE uint64_t integer_to_odd(uint64_t bits, bool has_sign) {
    const uint64_t lost = 0x7ff;
    bool is_long = (bits + ((uint64_t)has_sign << 53)) >> (53 + has_sign);
    return is_long ? (bits | ((bits & lost) + lost)) & ~lost : bits;
}
