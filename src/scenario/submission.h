/* What is different about a kernel that a student hands in, in place of the scenario's own. */
#pragma once

#include "frontend/ptx/module.h"
#include "scenario/scenario.h"
#include "toolkit/nvcc.h"

/* Reads [kernel] headers, which may be null, and adds the files to `inputs`. */
TaskHeaders submission_headers(Loader *loader, const Setting *setting, Inputs *inputs);
/* Refuses a link that leads to one of the task's files, or to a file of another kind. */
void submission_refuse_link(Loader *loader, const Scenario *task, const Setting *starter,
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
Span submission_entry(Loader *loader, const Scenario *task, const Module *module,
                      const TaskKernel *wanted);
/* Fails unless machine code can be made for the GPU just now. */
void submission_require_assembler(Loader *loader, Span place, const Machine *machine);
