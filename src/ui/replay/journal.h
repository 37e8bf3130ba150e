/* What the screen needs to know of the past and the engine does not keep: who issued what, and
 * when. It listens to a run, and is one block of memory that checkpoints save along with the run.
 */
#pragma once

#include "ui/replay/residency.h"

/* Why an access took longer than a plain one. */
typedef struct {
    int16_t passes, conflicts, atomic_passes; /* in shared memory */
    int16_t global_passes;
    int32_t addresses; /* of a load of constants */
    int32_t queued;    /* cycles behind other atomics */
} Serialization;

/* An instruction whose result, or whose store, may still be on its way. */
typedef struct {
    Cycle issued, moved, ready;
    int32_t pc;
    StateSpace
        space; /* SPACE_GENERIC unless it is an access; of one to two memories, the global one */
    MemoryLevel level;
    bool merged;
    Serialization repeats;
} InFlightOp;

/* Local memory lies in global memory, and takes the same way through the caches. */
INLINE bool in_flight_is_global(const InFlightOp *op) {
    return op->space == SPACE_GLOBAL || op->space == SPACE_LOCAL;
}

enum { MAX_IN_FLIGHT = 24, HISTOGRAM_BINS = 1024, TRACE_ISSUES = 256 };

/* One that has no lanes has not happened. */
typedef struct {
    Access access;
    MemoryResponse response;
    Cycle cycle;
    int pc;
} AccessNote;

typedef struct {
    InFlightOp in_flight[MAX_IN_FLIGHT]; /* those that end last; an unused one has `ready` 0 */
    AccessNote global, shared;           /* its last access to each */
    int scheduler;
    Set branch_lanes; /* at its last divergent branch */
    int branch_pc;
    int64_t block; /* that all this is about */
    int64_t issues;
    Cycle first_issue;
    Cycle trail[2]; /* the last two cycles in which its issues reached a multiple of TRACE_ISSUES */
} WarpNotes;

/* Cycles in which an SM issues nothing. So many in a row are folded in a timeline. */
enum { LEAST_FOLD = 40, FOLDS_KEPT = 24 };
typedef struct {
    Cycle first, end;
    int64_t issues_before; /* of the whole GPU */
} IdleSpan;

typedef struct {
    IdleSpan open;              /* since its last issue; it has no end yet */
    IdleSpan folds[FOLDS_KEPT]; /* a ring */
    int64_t fold_count;
} SmNotes;

/* The first and the last cycle in which a part of global memory was written, each plus 1. */
enum { WRITTEN_PARTS = 4096 };
typedef struct {
    Cycle first, last;
} WriteInterval;

/* An issue, with the warp's lanes as they were then. One with `hold` 0 has not happened. */
typedef struct {
    IssueEvent issue;
    Set live_lanes, all_lanes;
    Serialization repeats;
} IssueRecord;

/* Issues against time. When the run outgrows the bins, they merge in pairs. */
typedef struct {
    int64_t issues[HISTOGRAM_BINS];
    int64_t total;
    int shift; /* a bin holds 1 << shift cycles */
} IssueHistogram;

typedef struct {
    const Sim *sim;
    uint8_t *bytes;
    size_t size;
    int instances, dispatchers; /* in each SM */
    IssueHistogram *histogram;
    IssueRecord *dispatched, *held;
    WarpNotes *warps;
    SmNotes *sms;
    WriteInterval *written;
    uint64_t written_base;
    int written_shift; /* a part has 1 << written_shift bytes */
    Residency *residency;
    Observer observer;
} Journal;

void journal_start(Journal *journal, Sim *sim);
void journal_free(Journal *journal);

/* Null if the warp now in the slot has issued nothing yet. */
const WarpNotes *journal_warp(const Journal *journal, int sm, int slot);
/* The later of its two accesses, or null. */
const AccessNote *journal_last_access(const WarpNotes *notes);
/* When any of the global bytes from `begin` up to `end` may have been written. */
WriteInterval journal_written(const Journal *journal, uint64_t begin, uint64_t end);
/* What the dispatch unit issued in the last cycle in which its scheduler issued, or null. */
const IssueRecord *journal_dispatched(const Journal *journal, int sm, int scheduler, int order);
/* What holds one instance of a unit in this cycle, or null. */
const IssueRecord *journal_holder(const Journal *journal, int sm, int instance);
/* The instruction whose result the register awaits, or null if too many others have followed. */
const InFlightOp *journal_producer(const Journal *journal, int sm, int slot, int reg);
