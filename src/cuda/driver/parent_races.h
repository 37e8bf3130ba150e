/* Finds races between a kernel and what it launches.
 *
 * Children run here after their parent has ended, but on a GPU a child may start at its launch. So
 * a parent that has launched anything is run once more, to log each access with its moment. In
 *
 *     data[i] = 1;                             // by all threads
 *     if (i == 0) child<<<1, 256>>>(data);
 *     total = data[0];
 *
 * the child can race with the load, which comes after the launch. It can also race with the stores
 * of other warps, since no barrier lies between those and the launch. A kernel with atomics, fences
 * or volatile accesses may order its threads by them, so only its later accesses count. */
#pragma once

#include "cuda/driver/functions.h"
#include "cuda/driver/queue.h"

typedef struct ParentLog ParentLog;

/* For a launch that has just finished, and found memory as `before`. Null if it has made no call.
 */
ParentLog *parent_log_record(const CudaFunction *function, const Launch *launch,
                             const MemorySnapshot *before);
void parent_log_free(ParentLog *log);
/* Checks a command that follows from the parent's call with this index in the mailbox. */
void parent_log_check(const ParentLog *log, int call, const Command *command);
