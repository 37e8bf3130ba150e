/* What is different about a kernel that a student hands in, in place of the scenario's own. */
#pragma once

#include "frontend/ptx/module.h"
#include "scenario/scenario.h"
#include "toolkit/nvcc.h"

/* Reads [kernel] headers, which may be null, and adds the files to `inputs`. */
TaskHeaders submission_headers(ErrorContext *errors, const Setting *setting, InputFiles *inputs);
/* Refuses a link that leads to one of the task's files, or to a file of another kind. */
void submission_refuse_link(ErrorContext *errors, const Scenario *task, const Setting *starter,
                            const char *path);
/* The files whose lines its feedback may show. */
const Paths *submission_quotable(Arena *arena, const char *path, const TaskHeaders *headers);

/* What a task says about the kernel that it wants. */
typedef struct {
    Span entry, args;
    const Setting *starter; /* its own [kernel] file, or null */
    Compilation compilation;
    Span place; /* of the submission */
} TaskKernel;

/* Which of the submission's kernels is meant, as an `entry`. */
Span submission_entry(ErrorContext *errors, const Scenario *task, const PtxModule *module,
                      const TaskKernel *wanted);
/* Fails unless machine code can be made for the GPU just now. */
void submission_require_assembler(ErrorContext *errors, Span place, const GpuConfig *gpu);
