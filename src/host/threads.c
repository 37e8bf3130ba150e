#include "host/threads.h"

#include "base/bits.h"
#include "host/allocation.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20 };

typedef struct {
    const ThreadJobs *jobs;
    pthread_mutex_t lock;
    bool *finished;
    int started, reported;
} ThreadPool;

static void *work_until_none_left(void *context) {
    ThreadPool *pool = context;
    const ThreadJobs *jobs = pool->jobs;
    pthread_mutex_lock(&pool->lock);
    while (pool->started < jobs->count) {
        int index = pool->started++;
        pthread_mutex_unlock(&pool->lock);
        jobs->work(jobs->context, index);
        pthread_mutex_lock(&pool->lock);
        pool->finished[index] = true;
        while (pool->reported < jobs->count && pool->finished[pool->reported])
            jobs->done(jobs->context, pool->reported++);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void threads_run_jobs(const ThreadJobs *jobs) {
    ThreadPool pool = {.jobs = jobs,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .finished = allocation_zeroed(jobs->count, sizeof(bool))};
    pthread_t *helpers = allocation_zeroed(jobs->threads, sizeof(pthread_t));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int count = 0;
    while (count + 1 < MIN(jobs->threads, jobs->count) &&
           pthread_create(&helpers[count], &attributes, work_until_none_left, &pool) == 0)
        count++;
    work_until_none_left(&pool);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    pthread_attr_destroy(&attributes);
    free(helpers);
    free(pool.finished);
}

bool threads_start_in_background(void *(*work)(void *null)) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGTRAP, SIGFPE, SIGILL};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, work, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

int threads_processor_count(void) {
    return (int)MAX(1, sysconf(_SC_NPROCESSORS_ONLN));
}
