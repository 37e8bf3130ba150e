/* Independent jobs on several threads. */
#pragma once

typedef struct {
    int count, threads;
    void *context;
    void (*work)(void *context, int index);
    /* Called for each job in the order of the indices, never on two threads at once. */
    void (*done)(void *context, int index);
} ThreadJobs;

void threads_run_jobs(const ThreadJobs *jobs);
int threads_processor_count(void);
