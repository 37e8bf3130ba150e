#include "grading/task_validation.h"

static Span whole_file(const Document *task) {
    return (Span){.source = task->source};
}

/* Builds the case with the empty kernel and runs it. Null on an error. */
static Scenario *run_empty_kernel(const Judging *judging, const Document *task, int variant,
                                  Error *error) {
    Assignments assignments = judging->assignments;
    assignments.submission = SUBMIT_EMPTY_KERNEL;
    Scenario *scenario = scenario_build(task, variant, assignments, error);
    Results results;
    if (scenario && scenario_run(scenario, (LaunchRequest){.threads = 1}, &results, error))
        return scenario;
    scenario_free(scenario);
    return NULL;
}

bool task_case_still_runs(const Judging *judging, const Document *task, int variant, Error *error) {
    Scenario *scenario = run_empty_kernel(judging, task, variant, error);
    bool has_run = scenario;
    scenario_free(scenario);
    return has_run;
}

static bool expects_anything(const Scenario *scenario) {
    EACH (const Array, array, scenario->arrays)
        if (array->expect || array->expect_file)
            return true;
    return scenario->model || scenario->expectations.count;
}

typedef struct {
    Verdict verdict;
    Phrase reason; /* the first line of the details, if the kernel fails */
    double seconds;
} KernelTrial;

static KernelTrial try_kernel(Judging judging, const Document *task, int variant,
                              const char *kernel) {
    judging.assignments.submission = kernel;
    json_t *judged = case_judge(&judging, task, variant);

    KernelTrial trial = {.verdict = case_verdict(judged),
                         .reason = case_first_detail(judged),
                         .seconds = case_number(judged, "seconds")};
    json_decref(judged);
    return trial;
}

static void try_model(ErrorContext *errors, const TaskValidation *validation, int variant) {
    const Document *task = validation->task;
    const char *name = task->variants.items[variant].name;
    KernelTrial model = try_kernel(*validation->judging, task, variant, SUBMIT_MODEL);
    if (model.verdict != VERDICT_PASSED)
        error_raise(errors, whole_file(task), "the model fails the case '%s': %s", name,
                    model.reason.text);
    if (model.seconds > (double)validation->seconds)
        error_raise(errors, whole_file(task),
                    "the model itself takes %.1f seconds on the case '%s'; raise --time-limit",
                    model.seconds, name);
}

/* Returns whether the empty kernel fails the case. */
static bool validate_case(ErrorContext *errors, const TaskValidation *validation,
                          TaskCase *task_case) {
    const Judging *judging = validation->judging;
    const Document *task = validation->task;
    const char *name = task->variants.items[task_case->variant].name;
    Scenario *scenario = run_empty_kernel(judging, task, task_case->variant, errors->error);
    if (!scenario)
        error_propagate(errors);
    bool has_model = scenario->model, checks = expects_anything(scenario);
    task_case->points = scenario->points;
    for (size_t i = 0; i < COUNT(judging->outputs); i++)
        task_case->reads_output[i] =
            judging->outputs[i] && scenario_reads(scenario, judging->outputs[i]);
    scenario_free(scenario);
    if (!checks && task_case->points > 0)
        error_raise(errors, whole_file(task),
                    "the case '%s' checks nothing, so any kernel would earn its points; give it "
                    "[kernel] model, an array's 'expect' or [expect], or else 'points = 0'",
                    name);
    if (has_model)
        try_model(errors, validation, task_case->variant);
    KernelTrial empty = try_kernel(*judging, task, task_case->variant, SUBMIT_EMPTY_KERNEL);
    if (empty.verdict == VERDICT_BAD_INPUT)
        error_raise(errors, whole_file(task), "the case '%s' cannot be judged: %s", name,
                    empty.reason.text);
    return empty.verdict == VERDICT_FAILED;
}

/* Doing nothing may be right for one case, such as that of an empty input, but not for all. */
TaskCases task_validate(ErrorContext *errors, const TaskValidation *validation) {
    const Document *task = validation->task;
    const char *only = validation->only;
    TaskCases cases = {0};
    bool empty_kernel_fails = false;
    for (int variant = 0; variant < task->variants.count; variant++) {
        if (only && strcmp(only, task->variants.items[variant].name) != 0)
            continue;
        TaskCase task_case = {.variant = variant};
        empty_kernel_fails |= validate_case(errors, validation, &task_case);
        *APPEND(errors->arena, cases) = task_case;
    }
    if (!empty_kernel_fails && cases.count == task->variants.count)
        error_raise(
            errors, whole_file(task),
            "this task checks nothing that a kernel has to do: an empty kernel passes every case");
    return cases;
}
