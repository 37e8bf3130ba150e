/* Decodes each instruction of a kernel once, into the few fields that the fast path needs. */
#pragma once

#include "timing/state.h"

/* How the fast path issues an instruction; issue_paths_inline.h explains each. */
typedef enum {
    ISSUE_PATH_GENERAL,  /* through issue.h */
    ISSUE_PATH_ACCESS,   /* a load, store or atomic in straight-line code */
    ISSUE_PATH_CHAINED,  /* a deferred load of an open chain; it must come right after ACCESS */
    ISSUE_PATH_STRAIGHT, /* deferred arithmetic in straight-line code */
    ISSUE_PATH_COUNT
} IssuePath;

_Static_assert((MAX_PIPES * FAST_SCHEDULERS + 1) * ISSUE_PATH_COUNT <= UINT8_MAX, "an IssueTag");

INLINE IssueTag issue_tag_make(size_t group, IssuePath path) {
    return (IssueTag)(group * ISSUE_PATH_COUNT + path);
}
INLINE size_t issue_tag_group(size_t tag) {
    return tag / ISSUE_PATH_COUNT;
}
INLINE IssuePath issue_tag_path(size_t tag) {
    return (IssuePath)(tag % ISSUE_PATH_COUNT);
}

/* All that the fast path needs to issue one instruction, in one line of the host's cache. */
typedef struct DecodedOp {
    _Alignas(64) const LoweredOp *op;
    LineCounts *line;
    int32_t interval, latency;              /* copied from the op's DispatchPort */
    int32_t dependences[USUAL_DEPENDENCES]; /* copied from the op */
    IssueTag issue_tags[FAST_SCHEDULERS];   /* by scheduler */
    int32_t lowest, highest; /* the offsets of the chain's later loads, counted from this load's */
    int8_t pipe;             /* or -1 if the op needs none */
    int8_t chain;            /* or -1 if the op is in none */
    uint8_t continues_chain; /* the chain as a bit, or 0 for its first load */
    Awaits awaits;           /* copied from the op */
    bool ends_deferred_run;  /* the next instruction cannot be deferred */
    bool writes_shared;      /* it may store to shared memory */
    /* It sets only the scoreboard entry dependences[0]: that of its one result in PTX, and that of
     * the stall count in SASS. */
    bool sets_one_entry;
    uint8_t stall;       /* copied from the control bits of SASS */
    bool yields;         /* copied from the control bits too */
    bool reads_constant; /* through the constant cache */
} DecodedOp;

/* Enables the fast path, if the GPU and the kernel allow it. The run's state must be allocated. */
void decode_kernel(Sim *sim, Arena *arena);

INLINE const DecodedOp *decoded_op_next(const Sim *sim, const WarpSlot *slot) {
    return &sim->fast.ops[slot->warp.top.pc];
}

/* Enters the warp among the waiters for the pipe group of its next instruction, whose tag this is.
 */
INLINE void fast_wait_for_pipe(Sm *sm, const WarpSlot *slot, size_t tag) {
    size_t number = slot->number;
    sm->group_waiters[issue_tag_group(tag)] |= bit((int)number);
    sm->fast.issue_tags[number] = (IssueTag)tag;
}

/* The form of fast_wait_for_pipe for a warp that comes from the general path. That warp may have
 * jumped, so its chains close. If it has diverged, it stays on the general path. */
INLINE void fast_resume_warp(const Sim *sim, Sm *sm, WarpSlot *slot) {
    IssueTag tag = decoded_op_next(sim, slot)->issue_tags[slot->scheduler];
    fast_wait_for_pipe(sm, slot,
                       slot->warp.depth ? issue_tag_make(issue_tag_group(tag), ISSUE_PATH_GENERAL)
                                        : tag);
    slot->fast.open_chains = 0;
}
