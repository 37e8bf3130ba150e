/* What exec does around a program: the program's runtime calls, its faults and its reports. */
#include "cuda/programs.h"

#include <dlfcn.h>
#include <jansson.h>

START_TEST(declarations_match_the_toolkit) {
    assert_output(shell(EXEC "--gpu v100 --set gpu.sms=3 --nvcc -I../../src own/headers.cu"),
                  "V100, modified 7.0 with 3 SMs\n");
}
END_TEST

START_TEST(calls_do_what_is_documented) {
    Output output = shell(EXEC "own/calls.cu");
    assert_output(output, "launched\nkernel\nwaited\ndone\n");
    const char *said = strstr(output.err, "cudaDestroyExternalMemory is not supported");
    ck_assert(said && !strstr(said + 1, "cudaDestroyExternalMemory"));
    ASSERT_CONTAINS(output.err, "800  <<<1, 32>>>");
}
END_TEST

/* 0 + 1 + ... + 383 */
START_TEST(groups_and_pipelines_run) {
    assert_output(shell(EXEC "%s own/groups.cu", _i ? "--nvcc -G" : ""), "73536 73536 73536\n");
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *out, *err;
} TROUBLES[] = {
    {"nothing 42", 42, "cudaSuccess, no error, cudaSuccess", "1 launch on the A100"},
    {"stray", 3, "cudaSuccess, an illegal memory access was encountered, cudaErrorIllegalAddress",
     "thread 32 of block 0, trouble.cu:9: address 0x200000000080 is outside every array; the "
     "nearest "
     "array is numbers, with 32 elements, and this would be numbers[32]"},
    {"stray 1", 1, "illegal", "(fault)"},
    {"outlive", 3, "0 700 0 700 0 0\n", "(fault)"},
    {"assert", 3, "cudaErrorAssert", "the assertion `count < 5` failed"},
    {"wait", 3, "cudaErrorLaunchTimeout", "deadlock in the kernel wait_for"},
    {"endless", 3, "cudaErrorLaunchTimeout", "so the kernel seems endless"},
    {"meet", 3, "cudaErrorLaunchFailure", "cudaLaunchCooperativeKernel"},
    {"surface", 2, "cudaErrorNotSupported, no error", "does not model queries of surfaces"},
    {"touch", 139, "", "the host touched device memory"},
};

START_TEST(trouble_is_named) {
    Output output = shell(
        EXEC "--set kernel.max_instructions=100000 --report $here/report.json own/trouble.cu %s",
        TROUBLES[_i].arguments);
    ck_assert_int_eq(output.status, TROUBLES[_i].status);
    ASSERT_CONTAINS(output.out, TROUBLES[_i].out);
    ASSERT_CONTAINS(output.err, TROUBLES[_i].err);
    json_t *report = json_load_file("report.json", 0, NULL),
           *launches = json_object_get(report, "launches");
    const json_t *last = json_array_get(launches, json_array_size(launches) - 1);
    ck_assert_ptr_nonnull(json_object_get(last, "kernel"));
    ck_assert((strcmp(json_string_value(json_object_get(last, "outcome")), "finished") != 0) ==
              (output.status == 3 || output.status == 1));
    json_decref(report);
}
END_TEST

/* The line of trouble.cu that ends in this comment. */
static long line_of_trouble(const char *comment) {
    return strtol(shell("grep -n '// %s$' \"$SOURCE\"/tests/programs/own/trouble.cu", comment).out,
                  NULL, 10);
}

START_TEST(refused_launch_fails_unless_the_program_asks) {
    Output output = shell(EXEC "own/trouble.cu refused");
    ck_assert_int_eq(output.status, 3);
    const char *line =
        text_of("trouble.cu:%ld: the launch of fill gave cudaErrorInvalidConfiguration",
                line_of_trouble("refused"));
    ASSERT_CONTAINS(output.err, line);
    ASSERT_LACKS(strstr(output.err, line) + 1, line);
    ck_assert_int_eq(shell(EXEC "own/trouble.cu refused asks").status, 0);
}
END_TEST

