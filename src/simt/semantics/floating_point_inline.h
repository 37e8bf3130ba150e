/* Floating-point arithmetic and conversions. For f32 and f64, directed rounding is mostly the
 * host's: the caller sets the rounding mode. The .approx forms give the nearest value, which lies
 * within the error that the ISA allows. */
#pragma once

#include "simt/semantics/lane_operands.h"

/* Operands */

INLINE float flush(Modifiers f, float value) {
    uint32_t bits = f32_bits(value), is_tiny = -(uint32_t)((bits & F32_INFINITY) == 0);
    return f.ftz ? as_f32(bits & ~(is_tiny >> 1)) : value;
}
INLINE uint32_t flush_narrow(Modifiers f, Type type, uint32_t bits) {
    return f.ftz && !(bits & narrow_infinity(type)) ? bits & (uint32_t)sign_bit(type) : bits;
}
INLINE float in32(Modifiers f, uint64_t bits) {
    return flush(f, as_f32(bits));
}
/* Any type but f64. */
INLINE float in_float(Modifiers f, Type type, uint64_t bits) {
    return is_narrow(type) ? narrow_to_float(type, flush_narrow(f, type, (uint32_t)bits))
                           : in32(f, bits);
}
INLINE double in_real(Modifiers f, Type type, uint64_t bits) {
    return type == F64 ? as_f64(bits) : in_float(f, type, bits);
}

/* Results. A NaN's bits never come from the host, so that every processor gives the same. */

