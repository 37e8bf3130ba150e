/* Runs the scenarios of tests/faults. Each scenario states a rule of NVIDIA's documents, and
 * expects what follows from that rule. */
#include "support.h"

START_TEST(every_expectation_holds) {
    Output output = shell("cd \"$SOURCE/tests/faults\" && warploom check *.ini features report");
    ck_assert_msg(output.status == 0, "%s%s", output.out, output.err);
    ASSERT_CONTAINS(output.out, " passed, 0 failed");
}
END_TEST

static const struct {
    const char *name, *reason;
} REFUSED[] = {
    {"barrier-number", "numbered 0 to 15"},
    {"block-z", "limits.block_z"},
    {"grid-y", "limits.grid_y"},
    {"grid-z", "limits.grid_z"},
    {"reqntid", ".reqntid"},
    {"static-shared", "more has to be dynamic"},
};

START_TEST(launch_that_a_gpu_refuses_is_refused) {
    Output output =
        shell("warploom run \"$SOURCE/tests/faults/refused/08-%s.ini\"", REFUSED[_i].name);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, REFUSED[_i].reason);
}
END_TEST

static const struct {
    const char *file, *says, *never_says;
} REPORTS[] = {
    {"report/10-no-conflict-128", "4.0 passes each; 0.0 for bank conflicts", "Bank conflicts are"},
    {"12-global-atomic-queue", "Contended atomics are the limit: updates of one", "Idle SMs"},
    {"12-shared-atomic-queue", "Contended atomics are the limit: lanes on one",
     "Bank conflicts are"},
    {"13-constant-serializes", "Constant memory is the limit", "Bank conflicts are"},
};

START_TEST(report_names_the_real_cause) {
    Output output = shell("warploom run \"$SOURCE/tests/faults/%s.ini\"", REPORTS[_i].file);
    ASSERT_CONTAINS(output.out, REPORTS[_i].says);
    ASSERT_LACKS(output.out, REPORTS[_i].never_says);
}
END_TEST

static const struct {
    const char *code, *lacks, *has;
} FEATURES[] = {
    {"add.f16 a, 1.0, 2.0", "gtx680", "v100"},
    {"cvt.rn.bf16.f32 a, 1.0", "v100", "a100"},
    {"cp.async.wait_all", "v100", "a100"},
    {"mbarrier.init.shared.b64 [0], 1", "hd7970", "a100"},
    {"mbarrier.try_wait.parity.shared.b64 p, [0], 0", "a100", "h100"},
    {"movmatrix.sync.aligned.m8n8.trans.b16 a, 1", "v100", "a100"},
    {"movmatrix.sync.aligned.m8n8.trans.b16 a, 1", "hd7970", "toy"},
    {"tex.1d.v4.f32.s32 {a, b, c, d}, [0, {1}]", "gtx480", "gtx680"},
};

START_TEST(feature_needs_a_gpu_that_has_it) {
    char *text = text_of("[kernel]\ncode = %s\n", FEATURES[_i].code);
    ASSERT_CONTAINS(error_of(text, text_of("gpu.preset=%s", FEATURES[_i].lacks)), "test.ini:2: ");
    Trial trial = load_text(text, text_of("gpu.preset=%s", FEATURES[_i].has));
    trial_free(&trial);
}
END_TEST

SUITE("faults") {
    TEST(every_expectation_holds);
    TEST_EACH(launch_that_a_gpu_refuses_is_refused, REFUSED);
    TEST_EACH(report_names_the_real_cause, REPORTS);
    TEST_EACH(feature_needs_a_gpu_that_has_it, FEATURES);
}
