/* Each function reduces its argument to a short interval around zero, and sums a Taylor series
 * there. For example, 2^3.25 is 8 × e^r with r = 0.25 ln 2, and e^r - 1 is r + r²/2 + r³/6 + ...
 * The reduction and the first terms are in double-double arithmetic. The other terms are so small
 * that their rounding errors hardly reach the result's last bit. Every step is an operation that
 * IEEE 754 defines exactly. */
#include "base/portable_math.h"

#include "base/double_double.h"

__extension__ typedef unsigned __int128 Uint128;

static const DoubleDouble LN_2 = {.high = 0x1.62e42fefa39efp-1, .low = 0x1.abc9e3b39803fp-56};
static const DoubleDouble LOG2_E = {.high = 0x1.71547652b82fep+0, .low = 0x1.777d0ffda0d24p-56};
static const DoubleDouble LOG10_2 = {.high = 0x1.34413509f79ffp-2, .low = -0x1.9dc1da994fd21p-59};
static const DoubleDouble HALF_PI = {.high = 0x1.921fb54442d18p+0, .low = 0x1.1a62633145c07p-54};

/* clang-format off */
static const double INVERSE_FACTORIALS[] = {
    1, 1, 1 / 2., 1 / 6., 1 / 24., 1 / 120., 1 / 720., 1 / 5040., 1 / 40320., 1 / 362880.,
    1 / 3628800., 1 / 39916800., 1 / 479001600., 1 / 6227020800., 1 / 87178291200.,
    1 / 1307674368000., 1 / 20922789888000., 1 / 355687428096000., 1 / 6402373705728000.};
/* clang-format on */

/* 1/n! + x/(n + step)! + x²/(n + 2 step)! + ... */
static double series_tail(double x, int n, int step) {
    double sum = 0;
    for (int i = n + ((int)COUNT(INVERSE_FACTORIALS) - 1 - n) / step * step; i >= n; i -= step)
        sum = sum * x + INVERSE_FACTORIALS[i];
    return sum;
}

static DoubleDouble plus(DoubleDouble a, double b) {
    return dd_add(a, dd_from_double(b));
}

static DoubleDouble times(DoubleDouble a, double b) {
    return dd_multiply(a, dd_from_double(b));
}

/* Exponentials */

/* 2^(x - whole) - 1, where `whole` is the integer nearest to x. */
static DoubleDouble exp2_series(DoubleDouble x, double whole) {
    DoubleDouble r = dd_multiply(plus(x, -whole), LN_2);
    return dd_add(r,
                  dd_multiply(dd_multiply(r, r), dd_sum(0.5, r.high * series_tail(r.high, 3, 1))));
}

/* 2^(x × factor) */
static double exp2_of_product(double x, DoubleDouble factor) {
    double rough = x * factor.high, whole = nearbyint(rough);
    if (!(fabs(rough) < 1100))
        return isnan(rough) ? NAN : rough < 0 ? 0 : INFINITY;
    return ldexp(plus(exp2_series(times(factor, x), whole), 1).high, (int)whole);
}

double portable_exp(double x) {
    return exp2_of_product(x, LOG2_E);
}

double portable_exp2(double x) {
    return exp2_of_product(x, dd_from_double(1));
}

/* tanh x = (e^2x - 1) / (e^2x + 1). Beyond 20 that rounds to 1, and below 2^-28 to x. */
double portable_tanh(double x) {
    if (!(fabs(x) >= 0x1p-28))
        return x;
    DoubleDouble power = times(LOG2_E, 2 * MIN(fabs(x), 20));
    double whole = nearbyint(power.high), scale = ldexp(1, (int)whole);
    DoubleDouble less_one = dd_add(times(exp2_series(power, whole), scale), dd_sum(scale, -1));
    return copysign(dd_divide(less_one, plus(less_one, 2)).high, x);
}

/* Logarithms */

/* With x = m × 2^e and m from √½ to √2, ln m = 2 (s + s³/3 + s⁵/5 + ...), where s is
 * (m - 1) / (m + 1). */
static DoubleDouble log2_of_positive(double x) {
    int exponent = 0;
    double m = frexp(x, &exponent);
    if (m < M_SQRT1_2) {
        m *= 2;
        exponent--;
    }
    DoubleDouble s = dd_divide(dd_from_double(m - 1), dd_sum(m, 1));
    double square = s.high * s.high, tail = 0;
    for (int n = 23; n >= 3; n -= 2)
        tail = (tail + 1.0 / n) * square;
    return plus(dd_multiply(dd_multiply(s, dd_sum(2, 2 * tail)), LOG2_E), exponent);
}

