#pragma once

#include "simt/lower/lower.h"

/* The loop over 32 lanes for the op in that form, or null if the form is too rare to have one. */
ComputeFunction *vector_loop_find(const Op *op, Modifiers modifiers);
