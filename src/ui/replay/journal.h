/* The facts about the past that the screen needs and the timed engine does not keep: which warp
 * issued what, and when. The journal observes a run. All its records lie in one block of memory,
 * which each checkpoint saves together with the engine's state. */
#pragma once

#include "ui/replay/residency.h"

/* Why a memory access was serialized, and so took longer than its latency. A pass is one round of
 * shared memory or L1, which NVIDIA's profiler calls a wavefront. */
typedef struct {
    int16_t passes;        /* all passes through shared memory */
    int16_t conflicts;     /* the passes that bank conflicts added */
    int16_t atomic_passes; /* the passes added by lanes that update one word */
    int16_t global_passes; /* the passes through L1 */
    int32_t addresses;     /* the different addresses of a constant load */
    int32_t queued;        /* the cycles that an atomic queued behind other atomics */
} Serialization;

/* An instruction whose result, or whose store, may still be on its way. */
typedef struct {
    Cycle issued;
    Cycle moved; /* when the request leaves the memory queue */
    Cycle ready; /* when the result arrives, or the store is done */
    int32_t pc;
    StateSpace space;  /* SPACE_GENERIC if it is no access; global if it touches two memories */
    MemoryLevel level; /* the slowest level that serves it */
    bool merged;       /* it joined a miss that was already outstanding */
    Serialization serialization;
} InFlightOp;

/* Local memory lies in global memory, and takes the same way through the caches. */
INLINE bool in_flight_is_global(const InFlightOp *op) {
    return op->space == SPACE_GLOBAL || op->space == SPACE_LOCAL;
}

enum { MAX_IN_FLIGHT = 24, TRACE_ISSUES = 256 };

/* A past memory access of a warp. If the access has no lanes, the note is unused. */
typedef struct {
    Access access;
    MemoryResponse response;
    Cycle cycle;
    int pc;
} AccessNote;

AccessNote journal_access_note(const IssueEvent *issue, int request);

/* The recent past of the warp in one warp slot. */
typedef struct {
    InFlightOp in_flight[MAX_IN_FLIGHT]; /* the latest to finish; `ready` is 0 if unused */
    AccessNote global, shared;           /* the warp's last access to each memory */
    int scheduler;
    Bitmask lanes;        /* the active mask at the warp's last issue */
    Bitmask branch_lanes; /* the active mask at the warp's last divergent branch */
    int branch_pc;
    int64_t block; /* the block of the warp that these notes describe */
    int64_t issues;
    Cycle first_issue;
    int last_pc;
    Cycle line_start[2]; /* when the warp came to its latest line, and to the one before */
    /* The last two cycles in which `issues` became a multiple of TRACE_ISSUES. The warp's trace
     * (see warp_trace.h) starts at the earlier cycle. */
    Cycle trace_start[2];
} WarpNotes;

/* A timeline folds an idle span of at least LEAST_FOLD cycles; see folds.h. */
enum { LEAST_FOLD = 40, FOLDS_KEPT = 24 };
/* Consecutive cycles in which an SM issues nothing. */
typedef struct {
    Cycle first, end;
    int64_t issues_before; /* the issues of the whole GPU before the span */
} IdleSpan;

typedef struct {
    IdleSpan open;              /* the span since the SM's last issue, which has no end yet */
    IdleSpan folds[FOLDS_KEPT]; /* a ring buffer of the latest spans that are long enough to fold */
    int64_t fold_count;
} SmNotes;

/* Global memory is divided into this many equal parts, and each has a WriteInterval. */
enum { WRITTEN_PARTS = 4096 };
/* The first and the last cycle in which some memory was written. Each is stored plus 1, so that 0
 * means never. */
typedef struct {
    Cycle first, last;
} WriteInterval;

/* An issue, with the warp's lanes as they were then. If its initiation interval is 0, the record is
 * unused. */
typedef struct {
    IssueEvent issue;
    Bitmask live_lanes, all_lanes;
    Serialization serialization;
} IssueRecord;

typedef struct {
    const Sim *sim;
    uint8_t *bytes; /* the one block of memory, into which the pointers below lead */
    size_t size;
    int instances, dispatchers; /* the execution pipes and the dispatch units of one SM */
    int64_t *issues;            /* of the whole GPU so far */
    IssueRecord *dispatched;    /* the last issue of each dispatch unit */
    IssueRecord *held;          /* the last issue to each execution pipe */
    WarpNotes *warps;           /* for each warp slot of each SM */
    SmNotes *sms;
    WriteInterval *written; /* for each part of global memory */
    uint64_t written_base;  /* the address of the first part */
    int written_shift;      /* a part has 1 << written_shift bytes */
    Residency *residency;
    Observer observer;
} Journal;

void journal_start(Journal *journal, Sim *sim);
void journal_free(Journal *journal);

/* Whether a warp that goes from one instruction to the other comes to a line anew. */
INLINE bool journal_starts_line(const Kernel *kernel, int from, int to) {
    return to <= from || kernel->code.items[from].source_line != kernel->code.items[to].source_line;
}

/* The notes on the warp that is now in the slot, or null if that warp has issued nothing yet. */
const WarpNotes *journal_warp(const Journal *journal, int sm, int slot);
/* The cycles between which any global byte from `begin` up to `end` may have been written. */
WriteInterval journal_written(const Journal *journal, uint64_t begin, uint64_t end);
/* What dispatch unit number `order` issued in the last cycle in which its scheduler issued, or
 * null. */
const IssueRecord *journal_dispatched(const Journal *journal, int sm, int scheduler, int order);
/* How many instructions the warp issues in this cycle, in which it must be issuing. */
int journal_issue_count(const Journal *journal, int sm, int slot);
/* The instruction that occupies one execution pipe of the SM in the current cycle, or null. */
const IssueRecord *journal_holder(const Journal *journal, int sm, int instance);
/* The instruction whose result the register awaits, or null if later instructions have pushed it
 * out of the notes. */
const InFlightOp *journal_producer(const Journal *journal, int sm, int slot, int reg);
