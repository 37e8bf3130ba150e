/* Describes how the settings of two scenarios differ, for the headings of a comparison. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    Phrase summary;   /* as in "gpu.policy (oldest / round-robin)" */
    Phrase labels[2]; /* a short name for each scenario */
} ScenarioDiff;

ScenarioDiff scenario_diff(const Scenario *first, const Scenario *second);
/* The size of a grid or a block as a setting would give it: "x", "x, y" or "x, y, z". */
Phrase scenario_diff_size_text(const int64_t size[3]);
