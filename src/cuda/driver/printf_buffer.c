#include "cuda/driver/printf_buffer.h"

#include "host/allocation.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_HELD_BYTES = 1 << 20 };

static struct {
    char *text;
    size_t size;
    FILE *file;
} held;

__attribute__((destructor)) void print_held_output(void) {
    if (!held.file)
        return;
    fclose(held.file);
    held.file = NULL;
    fwrite(held.text, 1, held.size, stdout);
    fflush(stdout);
    free(held.text);
}

void hold_output(Printed printed) {
    if (printed.bytes == 0)
        return;
    if (!held.file && !(held.file = open_memstream(&held.text, &held.size)))
        allocation_fail();
    fwrite(printed.text, 1, printed.bytes, held.file);
    if (ftell(held.file) > MOST_HELD_BYTES)
        print_held_output();
}
