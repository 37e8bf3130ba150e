/* Independent jobs on several threads. */
#pragma once

#include <stdbool.h>

typedef struct {
    int count, threads;
    void *context;
    void (*work)(void *context, int index);
    /* Called for each job in the order of the indices, never on two threads at once. */
    void (*done)(void *context, int index);
} ThreadJobs;

void threads_run_jobs(const ThreadJobs *jobs);
/* Starts a thread that nobody joins, and that gets no signal but those of its own faults. Returns
 * false if the system refuses. */
bool threads_start_in_background(void *(*work)(void *null));
int threads_processor_count(void);
