#include "host/allocation.h"

#include "base/bits.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void allocation_fail(void) {
    fputs("warploom: out of memory\n", stderr);
    exit(2);
}

static void *or_exit(void *memory) {
    if (!memory)
        allocation_fail();
    return memory;
}

void *allocation_zeroed(size_t count, size_t size) {
    return or_exit(calloc(MAX(count, 1), MAX(size, 1)));
}

static void leave(__attribute__((unused)) void *context) {
    allocation_fail();
}

Arena allocation_arena(void) {
    return (Arena){.on_out_of_memory = {leave, NULL}};
}

char *allocation_clean_text(const char *text) {
    return or_exit(text_clean(text));
}
