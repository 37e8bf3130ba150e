/* Grading a class, the limits on each job, and output that must be whole. */
#include "support.h"

#include <jansson.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
/* The sanitizer's own address space is far past any limit. */
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { LIMITS_MEMORY = false };
#else
enum { LIMITS_MEMORY = true };
#endif

static void copy_assignment(void) {
    ck_assert_int_eq(
        shell(
            "cp \"$SOURCE\"/examples/assignment/* \"$SOURCE\"/tests/grading/*.ptx . && chmod u+w *")
            .status,
        0);
    write_text("broken.ptx", "this is no kernel\n");
    shell("ln -s nowhere.ptx dangling.ptx");
}

static json_t *json_from(const char *text) {
    json_t *value = json_loads(text, 0, NULL);
    ck_assert_msg(value, "not JSON: %.1000s", text);
    return value;
}

static double number_at(const json_t *object, const char *key) {
    ck_assert_msg(json_is_number(json_object_get(object, key)), "no number for %s", key);
    return json_number_value(json_object_get(object, key));
}

/* The cases are worth 4, 2 and 4, and only the last asks for speed. */
static const struct {
    const char *file;
    int points;
    const char *reason;
} CLASS[] = {
    {"model.ptx", 10, "The costliest line is model.cu:5"},
    {"starter.ptx", 6, "speedup: expected 0.5 .., actual 0.0"},
    {"wrong.ptx", 0, "1 of the 16 elements of sums differs"},
    {"racy.ptx", 0, "class.cu:34: race:"},
    {"printing.ptx", 10, "The costliest line"},
    {"trapping.ptx", 0, "reached a trap"},
    {"endless.ptx", 0, "limit of 1,000,000 warp instructions"},
    {"broken.ptx", 0, "broken.ptx:1: unknown instruction"},
    {"dangling.ptx", 0, "dangling.ptx"},
    {"greedy.ptx", 0, "out of memory"},
};

START_TEST(each_student_gets_a_mark_and_a_reason) {
    copy_assignment();
    int count = (int)COUNT(CLASS) - !LIMITS_MEMORY;
    const char *files = "";
    for (int i = 0; i < count; i++)
        files = text_of("%s %s", files, CLASS[i].file);
    Output output = shell(
        "warploom grade task.ini %s --memory-limit 512 --json --junit a.xml --gradescope a.json",
        files);
    ck_assert_msg(output.status == 0, "%s", output.err);
    json_t *class = json_from(output.out), *gradescope = json_from(read_text("a.json"));
    ck_assert_int_eq(json_array_size(class), count);
    for (int i = 0; i < count; i++) {
        const json_t *student = json_array_get(class, i);
        ck_assert_str_eq(json_string_value(json_object_get(student, "submission")), CLASS[i].file);
        ck_assert_double_eq(number_at(student, "points"), CLASS[i].points);
        ck_assert_double_eq(number_at(student, "possible"), 10);
        char *cases = json_dumps(json_object_get(student, "cases"), 0);
        ASSERT_CONTAINS(cases, CLASS[i].reason);
        free(cases);
    }
    ck_assert_double_eq(number_at(gradescope, "score"), 26);
    ck_assert_int_eq(json_array_size(json_object_get(gradescope, "tests")), 3 * count);
    ck_assert_str_eq(shell("grep -o '<testcase[^>]* name=\"[^\"]*' a.xml | sed 's/.* name=//' | "
                           "sort -u | wc -l")
                         .out,
                     text_of("%d\n", 3 * count));
    json_decref(class);
    json_decref(gradescope);
}
END_TEST

/* The class is larger than the number of jobs that may wait for a slow one, which is first. */
START_TEST(a_large_class_keeps_its_order) {
    write_text("task.ini",
               "[array.x]\nlength = 1\nexpect = 5\n[kernel]\nmax_instructions = 1 << 60\n");
    write_text("slow", "again: add.s64 a, a, 1\n setp.ne.s64 p, a, 0\n @p bra again\n");
    shell("for i in $(seq 520); do echo \"st.f32 x[0], $((i %% 7)).0\" > $i; done");
    Output output = shell("warploom grade task.ini slow $(seq 520) --csv -j 2 --time-limit 2 "
                          "--no-hazards | cut -d, -f1,2");
    const char *expected = "submission,points\nslow,0\n";
    for (int i = 1; i <= 520; i++)
        expected = text_of("%s%d,%d\n", expected, i, i % 7 == 5);
    ck_assert_str_eq(output.out, expected);
}
END_TEST

