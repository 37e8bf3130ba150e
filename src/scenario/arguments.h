/* Binds the `args` of a scenario's [kernel] to the parameters of a PTX kernel. */
#pragma once

#include "scenario/array_sections.h"

typedef struct {
    const Array *array; /* is passed by address, or by value for a structure; null for a number */
    uint64_t bits;      /* of a number */
} Argument;

/* Returns an argument for each parameter. An error points at `place` if there is no `args` at all.
 */
const Argument *arguments_parse(ErrorContext *errors, Span args, Span place, const Kernel *kernel,
                                const Arrays *arrays, const Names *params);
/* Lays the arguments out as the kernel's parameter space. The arrays must be filled by now. */
const uint8_t *arguments_pack(Arena *arena, const Argument *arguments, const Kernel *kernel,
                              const uint64_t *addresses);
