/* The race check for four lanes at a time, where each touches one cell of its own. */
#pragma once

#include "hazards/checker.h"

enum { QUAD_LANES = 4 };

/* Checks and records an access, quad by quad from `first` on, for as long as that finds no
 * race and needs no vector clock. Returns the lane at which it has stopped. `epoch` is that of lane
 * 0. */
int quads_check(Checker *checker, const Access *access, AccessKind kind, uint64_t epoch, int first);