/* No file may grow past 512 bytes, which the marks of ten students do. */
START_TEST(marks_that_cannot_be_kept_are_not_printed) {
    write_text("task.ini", "[array.x]\nlength = 1\nexpect = 5\n");
    write_text("a", "exit\n");
    Output output = shell("trap '' XFSZ; ulimit -f 1; warploom grade task.ini a a a a a a a a a a");
    ck_assert_int_eq(output.status, 2);
    ck_assert_str_eq(output.out, "");
    ASSERT_CONTAINS(output.err, "cannot write the results");
}
END_TEST

START_TEST(cuda_submissions_are_compiled) {
    copy_assignment();
    write_text("typo.cu",
               "__global__ void block_sums(const float *x, float *sums, int n) { m; }\n");
    shell("printf '// caf\\351 in Latin-1\\n' >> starter.cu");
    Output output = shell("warploom grade task.ini typo.cu starter.cu --csv");
    ck_assert_int_eq(output.status, 0);
    ASSERT_CONTAINS(output.out, "\ntypo.cu,0,10,");
    ASSERT_CONTAINS(output.out, "is undefined");
    ASSERT_CONTAINS(output.out, "\nstarter.cu,6,10,0,");
}
END_TEST

START_TEST(a_job_that_runs_too_long_stops_no_other) {
    write_text("a.ini", "[kernel]\nmax_instructions = 1 << 60\ncode =\n again: add.s32 a, a, 1\n"
                        " setp.ne.s32 p, a, 0\n bra again\n");
    write_text("b.ini", "[kernel]\ncode = exit\n");
    Output output = shell("warploom check a.ini b.ini --time-limit 1 -j 1 --junit a.xml");
    ck_assert_int_ne(output.status, 0);
    ASSERT_CONTAINS(text_of("%s%s", output.out, output.err), "within the limit of 1 second");
    ASSERT_CONTAINS(output.out, "1 passed, 1 failed");
    ASSERT_CONTAINS(read_text("a.xml"), "b.ini");
}
END_TEST

START_TEST(a_trap_does_not_dodge_the_arrays) {
    write_text("task.ini", "[array.x]\nlength = 1\nexpect = 5\n[kernel]\ncode = trap\n"
                           "[expect]\noutcome = fault\n");
    write_text("ada.txt", "trap\n");
    Output checked = shell("warploom check task.ini");
    ck_assert_int_eq(checked.status, 0);
    ASSERT_CONTAINS(checked.out, "not checked");
    ASSERT_CONTAINS(shell("warploom grade task.ini ada.txt").out, "ada.txt: 0 of 1 point");
}
END_TEST

START_TEST(a_mistake_in_the_task_grades_nobody) {
    copy_assignment();
    Output output = shell("warploom grade task.ini model.ptx --set kernel.model=trapping.ptx");
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "the model does not finish");
    ck_assert_int_eq(shell("warploom grade task.ini starter.ptx --junit starter.ptx").status, 2);
}
END_TEST

