/* The lines of CUDA source behind PTX and machine code. */
#include "frontend/ptx/source_files.h"
#include "support.h"

static const struct {
    const char *path;
    bool is_library;
} HEADERS[] = {
    {"/opt/conda/envs/ml/bin/../targets/x86_64-linux/include/cuda_fp16.hpp", true},
    {"/opt/conda/envs/ml/include/sm_30_intrinsics.hpp", true},
    {"/opt/conda/x86_64-conda-linux-gnu/include/c++/13/bits/stl_algobase.h", true},
    {"/sw/13.0/include/cccl/cuda/std/__atomic/api/reference.h", true},
    {"/sw/11.8/include/cooperative_groups/details/helpers.h", true},
    {"C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4/include/mma.h", true},
    {"kit/include/new_in_this_release.h", true},
    {"own/include/vector_types.h", false},
    {"/home/ada/cuda-course/include/kernels.cuh", false},
    {"/home/ada/cuda/include/cuda_utils.h", false},
    {"/usr/src/app/include/cuda/kernels.cuh", false},
};

START_TEST(a_header_is_the_toolkits_by_where_it_lies) {
    write_text("a", "");
    shell("mkdir -p kit/include/crt own/include; touch kit/include/crt/host_defines.h "
          "kit/include/new_in_this_release.h own/include/vector_types.h");
    ck_assert_int_eq(ptx_source_is_library(&scratch, HEADERS[_i].path), HEADERS[_i].is_library);
}
END_TEST

/* Two instances of a template that stands on one line of a file with an accent. */
START_TEST(each_instance_keeps_its_line_under_an_accent) {
    static const char body[] = "() {\n.reg .b32 t;\n.loc 1 2 0\nmov.u32 t, %tid.x;\n"
                               "st.global.u32 [out], t;\nret;\n}\n";
    write_text("\303\274bung.cu", "\nthe only line\n");
    write_text("a.ptx", text_of(".version 7.0\n.target sm_80\n.address_size 64\n.global .u32 out;\n"
                                ".visible .entry first%s.visible .entry second%s"
                                ".file 1 \"/gone/\\303\\274bung.cu\"\n",
                                body, body));
    write_text("a.ini", "[gpu]\npreset = a100\n[kernel]\nfile = a.ptx\n");
    for (const char *const *entry = (const char *[]){"first", "second", NULL}; *entry; entry++) {
        Output output =
            shell("warploom run a.ini --set kernel.entry=%s --set kernel.machine_code=%s", *entry,
                  _i ? "yes" : "no");
        ASSERT_CONTAINS(output.out, "\303\274bung.cu:2  the only line");
    }
}
END_TEST

SUITE("source-lines") {
    TEST_EACH(a_header_is_the_toolkits_by_where_it_lies, HEADERS);
    bool has_assembler = can_run("ptxas --version && nvdisasm --version",
                                 "source lines of machine code, as there is no ptxas or nvdisasm");
    tcase_add_loop_test(tests, each_instance_keeps_its_line_under_an_accent, 0, 1 + has_assembler);
}
