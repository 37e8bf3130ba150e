/* The operations that cannot run at their call, since a kernel waits for a flag.
 *
 *     wait_for<<<1, 1, 0, one>>>(flag);       // finds the flag down, and goes in the backlog
 *     use<<<1, 1, 0, one>>>(data);            // follows it there
 *     cudaMemcpyAsync(data, ..., other);      // runs at once
 *     cudaMemcpyAsync(flag, ..., other);      // runs at once, and then the two kernels do
 *
 * An operation's `run` says that it must wait by returning cudaErrorNotReady, and is called again
 * later. The backlog is looked at after each operation and in each wait of the host's. The host can
 * also raise a flag and then poll for the answer with no call at all, so while there is a backlog a
 * thread of ours looks at it too.
 *
 * When nobody is left who could release a kernel, it gets a last run, which ends as a deadlock. */
#pragma once

#include "cuda/driver/operation.h"

/* Whether the stream's next operation must follow one of the backlog. */
bool backlog_holds(const CudaStream *stream);
/* Copies the stream and the operation's arguments. */
void backlog_add(const CudaStream *stream, Operation operation);
/* Runs all that can run now. */
void backlog_advance(void);

/* Says whether what the host waits for has left the backlog. */
typedef bool BacklogGoal(const void *context);
/* A goal whose context is a Channel, or null for the whole device. */
bool backlog_is_past(const void *channel);
/* The host waits. This leaves the context meanwhile, so that other threads can make calls. */
void backlog_wait(BacklogGoal *is_reached, const void *context);
/* The host asks, and gets the goal's answer. */
bool backlog_query(BacklogGoal *is_reached, const void *context);
/* As a wait for the whole device, which also lets our thread end. */
void backlog_finish(void);
/* The operations and the thread are the parent's. */
void backlog_restart_in_child(void);

/* Whether our own thread is at work, while the program's threads go on. */
bool backlog_is_in_background(void);
/* Whether the program can start threads, which could raise a flag while another thread waits. */
bool backlog_program_has_threads(void);