/* Each is an array x, which no kernel changes, with the status and the words that check gives. */
static const struct {
    const char *keys, *data;
    int status;
    const char *words;
} ARRAYS[] = {
    {"fill = i + 1.005\nexpect = i + 1 +- 0.01", "", 0, ""},
    {"fill = i + 0.99\nexpect = i + 1 +- 0.001", "", 1, "4 of the 4 elements"},
    {"fill = 1001\nexpect = 1000\ntolerance = 0.2%", "", 0, ""},
    {"fill = 1001\nexpect = 1000\ntolerance = 0.01%", "", 1, "expected 1000, actual 1001"},
    {"values = 1, 1, 2, 9\nexpect = i < 3 ? max(i, 1) : min(9, 10)", "", 0, ""},
    {"values = 30, 20, 10, 0\nexpect = y[3 - i]", "", 0, ""},
    {"expect = y[i + 1]", "", 2, "a.ini:"},
    {"fill = random(1, 5)\nexpect = 2 +- 2", "", 0, ""},
    {"fill = random(1)\nexpect = random(2)", "", 1, "4 of the 4 elements"},
    {"file = d.csv\nexpect = i", "0,1,2,3", 0, ""},
    {"file = d.csv\nexpect = i", "\xEF\xBB\xBF\"a\",\"b\"\r\n\"0\",1\r\n2, 3e0\r\n\r\n", 0, ""},
    {"fill = i\nexpect_file = d.csv", "# totals\n0\t1\n2\t3\n", 0, ""},
    {"fill = i\nexpect_file = d.csv", "0\n1\n2\n4\n", 1, "array.x[3]: expected 4, actual 3"},
    {"expect_file = d.csv", "0\n1\n", 2, "has 2"},
    {"file = d.csv", "0\n1\ntwo\n3\n", 2, "d.csv:3:"},
    {"file = d.csv", "0,1\n#N/A,3\n", 2, "not '#N/A'"},
    {"file = d.csv", "0,1,2\n3,4,\n", 2, "d.csv:2: the last field"},
    {"file = d.csv", "0;1,500\n2;3\n", 2, "write a decimal point"},
    {"file = /dev/stdin", "", 2, "regular file"},
};

START_TEST(arrays_say_what_is_right) {
    write_text("d.csv", ARRAYS[_i].data);
    write_text("a.ini", text_of("[array.y]\nlength = 4\nfill = 10 * i\n[array.x]\nlength = 4\n%s\n"
                                "[kernel]\ncode = exit\n",
                                ARRAYS[_i].keys));
    Output output = shell("warploom check a.ini");
    const char *printed = text_of("%s%s", output.out, output.err);
    ck_assert_msg(output.status == ARRAYS[_i].status, "%d: %s", output.status, printed);
    ASSERT_CONTAINS(printed, ARRAYS[_i].words);
}
END_TEST

/* The kernel issues one instruction for each of 20 threads. Each row has the status that check
 * gives. */
static const struct {
    const char *range;
    int status;
} RANGES[] = {
    {"20", 0},        {"21", 1},        {"20 .. 30", 0},  {"10 .. 20", 0},
    {".. 19", 1},     {"21 ..", 1},     {"22 +- 2", 0},   {"23 +- 2", 1},
    {"25 +- 20%", 0}, {"25 +- 19%", 1}, {"16 +- 25%", 0},
};

START_TEST(a_range_includes_its_ends) {
    write_text(
        "a.ini",
        text_of("[kernel]\nthreads = 20\ncode = mov.s32 a, 1\n[expect]\nthread_instructions = %s\n",
                RANGES[_i].range));
    ck_assert_int_eq(shell("warploom check a.ini").status, RANGES[_i].status);
}
END_TEST

/* The kernel has one race, and no other hazard. */
static const struct {
    const char *expectation, *options;
    int status;
} EXPECTED_HAZARDS[] = {
    {"", "", 1},
    {"", "--no-hazards", 0},
    {"hazards.race = 1", "", 0},
    {"hazards.total = 1", "", 0},
    {"hazards.bounds = 0", "", 1},
    {"hazards.race = 1", "--no-hazards", 0},
    {"hazards.race = 0", "--no-hazards", 1},
};

START_TEST(a_hazard_fails_a_case_that_does_not_expect_its_kind) {
    write_text("a.ini", text_of("[array.x]\nlength = 1\n[kernel]\nthreads = 64\ncode =\n "
                                "cvt.rn.f32.u32 a, %%tid.x\n st.f32 x[0], a\n[expect]\n%s\n",
                                EXPECTED_HAZARDS[_i].expectation));
    ck_assert_int_eq(shell("warploom check a.ini %s", EXPECTED_HAZARDS[_i].options).status,
                     EXPECTED_HAZARDS[_i].status);
}
END_TEST

