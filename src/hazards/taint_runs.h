/* Passes taints through a whole run of straight-line arithmetic. taint_runs.c explains how. */
#pragma once

#include "hazards/checker.h"

/* The current warp is about to run `count` ops from `op` on. Gives its registers the taints that
 * they will have after some of those ops, and returns after how many, which may be 0. */
int taint_runs_follow(Checker *checker, const LoweredOp *op, int count);
