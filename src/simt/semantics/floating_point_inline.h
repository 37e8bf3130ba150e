/* The semantics of floating-point arithmetic and of conversions, in one lane. The source_ functions
 * decode an operand, and the result_ functions encode a result; both apply modifiers such as .ftz
 * and .sat. A narrow type is f16, bf16 or tf32.
 *
 * Of the .approx instructions, the elementary functions have routines of their own, and the others
 * give the nearest value. Both lie within the error that the PTX ISA allows. */
#pragma once

#include "base/portable_math.h"
#include "simt/semantics/elementary_inline.h"
#include "simt/semantics/lane_operands.h"
#include "simt/semantics/rounding_inline.h"

/* Operands */

INLINE float flush_f32(Modifiers mods, float value) {
    uint32_t bits = f32_bits(value), is_tiny = -(uint32_t)((bits & F32_INFINITY) == 0);
    return mods.ftz ? as_f32(bits & ~(is_tiny >> 1)) : value;
}
INLINE uint32_t flush_narrow(Modifiers mods, Type type, uint32_t bits) {
    return mods.ftz && !(bits & narrow_infinity(type)) ? bits & (uint32_t)sign_bit(type) : bits;
}
INLINE float source_f32(Modifiers mods, uint64_t bits) {
    return flush_f32(mods, as_f32(bits));
}
/* Decodes any floating-point type but f64. */
INLINE float source_as_float(Modifiers mods, Type type, uint64_t bits) {
    return is_narrow(type) ? narrow_to_float(type, flush_narrow(mods, type, (uint32_t)bits))
                           : source_f32(mods, bits);
}
INLINE double source_as_double(Modifiers mods, Type type, uint64_t bits) {
    return type == F64 ? as_f64(bits) : source_as_float(mods, type, bits);
}

/* Results. A NaN's bits never come from the host, so that every host gives the same bits. */

