/* Passes taints through arithmetic. taint_arithmetic.c explains how. */
#pragma once

#include "hazards/checker.h"

/* Sets the taints of the current instruction's results in `lanes`. */
void taint_arithmetic_follow(Checker *checker, Bitmask lanes);
/* Works out the taints of an op's results from those that it reads in its sources, before the
 * current warp has come to the op. Returns false if they depend on a value that may still change.
 */
bool taint_arithmetic_foresee(const Checker *checker, const LoweredOp *op,
                              const Taint sources[MAX_VECTOR], Taint results[MAX_VECTOR]);
