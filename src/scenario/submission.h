/* The rules for loading a submission, which is a student's kernel that replaces the scenario's own.
 * The scenario is then called the task. */
#pragma once

#include "frontend/ptx/module.h"
#include "scenario/scenario.h"
#include "toolkit/nvcc.h"

/* Reads [kernel] headers, which may be null, and adds the files to `inputs`. */
TaskHeaders submission_headers(ErrorContext *errors, const Setting *setting, InputFiles *inputs);
/* Refuses a link that leads to one of the task's files, or to a file of another kind. */
void submission_refuse_link(ErrorContext *errors, const Scenario *task, const Setting *starter,
                            const char *path);
/* The files whose lines the feedback on the submission at `path` may quote. */
const Paths *submission_quotable(Arena *arena, const char *path, const TaskHeaders *headers);

/* What a task says about the kernel that it wants. */
typedef struct {
    Span entry, args;
    const Setting *starter; /* the task's [kernel] file, or null */
    Compilation compilation;
    Span place; /* of the submission */
} TaskKernel;

/* Chooses which of the submission's kernels to grade, and returns its name. */
Span submission_entry(ErrorContext *errors, const Scenario *task, const PtxModule *module,
                      const TaskKernel *wanted);
/* Fails unless NVIDIA's tools can make SASS for the GPU just now. */
void submission_require_assembler(ErrorContext *errors, Span place, const GpuConfig *gpu);
