/* A mistake in a task must not cost the class its marks, nor give marks away. So each case first
 * runs with a kernel that does nothing, and with the model. */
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
    int64_t seconds;  /* that a submission has for a case */
} TaskValidation;

TaskCases task_validate(ErrorContext *errors, const TaskValidation *validation);
/* Whether the case still loads and runs with the kernel that does nothing. If it does not, then no
 * submission is to blame for failing it. */
bool task_case_still_runs(const Judging *judging, const Document *task, int variant, Error *error);
