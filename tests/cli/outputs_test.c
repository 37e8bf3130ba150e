/* No output takes the place of a user's file, fails in silence, or stays in the temporary folder.
 */
#include "cuda/programs.h"

#define SCENARIO "[kernel]\ncode = add.s32 a, a, 1\n[expect]\nwarp_instructions = 1\n"

static const struct {
    const char *command, *file;
} OUTPUTS[] = {
    {"exec --report %s true", "report.json"}, {"run s.ini --trace %s", "trace.csv"},
    {"run s.ini --trace %s", "trace.json"},   {"check s.ini --junit %s", "junit.xml"},
    {"record s.ini -o %s", "index.html"},     {"record s.ini -o %s", "film.cast"},
};

START_TEST(output_replaces_only_its_own_kind) {
    const char *file = OUTPUTS[_i].file, *command = text_of(OUTPUTS[_i].command, file);
    write_text("s.ini", SCENARIO);
    write_text("work.h", "// a week of work\n");
    Output output = shell("ln -s work.h %s; warploom %s", file, command);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "will not be overwritten");
    ck_assert_str_eq(read_text("work.h"), "// a week of work\n");
    output = shell("rm %s; touch %s; warploom %s && warploom %s", file, file, command, command);
    ck_assert_msg(output.status == 0, "%s", output.err);
    output = shell("ln -sf /dev/full %s; warploom %s", file, command);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "No space left");
}
END_TEST

START_TEST(report_spares_what_the_command_makes) {
    ck_assert_int_eq(shell("warploom exec --report out sh -c 'echo results > out'").status, 2);
    ck_assert_str_eq(read_text("out"), "results\n");
    Output output = shell("warploom exec --report no/such touch ran; ls");
    ASSERT_CONTAINS(output.err, "cannot write 'no/such'");
    ASSERT_LACKS(output.out, "ran");
}
END_TEST

START_TEST(report_joins_the_standard_output) {
    shell("echo first > log; warploom exec --report /dev/stdout echo second >> log");
    ck_assert_str_eq(read_text("log"),
                     "first\nsecond\n{\"launches\": [\n],\n\"findings\": "
                     "[],\n\"notes\": [],\n\"advice\": [],\n\"timeline\": [\n]}\n");
}
END_TEST

static const char *const DEATHS[] = {"KILL", "USR1", "PIPE"};

START_TEST(session_goes_however_exec_dies) {
    Output output =
        shell("mkdir tmp; TMPDIR=$PWD/tmp warploom exec sh -c 'ls tmp; kill -%s $PPID'; "
              "for i in $(seq 500); do rmdir tmp && exit; sleep 0.02; done; exit 1",
              DEATHS[_i]);
    ASSERT_CONTAINS(output.out, "warploom-");
    ck_assert_int_eq(output.status, 0);
}
END_TEST

#define SAVE EXEC "--save $here own/trouble.cu nothing"

START_TEST(save_spares_sources_and_edited_scenarios) {
    write_text("trouble.cu", "// newer work\n");
    for (int round = 0; round < 2; round++)
        ck_assert_int_eq(shell(SAVE).status, 0);
    ck_assert_str_eq(read_text("trouble.cu"), "// newer work\n");
    ASSERT_CONTAINS(shell("warploom frame 0001-fill.ini --view code").out, "numbers[threadIdx.x]");
    Output output = shell("echo '; my notes' >> 0001-fill.ini; " SAVE);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "will not be overwritten");
    ASSERT_CONTAINS(read_text("0001-fill.ini"), "; my notes");
}
END_TEST

/* The first run fills the cache. The limit is over the session's files and under the listing. */
START_TEST(save_fails_on_a_full_disk) {
    shell(EXEC "own/trouble.cu nothing");
    Output output = shell("ulimit -f 16; " SAVE);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, "File too large");
    ck_assert_str_eq(shell("find . -name '*.ini' -o -name '*.draft*'").out, "");
}
END_TEST

SUITE("outputs") {
    TEST_EACH(output_replaces_only_its_own_kind, OUTPUTS);
    if (!can_run("warploom exec true", "the outputs of exec, as the CUDA runtime is left out"))
        return;
    TEST(report_spares_what_the_command_makes);
    TEST(report_joins_the_standard_output);
    TEST_EACH(session_goes_however_exec_dies, DEATHS);
    if (!can_run("nvcc --version | grep 'release 13' && nvdisasm --version",
                 "saved launches, as nvcc 13 or nvdisasm is not on the PATH"))
        return;
    TEST(save_spares_sources_and_edited_scenarios);
    TEST(save_fails_on_a_full_disk);
}
