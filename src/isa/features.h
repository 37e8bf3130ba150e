/* Which of NVIDIA's GPUs have an instruction. */
#pragma once

#include "isa/kernel.h"

typedef struct {
    const char *name; /* null for what every GPU has, or what a preset's `lacks` decides */
    int capability;   /* that brought it: 75 for 7.5 */
} Feature;

Feature feature_of(const Instruction *instruction);
/* What Hopper has and Warploom lacks, if the mnemonic or special register needs that; else null. */
const char *feature_unmodelled(Span word);
