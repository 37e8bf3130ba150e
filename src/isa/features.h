/* The compute capability that each instruction needs, and the features that Warploom does not
 * model. */
#pragma once

#include "isa/kernel.h"

typedef struct {
    const char *name; /* null if every GPU has the feature, or if a preset's `lacks` key decides */
    int capability;   /* the first compute capability with the feature: 75 for 7.5 */
} Feature;

/* The feature that a GPU must have to run the instruction. */
Feature feature_of(const Instruction *instruction);
/* If a mnemonic or special register needs a Hopper feature that Warploom does not model, returns
 * the feature's name. Otherwise returns null. */
const char *feature_unmodelled(Span word);
