/* What a program's commands did, and when. The runtime appends entries to a file of the session as
 * they end, and `exec` reads the file when the program has ended. */
#pragma once

#include "cuda/session/call_sites.h"
#include "functional/byte_box.h"

/* X(ID, name). A `library` entry is a call of cuBLAS or the like, whose time is modelled. A
 * `mapped` entry follows a kernel, and is the further time that its accesses to host memory take.
 * The kinds from WAIT on are no commands: a wait of the host, and a range that it marks with NVTX.
 */
/* clang-format off */
#define TIMELINE_KINDS(X) \
    X(LAUNCH, launch) X(LIBRARY, library) X(COPY, copy) X(SET, set) X(MIGRATION, migration) \
    X(MAPPED, mapped) X(WAIT, wait) X(RANGE, range)
/* clang-format on */

typedef enum {
    TIMELINE_NONE,
#define X(id, name) TIMELINE_##id,
    TIMELINE_KINDS(X)
#undef X
        TIMELINE_KIND_COUNT
} TimelineKind;

typedef enum {
    DIRECTION_NONE,
    DIRECTION_TO_GPU,
    DIRECTION_TO_HOST,
    DIRECTION_WITHIN_GPU,
    DIRECTION_WITHIN_HOST,
    DIRECTION_COUNT
} Direction;

extern const char *const TIMELINE_KIND_NAMES[TIMELINE_KIND_COUNT];
extern const char *const DIRECTION_NAMES[DIRECTION_COUNT];

/* Times are in simulated microseconds. */
typedef struct {
    TimelineKind kind;
    const char *name;
    int process;     /* from 1, in the order of their first commands */
    int stream;      /* 0 for the legacy default stream; the others count from 1 */
    bool is_on_host; /* it took the host's time, and belongs to no stream */
    double ready;    /* when it had been submitted, and all that it follows had ended */
    double overhead; /* the cost of its launch, which lies between `ready` and `start` */
    double start, microseconds;
    double full_load; /* the microseconds that its work would take of a fully busy GPU */
    bool is_estimated;
    int64_t launch;   /* the number of its LaunchRecord, or 0 */
    int64_t sequence; /* from 1, in the order in which the commands' work was done in memory */
    ByteBox written;  /* by a copy, a set or a library's call */
    int64_t bytes;
    Direction direction;
    bool is_pageable;    /* a copy's side on the host is not pinned */
    CallSite site;       /* of the call that asked for it */
    SourceLocation line; /* of that site, once timeline_read has been given the lines */
} TimelineEntry;

/* Sorted by `ready`. Time 0 is the first command's. Each process follows the one before it. */
typedef LIST(TimelineEntry) Timeline;

/* Entries that a process has yet to write. Starts zeroed. */
typedef struct {
    char bytes[32 << 10];
    size_t size;
} TimelineBuffer;

/* Both return false if the disk is full. */
bool timeline_buffer_add(TimelineBuffer *buffer, const Session *session,
                         const TimelineEntry *entry);
bool timeline_buffer_flush(TimelineBuffer *buffer, const Session *session);

/* `lines` are those of call_sites_read, or null. */
Timeline timeline_read(Arena *arena, const Session *session, const SourceLocation *lines);

INLINE bool timeline_is_command(const TimelineEntry *entry) {
    return entry->kind < TIMELINE_WAIT;
}
INLINE double timeline_end(const TimelineEntry *entry) {
    return entry->start + entry->microseconds;
}
