#include "host/malloc_tuning.h"

#include <pthread.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* glibc comes to these very thresholds by itself, once a program has freed a block of 32 MiB. */
static void raise_thresholds(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void malloc_tuning_keep_freed_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, raise_thresholds);
}