START_TEST(refused_call_fails_only_if_its_result_is_dropped) {
    static const char *const uses[] = {"tests", "keeps", "asks"};
    for (size_t i = 0; i < COUNT(uses); i++)
        assert_output(shell(EXEC "own/trouble.cu direct %s", uses[i]), "");
    Output output = shell(EXEC "own/trouble.cu direct drops");
    ck_assert_int_eq(output.status, 3);
    ASSERT_CONTAINS(output.err,
                    text_of("trouble.cu:%ld: the launch of fill gave", line_of_trouble("direct")));
}
END_TEST

/* The copied rows lie at bytes 5 to 14 and 21 to 30, and the first three bytes of each are written.
 */
static const struct {
    int at, status;
} COPIED_BYTES[] = {{4, 0}, {7, 0}, {8, 3}, {14, 3}, {15, 0}, {23, 0}, {24, 3}};

START_TEST(copy_within_the_device_keeps_bytes_unwritten) {
    ck_assert_int_eq(shell(EXEC "own/trouble.cu copy %d", COPIED_BYTES[_i].at).status,
                     COPIED_BYTES[_i].status);
}
END_TEST

START_TEST(program_that_is_ended_in_a_launch_names_the_kernel) {
    write_text("long.cu",
               "__global__ void spin(volatile int *x) { for (int i = 0; i != 1; i += 2) *x = i; }\n"
               "int main() { int *x; cudaMalloc(&x, 4); spin<<<9999, 32>>>(x); }\n");
    Output output =
        shell("warploom exec sh -c 'nvcc long.cu || exit; ./a.out & until grep -qs spin "
              "$WARPLOOM_SESSION/control; do sleep 0.02; done; kill -KILL $!; wait $!'");
    ASSERT_CONTAINS(output.err, "ended in the kernel spin");
    ASSERT_LACKS(output.err, "no kernel");
}
END_TEST

START_TEST(program_keeps_its_input_and_its_options) {
    ASSERT_CONTAINS(
        shell("cd \"$SOURCE/tests/programs\"; echo hello | warploom exec own/trouble.cu echo").out,
        "hello\n");
    assert_output(shell("warploom exec echo --help -j 0"), "--help -j 0\n");
}
END_TEST

START_TEST(interruption_leaves_a_report_and_nothing_else) {
    shell(EXEC "own/trouble.cu nothing");
    Output output = shell("mkdir tmp; export TMPDIR=$PWD/tmp; " EXEC
                          "--values-only --report $here/report.json own/trouble.cu endless &\n"
                          "until grep -qs count_for_ever $TMPDIR/*/control; do sleep 0.05; done; "
                          "kill -TERM $!; wait $!");
    ck_assert_int_gt(output.status, 128);
    ASSERT_CONTAINS(output.err, "interrupted in the kernel count_for_ever");
    ASSERT_CONTAINS(read_text("report.json"), "\"cycles\": null");
    ck_assert_str_eq(shell("ls tmp").out, "");
}
END_TEST

/* The launch's arguments hold pointers, and so does its data. */
START_TEST(saved_launch_runs_as_it_did) {
    shell(EXEC "--save $here/saved --report $here/report.json bfs_levels.cu");
    json_t *report = json_load_file("report.json", 0, NULL),
           *again = json_loads(shell("PATH=$BUILD warploom run --json saved/0005-expand.ini").out,
                               0, NULL);
    const json_t *fifth = json_array_get(json_object_get(report, "launches"), 4);
    ck_assert_ptr_nonnull(fifth);
    ck_assert(json_equal(json_object_get(fifth, "thread_instructions"),
                         json_object_get(again, "thread_instructions")));
    ck_assert(json_equal(json_object_get(fifth, "cycles"), json_object_get(again, "cycles")));
    ASSERT_CONTAINS(shell("warploom frame saved/0005-expand.ini --view code").out,
                    "18 __global__ void expand(");
    json_decref(report);
    json_decref(again);
}
END_TEST

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Returns the launch's advice on coalescing, and holds its gain against the next launch. */
static const char *coalescing_repair(const json_t *launches, size_t number, double tolerance) {
    const json_t *launch = json_array_get(launches, number),
                 *list = json_object_get(launch, "advice");
    double gain =
        number_at(launch, "cycles") / number_at(json_array_get(launches, number + 1), "cycles");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *advice = json_array_get(list, i);
        if (strcmp(json_string_value(json_object_get(advice, "kind")), "uncoalesced") == 0) {
            ck_assert_double_eq_tol(number_at(advice, "speedup") / gain, 1, tolerance);
            return json_string_value(json_object_get(advice, "repair"));
        }
    }
    ck_assert_double_eq_tol(gain, 1, tolerance);
    return "";
}

