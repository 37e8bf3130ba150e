/* Validates a task before any submission is graded. A mistake in a task must not cost the class its
 * marks, nor give marks away. So each case first runs with an empty kernel, and with the model
 * solution. */
#pragma once

#include "grading/judging.h"

typedef struct {
    int variant;
    double points;
    bool reads_output[COUNT((Judging){0}.outputs)];
} TaskCase;

typedef LIST(TaskCase) TaskCases;

typedef struct {
    const Judging *judging;
    const Document *task;
    const char *only; /* the name of the one variant to grade, or null */
    int64_t seconds;  /* the time limit of a submission for one case */
} TaskValidation;

/* Returns the cases to grade, or fails if the task cannot tell right from wrong. */
TaskCases task_validate(ErrorContext *errors, const TaskValidation *validation);
/* Whether the case still loads and runs with the empty kernel. If it does not, no submission is to
 * blame for failing it. */
bool task_case_still_runs(const Judging *judging, const Document *task, int variant, Error *error);
