/* The conversions of a kernel's printf on which C libraries differ. They are written as glibc
 * writes them. */
#include "support.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *format;
    double value;
    const char *text;
} CASES[] = {{"%f", -NAN, "-nan"},
             {"%+6G", NAN, "  +NAN"},
             {"%06e", -INFINITY, "  -inf"},
             {"% -6a|", INFINITY, " inf  |"},
             {"%a", 0, "0x0p+0"},
             {"%A", -26.5, "-0X1.A8P+4"},
             {"%a", 0x1p-1074, "0x0.0000000000001p-1022"},
             {"%.1a", 0x1.f8p0, "0x2.0p+0"},
             {"%.1a", 0x1.28p0, "0x1.2p+0"},
             {"%#.0a", 0x1.4p-3, "0x1.p-3"},
             {"%.15a", 0x1.0000000000001p1023, "0x1.000000000000100p+1023"},
             {"%+012a", 1.5, "+0x0001.8p+0"},
             {"%-09a|", 1, "0x1p+0   |"}};

START_TEST(float_is_written_alike_on_every_host) {
    char *bytes = "";
    for (const char *at = CASES[_i].format; *at; at++)
        bytes = text_of("%s%d, ", bytes, *at);
    write_text("a.ptx",
               text_of(".version 7.0\n.target sm_80\n.address_size 64\n"
                       ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);\n"
                       ".global .b8 format[] = {%s0};\n.global .b64 value = %#" PRIx64 ";\n"
                       ".entry k() {\n.reg .b64 %%d<2>;\n.reg .b32 %%r;\n"
                       "cvta.global.u64 %%d0, format;\ncvta.global.u64 %%d1, value;\n"
                       "call (%%r), vprintf, (%%d0, %%d1);\n}\n",
                       bytes, f64_bits(CASES[_i].value)));
    Trial trial = run_text("[kernel]\nfile = a.ptx\nthreads = 1\n", "");
    Printed printed = scenario_results(trial.scenario).printed;
    ck_assert_str_eq(text_of("%.*s", (int)printed.bytes, printed.text), CASES[_i].text);
#ifdef __GLIBC__
    ck_assert_str_eq(text_of(CASES[_i].format, CASES[_i].value), CASES[_i].text);
#endif
    trial_free(&trial);
}
END_TEST

SUITE("printf") {
    TEST_EACH(float_is_written_alike_on_every_host, CASES);
}