/* A copy leaves each line in one partition of L2, and coalesced loads lose their hits in L1. So
 * the repair gains far less than its sectors suggest, unless the loads go out together. Nor can one
 * block for each SM become fewer. */
START_TEST(advice_on_freshly_copied_data_holds) {
    shell(EXEC "--report $here/report.json own/pieces.cu");
    json_t *report = json_load_file("report.json", 0, NULL),
           *launches = json_object_get(report, "launches");
    ck_assert_uint_eq(json_array_size(launches), 5);
    ASSERT_LACKS(coalescing_repair(launches, 0, 0.15), "together");
    ASSERT_CONTAINS(coalescing_repair(launches, 3, 0.25), "sends its loads together");
    ASSERT_LACKS(read_text("report.json"), "atomic-contention");
    json_decref(report);
}
END_TEST

/* The binary has no lines, so only their words tell its notes apart. Inlining also saves the moves
 * of the arguments, so it gains somewhat more than the advice says. */
START_TEST(calls_and_printf_are_not_taken_for_arrays) {
    shell("nvcc -cudart shared \"$SOURCE\"/tests/programs/own/stack.cu && "
          "warploom exec --report report.json ./a.out");
    json_t *report = json_load_file("report.json", 0, NULL),
           *launches = json_object_get(report, "launches"), *advice[4];
    for (size_t i = 0; i < COUNT(advice); i++)
        advice[i] = json_array_get(json_object_get(json_array_get(launches, i), "advice"), 0);
    ASSERT_CONTAINS(json_string_value(json_object_get(advice[0], "cause")), "not inlined");
    ASSERT_CONTAINS(json_string_value(json_object_get(advice[2], "cause")), "not inlined");
    ck_assert_ptr_null(advice[3]);
    double gain = number_at(json_array_get(launches, 0), "cycles") /
                  number_at(json_array_get(launches, 1), "cycles");
    ck_assert_double_eq_tol(number_at(advice[0], "speedup") / gain, 0.8, 0.2);
    ck_assert_uint_eq(json_array_size(json_object_get(report, "notes")), 3);
    json_decref(report);
}
END_TEST

/* At half the clock, and with DRAM's figures in cycles as they were, each kernel takes twice as
 * long.
 */
START_TEST(baseline_shows_and_refuses_a_slowdown) {
    shell(EXEC "--report $here/old.json own/pool.cu");
    const char *slower = EXEC "--baseline $here/old.json --set gpu.clock_mhz=705 --max-slowdown";
    Output same = shell(
               EXEC
               "--baseline $here/old.json --report $here/old.json --max-slowdown 0%% own/pool.cu"),
           refused = shell("%s 99%% own/pool.cu", slower);
    ck_assert_int_eq(same.status, 0);
    ASSERT_CONTAINS(same.err, "the same");
    ASSERT_CONTAINS(read_text("old.json"), "before_microseconds");
    ck_assert_int_eq(refused.status, 1);
    ASSERT_CONTAINS(refused.err, "total is 2.0x slower, and --max-slowdown allows 99%");
    ck_assert_int_eq(shell("%s 101%% own/pool.cu", slower).status, 0);
}
END_TEST

static const struct {
    const char *options, *report, *message;
} BAD_BASELINES[] = {
    {"--baseline none.json", "", "cannot read the baseline"},
    {"--baseline a.json", "{\n\"launches\": [", "a.json:2: this is not JSON"},
    {"--baseline a.json", "{\"cycles\": 3}", "a.json:1: this is not a report"},
    {"--baseline a.json",
     "{\"launches\": [{\"kernel\": \"k\", \"gpu\": \"A100\", \"microseconds\": null}]}",
     "has no time"},
    {"--baseline a.json --values-only", "", "do not go together"},
    {"--baseline a.json --max-slowdown 0.05", "", "takes a percentage"},
    {"--max-slowdown 5%", "", "needs --baseline"},
};

