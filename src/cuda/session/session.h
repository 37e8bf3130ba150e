/* What `exec` shares with the copies of our runtime below it, in however many processes.
 *
 * A session is a temporary folder, which an environment variable names. One of its files is mapped
 * by all, and holds the settings and a few counters. To another, each launch adds a line of JSON.
 */
#pragma once

#include "host/files.h"
#include "host/janitor.h"
#include "simt/warp.h"

#include <jansson.h>
#include <limits.h>
#include <stdatomic.h>

#define SESSION_VARIABLE "WARPLOOM_SESSION"

/* A launch is saved until its kernel has so many with that shape, or there are so many in all. */
typedef struct {
    char folder[PATH_MAX]; /* empty for no saving */
    int64_t per_series, launches, bytes;
} SaveLimits;

typedef struct {
    int64_t budget; /* as in a LaunchRequest */
    int64_t max_instructions;
    int64_t registers; /* for every kernel, or 0 for its own */
    int threads;
    bool has_report, skips_hazards, times_ptx;
    SaveLimits saving;
} SessionSettings;

typedef struct {
    char version[16];
    SessionSettings settings;
    pid_t owner;           /* the process that made the session */
    int native_capability; /* what -arch=native means, as 80 for sm_80 */
    _Atomic int64_t launches, saved, saved_bytes, findings, threads_with_errors;
    atomic_bool has_refused; /* a kernel or a program cannot be run here, or a file be written */
    char
        hidden_reason[1024]; /* the reason, if it went to another standard error than the owner's */
    atomic_bool lacks_assembler;
    atomic_bool is_stopped;   /* by the user */
    char running_kernel[256]; /* the name of the kernel that is being launched */
} ControlBlock;

typedef struct {
    const char *folder; /* null for a program that runs with no `exec` above it */
    ControlBlock *control;
    const char *gpu_section; /* as a scenario would say it */
    Janitor janitor;         /* only in the owner */
} Session;

/* The caller ends the session, after an error too. */
void session_create(ErrorContext *errors, Session *session, const SessionSettings *settings,
                    const char *gpu_section);
/* The one that the environment names, or else one with the usual settings that keeps nothing. */
Session session_join(ErrorContext *errors);
/* Removes the folder. */
void session_end(Session *session);
/* Makes `exec` end with status 2. The caller prints the reason, and `exec` repeats it if a script
 * or a build tool has taken that away from the user. */
void session_refuse(const Session *session, const char *reason);

typedef struct {
    int64_t number; /* from 1 */
    const char *kernel, *shape;
    Outcome outcome;
    const char *message;
    bool has_clock, is_estimated;
    double microseconds, occupancy;
    const char *bottleneck;
    const char *line, *line_text; /* the costliest, or empty */
    /* The name of its scenario in the folder for saving, or that of the last launch of the same
     * kernel and shape that has one; or empty. */
    const char *scenario;
    bool is_saved;
    json_t *report; /* or null */
} LaunchRecord;

/* False if the disk is full. */
bool session_add_record(const Session *session, const LaunchRecord *record);
/* In the order in which they ended. A record is good only during the call. */
void session_read_records(Arena *arena, const Session *session,
                          void (*visit)(void *context, const LaunchRecord *record), void *context);
