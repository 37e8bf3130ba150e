/* Finds what last wrote an element of global memory before one launch of a program.
 * earlier_writers.c explains the method. */
#pragma once

#include "cuda/session/program.h"

typedef struct {
    enum {
        WRITER_NONE,
        WRITER_LAUNCH,  /* `block` of `launch` */
        WRITER_COMMAND, /* `command`, which is a copy, a set or a library's call */
        WRITER_UNSEEN   /* the host or a launch that was not kept, some time after `launch` */
    } kind;
    int launch; /* an index of the program's launches */
    int64_t block;
    const TimelineEntry *command;
    int64_t unkept; /* the later launches that could not be looked at */
} EarlierWriter;

/* `value` is what the element holds when the launch starts, as last_writers_value gives it. Returns
 * false, with an error, if a launch does not open or `progress` stops the search. */
bool earlier_writers_find(const Program *program, int launch, AddressRange element, uint64_t value,
                          EarlierWriter *found, ProgressHook progress, Error *error);
