/* Our cuBLAS and cuRAND, and the parts of the runtime that docs/libraries.md describes. */
#include "cuda/programs.h"

/* The program is C, which nvcc compiles quickly. */
#define BUILD "nvcc \"$SOURCE/tests/programs/own/libraries.c\" -lcublas -lcublasLt -lcurand -lm"

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* The usual toolkit for CUDA 13 has NVIDIA's headers and libraries, and that for CUDA 12 gets ours.
 */
START_TEST(libraries_compute_and_tell_of_misuse) {
    Output output =
        shell("%s warploom exec sh -c '" BUILD " && ./a.out'", _i ? "PATH=$CUDA_12/bin:$PATH" : "");
    assert_output(output, "done\n");
    ck_assert_int_eq(count_of(output.err, "cublasGemmEx with these types is not supported"), 1);
    ASSERT_CONTAINS(output.err, "the leading dimension of A is less than its number of rows");
    ASSERT_CONTAINS(output.err, "modelled");

    output = shell("warploom exec ./a.out overrun");
    ck_assert_int_eq(output.status, 3);
    ck_assert_str_eq(output.out, "done\n");
    ASSERT_CONTAINS(output.err, "x needs 16 bytes, but its allocation has only 12 bytes");
    ASSERT_CONTAINS(output.err, "libraries.c:");

    output = shell("warploom exec ./a.out race");
    ck_assert_int_eq(output.status, 3);
    ASSERT_CONTAINS(output.err, "race: cublasSscal in stream 1 updates byte 0");
}
END_TEST

START_TEST(call_that_we_lack_says_so_once) {
    write_text("a.c", "int cublasZtrsm_v2(void);\n"
                      "int main(void) { return cublasZtrsm_v2() + cublasZtrsm_v2(); }\n");
    Output output = shell("warploom exec sh -c 'nvcc a.c -lcublas && ./a.out'");
    ck_assert_int_eq(output.status, 2 * 15);
    ck_assert_int_eq(count_of(output.err, "cublasZtrsm_v2 is not supported"), 1);
}
END_TEST

START_TEST(library_that_is_not_linked_gets_its_flag_named) {
    write_text("a.cu", "extern \"C\" int cublasCreate_v2();\nint main() { cublasCreate_v2(); }\n");
    Output output = shell("warploom exec a.cu");
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "`cublasCreate_v2'; add --nvcc -lcublas\n");
}
END_TEST

START_TEST(children_surfaces_and_pools_work) {
    Output output = shell(EXEC "--nvcc -rdc=true own/features.cu");
    assert_output(output, "cudaErrorInvalidConfiguration\ndone\n");
    ASSERT_CONTAINS(output.err, "the launch of append gives cudaErrorInvalidConfiguration");

    output = shell(EXEC "--nvcc -rdc=true own/features.cu race");
    ck_assert_int_eq(output.status, 3);
    ASSERT_CONTAINS(output.err, "race: the kernel fill_row from a kernel writes byte 0");
}
END_TEST

/* By the argument of features.cu; null where nothing races. */
static const char *const PARENT_CURES[] = {NULL, "Call __syncthreads() between",
                                           "Do this before the launch", "are in different blocks",
                                           NULL};

START_TEST(child_races_with_what_its_parent_has_not_ordered) {
    Output output = shell(EXEC "--nvcc -rdc=true own/features.cu %d", _i);
    ck_assert_int_eq(output.status, PARENT_CURES[_i] ? 3 : 0);
    if (!PARENT_CURES[_i])
        return;
    ASSERT_CONTAINS(output.err, "race: the kernel fill_row writes byte 0 of 1,024 bytes of device "
                                "memory, which its parent hand_down");
    ASSERT_CONTAINS(output.err, PARENT_CURES[_i]);
}
END_TEST

SUITE("libraries") {
    if (!can_run("nvcc --version | grep 'release 13'",
                 "cuBLAS, cuRAND and child launches, as nvcc 13 is not on the PATH"))
        return;
    tcase_add_test(tests, call_that_we_lack_says_so_once);
    tcase_add_test(tests, library_that_is_not_linked_gets_its_flag_named);
    tcase_add_test(tests, children_surfaces_and_pools_work);
    TEST_EACH(child_races_with_what_its_parent_has_not_ordered, PARENT_CURES);
    if (!can_run("/sbin/ldconfig -p | grep 'lib\\(open\\|c\\|\\)blas.so'",
                 "cuBLAS and cuRAND, as there is no BLAS"))
        return;
    bool has_12 = can_run("\"$CUDA_12/bin/nvcc\" --version | grep 'release 12'",
                          "cuBLAS from CUDA 12, as CUDA_12 names no such toolkit");
    tcase_add_loop_test(tests, libraries_compute_and_tell_of_misuse, 0, 1 + has_12);
}
