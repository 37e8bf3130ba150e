/* The hazard checker on compiled programs: what it must find, and what it must leave alone. */
#include "cuda/programs.h"

#include <jansson.h>

static const char *const BUILDS[] = {"", "--nvcc -G"};

/* The structures are reversed, so the first is the one that thread 31 made. */
START_TEST(sound_kernels_have_no_finding) {
    assert_output(shell(EXEC "--values-only %s checker/sound.cu", BUILDS[_i]), "a 31 a 31 7 7\n");
}
END_TEST

/* The program prints how many of its launches have succeeded. */
START_TEST(coursework_has_no_finding) {
    assert_output(shell(EXEC "--values-only %s checker/coursework.cu", BUILDS[_i]), "30\n");
}
END_TEST

/* 0 to 1,799 five times each: half of them are even. */
START_TEST(thrust_has_a_finding_only_where_the_user_errs) {
    assert_output(shell(EXEC "--values-only checker/libraries.cu"), "1800 4500 900\n");
    Output output = shell(EXEC "--values-only checker/libraries.cu overlapping");
    ck_assert_int_eq(output.status, 3);
    ASSERT_CONTAINS(output.err, "libraries.cu:26: race: ");
}
END_TEST

static bool is_at(const json_t *finding, int line) {
    const json_t *places = json_object_get(finding, "places");
    for (size_t i = 0; i < json_array_size(places); i++)
        if (json_integer_value(json_object_get(json_array_get(places, i), "line")) == line)
            return true;
    return false;
}

static bool has_finding(const json_t *launches, int line, const char *kind, const char *words) {
    for (size_t launch = 0; launch < json_array_size(launches); launch++) {
        const json_t *findings = json_object_get(json_array_get(launches, launch), "findings");
        for (size_t i = 0; i < json_array_size(findings); i++) {
            const json_t *finding = json_array_get(findings, i);
            if (is_at(finding, line) &&
                strcmp(json_string_value(json_object_get(finding, "kind")), kind) == 0 &&
                strstr(json_string_value(json_object_get(finding, "message")), words))
                return true;
        }
    }
    return false;
}

START_TEST(each_mistake_is_found_on_its_line_with_its_cure) {
    Output output = shell(EXEC "--values-only --report \"$here/report.json\" checker/faulty.cu");
    ck_assert_int_eq(output.status, 3);
    json_t *report = json_load_file("report.json", 0, NULL),
           *launches = json_object_get(report, "launches");
    char *rest = read_text(source_path("tests/programs/checker/faulty.cu"));
    size_t marks = 0;
    for (int line = 1; rest; line++) {
        const char *text = strsep(&rest, "\n"), *comment = strstr(text, " // ");
        char kind[32], words[128];
        if (!comment || sscanf(comment, " // %31[a-z]: %127[^\n]", kind, words) != 2)
            continue;
        REQUIRE(has_finding(launches, line, kind, words), "line %d: %s", line, text);
        marks++;
    }
    ck_assert_int_ge(marks, json_array_size(launches));
    ck_assert_int_gt(marks, 0);
    json_decref(report);
}
END_TEST

/* nvcc warns of both variables, and the second kernel has neither. */
START_TEST(a_scenario_has_the_warning_of_its_own_kernel) {
    write_text("a.cu", "__global__ void wrong(int *a) {\n    int x;\n    *a = x;\n}\n"
                       "int on_host() {\n    int y;\n    return y;\n}\n"
                       "__global__ void right(int *a) {\n    *a = 1;\n}\n");
    write_text("a.ini", "[array.a]\ntype = s32\nlength = 1\n[kernel]\nfile = a.cu\nentry = wrong\n"
                        "args = a\nthreads = 1\n");
    ASSERT_CONTAINS(shell("warploom run a.ini").out, "a.cu:3: uninitialized: line 3 uses 'x'");
    ASSERT_CONTAINS(shell("warploom check a.ini --set kernel.entry=right").out, "1 passed");
}
END_TEST

/* The launch before `print` leaves padding unwritten, and `doubled` starts with fresh memory. */
START_TEST(a_saved_launch_knows_which_bytes_are_written) {
    shell(EXEC "--values-only --save \"$here/sound\" checker/sound.cu");
    ASSERT_CONTAINS(shell("cat sound/*-print.ini").out, "written = written-");
    ASSERT_CONTAINS(shell("warploom check sound").out, "20 passed, 0 failed");
    shell(EXEC "--values-only --save \"$here/faulty\" checker/faulty.cu");
    ASSERT_CONTAINS(shell("warploom run faulty/*-doubled.ini").out, ": uninitialized: ");
}
END_TEST

SUITE("checker") {
    if (!can_run("nvcc --version | grep 'release 13'",
                 "hazards in compiled programs, as nvcc 13 is not on the PATH"))
        return;
    TEST_EACH(sound_kernels_have_no_finding, BUILDS);
    tcase_add_loop_test(tests, coursework_has_no_finding, 0,
                        runs_slow_variants("hazards in debug builds of coursework") ? COUNT(BUILDS)
                                                                                    : 1);
    TEST(thrust_has_a_finding_only_where_the_user_errs);
    TEST(a_scenario_has_the_warning_of_its_own_kernel);
    TEST(a_saved_launch_knows_which_bytes_are_written);
    TEST(each_mistake_is_found_on_its_line_with_its_cure);
}
