/* A scenario's `args`, converted to the kernel's parameters. */
#pragma once

#include "scenario/array_sections.h"

typedef struct {
    const Array *array; /* its address, or its bytes for a structure; or else null, and */
    uint64_t bits;
} Argument;

/* One for each parameter. `place` is for an error if there is no `args` at all. */
const Argument *arguments_parse(ErrorContext *errors, Span args, Span place, const Kernel *kernel,
                                const Arrays *arrays, const Names *params);
/* The bytes of the launch's parameters, once the arrays are filled. */
const uint8_t *arguments_pack(Arena *arena, const Argument *arguments, const Kernel *kernel,
                              const uint64_t *addresses);
