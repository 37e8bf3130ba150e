/* Our elementary functions against the C library's for long double, which has more bits on x86-64
 * and on Linux for Arm. */
#include "base/portable_math.h"
#include "support.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 6000 };

static double power(double x) {
    return portable_pow(fabs(x), 2.4);
}
static long double exact_power(long double x) {
    return powl(fabsl(x), 2.4);
}

static const struct {
    const char *name;
    double (*own)(double);
    long double (*exact)(long double);
    double reach; /* of the arguments that are spread evenly */
} FUNCTIONS[] = {{"exp", portable_exp, expl, 750},     {"exp2", portable_exp2, exp2l, 1080},
                 {"log", portable_log, logl, 3},       {"log2", portable_log2, log2l, 3},
                 {"log10", portable_log10, log10l, 3}, {"sin", portable_sin, sinl, 8},
                 {"cos", portable_cos, cosl, 8},       {"tanh", portable_tanh, tanhl, 2},
                 {"pow", power, exact_power, 2}};

static void check(int function, double x) {
    double value = FUNCTIONS[function].own(x);
    long double exact = FUNCTIONS[function].exact(x);
    double nearest = (double)exact,
           ulps = fabs(nearest) < DBL_MIN || LDBL_MANT_DIG == DBL_MANT_DIG ? 2 : 0.6;
    bool is_right =
        isnan(nearest) ? isnan(value)
        : isinf(nearest) || exact == 0
            ? f64_bits(value) == f64_bits(nearest)
            : fabsl(value - exact) <= ulps * ldexpl(1, ilogb(fmax(fabs(nearest), DBL_MIN)) - 52);
    REQUIRE(is_right, "%s(%a) is %a, not %La", FUNCTIONS[function].name, x, value, exact);
}

/* Every other argument is any pattern of bits. No double is nearer to a multiple of π/2 than the
 * last of the special ones. */
START_TEST(error_is_within_its_bound) {
    static const double specials[] = {0,
                                      -0.0,
                                      INFINITY,
                                      -INFINITY,
                                      NAN,
                                      1,
                                      0x1p-1074,
                                      DBL_MAX,
                                      M_PI,
                                      M_PI_2,
                                      0x1.6ac5b262ca1ffp849};
    for (size_t i = FUNCTIONS[_i].own == power ? 5 : 0; i < COUNT(specials); i++)
        check(_i, specials[i]);
    Random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t bits = 0;
        for (int part = 0; part < 4; part++)
            bits = bits << 16 | (uint64_t)random_below(&random, 1 << 16);
        check(_i, i % 2 ? as_f64(bits) : (double)(int64_t)bits * 0x1p-63 * FUNCTIONS[_i].reach);
    }
}
END_TEST

/* The axes of charts rely on these. */
START_TEST(whole_powers_are_exact) {
    for (int n = -1074; n < 1024; n++)
        REQUIRE(portable_exp2(n) == ldexp(1, n) && portable_log2(ldexp(1, n)) == n, "2^%d", n);
    double ten_to_n = 1;
    for (int n = 0; n <= 22; n++, ten_to_n *= 10)
        REQUIRE(portable_pow(10, n) == ten_to_n && portable_log10(ten_to_n) == n &&
                    portable_log10(1 / ten_to_n) == -n,
                "10^%d", n);
}
END_TEST

SUITE("math") {
    TEST_EACH(error_is_within_its_bound, FUNCTIONS);
    TEST(whole_powers_are_exact);
}