INLINE uint64_t out32(Modifiers f, float value) {
    if (f.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    return isnan(value) ? F32_MAGNITUDE : f32_bits(flush(f, value));
}

/* Only double precision passes on the payload of an operand that is a NaN. */
INLINE uint64_t out64(Modifiers f, double value, double operand) {
    if (f.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    uint64_t quiet = bit(51), nan = isnan(operand) ? f64_bits(operand) : f64_bits(-INFINITY);
    return isnan(value) && !f.keeps_host_nan ? nan | quiet : f64_bits(value);
}

INLINE double first_nan(double a, double b) {
    return isnan(a) ? a : b;
}

/* `value` is exact, or else rounded so that rounding it again does no harm: see halves.h. */
INLINE uint64_t out_narrow(Modifiers f, float value) {
    if (f.saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    if (f.relu)
        value = value <= 0 ? 0 : value;
    uint32_t bits = flush_narrow(f, f.type, narrow_from_float(f.type, value, f.round));
    uint32_t sign = bits & (uint32_t)sign_bit(f.type);
    return f.satfinite && (bits ^ sign) == narrow_infinity(f.type) ? narrow_largest(f.type) | sign
                                                                   : bits;
}

INLINE uint64_t out_float(Modifiers f, float value) {
    return is_narrow(f.type) ? out_narrow(f, value) : out32(f, value);
}

INLINE uint64_t out_real(Modifiers f, double value, double operand) {
    return f.type == F64 ? out64(f, value, operand)
                         : out_float(f, is_narrow(f.type) ? round_to_odd(value, 0) : (float)value);
}

#define REAL_BINARY(operator)                                                                      \
    (f.type == F64                                                                                 \
         ? out64(f, as_f64(x->a) operator as_f64(x->b), first_nan(as_f64(x->a), as_f64(x->b)))     \
         : out_float(f, in_float(f, f.type, x->a) operator in_float(f, f.type, x->b)))
#define REAL_FUNCTION(function)                                                                    \
    out_real(f, function(in_real(f, f.type, x->a)), in_real(f, f.type, x->a))

/* Arithmetic */

/* expf has one of these, and on some hosts a change of direction costs as much as fifty loops. So
 * this takes the nearest float, and steps on if that lies on the wrong side. */
INLINE float fma_directed(float a, float b, float c, int round) {
    double product = (double)a * b, sum = product + c;
    float near = (float)sum;
    double excess = excess_over_float(sum, two_sum_error(product, c));
    uint32_t is_short = excess > 0, is_long = excess < 0,
             goes_out = round == (f32_bits(near) >> 31 ? ROUND_DOWN : ROUND_UP),
             bits = f32_bits(near) + (goes_out ? is_short : -is_long);
    /* Rounding down, terms that cancel give -0. */
    return round == ROUND_DOWN && sum == 0 ? -(float)(-product - c) : as_f32(bits);
}

SEMANTICS(fma) {
    if (f.type == F64) {
        double a = as_f64(x->a), b = as_f64(x->b), c = as_f64(x->c);
        return out64(f, fma(a, b, c), first_nan(a, first_nan(b, c)));
    }
    float a = in_float(f, f.type, x->a), b = in_float(f, f.type, x->b),
          c = in_float(f, f.type, x->c);
    if (is_narrow(f.type))
        return out_narrow(f, fma_to_odd(a, b, c));
    return out32(f, f.round > ROUND_NEAREST ? fma_directed(a, b, c, f.round) : fmaf(a, b, c));
}

/* rcp and rsqrt, as .approx.ftz.f64, work on the upper 32 bits alone. */
INLINE bool is_gross(Modifiers f) {
    return f.type == F64 && f.approximate && f.ftz;
}
INLINE double gross(double value) {
    return fabs(value) < 0x1p-1022 ? copysign(0, value) : as_f64(f64_bits(value) >> 32 << 32);
}
INLINE uint64_t out_gross(double value) {
    return isnan(value) ? UINT64_C(0x7fffffff00000000) : f64_bits(gross(value));
}

SEMANTICS(rcp) {
    if (is_gross(f))
        return out_gross(1 / gross(as_f64(x->a)));
    return f.type == F32 ? out32(f, 1 / in32(f, x->a)) : out64(f, 1 / as_f64(x->a), as_f64(x->a));
}
SEMANTICS(rsqrt) {
    return is_gross(f) ? out_gross(1 / sqrt(gross(as_f64(x->a)))) : REAL_FUNCTION(1 / sqrt);
}
SEMANTICS(sqrt) {
    return f.type == F32 ? out32(f, sqrtf(in32(f, x->a))) : REAL_FUNCTION(sqrt);
}
SEMANTICS(sin) {
    return REAL_FUNCTION(sin);
}
SEMANTICS(cos) {
    return REAL_FUNCTION(cos);
}
SEMANTICS(lg2) {
    return REAL_FUNCTION(log2);
}
SEMANTICS(ex2) {
    return REAL_FUNCTION(exp2);
}
SEMANTICS(tanh) {
    return REAL_FUNCTION(tanh);
}
SEMANTICS(copysign) {
    return (x->a & sign_bit(f.type)) | (x->b & ~sign_bit(f.type));
}

SEMANTICS(testp) {
    double size = fabs(in_real(f, f.type, x->a));
    int kind = isnan(size)                                     ? TEST_NAN
               : isinf(size)                                   ? TEST_INFINITE
               : size == 0                                     ? TEST_ZERO
               : size < (f.type == F32 ? 0x1p-126 : 0x1p-1022) ? TEST_SUBNORMAL
                                                               : TEST_NORMAL;
    return (kind & f.mode) != 0;
}

/* Whether a / b is too near the ends of the range for the quick way that the compiler emits. */
SEMANTICS(fchk) {
    int a = (int)((uint32_t)x->a >> 23 & 0xff) - 127, b = (int)((uint32_t)x->b >> 23 & 0xff) - 127;
    return (a <= -103) | (a >= 128) | (b <= -126) | (b >= 125) | (a - b <= -125) | (a - b >= 127);
}

/* abs and neg. Those of f32 and f64 change a NaN's sign too. */
INLINE uint64_t with_sign(Modifiers f, uint64_t bits, uint64_t sign) {
    bits = (bits & ~sign_bit(f.type)) | (sign & sign_bit(f.type));
    return is_narrow(f.type)        ? out_narrow(f, in_float(f, f.type, bits))
           : f.type == F32 && f.ftz ? f32_bits(in32(f, bits))
                                    : bits;
}

/* min and max. -0 counts as less than +0. */
INLINE uint64_t real_extreme(Modifiers f, uint64_t first, uint64_t second, int wanted) {
    if (f.type == F32 && !f.absolute && !f.xor_signs && !f.keep_nan) {
        float a = in32(f, first), b = in32(f, second);
        uint32_t tie = wanted == IF_LESS ? f32_bits(a) | f32_bits(b) : f32_bits(a) & f32_bits(b);
        bool wins = (wanted == IF_LESS ? a < b : a > b) | (isnan(b) != 0);
        return out32(f, a == b ? as_f32(tie) : wins ? a : b);
    }
    double a = in_real(f, f.type, first), b = in_real(f, f.type, second);
    if (f.absolute) {
        a = fabs(a);
        b = fabs(b);
    }
    int order = a == b ? RELATION(copysign(1, a), copysign(1, b)) : RELATION(a, b);
    double value = order == wanted ? a : b;
    if (isnan(a) || isnan(b))
        value = f.keep_nan ? NAN : isnan(a) ? b : a;
    if (f.xor_signs && ((first ^ second) & sign_bit(f.type)))
        value = -value;
    return out_real(f, value, first_nan(a, b));
}

/* Conversions */

/* Such a conversion names its own direction, and leaves the host's alone. */
INLINE bool rounds_only_to_whole(Modifiers f) {
    return f.rounds_to_integer && is_float(f.second_type) &&
           (!is_float(f.type) || f.type == f.second_type);
}

#define WHOLE(suffix, value)                                                                       \
    (!rounds_only_to_whole(f) || f.round <= ROUND_NEAREST ? nearbyint##suffix(value)               \
     : f.round == ROUND_ZERO                              ? trunc##suffix(value)                   \
     : f.round == ROUND_DOWN                              ? floor##suffix(value)                   \
                                                          : ceil##suffix(value))

/* `whole` has no fraction. */
INLINE uint64_t real_to_integer(Modifiers f, double whole) {
    if (f.type == S32)
        return (uint32_t)(int32_t)(isnan(whole) ? INT32_MIN : CLAMP(whole, INT32_MIN, INT32_MAX));
    if (isnan(whole))
        return f.second_type == F64 || type_bytes(f.type) == 8 ? sign_bit(f.type) : 0;
    return clamp_to(f.type, (Int128)CLAMP(whole, -0x1p65, 0x1p65));
}

/* The same in 32 bits, of which a vector holds twice as many. */
INLINE uint64_t float_to_word(Modifiers f, float whole) {
    if (is_signed(f.type))
        return (uint32_t)(int32_t)(fabsf(whole) < 0x1p31F ? whole : 0) |
               (whole >= 0x1p31F ? INT32_MAX : 0) | (whole <= -0x1p31F ? 1U << 31 : 0);
    return (uint32_t)(whole > 0 && whole < 0x1p32F ? whole : 0) | -(uint32_t)(whole >= 0x1p32F);
}

/* Here .ftz speaks only of f32. A bf16 is subnormal just where its f32 is. */
INLINE uint64_t convert_real(Modifiers f, uint64_t bits) {
    Type from = f.second_type;
    Modifiers in = f, out = f;
    in.ftz &= from == F32;
    out.ftz &= f.type == F32;
    if (from != F64 && f.type != F64 && (is_float(f.type) || type_bytes(f.type) == 4)) {
        float value = in_float(in, from, bits);
        return is_float(f.type) ? out_float(out, f.rounds_to_integer ? WHOLE(f, value) : value)
                                : float_to_word(f, WHOLE(f, value));
    }
    double value = in_real(in, from, bits);
    return is_float(f.type) ? out_real(out, f.rounds_to_integer ? WHOLE(, value) : value, value)
                            : real_to_integer(f, WHOLE(, value));
}

/* AVX2 has no such conversion. Each half goes in the fraction of a double, whose own value is then
 * taken off, and only the last sum rounds. In some directions that would make -0 of 0. */
INLINE double long_to_double(uint64_t value, bool has_sign) {
    uint64_t moved = value ^ (uint64_t)has_sign << 63;
    double high = as_f64(f64_bits(0x1p84) | moved >> 32),
           low = as_f64(f64_bits(0x1p52) | (moved & UINT32_MAX));
    return value ? high - (0x1p84 + 0x1p52 + (has_sign ? 0x1p63 : 0)) + low : 0;
}

SEMANTICS(cvt) {
    Type from = f.second_type;
    if (is_float(from))
        return convert_real(f, x->a);
    uint64_t a = extend(from, x->a);
    if (!is_float(f.type))
        return f.saturate ? clamp_to(f.type, exact(from, a)) : a;
    if ((is_signed(from) || type_bytes(from) < 4) && type_bytes(from) <= 4 && !is_narrow(f.type))
        return f.type == F32 ? out32(f, (float)(int32_t)a) : out64(f, (int32_t)a, 0);
    if (from == U32 && !is_narrow(f.type))
        return f.type == F32 ? out32(f, (float)(uint32_t)a) : out64(f, (uint32_t)a, 0);
    if (f.type == F64)
        return out64(f, long_to_double(a, is_signed(from)), 0);
    if (from == S64 && f.type == F32)
        return out32(f, (float)(int64_t)a);
    /* A long double holds any 64-bit integer, so this rounds only once. */
    long double value = is_signed(from) ? (long double)(int64_t)a : (long double)a;
    return out_float(f, is_narrow(f.type) ? integer_to_odd(value) : (float)value);
}

/* clamp_to for a type of up to 16 bits, without the 128 bits that no vector has. */
INLINE uint32_t clamp_word(Type type, int32_t word) {
    int32_t most = (int32_t)first_bits(type_bits(type) - is_signed(type)),
            least = is_signed(type) ? -most - 1 : 0;
    return (uint32_t)plain_bits(type, (uint32_t)CLAMP(word, least, most));
}

SEMANTICS(cvt_pack) {
    int width = type_bits(f.type);
    return ((uint32_t)x->c << width | clamp_word(f.type, (int32_t)x->a)) << width |
           clamp_word(f.type, (int32_t)x->b);
}
