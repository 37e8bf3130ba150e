/* Arithmetic on f32 and f64 in each of PTX's rounding modes. The host only ever rounds to the
 * nearest: WebAssembly has no other mode, and elsewhere a change of mode costs more than the loop.
 *
 * So each function takes the nearest value, finds on which side of it the exact result lies, and
 * steps to the neighbour if the mode asks for that. For example, the float nearest to 1/3 is a
 * little too large, so div.rp keeps it, and div.rz and div.rm take the float before it. A step adds
 * 1 or -1 to the bits, which also leads from infinity to the largest number, and from zero to the
 * least. Where an operand is infinite or a NaN, the search for the side gives a NaN, and no step.
 *
 * `round` is a ROUND_ mode, and 0 means ROUND_NEAREST. But for fma_f64, nothing here branches on a
 * value, so that loops over a warp's lanes vectorize. */
#pragma once

#include "isa/narrow_floats.h"

INLINE bool is_directed(int round) {
    return round > ROUND_NEAREST;
}

/* Fused multiply-adds that round to the nearest. Where the processor has none, the C library stands
 * in, and musl's, which Emscripten uses too, rounds a subnormal float twice and loses the sign of a
 * product that underflows. */
#if defined HAVE_TARGET_CLONES || defined __FMA__ || defined __ARM_FEATURE_FMA
#define fused_f32 fmaf
#define fused_f64 fma
#else
INLINE float fused_f32(float a, float b, float c) {
    DoubleDouble sum = dd_sum((double)a * b, c);
    double excess = sum.low * copysign(1, sum.high);
    return (float)as_f64((f64_bits(sum.high) - (excess < 0)) | (excess < 0 || excess > 0));
}
INLINE double fused_f64(double a, double b, double c) {
    return c == 0 && a != 0 && b != 0 ? a * b : fma(a, b, c);
}
#endif

/* Steps from the nearest value. `excess` has the sign of |exact| - |nearest|. */
#define STEP(Word, bits, excess, round)                                                            \
    ((bits) + ((Word)(round) == ((bits) >> (8 * sizeof(Word) - 1) ? ROUND_DOWN : ROUND_UP)         \
                   ? (Word)((excess) > 0)                                                          \
                   : -(Word)((excess) < 0)))

INLINE float step_f32(float nearest, float excess, int round) {
    return is_directed(round) ? as_f32(STEP(uint32_t, f32_bits(nearest), excess, round)) : nearest;
}
INLINE double step_f64(double nearest, double excess, int round) {
    return is_directed(round) ? as_f64(STEP(uint64_t, f64_bits(nearest), excess, round)) : nearest;
}

/* Terms that cancel give -0 when rounding down, and +0 in the other modes. To get that from the
 * host, the terms and their sum are multiplied by this sign. */
INLINE float sign_of_cancelling(int round) {
    return round == ROUND_DOWN ? -1 : 1;
}

/* Has the sign of a + b - sum. So has each of the two terms; rounding may turn one of them into
 * zero, but never both. */
#define SUM_ERROR(a, b, sum) (((a) - ((sum) - (b))) + ((b) - ((sum) - (a))))

/* Single precision */

/* `error` has the sign of exact - nearest. The scale keeps the least error from underflowing. */
INLINE float step_f32_by_error(float nearest, double error, int round) {
    return step_f32(nearest, (float)(error * 0x1p1000) * copysignf(1, nearest), round);
}

INLINE float f32_from_f64(double value, int round) {
    return step_f32_by_error((float)value, value - (float)value, round);
}

INLINE float add_f32(float a, float b, int round) {
    float sign = sign_of_cancelling(round), sum = sign * (sign * a + sign * b);
    return is_directed(round) ? step_f32(sum, SUM_ERROR(a, b, sum) * copysignf(1, sum), round)
                              : a + b;
}

INLINE float sub_f32(float a, float b, int round) {
    return add_f32(a, -b, round);
}

/* A double holds a product of floats exactly. It holds a quotient or a root so closely that it
 * equals a float only if the exact value does. */
INLINE float mul_f32(float a, float b, int round) {
    return is_directed(round) ? f32_from_f64((double)a * b, round) : a * b;
}
INLINE float div_f32(float a, float b, int round) {
    return is_directed(round) ? f32_from_f64((double)a / b, round) : a / b;
}
INLINE float sqrt_f32(float a, int round) {
    return is_directed(round) ? f32_from_f64(sqrt((double)a), round) : sqrtf(a);
}