START_TEST(bad_baseline_is_refused_before_the_run) {
    write_text("a.json", BAD_BASELINES[_i].report);
    Output output = shell("warploom exec %s echo ran", BAD_BASELINES[_i].options);
    ck_assert_int_eq(output.status, 2);
    ck_assert_str_eq(output.out, "");
    ASSERT_CONTAINS(output.err, BAD_BASELINES[_i].message);
}
END_TEST

/* Only the second launch reads DRAM: the 4,096 managed bytes that the host has written. */
START_TEST(launch_in_a_pool_meets_the_l2_that_copies_left) {
    assert_output(shell(EXEC "--save $here/saved --report $here/report.json own/pool.cu"),
                  "2048\n");
    json_t *report = json_load_file("report.json", 0, NULL);
    const json_t *launches = json_object_get(report, "launches");
    for (int i = 0; i < 3; i++) {
        const json_t *dram = json_object_get(json_array_get(launches, i), "dram");
        ck_assert_int_eq(json_integer_value(json_object_get(dram, "bytes")), i == 1 ? 4096 : 0);
    }
    Phrase cycles =
        phrase_number(json_integer_value(json_object_get(json_array_get(launches, 2), "cycles")));
    Output screen = shell("warploom frame saved/0003-total.ini --cycle end");
    ASSERT_CONTAINS(screen.out, text_of("Finished in %s cycles", cycles.text));
    ASSERT_LACKS(screen.out, "hazard");
    json_decref(report);
}
END_TEST

/* The launch is too long to be played when it opens. */
START_TEST(estimate_shows_until_the_launch_has_been_played) {
    write_text("a.ini", "[kernel]\nblocks = 100001\ncode = exit\nestimated_cycles = 1234\n");
    ASSERT_CONTAINS(shell("warploom frame a.ini").out, "cycle 0 of ~1,234");
    ASSERT_LACKS(shell("warploom frame a.ini --set gpu.sms=2").out, "~1,234");
    ASSERT_LACKS(shell("warploom frame a.ini --cycle end").out, "~1,234");
}
END_TEST

#define KERNEL "__global__ void twice(float *values, int n) { values[threadIdx.x] *= FACTOR; }\n"

START_TEST(scenario_takes_cuda_source) {
    write_text("k.cu", "// caf\xe9\n#include \"factor.h\"\n" KERNEL);
    write_text("factor.h", "#define FACTOR 2\n");
    Output output = shell("warploom new k.cu > k.ini && warploom run k.ini --set kernel.blocks=1 "
                          "--dump values | sed -n 2p; "
                          "echo '#define FACTOR THREE' > factor.h; warploom run k.ini --nvcc "
                          "-DTHREE=3 --set kernel.blocks=1 --dump values | sed -n 2p");
    assert_output(output, "values[1] = 2\nvalues[1] = 3\n");
    ASSERT_CONTAINS(shell("warploom run k.ini").err,
                    "k.cu:3: error: identifier \"THREE\" is undefined");
}
END_TEST

START_TEST(binary_with_no_ptx_says_why) {
    write_text("a.cu", "#define FACTOR 2\n" KERNEL "int main() { twice<<<1, 1>>>(0, 0); }");
    Output output = shell(
        "nvcc -cudart shared -gencode arch=compute_80,code=sm_80 a.cu && warploom exec ./a.out");
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "no PTX");
}
END_TEST

START_TEST(visualizer_lists_the_launches) {
    Output output = shell("cd \"$SOURCE/tests/programs\"; warploom frame big_shared_scan.cu");
    ASSERT_CONTAINS(output.out, "2 launches on the A100");
    ASSERT_CONTAINS(output.out, "addEarlierSegments");
}
END_TEST

static const char *const PLANTED[] = {
    "barrier_in_range_check", "freed_by_destructor", "last_warp_reduce",   "matmul_one_barrier",
    "one_past_the_end",       "plain_histogram",     "row_sums_no_memset", "shared_accumulator",
    "short_shuffle_mask",     "ticket_without_fence"};

