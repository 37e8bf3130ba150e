/* Files that earlier releases shipped or saved open whole. Those in tests/released never change. */
#include "support.h"

static const char *const RELEASES[] = {"0.1.0", "0.2.0"};

static char *release_folder(int index) {
    return source_path(text_of("tests/released/%s", RELEASES[index]));
}

/* `check` runs each variant against its expectations, and reaches each step. */
START_TEST(lessons_give_the_figures_that_they_gave) {
    Output output = shell("warploom check '%s'", release_folder(_i));
    ck_assert_msg(output.status == 0, "%s%s", output.out, output.err);
    ASSERT_CONTAINS(output.out, _i ? "race.ini [barrier]" : "cuda-saxpy.ini");
}
END_TEST

START_TEST(a_gpu_keeps_every_setting) {
    Output lost = shell("settings() { awk '/^\\[/ { section = $0 } /=/ { print section $0 }'; }\n"
                        "settings <'%1$s/gpu.ini' >old && warploom gpu '%1$s/gpu.ini' | settings "
                        ">new && test $(wc -l <old) -gt 50 && ! grep -vxFf new old",
                        release_folder(_i));
    ck_assert_msg(lost.status == 0, "%s%s", lost.out, lost.err);
}
END_TEST

/* Both themes have `title = 231 on 24 bold` and `text = 252 on 233`. */
START_TEST(a_theme_gives_its_colours) {
    Output output =
        shell("warploom frame policy --color --theme '%s/theme.ini'", release_folder(_i));
    ASSERT_CONTAINS(output.out, "1;38;5;231;48;5;24m");
    ASSERT_CONTAINS(output.out, "38;5;252;48;5;233m");
}
END_TEST

START_TEST(a_task_gives_the_marks_that_it_gave) {
    Output output = shell("cd '%s/task' && warploom grade task.ini model.ptx starter.ptx --csv",
                          release_folder(1));
    ASSERT_CONTAINS(output.out, "model.ptx,10,10,0,");
    ASSERT_CONTAINS(output.out, "starter.ptx,6,10,0,");
}
END_TEST

/* The launch of app.cu has a texture, constants, a structure, and pointers in its data. */
START_TEST(a_saved_launch_computes_what_its_program_did) {
    Trial trial = run_file(text_of("%s/launch/0001-blend.ini", release_folder(1)),
                           _i ? "kernel.machine_code=no" : "");
    for (int block = 0; block < 2; block++)
        for (int i = 0; i < 32; i++) {
            float expected = (float)((31 - i) * 2 + 1) * 0.5F + 100 + (float)block;
            uint32_t bits = 0;
            memcpy(&bits, &expected, sizeof bits);
            ck_assert_uint_eq(element(&trial, "data_2", block * 32 + i), bits);
        }
    trial_free(&trial);
}
END_TEST

SUITE("released") {
    TEST_EACH(lessons_give_the_figures_that_they_gave, RELEASES);
    TEST_EACH(a_gpu_keeps_every_setting, RELEASES);
    TEST_EACH(a_theme_gives_its_colours, RELEASES);
    TEST(a_task_gives_the_marks_that_it_gave);
    tcase_add_loop_test(tests, a_saved_launch_computes_what_its_program_did, 0, 2);
}
