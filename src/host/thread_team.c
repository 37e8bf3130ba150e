#include "host/thread_team.h"

#include <pthread.h>

enum { STACK_BYTES = 1 << 20 };

void thread_team_run(void *(*work)(void *context), void *const *contexts, int count) {
    pthread_t threads[MAX_TEAM_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int started = 0;
    for (int i = 1; i < count; i++)
        started += pthread_create(&threads[started], &attributes, work, contexts[i]) == 0;
    work(contexts[0]);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    pthread_attr_destroy(&attributes);
}
