/* The table that accounts for all of a program's time, from its first command to its last. */
#pragma once

#include "cuda/session/timeline.h"

/* X(ID, label). The rows add up to the whole time, since the overlap is negative. */
#define TIME_ROWS(X)                                                                               \
    X(KERNELS, "kernels")                                                                          \
    X(LIBRARIES, "library calls (modelled)")                                                       \
    X(PINNED_TO_GPU, "copies to the GPU, pinned")                                                  \
    X(PAGEABLE_TO_GPU, "copies to the GPU, pageable")                                              \
    X(PINNED_TO_HOST, "copies to the host, pinned")                                                \
    X(PAGEABLE_TO_HOST, "copies to the host, pageable")                                            \
    X(WITHIN_GPU, "copies within the GPU")                                                         \
    X(WITHIN_HOST, "copies within the host")                                                       \
    X(SETS, "memsets")                                                                             \
    X(MIGRATIONS, "migrations of managed memory")                                                  \
    X(MAPPED, "accesses to mapped memory")                                                         \
    X(LAUNCHING, "the cost of launches")                                                           \
    X(WAITING, "waiting for the host")                                                             \
    X(OVERLAP, "saved by overlap")

typedef enum {
#define X(id, label) TIME_##id,
    TIME_ROWS(X)
#undef X
        TIME_ROW_COUNT
} TimeRowKind;

typedef struct {
    int64_t count, bytes;
    double microseconds;
    bool is_estimated;
} TimeRow;

typedef struct {
    TimeRow rows[TIME_ROW_COUNT];
    double microseconds;
} TimeTable;

TimeTable time_table_of(const Timeline *timeline);
/* Leaves out the rows that are empty, and prints nothing if all are. */
void time_table_print(FILE *out, const TimeTable *table);
