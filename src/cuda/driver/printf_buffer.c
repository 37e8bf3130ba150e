#include "cuda/driver/printf_buffer.h"

#include "host/allocation.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_HELD_BYTES = 1 << 20 };

static struct {
    char *text;
    size_t size;
    FILE *file;
} held;

__attribute__((destructor)) void printf_buffer_flush(void) {
    if (!held.file)
        return;
    fclose(held.file);
    held.file = NULL;
    fwrite(held.text, 1, held.size, stdout);
    fflush(stdout);
    free(held.text);
}

void printf_buffer_add(Printed printed) {
    if (printed.bytes == 0)
        return;
    if (!held.file && !(held.file = open_memstream(&held.text, &held.size)))
        allocation_fail();
    fwrite(printed.text, 1, printed.bytes, held.file);
    if (ftell(held.file) > MAX_HELD_BYTES)
        printf_buffer_flush();
}