INLINE uint64_t result_f32(Modifiers mods, float value) {
    if (mods.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    return isnan(value) ? F32_MAGNITUDE : f32_bits(flush_f32(mods, value));
}

/* Only double precision passes on the payload of an operand that is a NaN. */
INLINE uint64_t result_f64(Modifiers mods, double value, double operand) {
    if (mods.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    uint64_t quiet = bit(51), nan = isnan(operand) ? f64_bits(operand) : f64_bits(-INFINITY);
    return isnan(value) && !mods.is_first_try ? nan | quiet : f64_bits(value);
}

INLINE double first_nan(double a, double b) {
    return isnan(a) ? a : b;
}

/* `value` is exact, or else rounded to odd, so that rounding it again does no harm. */
INLINE uint64_t result_narrow(Modifiers mods, float value) {
    if (mods.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    if (mods.relu)
        value = value <= 0 ? 0 : value;
    uint32_t bits = flush_narrow(mods, mods.type, narrow_from_float(mods.type, value, mods.round));
    uint32_t sign = bits & (uint32_t)sign_bit(mods.type);
    return mods.satfinite && (bits ^ sign) == narrow_infinity(mods.type)
               ? narrow_largest(mods.type) | sign
               : bits;
}

INLINE uint64_t result_from_float(Modifiers mods, float value) {
    return is_narrow(mods.type) ? result_narrow(mods, value) : result_f32(mods, value);
}

INLINE uint64_t result_from_double(Modifiers mods, double value, double operand) {
    return mods.type == F64
               ? result_f64(mods, value, operand)
               : result_from_float(mods, is_narrow(mods.type) ? round_to_odd(value, 0)
                                                              : f32_from_f64(value, mods.round));
}

/* `name` is that of a pair of functions, such as add_f32 and add_f64. The narrow types round only
 * to the nearest. */
#define FLOAT_BINARY(name)                                                                         \
    (mods.type == F64 ? result_f64(mods, name##_f64(as_f64(x->a), as_f64(x->b), mods.round),       \
                                   first_nan(as_f64(x->a), as_f64(x->b)))                          \
                      : result_from_float(mods, name##_f32(source_as_float(mods, mods.type, x->a), \
                                                           source_as_float(mods, mods.type, x->b), \
                                                           mods.round)))
#define FLOAT_FUNCTION(function)                                                                   \
    result_from_double(mods, function(source_as_double(mods, mods.type, x->a)),                    \
                       source_as_double(mods, mods.type, x->a))
/* PTX has no f64 form of these functions, but a scenario's own code may ask for one. */
#define ELEMENTARY_FUNCTION(of_f32, of_f64)                                                        \
    (mods.type == F64 ? FLOAT_FUNCTION(of_f64)                                                     \
                      : result_from_float(mods, of_f32(source_as_float(mods, mods.type, x->a))))

/* Arithmetic */

SEMANTICS(fma) {
    if (mods.type == F64) {
        double a = as_f64(x->a), b = as_f64(x->b), c = as_f64(x->c);
        return result_f64(mods, fma_f64(a, b, c, mods.round, mods.is_first_try),
                          first_nan(a, first_nan(b, c)));
    }
    float a = source_as_float(mods, mods.type, x->a), b = source_as_float(mods, mods.type, x->b),
          c = source_as_float(mods, mods.type, x->c);
    if (is_narrow(mods.type))
        return result_narrow(mods, fma_to_odd(a, b, c));
    return result_f32(mods, fma_f32(a, b, c, mods.round));
}

/* rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 are coarse: they work on the upper 32 bits alone. */
INLINE bool is_coarse_f64(Modifiers mods) {
    return mods.type == F64 && mods.approximate && mods.ftz;
}
INLINE double coarse_f64(double value) {
    return fabs(value) < 0x1p-1022 ? copysign(0, value) : as_f64(f64_bits(value) >> 32 << 32);
}
INLINE uint64_t result_coarse_f64(double value) {
    return isnan(value) ? UINT64_C(0x7fffffff00000000) : f64_bits(coarse_f64(value));
}

SEMANTICS(rcp) {
    if (is_coarse_f64(mods))
        return result_coarse_f64(1 / coarse_f64(as_f64(x->a)));
    return mods.type == F32 ? result_f32(mods, div_f32(1, source_f32(mods, x->a), mods.round))
                            : result_f64(mods, div_f64(1, as_f64(x->a), mods.round), as_f64(x->a));
}
SEMANTICS(rsqrt) {
    return is_coarse_f64(mods) ? result_coarse_f64(1 / sqrt(coarse_f64(as_f64(x->a))))
                               : FLOAT_FUNCTION(1 / sqrt);
}
SEMANTICS(sqrt) {
    return mods.type == F32 ? result_f32(mods, sqrt_f32(source_f32(mods, x->a), mods.round))
                            : result_f64(mods, sqrt_f64(as_f64(x->a), mods.round), as_f64(x->a));
}
SEMANTICS(sin) {
    return ELEMENTARY_FUNCTION(elementary_sin, portable_sin);
}
SEMANTICS(cos) {
    return ELEMENTARY_FUNCTION(elementary_cos, portable_cos);
}
SEMANTICS(lg2) {
    return ELEMENTARY_FUNCTION(elementary_lg2, portable_log2);
}
SEMANTICS(ex2) {
    return ELEMENTARY_FUNCTION(elementary_ex2, portable_exp2);
}
SEMANTICS(tanh) {
    return ELEMENTARY_FUNCTION(elementary_tanh, portable_tanh);
}
SEMANTICS(copysign) {
    return (x->a & sign_bit(mods.type)) | (x->b & ~sign_bit(mods.type));
}

SEMANTICS(testp) {
    double size = fabs(source_as_double(mods, mods.type, x->a));
    int kind = isnan(size)                                        ? TEST_NAN
               : isinf(size)                                      ? TEST_INFINITE
               : size == 0                                        ? TEST_ZERO
               : size < (mods.type == F32 ? 0x1p-126 : 0x1p-1022) ? TEST_SUBNORMAL
                                                                  : TEST_NORMAL;
    return (kind & mods.mode) != 0;
}

/* SASS's FCHK: whether a / b is too near the ends of the range for the compiler's fast division. */
SEMANTICS(fchk) {
    int a = (int)((uint32_t)x->a >> 23 & 0xff) - 127, b = (int)((uint32_t)x->b >> 23 & 0xff) - 127;
    return (a <= -103) | (a >= 128) | (b <= -126) | (b >= 125) | (a - b <= -125) | (a - b >= 127);
}

/* Replaces the sign, for abs and neg. In f32 and f64, the sign of a NaN changes too. */
INLINE uint64_t with_sign(Modifiers mods, uint64_t bits, uint64_t sign) {
    bits = (bits & ~sign_bit(mods.type)) | (sign & sign_bit(mods.type));
    return is_narrow(mods.type) ? result_narrow(mods, source_as_float(mods, mods.type, bits))
           : mods.type == F32 && mods.ftz ? f32_bits(source_f32(mods, bits))
                                          : bits;
}

/* `wanted` is IF_LESS for min and IF_GREATER for max. -0 counts as less than +0. */
INLINE uint64_t float_min_or_max(Modifiers mods, uint64_t first, uint64_t second, int wanted) {
    if (mods.type == F32 && !mods.absolute && !mods.xor_signs && !mods.keep_nan) {
        float a = source_f32(mods, first), b = source_f32(mods, second);
        uint32_t tie = wanted == IF_LESS ? f32_bits(a) | f32_bits(b) : f32_bits(a) & f32_bits(b);
        bool wins = (wanted == IF_LESS ? a < b : a > b) | (isnan(b) != 0);
        return result_f32(mods, a == b ? as_f32(tie) : wins ? a : b);
    }
    double a = source_as_double(mods, mods.type, first),
           b = source_as_double(mods, mods.type, second);
    if (mods.absolute) {
        a = fabs(a);
        b = fabs(b);
    }
    int order = a == b ? RELATION(copysign(1, a), copysign(1, b)) : RELATION(a, b);
    double value = order == wanted ? a : b;
    if (isnan(a) || isnan(b))
        value = mods.keep_nan ? NAN : isnan(a) ? b : a;
    if (mods.xor_signs && ((first ^ second) & sign_bit(mods.type)))
        value = -value;
    return result_from_double(mods, value, first_nan(a, b));
}

/* Conversions */

#define ROUND_TO_INTEGER(suffix, value)                                                            \
    (!is_directed(mods.round)   ? nearbyint##suffix(value)                                         \
     : mods.round == ROUND_ZERO ? trunc##suffix(value)                                             \
     : mods.round == ROUND_DOWN ? floor##suffix(value)                                             \
                                : ceil##suffix(value))

/* `integral` has no fraction. */
INLINE uint64_t double_to_integer(Modifiers mods, double integral) {
    if (mods.type == S32)
        return (uint32_t)(int32_t)(isnan(integral) ? INT32_MIN
                                                   : CLAMP(integral, INT32_MIN, INT32_MAX));
    if (isnan(integral))
        return mods.second_type == F64 || type_bytes(mods.type) == 8 ? sign_bit(mods.type) : 0;
    return clamp_to(mods.type, (Int128)CLAMP(integral, -0x1p65, 0x1p65));
}

/* Does what double_to_integer does, in 32 bits, of which a SIMD register holds twice as many. */
INLINE uint64_t float_to_word(Modifiers mods, float integral) {
    if (is_signed(mods.type))
        return (uint32_t)(int32_t)(fabsf(integral) < 0x1p31F ? integral : 0) |
               (integral >= 0x1p31F ? INT32_MAX : 0) | (integral <= -0x1p31F ? 1U << 31 : 0);
    return (uint32_t)(integral > 0 && integral < 0x1p32F ? integral : 0) |
           -(uint32_t)(integral >= 0x1p32F);
}

/* In a cvt, .ftz applies only to f32. A bf16 is subnormal exactly where its f32 is. */
INLINE uint64_t convert_float(Modifiers mods, uint64_t bits) {
    Type from = mods.second_type;
    Modifiers in = mods, out = mods;
    in.ftz &= from == F32;
    out.ftz &= mods.type == F32;
    if (from != F64 && mods.type != F64 && (is_float(mods.type) || type_bytes(mods.type) == 4)) {
        float value = source_as_float(in, from, bits);
        return is_float(mods.type)
                   ? result_from_float(out,
                                       mods.rounds_to_integer ? ROUND_TO_INTEGER(f, value) : value)
                   : float_to_word(mods, ROUND_TO_INTEGER(f, value));
    }
    double value = source_as_double(in, from, bits);
    return is_float(mods.type)
               ? result_from_double(out, mods.rounds_to_integer ? ROUND_TO_INTEGER(, value) : value,
                                    value)
               : double_to_integer(mods, ROUND_TO_INTEGER(, value));
}

/* AVX2 cannot convert a 64-bit integer to a double. So each half goes into the fraction of a double
 * whose own value is then subtracted, and only the last sum rounds. Zero is a special case, since
 * rounding down would make it -0. */
INLINE double long_to_double(uint64_t value, bool has_sign, int round) {
    uint64_t moved = value ^ (uint64_t)has_sign << 63;
    double high = as_f64(f64_bits(0x1p84) | moved >> 32),
           low = as_f64(f64_bits(0x1p52) | (moved & UINT32_MAX));
    return value ? add_f64(high - (0x1p84 + 0x1p52 + (has_sign ? 0x1p63 : 0)), low, round) : 0;
}

SEMANTICS(cvt) {
    Type from = mods.second_type;
    if (is_float(from))
        return convert_float(mods, x->a);
    uint64_t a = extend(from, x->a);
    if (!is_float(mods.type))
        return mods.saturate ? clamp_to(mods.type, exact_integer(from, a)) : a;
    bool is_word = type_bytes(from) <= 4;
    if (is_word && mods.type == F32 && !is_directed(mods.round))
        return result_f32(mods, from == U32 ? (float)(uint32_t)a : (float)(int32_t)a);
    if (is_word)
        return result_from_double(mods, from == U32 ? (double)(uint32_t)a : (double)(int32_t)a, 0);
    if (mods.type == F64)
        return result_f64(mods, long_to_double(a, is_signed(from), mods.round), 0);
    return result_from_double(
        mods, long_to_double(integer_to_odd(a, is_signed(from)), is_signed(from), ROUND_NEAREST),
        0);
}

/* Does what clamp_to does, for a type of up to 16 bits and without 128-bit integers, which do not
 * vectorize. */
INLINE uint32_t clamp_word(Type type, int32_t word) {
    int32_t most = (int32_t)first_bits(type_bits(type) - is_signed(type)),
            least = is_signed(type) ? -most - 1 : 0;
    return (uint32_t)truncate_to_type(type, (uint32_t)CLAMP(word, least, most));
}

SEMANTICS(cvt_pack) {
    int width = type_bits(mods.type);
    return ((uint32_t)x->c << width | clamp_word(mods.type, (int32_t)x->a)) << width |
           clamp_word(mods.type, (int32_t)x->b);
}
