/* Whole CUDA programs, which check their own results and print their .out file. */
#include "cuda/programs.h"

#define INSTALL                                                                                    \
    "make -s -C \"$BUILD\" install-exec install-runtimePROGRAMS install-runtimeSCRIPTS "           \
    "prefix=\"$PWD/prefix\" >&2 && "                                                               \
    "PATH=$PWD/prefix/bin:$PATH; "

/* The first four also run with CUDA 12. */
static const char *const PROGRAMS[] = {
    "saxpy_retry",    "memory_kinds",    "constant_filter",       "stream_chunks",
    "above_average",  "bfs_levels",      "big_shared_scan",       "expression_trees",
    "mma_async_tile", "pitched_texture", "three_ways_to_combine", "thrust_and_cub",
    "wmma_layer"};
enum { SIMPLE_PROGRAMS = 4 };

static char *expected_of(const char *name) {
    return read_text(source_path(text_of("tests/programs/%s.out", name)));
}

START_TEST(program_prints_its_output_through_an_installed_copy) {
    assert_output(shell(INSTALL EXEC "%s.cu", PROGRAMS[_i]), expected_of(PROGRAMS[_i]));
}
END_TEST

START_TEST(program_runs_with_cuda_12) {
    const char *start = "PATH=$CUDA_12/bin:$PATH; " EXEC;
    if (_i < SIMPLE_PROGRAMS)
        assert_output(shell("%s %s.cu", start, PROGRAMS[_i]), expected_of(PROGRAMS[_i]));
    else
        assert_output(shell("%s --nvcc -I../../src own/headers.cu", start),
                      "A100 8.0 with 108 SMs\n");
}
END_TEST

static const char *const BUILDS[] = {"-O2", "-rdc=true -gencode arch=compute_80,code=sm_80"};

START_TEST(unchanged_makefile_builds_and_runs) {
    Output output =
        shell("cp \"$SOURCE\"/tests/programs/heat_plate/* . && warploom exec --save saved "
              "sh -c 'make -s NVCCFLAGS=\"%s\" && ./app'",
              BUILDS[_i]);
    assert_output(output, read_text("expected.out"));
    ASSERT_CONTAINS(output.err, " jacobi ");
    ASSERT_CONTAINS(output.err, "plate.cu:11");
    ASSERT_CONTAINS(shell("rm *.cu && PATH=$BUILD warploom check saved").out,
                    "28 passed, 0 failed");
}
END_TEST

SUITE("programs") {
    if (can_run("\"$CUDA_12/bin/nvcc\" --version | grep 'release 12'",
                "programs from CUDA 12, as CUDA_12 names no such toolkit"))
        tcase_add_loop_test(tests, program_runs_with_cuda_12, 0, SIMPLE_PROGRAMS + 1);
    if (!can_run("nvcc --version | grep 'release 13'",
                 "whole CUDA programs, as nvcc 13 is not on the PATH"))
        return;
    tcase_add_loop_test(tests, program_prints_its_output_through_an_installed_copy, 0,
                        runs_slow_variants("the larger whole programs") ? COUNT(PROGRAMS)
                                                                        : SIMPLE_PROGRAMS);
    TEST_EACH(unchanged_makefile_builds_and_runs, BUILDS);
}