static double log2_times(double x, DoubleDouble factor) {
    return x == 0          ? -INFINITY
           : x == INFINITY ? x
           : x > 0         ? dd_multiply(log2_of_positive(x), factor).high
                           : NAN;
}

double portable_log(double x) {
    return log2_times(x, LN_2);
}

double portable_log2(double x) {
    return log2_times(x, dd_from_double(1));
}

double portable_log10(double x) {
    return log2_times(x, LOG10_2);
}

double portable_pow(double base, double exponent) {
    return exp2_of_product(exponent, log2_of_positive(base));
}

double linear_from_srgb(int byte) {
    double level = byte / 255.0;
    return level <= 0.04045 ? level / 12.92 : portable_pow((level + 0.055) / 1.055, 2.4);
}

/* Sines */

/* The 64 bits of 1/2π that follow the first `skipped` bits after the point. */
static uint64_t bits_of_turn(int skipped) {
    static const uint64_t words[] = {0,
                                     0x28be60db9391054a,
                                     0x7f09d5f47d4d3770,
                                     0x36d8a5664f10e410,
                                     0x7f9458eaf7aef158,
                                     0x6dc91b8e909374b8,
                                     0x01924bba82746487,
                                     0x3f877ac72c4a69cf,
                                     0xba208d7d4baed121,
                                     0x3a671c09ad17df90,
                                     0x4e64758e60d4ce7d,
                                     0x272117e2ef7e4a0e,
                                     0xc7fe25fff7816603,
                                     0xfbcbc462d6829b47,
                                     0xdb4d9fb3c9f2c26d,
                                     0xd3d18fd9a797fa8b,
                                     0x5d49eeb1faf97c5e,
                                     0xcf41ce7de294a4ba,
                                     0x9afed7ec47e35742,
                                     0x1580cc11bf1edaea};
    int word = (skipped + 64) / 64, shift = (skipped + 64) % 64;
    return (uint64_t)(((Uint128)words[word] << 64 | words[word + 1]) << shift >> 64);
}

/* Takes the nearest count of quarter turns from an angle of a half or more, adds that count to
 * `quarters`, and returns the rest. This is Payne and Hanek's reduction: the angle is an integer
 * times 2^e, so the first e bits of 1/2π give only whole turns, and are skipped. */
static DoubleDouble reduce_angle(double angle, int *quarters) {
    int exponent = 0;
    Uint128 integer = (uint64_t)(frexp(angle, &exponent) * 0x1p53);
    int skipped = exponent - 53;
    Uint128 turn = (integer * bits_of_turn(skipped) << 64) + integer * bits_of_turn(skipped + 64) +
                   (integer * bits_of_turn(skipped + 128) >> 64),
            rest = turn << 2;
    *quarters += (int)(turn >> 126) + (int)(rest >> 127);
    DoubleDouble upper = dd_from_integer((uint64_t)(rest >> 64), true),
                 lower = times(dd_from_integer((uint64_t)rest, false), 0x1p-64);
    return dd_multiply(times(dd_add(upper, lower), 0x1p-64), HALF_PI);
}

/* The sine of an angle that is not negative, plus some quarter turns. */
static double sine_after_quarters(double angle, int quarters) {
    if (!isfinite(angle))
        return NAN;
    DoubleDouble x = angle <= M_PI_4 ? dd_from_double(angle) : reduce_angle(angle, &quarters),
                 square = dd_negate(dd_multiply(x, x));
    /* With s = -x², the cosine is 1 + s (1/2! + s/4! + ...) and the sine x (1 + s (1/3! + ...)). */
    int first = quarters & 1 ? 2 : 3;
    DoubleDouble inverse = dd_divide(dd_from_double(1), dd_from_double(first == 2 ? 2 : 6)),
                 tail = plus(inverse, square.high * series_tail(square.high, first + 2, 2)),
                 sum = plus(dd_multiply(square, tail), 1);
    double value = quarters & 1 ? sum.high : dd_multiply(x, sum).high;
    return quarters & 2 ? -value : value;
}

double portable_sin(double x) {
    return sine_after_quarters(fabs(x), 0) * copysign(1, x);
}

double portable_cos(double x) {
    return sine_after_quarters(fabs(x), 1);
}
