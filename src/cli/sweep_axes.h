/* Parses the KEY=VALUES operands of a sweep. Each is an axis, and each combination of values is a
 * run. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *key;
    Words values;
} Axis;

typedef struct {
    Axis *items;
    int count;
    int runs; /* the product of the counts of values */
} Axes;

Axes axes_parse(ErrorContext *errors, const char *const *operands, int count, const Names *params);
/* The value on one axis in one run. The last axis changes fastest. */
const char *axis_value(const Axes *axes, int axis, int run);
