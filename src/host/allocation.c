#include "host/allocation.h"

#include "base/bits.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void out_of_memory(void) {
    fputs("warploom: out of memory\n", stderr);
    exit(2);
}

static void *or_exit(void *memory) {
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_exit(calloc(MAX(count, 1), MAX(size, 1)));
}

static void leave(__attribute__((unused)) void *context) {
    out_of_memory();
}

Arena heap_arena(void) {
    return (Arena){.exhaustion = {leave, NULL}};
}

char *clean_copy(const char *text) {
    return or_exit(text_clean(text));
}
