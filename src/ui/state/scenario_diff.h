/* What sets two scenarios apart. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    Phrase summary;   /* "gpu.policy (oldest / round-robin)" */
    Phrase labels[2]; /* a short name for each */
} ScenarioDiff;

ScenarioDiff scenario_diff(const Scenario *first, const Scenario *second);
/* "x", "x, y" or "x, y, z" */
Phrase scenario_diff_size_text(const int64_t size[3]);