/* The program's faulty lines are marked with the hazard's kind, and no other line may be named. */
START_TEST(planted_hazard_is_found_at_its_lines) {
    ck_assert_int_eq(shell(EXEC "--report $here/report.json hazards/%s.cu", PLANTED[_i]).status, 3);
    json_t *report = json_load_file("report.json", 0, NULL), *finding = NULL, *place = NULL;
    const char *found = "";
    size_t i = 0, j = 0;
    json_array_foreach(
        json_object_get(json_array_get(json_object_get(report, "launches"), 0), "findings"), i,
        finding) json_array_foreach(json_object_get(finding, "places"), j, place) found =
        text_of("%s%d %s\n", found, (int)json_integer_value(json_object_get(place, "line")),
                json_string_value(json_object_get(finding, "kind")));
    write_text("found", found);
    ck_assert_str_eq(
        shell("sort -nu found").out,
        shell(
            "grep -n '// hazard: ' \"$SOURCE\"/tests/programs/hazards/%s.cu | sed 's/:.*hazard://'",
            PLANTED[_i])
            .out);
    json_decref(report);
}
END_TEST

START_TEST(hazards_can_be_left_out) {
    ck_assert_int_eq(shell(EXEC "--no-hazards hazards/plain_histogram.cu").status, 0);
}
END_TEST

START_TEST(bad_usage_is_refused) {
    write_text("a.cu", "int main() {}");
    Output output = shell("PATH=$BUILD warploom exec a.cu");
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "It needs no GPU");
    ASSERT_CONTAINS(shell("warploom exec no-such-program").err, "cannot run 'no-such-program'");
    ASSERT_CONTAINS(shell("warploom exec --set kernel.blocks=3 true").err,
                    "makes its own launches");
    ASSERT_CONTAINS(shell("warploom exec --report a.cu a.cu").err, "will not be overwritten");
    ck_assert_int_eq(shell("warploom exec --report r.json sh -c 'exit 7'").status, 7);
    ck_assert_str_eq(read_text("r.json"), "{\"launches\": [\n],\n\"findings\": [],\n\"notes\": "
                                          "[],\n\"advice\": [],\n\"timeline\": [\n]}\n");
}
END_TEST

/* The other names stand in for those of the C library and of libstdc++, or are for NVTX. */
START_TEST(library_exports_only_the_runtimes_names) {
    Output output = shell(
        "cd \"$BUILD\"/runtime; for name in $(nm -D --defined-only libcudart.so.1[23] | awk '/ "
        "[A-Z] / "
        "{ print $3 }' | grep -v '^_*cuda.*@@libcudart.so.1[23]$\\|^_ZNSt28__atomic_futex'); do "
        "grep -qs \"(.*\\<$name\\>\\|\\<$name(\" \"$SOURCE\"/src/cuda/cudart/libc_*.c || echo "
        "$name; done | sort");
    ck_assert_str_eq(
        output.out,
        "InitializeInjectionNvtx2\nInitializeInjectionNvtx2\nlibcudart.so.12\nlibcudart.so.13\n");
}
END_TEST

START_TEST(runtime_with_no_exec_above_it_is_an_a100) {
    enum { MULTIPROCESSOR_COUNT = 16 };
    void *runtime = dlopen(BUILD_DIR "/runtime/libcudart.so.13", RTLD_NOW);
    ck_assert_msg(runtime, "%s", dlerror());
    int (*get_properties)(void *, int) = dlsym(runtime, "cudaGetDeviceProperties");
    int (*get_attribute)(int *, int, int) = dlsym(runtime, "cudaDeviceGetAttribute");
    char *properties = NEW(&scratch, char, 2048); /* starts with the name */
    int sms = 0;
    ck_assert(!get_properties(properties, 0) && !get_attribute(&sms, MULTIPROCESSOR_COUNT, 0));
    ck_assert_str_eq(properties, "A100");
    ck_assert_int_eq(sms, 108);
}
END_TEST

