/* What `warploom exec` shares with our CUDA runtime in each process that it starts.
 *
 * A session is a temporary folder, which an environment variable names. Every process maps the
 * folder's control block, which holds the settings, the GPU and a few counters. The runtime adds
 * records to other files there; see launch_record.h, timeline.h and program_findings.h. */
#pragma once

#include "gpu/config.h"
#include "host/files.h"
#include "host/janitor.h"

#include <limits.h>
#include <stdatomic.h>

#define SESSION_VARIABLE "WARPLOOM_SESSION"

/* Where launches are saved as scenarios. Saving stops when one of the limits is reached. */
typedef struct {
    char folder[PATH_MAX]; /* empty for no saving */
    int64_t per_series;    /* launches of one kernel with one shape */
    int64_t launches;      /* of all kernels */
    int64_t bytes;         /* of all arrays */
} SaveLimits;

typedef struct {
    int64_t budget;           /* of timed instructions, as in a LaunchRequest */
    int64_t max_instructions; /* for each block */
    int64_t registers;        /* overrides every kernel's registers per thread, unless it is 0 */
    int threads;              /* of the host, for the functional engine */
    bool has_report;          /* each launch's record gets a JSON report */
    bool has_call_sites;      /* the timeline gets the host's waits, and the line of each entry */
    bool has_ranges;          /* the timeline gets the program's NVTX ranges */
    bool skips_hazards;
    bool times_ptx; /* even where SASS could be timed */
    SaveLimits saving;
    int64_t wanted_launch; /* it and the launches just before it are saved too; or 0 */
    char breakpoint[1024]; /* launches that meet it are saved too; or empty */
} SessionSettings;

/* Who has chosen the GPU that the program's code is compiled for. */
typedef enum {
    TARGET_BY_BUILD,   /* a Makefile or a script, which may have left it to nvcc */
    TARGET_BY_USER,    /* with a flag that `exec` has seen */
    TARGET_BY_WARPLOOM /* as near to the GPU as nvcc allows */
} TargetChooser;

typedef struct {
    char version[16]; /* of the Warploom that made the session */
    size_t size;      /* of this block, with `packed_gpu` */
    SessionSettings settings;
    int owner;             /* the id of the process that made the session */
    int native_capability; /* what -arch=native means, as 80 for sm_80 */
    TargetChooser target_chooser;

    /* The runtime counts these over all processes. */
    _Atomic int64_t launches, saved, saved_bytes, findings, threads_with_errors;
    atomic_int processes, call_sites;
    atomic_bool has_refused;     /* see session_refuse */
    char hidden_reason[1024];    /* for the refusal, if the user may not have seen it */
    atomic_bool lacks_assembler; /* a kernel was timed as PTX for want of ptxas or nvdisasm */
    atomic_bool is_stopped;      /* `exec` asks every process that runs a kernel to end */
    char running_kernel[256];    /* its name, or empty between launches */
    uint8_t packed_gpu[];        /* see packed_gpu.h; absent in a session with no folder */
} ControlBlock;

typedef struct {
    const char *folder; /* null for a program that runs with no `exec` above it */
    ControlBlock *control;
    const char *gpu_section;  /* the GPU as INI text, which each saved launch starts with */
    const char *compiler_log; /* what nvcc printed, if `exec` compiled the program; or null */
    Janitor janitor;          /* only in the owner */
} Session;

/* The settings that apply unless the user gives options. */
SessionSettings session_default_settings(void);
/* The caller ends the session, after an error too. */
void session_create(ErrorContext *errors, Session *session, const SessionSettings *settings,
                    const GpuConfig *gpu, const char *gpu_section);
/* Passes nvcc's messages on to the program, since its warnings can show a hazard. */
void session_keep_compiler_log(ErrorContext *errors, const Session *session, const char *log);
/* Returns the session that the environment names. If it names none, the result has the default
 * settings and no folder, and keeps nothing. */
Session session_join(ErrorContext *errors);
/* Appends to a file in the folder, so that the bytes of two processes never mix. A session with no
 * folder drops them. False if the disk is full. */
bool session_append(const Session *session, const char *name, const void *bytes, size_t size);
/* Empty if there is no such file. */
Bytes session_read(Arena *arena, const Session *session, const char *name);
/* Removes the folder. */
void session_end(Session *session);
/* Notes that a kernel or a program cannot be run here, or that a file cannot be written, so that
 * `exec` ends with status 2. The caller prints the reason. `exec` repeats it if a script or a build
 * tool has redirected the caller's standard error. */
void session_refuse(const Session *session, const char *reason);
