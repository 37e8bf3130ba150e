/* The figures of a line must describe that line. */
#include "report/json_report.h"
#include "report/line_costs.h"
#include "support.h"

/* Runs the body as a kernel of eight warps with the parameter `x`, and returns its line 2. */
static LineCost second_line(const char *body, Trial *trial) {
    write_text("k.ptx",
               text_of(".version 8.0\n.target sm_80\n.address_size 64\n.file 1 \"k.cu\"\n"
                       ".entry k(.param .u64 x) {\n.reg .u32 %%t, %%v; .reg .u64 %%x, %%a, %%b;"
                       ".reg .pred %%p;\n.loc 1 1 0\nld.param.u64 %%x, [x];\n"
                       "mov.u32 %%t, %%tid.x;\nmad.wide.u32 %%a, %%t, 4, %%x;\n%sret;\n}\n",
                       body));
    write_text("a.ini",
               "[array.x]\nlength = 8192\n[kernel]\nfile = k.ptx\nthreads = 256\nargs = x\n");
    *trial = run_file("a.ini", "");
    int count = 0;
    LineCost *costs = line_costs(&trial->scenario->launch, scenario_results(trial->scenario).lines,
                                 &count),
             second = costs[1];
    free(costs);
    return second;
}

START_TEST(load_and_store_of_a_line_are_not_averaged) {
    Trial trial;
    LineCost line =
        second_line("mad.wide.u32 %b, %t, 128, %x;\n.loc 1 2 0\nld.global.u32 %v, [%a];\n"
                    "st.global.u32 [%b], %v;\n",
                    &trial);
    ck_assert_double_eq(line_sectors_per_request(&line.counts), 32);
    Results results = scenario_results(trial.scenario);
    json_t *report = report_json("", "", &results);
    double load = 0, store = 0;
    ck_assert_int_eq(json_unpack(report, "{s:[{}, {s:[{s:F}, {s:F}]}]}", "lines", "accesses",
                                 "sectors_per_request", &load, "sectors_per_request", &store),
                     0);
    ck_assert(load == 4 && store == 32);
    json_decref(report);
    trial_free(&trial);
}
END_TEST

START_TEST(code_with_no_line_after_an_if_is_not_charged_to_it) {
    Trial trial;
    LineCost line = second_line("setp.ge.u32 %p, %t, 3;\n@%p bra after;\n.loc 1 2 0\n"
                                "st.global.u32 [%a], %t;\nafter:\n.loc 1 0 0\nadd.u32 %v, %t, 1;\n"
                                ".loc 1 3 0\nst.global.u32 [%a], %v;\n",
                                &trial);
    ck_assert_double_eq(line_active_lanes(&line.counts), 3);
    trial_free(&trial);
}
END_TEST

/* Half the threads store either way, but only the second choice splits a warp. */
START_TEST(warps_that_are_wholly_off_have_not_diverged) {
    Trial trial;
    LineCost line =
        second_line(text_of("and.b32 %%v, %%t, %d;\nsetp.eq.u32 %%p, %%v, 0;\n.loc 1 2 0\n"
                            "@%%p st.global.u32 [%%a], %%t;\n.loc 1 3 0\n",
                            _i ? 16 : 128),
                    &trial);
    ck_assert_int_eq(
        strstr(line_waste_reason(&trial.scenario->launch, &line).text, "divergent") != NULL, _i);
    trial_free(&trial);
}
END_TEST

START_TEST(share_is_rounded_to_neither_nothing_nor_all) {
    static const double shares[] = {0, 0.0002, 0.006, 0.5, 0.999, 1, 1.5};
    Phrase all = {""};
    for (size_t i = 0; i < COUNT(shares); i++)
        phrase_add(&all, "%s ", phrase_percent(shares[i]).text);
    ck_assert_str_eq(all.text, "0% <1% 1% 50% 99% 100% 150% ");
}
END_TEST

START_TEST(large_figure_has_no_exponent) {
    ck_assert_str_eq(phrase_figure(0.5744, 3).text, "0.574");
    ck_assert_str_eq(phrase_figure(999.4, 3).text, "999");
    ck_assert_str_eq(phrase_figure(999.6, 3).text, "1,000");
    ck_assert_str_eq(phrase_figure(31262.4, 4).text, "31,262");
}
END_TEST

SUITE("figures") {
    TEST(large_figure_has_no_exponent);
    TEST(load_and_store_of_a_line_are_not_averaged);
    TEST(code_with_no_line_after_an_if_is_not_charged_to_it);
    tcase_add_loop_test(tests, warps_that_are_wholly_off_have_not_diverged, 0, 2);
    TEST(share_is_rounded_to_neither_nothing_nor_all);
}
