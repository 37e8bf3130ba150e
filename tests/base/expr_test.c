#include "support.h"

static char *with_param(const char *expression) {
    return text_of("[params]\nten = 10\nn = %s\n[array.x]\ntype = s64\nlength = 1\nfill = "
                   "n\n[kernel]\ncode = exit\n",
                   expression);
}

#define AS_IN_C(expression)                                                                        \
    { #expression, (expression) }
enum { ten = 10 };

/* The compiler works out each expected value. */
static const struct {
    const char *text;
    int64_t value;
} VALUES[] = {
    AS_IN_C(1 + 2 * 3 - 4),
    AS_IN_C((1 + 2) * -ten),
    AS_IN_C(100 / 7 % 4),
    AS_IN_C(-7 / 2),
    AS_IN_C(-7 % 2),
    AS_IN_C(20 - 5 - 3),
    AS_IN_C(0x10 + 010),
    AS_IN_C(~ten),
    AS_IN_C(-8 >> 1),
    AS_IN_C(- -1),
    {"1 << 2 + 3", 32},
    {"1 | 6 ^ 3 & 2", 5},
    {"6 & 3 << 1", 6},
    {"1 < 2 == 3 > 4", 0},
    {"2 <= 2 && 3 != 4", 1},
    {"0 && 1 / 0", 0},
    {"7 || 1 / 0", 1},
    {"!5 + !0", 1},
    {"0 ? 1 / 0 : ten >= 10 ? 2 : 3", 2},
    {"6 & 2 == 2", 0},
    {"min(3, -4) * max(ten, 2)", -40},
    {"1 << 62", INT64_C(1) << 62},
    {"-9223372036854775807 - 1", INT64_MIN},
};

START_TEST(expression_has_the_value_that_c_gives_it) {
    Trial trial = load_text(with_param(VALUES[_i].text), "");
    ck_assert_int_eq((int64_t)element(&trial, "x", 0), VALUES[_i].value);
    trial_free(&trial);
}
END_TEST

static const char *const MISTAKES[][2] = {
    {"1 / 0", "division by zero"},
    {"1 % (ten - 10)", "division by zero"},
    {"1 << 63", "overflow"},
    {"1 << 64", "overflow"},
    {"1 >> -1", "overflow"},
    {"9223372036854775807 + 1", "overflow"},
    {"9223372036854775808", "overflow"},
    {"(-9223372036854775807 - 1) / -1", "overflow"},
    {"4294967296 * 4294967296", "overflow"},
    {"tem", "did you mean 'ten'?"},
    {"n", "'n' is not a number"},
    {"(1", "expected ')'"},
    {"1 2", "expected an operator"},
    {"", "expected a number"},
    {"1,5", "decimal comma"},
    {"1.5", "expected an integer"},
    {"09", "octal"},
    {"\u201c3\u201d", "curly quotes"},
    {"3 # three", "starts with ' ;'"},
    {"1 ? 2", "':'"},
    {"1.0 % 2", "needs integers"},
};

START_TEST(bad_expression_is_refused) {
    char *error = error_of(with_param(MISTAKES[_i][0]), "");
    ASSERT_CONTAINS(error, "test.ini:3: ");
    ASSERT_CONTAINS(error, MISTAKES[_i][1]);
}
END_TEST

START_TEST(fills_are_converted_to_the_type) {
    Trial trial =
        load_text("[array.a]\nlength = 300\nfill = i / 2 + i * 0.25\n[array.b]\ntype = u8\nlength "
                  "= 300\nfill = i\n"
                  "[array.c]\ntype = s32\nlength = 5\nvalues = 1, -2.9\n[kernel]\ncode = exit\n",
                  "");
    ck_assert_double_eq(metric(&trial, "array.a[299]"), 149 + 74.75);
    ck_assert_double_eq(metric(&trial, "array.b[299]"), 299 - 256);
    ck_assert_double_eq(metric(&trial, "array.c.sum"), 1 - 2 + 1 - 2 + 1);
    trial_free(&trial);
    ASSERT_CONTAINS(
        error_of("[array.a]\nlength = 300\nfill = 1 / (i - 200)\n[kernel]\ncode = exit\n", ""),
        "test.ini:3: division by zero at i = 200");
}
END_TEST

/* X(name, fill). The first ones repeat, and the rest only look as if they did. */
#define FILLS(X)                                                                                   \
    X(constant, 7)                                                                                 \
    X(short_period, i % 3)                                                                         \
    X(long_period, i % 1500 * 2)                                                                   \
    X(two_periods, i % 4 + 10 * (i % 6) + 100 * (i % 2))                                           \
    X(chosen_period, i % 2 ? i % 7 : -(i % 5))                                                     \
    X(vast_period, i % 4000000000 + i % 4000000001 + i % 4000000003)                               \
    X(also_whole, i % 8 + i / 2000)                                                                \
    X(chosen_index, (i > 2500 ? 3 : i) % 5)                                                        \
    X(growing_divisor, 4001 % (i + 1))                                                             \
    X(divided_first, i / 3 % 5)                                                                    \
    X(negative_divisor, i % -9)

#define X(name, fill)                                                                              \
    static int64_t name(int64_t i) {                                                               \
        (void)i;                                                                                   \
        return fill;                                                                               \
    }
FILLS(X)
#undef X

static const struct {
    const char *text;
    int64_t (*in_c)(int64_t i);
} LONG_FILLS[] = {
#define X(name, fill) {#fill, name},
    FILLS(X)
#undef X
};

START_TEST(long_fill_is_right_in_every_element) {
    Trial trial = load_text(text_of("[array.x]\ntype = s64\nlength = 5000\nfill = %s\n[array.y]\n"
                                    "type = u8\nlength = 5000\nvalues = 0, 1, 2, 3, 4, 5, 6\n"
                                    "[kernel]\ncode = exit\n",
                                    LONG_FILLS[_i].text),
                            "");
    for (int i = 0; i < 5000; i++)
        REQUIRE((int64_t)element(&trial, "x", i) == LONG_FILLS[_i].in_c(i) &&
                    (int)element(&trial, "y", i) == i % 7,
                "element %d of %s", i, LONG_FILLS[_i].text);
    trial_free(&trial);
}
END_TEST

SUITE("expressions") {
    TEST_EACH(expression_has_the_value_that_c_gives_it, VALUES);
    TEST_EACH(bad_expression_is_refused, MISTAKES);
    TEST(fills_are_converted_to_the_type);
    TEST_EACH(long_fill_is_right_in_every_element, LONG_FILLS);
}