START_TEST(an_expression_may_have_a_thousand_terms) {
    write_text("a.ini", text_of("[array.x]\nlength = 1\nfill = 1%s\nexpect = 1000\n[kernel]\n"
                                "code = exit\n",
                                repeated(" + 1", 999)));
    ck_assert_int_eq(shell("warploom check a.ini").status, 0);
    ck_assert_int_eq(shell("sed -i 's/fill = 1/& + 1/' a.ini; warploom check a.ini").status, 2);
}
END_TEST

START_TEST(folders_that_link_to_each_other_are_walked_once) {
    write_text("a.ini", "[kernel]\ncode = exit\n");
    shell("for a in $(seq 14); do mkdir d$a; for b in $(seq 14); do ln -s ../d$b d$a/$b; done; "
          "done; mv a.ini d1");
    json_t *cases = json_from(shell("warploom check . --json").out);
    ck_assert_int_eq(json_array_size(cases), 1);
    json_decref(cases);
}
END_TEST

START_TEST(output_that_is_not_whole_fails) {
    write_text("a.ini", "[kernel]\nmax_instructions = 1 << 60\ncode =\n again: add.s32 a, a, 1\n"
                        " bra again\n");
    ck_assert_int_eq(shell("ln -s /dev/full t.csv; warploom run a.ini --trace t.csv").status, 2);
    write_text("b.ini", "[array.x]\nlength = 20000000\n[kernel]\ncode = exit\n");
    if (LIMITS_MEMORY)
        ck_assert_int_ne(shell("ulimit -d 200000; warploom run b.ini --json --dump x").status, 0);
}
END_TEST

/* The second run is endless, so the first row can only be read if it was written at once. */
START_TEST(a_sweep_writes_each_row_as_its_run_ends) {
    write_text("a.ini", "[params]\nn = 0\n[kernel]\nmax_instructions = 1 << 60\ncode =\n"
                        " again: add.s64 a, a, 1\n setp.lt.s64 p, a, n\n @p bra again\n");
    Output output = shell("mkfifo rows; warploom sweep a.ini params.n=7,999999999999 --csv -j 1 "
                          "> rows & head -2 rows; kill $!");
    ASSERT_CONTAINS(output.out, "\n7,");
}
END_TEST

START_TEST(a_knee_leaves_out_runs_that_faulted) {
    write_text("a.ini", "[params]\nn = 1\n[array.x]\nlength = 2\n[kernel]\nthreads = n\n"
                        "code = st.f32 x[%tid.x], 1.0\n");
    Output output = shell("warploom sweep a.ini params.n=1..8 --metric thread_instructions");
    for (int n = 3; n <= 8; n++)
        ASSERT_LACKS(output.out, text_of("knee at %d", n));
    ASSERT_CONTAINS(output.out, "fault");
}
END_TEST

START_TEST(new_writes_a_path_that_loads_from_where_it_was_run) {
    ck_assert_int_eq(shell("mkdir sub; cp \"$SOURCE\"/scenarios/cuda/saxpy.ptx sub && "
                           "warploom new sub/saxpy.ptx > a.ini && warploom run a.ini")
                         .status,
                     0);
}
END_TEST

SUITE("grade") {
    TEST(each_student_gets_a_mark_and_a_reason);
    TEST(a_large_class_keeps_its_order);
    TEST(marks_that_cannot_be_kept_are_not_printed);
    TEST(a_job_that_runs_too_long_stops_no_other);
    TEST(a_trap_does_not_dodge_the_arrays);
    TEST(a_mistake_in_the_task_grades_nobody);
    TEST_EACH(arrays_say_what_is_right, ARRAYS);
    TEST_EACH(a_range_includes_its_ends, RANGES);
    TEST_EACH(a_hazard_fails_a_case_that_does_not_expect_its_kind, EXPECTED_HAZARDS);
    TEST(an_expression_may_have_a_thousand_terms);
    TEST(folders_that_link_to_each_other_are_walked_once);
    TEST(output_that_is_not_whole_fails);
    TEST(a_sweep_writes_each_row_as_its_run_ends);
    TEST(a_knee_leaves_out_runs_that_faulted);
    TEST(new_writes_a_path_that_loads_from_where_it_was_run);
    if (can_run("nvcc --version", "grading .cu files, as there is no nvcc"))
        TEST(cuda_submissions_are_compiled);
}
