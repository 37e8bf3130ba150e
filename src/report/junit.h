/* The results of `check` as JUnit XML. */
#pragma once

#include "scenario/expect.h"

typedef struct {
    const char *file, *name;
    Verdict verdict;
    char *details; /* lines that say what failed */
    double seconds;
} CaseResult;

void junit_write(FILE *out, const CaseResult *cases, int count);
