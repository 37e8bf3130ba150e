/* Which of a kernel's repeated launches are timed, and which borrow times. */
#include "launch/series.h"
#include "support.h"

typedef struct {
    LaunchSeries *series;
    LaunchRequest request;
    Results results;
} SeriesStep;

static void run_step(ErrorContext *errors, void *context) {
    SeriesStep *step = context;
    step->results = series_run(errors, &scratch, step->series, step->request, NULL, NULL);
}

/* Every block does equal work, so a launch's instructions are in proportion to its blocks. */
static Results launch_blocks(LaunchSeries *series, int blocks, int64_t budget) {
    Trial trial = load_text("[kernel]\nthreads = 32\ncode =\n  add.u32 a, %tid.x, 1\n",
                            text_of("kernel.blocks=%d", blocks));
    SeriesStep step = {.series = series,
                       .request = {.device = trial.scenario->device,
                                   .code = &trial.scenario->lowered,
                                   .launch = &trial.scenario->launch,
                                   .budget = budget,
                                   .threads = 1}};
    Error error;
    ck_assert_msg(error_try(&scratch, &error, run_step, &step), "%s", error.message);
    trial_free(&trial);
    return step.results;
}

static bool borrows(LaunchSeries *series, int blocks) {
    return launch_blocks(series, blocks, ESTIMATE_BUDGET).is_estimated;
}

START_TEST(launches_borrow_after_8_million_timed_instructions) {
    LaunchSeries series = {.timed_instructions = 7900000};
    ck_assert(!borrows(&series, 100) && !borrows(&series, 100));
    series.timed_instructions = 7999999;
    double timed = (double)launch_blocks(&series, 100, ESTIMATE_BUDGET).totals.cycles;
    Results borrowed = launch_blocks(&series, 120, ESTIMATE_BUDGET);
    ck_assert(borrowed.is_estimated);
    ck_assert_double_eq_tol((double)borrowed.totals.cycles, 1.2 * timed, 1);
    ck_assert(!launch_blocks(&series, 100, NEVER).is_estimated);
}
END_TEST

static const struct {
    int blocks;
    bool keeps_borrowing;
} DRIFTS[] = {{124, true}, {126, false}, {76, true}, {74, false}};

START_TEST(timing_resumes_when_the_work_differs_by_a_quarter) {
    LaunchSeries series = {.timed_instructions = 7999999};
    borrows(&series, 100);
    borrows(&series, DRIFTS[_i].blocks);
    ck_assert(borrows(&series, DRIFTS[_i].blocks) == DRIFTS[_i].keeps_borrowing);
}
END_TEST

SUITE("series") {
    TEST(launches_borrow_after_8_million_timed_instructions);
    TEST_EACH(timing_resumes_when_the_work_differs_by_a_quarter, DRIFTS);
}
