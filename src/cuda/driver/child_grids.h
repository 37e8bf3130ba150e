/* Runs the launches that a kernel has made, and theirs in turn: CUDA's dynamic parallelism.
 *
 * A grid is complete once it and all that it has launched have ended. Its children run after it, in
 * the order of their launches, each to its completion. Its tail launches come last. That order
 * suits all streams and events. In simulated time, children overlap as far as their streams allow.
 */
#pragma once

#include "cuda/driver/functions.h"
#include "cuda/driver/queue.h"

/* The function has just been launched in the stream, whose later commands follow all children. */
void child_grids_run(const CudaStream *stream, CudaFunction *function);
/* Looks for races between the command, which is being submitted for a kernel, and the kernels that
 * have led to it. */
void child_grids_check_parents(const Command *command);
