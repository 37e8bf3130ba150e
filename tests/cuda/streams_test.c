/* A whole program in time: its clocks, copies, streams and graphs, and the races among them. */
#include "cuda/programs.h"

#include <jansson.h>

START_TEST(correct_parts_keep_their_times_and_have_no_findings) {
    Output output = shell(EXEC "own/streams.cu");
    assert_output(output, "done\n");
    ASSERT_LACKS(output.err, "note:");
}
END_TEST

START_TEST(host_clocks_read_simulated_time) {
    assert_output(shell(EXEC "--set gpu.clock_mhz=1 own/streams.cu clocks"), "");
}
END_TEST

static const struct {
    const char *part, *list, *words;
} MISTAKES[] = {
    {"streams", "findings", "the kernel twice in stream 2 reads byte 0 of 16,384 bytes of device"},
    {"clear", "findings", "do not wait for each other"},
    {"threads", "findings", "different host threads"},
    {"managed", "findings", "the host reads byte 128 of 16,384 bytes of managed memory"},
    {"pinned", "findings", "which a copy to the GPU in stream 1 reads"},
    {"input", "findings", "the host writes byte 12 of"},
    {"graph", "findings", "Make one node depend on the other"},
    {"unwritten", "notes", "first at byte 3,072 of 4,000"},
    {"zeros", "notes", "the kernel count reads managed memory that nothing has written"},
    {"blank", "notes", "a copy reads pinned memory that nothing has written"},
    {"printf", "notes", "a real GPU would lose what printf writes in the kernel greet"},
};

static const char *marked_lines(const char *part) {
    return shell("grep -n '; *} *//.* %s\\|; *//.* %s' \"$SOURCE\"/tests/programs/own/streams.cu | "
                 "cut -d: -f1",
                 part, part)
        .out;
}

/* The part's faulty lines are marked with its name, and no other line may be named. */
START_TEST(mistake_is_found_at_its_lines) {
    Output output = shell(EXEC "--report $here/report.json own/streams.cu %s", MISTAKES[_i].part);
    ck_assert_int_eq(output.status, strcmp(MISTAKES[_i].list, "notes") ? 3 : 0);
    ASSERT_CONTAINS(output.err, MISTAKES[_i].words);
    json_t *report = json_load_file("report.json", 0, NULL),
           *list = json_object_get(report, MISTAKES[_i].list),
           *places = json_object_get(json_array_get(list, 0), "places");
    ck_assert_int_eq(json_array_size(list), 1);
    const char *found = "";
    for (size_t i = 0; i < json_array_size(places); i++)
        found =
            text_of("%s%d\n", found,
                    (int)json_integer_value(json_object_get(json_array_get(places, i), "line")));
    write_text("found", found);
    ck_assert_str_eq(shell("sort -n found").out, marked_lines(MISTAKES[_i].part));
    json_decref(report);
}
END_TEST

START_TEST(kernels_that_wait_are_released) {
    Output output = shell(EXEC "own/waits.cu");
    assert_output(output, "done\n");
    ASSERT_LACKS(output.err, "note:");
    ASSERT_CONTAINS(output.err, "serve signals to others while it waits");
    ASSERT_LACKS(output.err, "await signals");
}
END_TEST

static const char *const DEADLOCKS[] = {"late", "behind", "mutual", "exit"};

START_TEST(kernel_that_nobody_releases_is_a_deadlock) {
    Output output = shell(EXEC "own/waits.cu %s", DEADLOCKS[_i]);
    ck_assert_int_eq(output.status, 3);
    ASSERT_CONTAINS(output.err, "deadlock in the kernel");
    ASSERT_CONTAINS(output.err, "neither the host nor a command of another stream has released it");
    ck_assert_str_eq(output.out, "");
}
END_TEST

static double number_in(const json_t *list, int index, const char *key) {
    return json_number_value(json_object_get(json_array_get(list, index), key));
}

/* The upload takes 2.5 us and 16,384 bytes at 25.1 GB/s, and the launch then costs 2 us. */
START_TEST(timeline_is_in_the_report_the_trace_and_the_table) {
    Output output =
        shell(EXEC "--report $here/report.json --trace $here/trace.json own/streams.cu timeline");
    ASSERT_CONTAINS(output.err, "copies to the host, pageable");
    json_t *report = json_load_file("report.json", 0, NULL),
           *timeline = json_object_get(report, "timeline"),
           *trace = json_load_file("trace.json", 0, NULL);
    ck_assert_int_eq(json_array_size(timeline), 3);
    ASSERT_CONTAINS(
        read_text("report.json"),
        text_of("{\"kind\": \"copy\", \"name\": \"copy to the GPU\", \"stream\": 1, "
                "\"start_microseconds\": 0.0, \"microseconds\": 3.153, \"bytes\": 16384, "
                "\"direction\": \"to_gpu\", \"pinned\": true, \"file\": \"streams.cu\", "
                "\"line\": %ld}",
                strtol(marked_lines("timeline"), NULL, 10)));
    ck_assert_double_ge(number_in(timeline, 1, "start_microseconds"), 5.153);
    ck_assert_double_eq_tol(number_in(timeline, 1, "microseconds"),
                            number_in(json_object_get(report, "launches"), 0, "cycles") / 1410,
                            0.002);
    ck_assert_ptr_nonnull(json_object_get(trace, "traceEvents"));
    ASSERT_CONTAINS(read_text("trace.json"), "\"name\": \"fill\", \"cat\": \"launch\"");
    ck_assert(strstr(read_text("trace.json"), "round trip") || strstr(output.out, "no NVTX"));
    json_decref(report);
    json_decref(trace);
}
END_TEST

START_TEST(trace_needs_a_json_file_of_its_own) {
    ASSERT_CONTAINS(shell("warploom exec --trace t.csv true").err, "must end in .json");
    ASSERT_CONTAINS(shell("warploom exec --trace t.json --report t.json true").err, "a file each");
}
END_TEST

SUITE("streams") {
    TEST(trace_needs_a_json_file_of_its_own);
    if (!can_run("nvcc --version | grep 'release 13'",
                 "streams and graphs, as nvcc 13 is not on the PATH"))
        return;
    TEST(correct_parts_keep_their_times_and_have_no_findings);
    TEST(host_clocks_read_simulated_time);
    TEST_EACH(mistake_is_found_at_its_lines, MISTAKES);
    TEST(kernels_that_wait_are_released);
    TEST_EACH(kernel_that_nobody_releases_is_a_deadlock, DEADLOCKS);
    TEST(timeline_is_in_the_report_the_trace_and_the_table);
}