/* The sum is rounded twice, but either neighbour of the exact value will do as a start. */
INLINE float fma_f32(float a, float b, float c, int round) {
    if (!is_directed(round))
        return fused_f32(a, b, c);
    float sign = sign_of_cancelling(round);
    double product = (double)(sign * a) * b, addend = sign * c;
    float sum = (float)(product + addend);
    return step_f32_by_error(sign * sum, sign * SUM_ERROR(product, addend, sum), round);
}

/* Double precision */

INLINE double add_f64(double a, double b, int round) {
    double sign = sign_of_cancelling(round), sum = sign * (sign * a + sign * b);
    return is_directed(round) ? step_f64(sum, SUM_ERROR(a, b, sum) * copysign(1, sum), round)
                              : a + b;
}

INLINE double sub_f64(double a, double b, int round) {
    return add_f64(a, -b, round);
}

/* Has the sign of |a × b| - |c|. A difference that underflows keeps its sign, while no difference
 * at all gives +0 whichever way it is taken. */
INLINE double product_excess(double a, double b, double c) {
    double over = fused_f64(fabs(a), fabs(b), -fabs(c)),
           under = fused_f64(-fabs(a), fabs(b), fabs(c));
    return over == 0 ? copysign(1, over) - copysign(1, under) : over;
}

INLINE double mul_f64(double a, double b, int round) {
    return step_f64(a * b, product_excess(a, b, a * b), round);
}
INLINE double div_f64(double a, double b, int round) {
    return step_f64(a / b, -product_excess(a / b, b, a), round);
}
INLINE double sqrt_f64(double a, int round) {
    double root = sqrt(a);
    return step_f64(root, -product_excess(root, root, a), round);
}

/* The rounding error of an fma in which nothing overflows and the product does not underflow. See
 * Boldo and Muller, "Exact and Approximated Error of the FMA", 2011. */
INLINE double fma_error(double a, double b, double c, double nearest) {
    DoubleDouble product = dd_product(a, b), small = dd_sum(c, product.low),
                 large = dd_sum(product.high, small.high);
    return large.high - nearest + large.low + small.low;
}

/* Has the sign of the rounding error of any fma, whose terms this scales to lie near 1. Of a term
 * that is far smaller than the other, only the sign counts, so the gap between them is narrowed. */
static inline double scaled_fma_error(double a, double b, double c, double nearest) {
    enum { WIDEST_GAP = 200 };
    if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b) || !isfinite(c))
        return 0;
    int a_exponent = 0, b_exponent = 0, c_exponent = 0;
    a = frexp(a, &a_exponent);
    b = frexp(b, &b_exponent);
    c = frexp(c, &c_exponent);
    int scale = a_exponent + b_exponent, gap = c == 0 ? 0 : c_exponent - scale;
    c = ldexp(c, CLAMP(gap, -WIDEST_GAP, WIDEST_GAP));
    nearest = ldexp(nearest, -scale - MAX(gap - WIDEST_GAP, 0));
    double unbounded = fma(a, b, c);
    return unbounded != nearest ? unbounded - nearest : fma_error(a, b, c, nearest);
}

/* A first try does not branch, and gives a NaN for operands that need scaling. sign_of_cancelling
 * is of no use here, since gcc folds the signs around an fma away. */
INLINE double fma_f64(double a, double b, double c, int round, bool is_first_try) {
    double nearest = fused_f64(a, b, c), size = fabs(a * b);
    if (!is_directed(round))
        return nearest;
    double error = is_first_try ? fma_error(a, b, c, nearest) : scaled_fma_error(a, b, c, nearest);
    if ((round == ROUND_DOWN) & (nearest == 0) & (error == 0))
        nearest = copysign(0, as_f64((f64_bits(a) ^ f64_bits(b)) | f64_bits(c)));
    bool is_moderate = ((size > 0x1p-900) | (a == 0) | (b == 0)) & (size + fabs(c) < 0x1p1000);
    return (is_moderate | !is_first_try) ? step_f64(nearest, error * copysign(1, nearest), round)
                                         : NAN;
}
