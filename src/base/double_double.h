/* A number as the sum of two doubles, which holds about 106 bits, and so any 64-bit integer. It
 * takes the place of long double, whose size differs between hosts. */
#pragma once

#include "base/bits.h"

#include <math.h>

typedef struct {
    double high; /* the nearest double */
    double low;  /* the rest */
} DoubleDouble;

INLINE DoubleDouble dd_from_double(double value) {
    return (DoubleDouble){.high = value};
}

/* The exact sum, by Knuth's TwoSum. */
INLINE DoubleDouble dd_sum(double a, double b) {
    double sum = a + b, part = sum - a;
    return (DoubleDouble){.high = sum, .low = (a - (sum - part)) + (b - part)};
}

/* The exact product, unless it underflows. */
INLINE DoubleDouble dd_product(double a, double b) {
    return (DoubleDouble){.high = a * b, .low = fma(a, b, -(a * b))};
}

INLINE DoubleDouble dd_from_integer(uint64_t bits, bool has_sign) {
    double upper = has_sign ? (double)(int32_t)(bits >> 32) : (double)(uint32_t)(bits >> 32);
    return dd_sum(upper * 0x1p32, (uint32_t)bits);
}

INLINE DoubleDouble dd_negate(DoubleDouble a) {
    return (DoubleDouble){.high = -a.high, .low = -a.low};
}

INLINE DoubleDouble dd_add(DoubleDouble a, DoubleDouble b) {
    DoubleDouble sum = dd_sum(a.high, b.high);
    return isfinite(sum.high) ? dd_sum(sum.high, sum.low + a.low + b.low)
                              : dd_from_double(sum.high);
}

INLINE DoubleDouble dd_subtract(DoubleDouble a, DoubleDouble b) {
    return dd_add(a, dd_negate(b));
}

INLINE DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b) {
    DoubleDouble product = dd_product(a.high, b.high);
    return dd_sum(product.high, product.low + a.high * b.low + a.low * b.high);
}

INLINE DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b) {
    double quotient = a.high / b.high;
    return dd_sum(quotient, (fma(-quotient, b.high, a.high) + a.low - quotient * b.low) / b.high);
}

INLINE bool dd_is_at_most(DoubleDouble a, DoubleDouble b) {
    return a.high < b.high || (a.high == b.high && a.low <= b.low);
}
