/* What a scenario expects of its run, and whether the run bears it out. */
#pragma once

#include "launch/metrics.h"
#include "scenario/settings.h"

typedef struct {
    Metric metric;
    Span name, text;
    int line;
    const char *word;
    long double low, high;
} Expectation;

typedef LIST(Expectation) Expectations;

Expectations expectations_build(ErrorContext *errors, const Layer *layers, int count,
                                const Launch *launch, const Names *params);
