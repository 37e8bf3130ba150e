/* The elementary functions of the special function unit, in single precision.
 *
 * Each reduces its argument to a short interval around zero, and sums a Taylor series there. They
 * use only operations that IEEE 754 defines exactly, so every host gives the same bits, and nothing
 * branches on a value, so a loop over the lanes vectorizes. docs/instructions.md has the errors. */
#pragma once

#include "isa/narrow_floats.h"

enum { F32_BIAS = 127 };

/* The integer in a float that has no fraction, and is less than 2^22 in size. Unlike a cast, this
 * is defined for a NaN too. */
INLINE int32_t small_integer(float integral) {
    return (int32_t)(f32_bits(integral + 0x1.8p23F) - f32_bits(0x1.8p23F));
}

INLINE float power_of_two(int32_t exponent) {
    return as_f32(((uint32_t)exponent + F32_BIAS) << F32_FRACTION_BITS);
}

/* 2^x - 1 for x from -1/2 to 1/2. The coefficients are (ln 2)^n / n!. */
INLINE float exp2_series(float x) {
    float square = x * x, middle = 5.550410866e-2F + x * 9.618129108e-3F,
          tail = 1.333355815e-3F + x * 1.540353039e-4F + square * 1.525273380e-5F;
    return x * 0.6931471806F + square * (0.2402265070F + x * middle + x * square * tail);
}

/* The scale has two factors, as the result may be subnormal or infinite. */
INLINE float elementary_ex2(float x) {
    float bounded = x < -160 ? -160 : x > 160 ? 160 : x, whole = nearbyintf(bounded);
    int32_t exponent = small_integer(whole), half = exponent >> 1;
    return (1 + exp2_series(bounded - whole)) * power_of_two(half) * power_of_two(exponent - half);
}

/* tanh x = (e^2x - 1) / (e^2x + 1). Beyond 10 that rounds to 1, and below 2^-12 to x. */
INLINE float elementary_tanh(float x) {
    float size = fabsf(x), power = (size > 10 ? 10 : size) * (float)(2 * M_LOG2E),
          whole = nearbyintf(power), scale = power_of_two(small_integer(whole)),
          less_one = scale * exp2_series(power - whole) + (scale - 1);
    return size < 0x1p-12F ? x : copysignf(less_one / (less_one + 2), x);
}

/* With x = m × 2^e and m from √½ to √2, ln m = 2 artanh s, where s = (m - 1) / (m + 1). The
 * coefficients are 2 / (n ln 2). */
INLINE float elementary_lg2(float x) {
    bool is_subnormal = x < 0x1p-126F;
    uint32_t bits = f32_bits(is_subnormal ? x * 0x1p23F : x);
    int32_t exponent = (int32_t)(bits - f32_bits((float)M_SQRT1_2)) >> F32_FRACTION_BITS;
    float m = as_f32(bits - ((uint32_t)exponent << F32_FRACTION_BITS)), s = (m - 1) / (m + 1),
          square = s * s, tail = 0.5770780164F + square * (0.4121985831F + square * 0.3205988980F),
          value = (float)(exponent - (is_subnormal ? F32_FRACTION_BITS : 0)) +
                  s * (2.885390082F + square * (0.9617966939F + square * tail));
    return x == 0 ? -INFINITY : x < 0 ? NAN : x < INFINITY ? value : x;
}

/* The sine of an angle that is not negative, plus some quarter turns. The reduction is in double
 * precision. It loses a bit whenever the angle doubles, as a GPU's does, but from 29 bits more. */
INLINE float sine_after_quarters(float angle, uint32_t more_quarters) {
    double turns = angle * (M_1_PI / 2), quarters = 4 * (turns - nearbyint(turns)),
           whole = nearbyint(quarters);
    uint32_t quadrant = (uint32_t)small_integer((float)whole) + more_quarters;
    float x = (float)((quarters - whole) * M_PI_2), square = x * x;
    float sine_tail = 1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880)),
          sine = x + x * square * (-1.0F / 6 + square * sine_tail);
    float cosine_tail = -1.0F / 720 + square * (1.0F / 40320 + square * (-1.0F / 3628800)),
          cosine = 1 + square * (-0.5F + square * (1.0F / 24 + square * cosine_tail));
    return as_f32(f32_bits(quadrant & 1 ? cosine : sine) ^ (quadrant & 2) << 30);
}

INLINE float elementary_sin(float x) {
    return sine_after_quarters(fabsf(x), 0) * copysignf(1, x);
}

INLINE float elementary_cos(float x) {
    return sine_after_quarters(fabsf(x), 1);
}
