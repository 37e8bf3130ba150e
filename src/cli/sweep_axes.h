/* The KEY=VALUES operands of a sweep. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *key;
    Words values;
} Axis;

typedef struct {
    Axis *items;
    int count, runs;
} Axes;

Axes axes_parse(ErrorContext *errors, const char *const *operands, int count, const Names *params);
/* The value on one axis in one run. The last axis changes fastest. */
const char *axis_value(const Axes *axes, int axis, int run);