/* The linker says where NVIDIA's own library is, since nvcc may be a script that lies elsewhere. */
START_TEST(every_call_links) {
    const char *names = "nm -D --defined-only %s | awk '/ T _*cuda/ { print $3 }' | sort > %s";
    shell(names, "\"$BUILD\"/runtime/libcudart.so.13", "ours");
    write_text("a.cpp", "int main() {}");
    shell(names, "\"$(nvcc -cudart shared -Xlinker --trace a.cpp | grep -m1 libcudart.so)\"",
          "theirs");
    ck_assert_str_eq(shell("grep -c cudaMalloc@ theirs; comm -13 ours theirs").out, "1\n");
}
END_TEST

/* The last row has an nvdisasm that writes an opcode which does not exist. */
static const struct {
    const char *before, *options, *code, *err;
} CODES[] = {
    {"", "", "machine", "1 launch"},
    {"", "--set kernel.machine_code=no", "ptx", "1 launch"},
    {"", "--gpu gtx680", "ptx", "1 launch"},
    {"PATH=$BUILD", "", "ptx", "these are the times of PTX"},
    {"printf '#!/bin/sh\\n%s \"$@\" | sed s/EXIT/FROB/\\n' \"$(command -v nvdisasm)\" > nvdisasm; "
     "chmod +x nvdisasm; PATH=$PWD:$PATH",
     "", "ptx", "is timed as PTX: the machine code has a FROB"},
};

START_TEST(exec_says_which_code_it_times) {
    write_text("one.cu", "__global__ void one() {}\nint main() { one<<<1, 1>>>(); }\n");
    Output output = shell("export XDG_CACHE_HOME=$PWD; nvcc -cudart shared one.cu -o one && { %s "
                          "warploom exec %s --report report.json ./one; }",
                          CODES[_i].before, CODES[_i].options);
    ck_assert_msg(output.status == 0, "%s", output.err);
    ASSERT_CONTAINS(output.err, CODES[_i].err);
    ASSERT_CONTAINS(read_text("report.json"), text_of("\"code\": \"%s\"", CODES[_i].code));
}
END_TEST

SUITE("exec") {
    TEST(bad_usage_is_refused);
    TEST_EACH(bad_baseline_is_refused_before_the_run, BAD_BASELINES);
    TEST(library_exports_only_the_runtimes_names);
    TEST(runtime_with_no_exec_above_it_is_an_a100);
    if (!can_run("nvcc --version | grep 'release 13'",
                 "exec on CUDA source, as nvcc 13 is not on the PATH"))
        return;
    TEST(declarations_match_the_toolkit);
    TEST(calls_do_what_is_documented);
    tcase_add_loop_test(tests, groups_and_pipelines_run, 0, 2);
    TEST_EACH(trouble_is_named, TROUBLES);
    TEST(refused_launch_fails_unless_the_program_asks);
    if (can_run("uname -m | grep x86_64", "dropped results of launches, which only x86-64 shows"))
        TEST(refused_call_fails_only_if_its_result_is_dropped);
    TEST_EACH(copy_within_the_device_keeps_bytes_unwritten, COPIED_BYTES);
    TEST(program_that_is_ended_in_a_launch_names_the_kernel);
    TEST(program_keeps_its_input_and_its_options);
    TEST(interruption_leaves_a_report_and_nothing_else);
    TEST(saved_launch_runs_as_it_did);
    TEST(launch_in_a_pool_meets_the_l2_that_copies_left);
    TEST(baseline_shows_and_refuses_a_slowdown);
    TEST(estimate_shows_until_the_launch_has_been_played);
    TEST(scenario_takes_cuda_source);
    TEST(binary_with_no_ptx_says_why);
    TEST(visualizer_lists_the_launches);
    TEST(every_call_links);
    TEST_EACH(planted_hazard_is_found_at_its_lines, PLANTED);
    TEST(hazards_can_be_left_out);
    if (can_run("nvdisasm --version", "programs as machine code, as there is no nvdisasm")) {
        TEST_EACH(exec_says_which_code_it_times, CODES);
        TEST(advice_on_freshly_copied_data_holds);
        TEST(calls_and_printf_are_not_taken_for_arrays);
    }
}
