/* The elementary functions against the C library's in double precision. The bounds are those of
 * docs/instructions.md, and tighter than those of the PTX ISA. */
#include "simt/semantics/elementary_inline.h"
#include "support.h"

enum { SAMPLES = 200000 };

static const struct {
    const char *name;
    float (*own)(float);
    double (*exact)(double);
    float reach;           /* of the arguments that are spread evenly */
    double ulps, absolute; /* the error allowed is their sum */
    float limit;           /* of the finite arguments for which it holds */
} FUNCTIONS[] = {{"ex2", elementary_ex2, exp2, 155, 1.5, 0, INFINITY},
                 {"lg2", elementary_lg2, log2, 3, 3.5, 0, INFINITY},
                 {"tanh", elementary_tanh, tanh, 11, 3.5, 0, INFINITY},
                 {"sin", elementary_sin, sin, 320, 0, 0x1p-23, 0x1p24F},
                 {"cos", elementary_cos, cos, 320, 0, 0x1p-23, 0x1p24F}};

/* Every other argument is any pattern of bits. */
START_TEST(error_is_within_its_bound) {
    Random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        uint32_t bits = (uint32_t)random_below(&random, 1 << 16) << 16;
        bits |= (uint32_t)random_below(&random, 1 << 16);
        float x = i % 2 ? as_f32(bits) : (float)(int32_t)bits * 0x1p-31F * FUNCTIONS[_i].reach,
              value = FUNCTIONS[_i].own(x);
        double exact = FUNCTIONS[_i].exact(x),
               ulp =
                   ldexp(1, ilogb(fmin(fmax(fabs(exact), 0x1p-126), 0x1p127)) - F32_FRACTION_BITS);
        bool is_right =
            isnan(exact)          ? isnan(value)
            : isinf((float)exact) ? value == (float)exact
            : fabsf(x) > FUNCTIONS[_i].limit
                ? fabsf(value) <= 1
                : fabs(value - exact) <= FUNCTIONS[_i].ulps * ulp + FUNCTIONS[_i].absolute;
        REQUIRE(is_right, "%s(%a) is %a, not %a", FUNCTIONS[_i].name, x, value, exact);
    }
}
END_TEST

/* The tables of the PTX ISA give the values that IEEE 754 does, with the sign of a zero. */
START_TEST(special_values_are_exact) {
    static const float specials[] = {0, -0.0F, 0x1p-149F, -0x1p-149F, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT(specials); i++) {
        float value = FUNCTIONS[_i].own(specials[i]),
              exact = (float)FUNCTIONS[_i].exact(specials[i]);
        ck_assert_msg(isnan(exact) ? isnan(value) : f32_bits(value) == f32_bits(exact),
                      "%s(%a) is %a", FUNCTIONS[_i].name, specials[i], value);
    }
}
END_TEST

START_TEST(powers_of_two_are_exact) {
    for (int n = -149; n < 128; n++)
        REQUIRE(elementary_ex2((float)n) == ldexpf(1, n) &&
                    elementary_lg2(ldexpf(1, n)) == (float)n,
                "2^%d", n);
}
END_TEST

SUITE("elementary") {
    TEST_EACH(error_is_within_its_bound, FUNCTIONS);
    TEST_EACH(special_values_are_exact, FUNCTIONS);
    TEST(powers_of_two_are_exact);
}
