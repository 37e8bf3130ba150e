/* The hazard checker: races, uses of uninitialized memory, misused barriers, and accesses out of
 * bounds. It observes a run of the functional engine, so its verdict depends on no policy and no
 * timing. */
#pragma once

#include "functional/functional.h"

#define HAZARDS(X)                                                                                 \
    X(RACE, race) X(UNINITIALIZED, uninitialized) X(BARRIER, barrier) X(BOUNDS, bounds)

typedef enum {
#define X(id, name) HAZARD_##id,
    HAZARDS(X)
#undef X
        HAZARD_KINDS,
    HAZARD_NOTE = HAZARD_KINDS /* worth telling, but it counts as no finding */
} HazardKind;

extern const char *const HAZARD_NAMES[HAZARD_KINDS + 1];

/* There is one finding for each kind and pair of lines, with the details of its first instance. A
 * race has those of the instance whose threads are farthest apart, since that decides the cure. */
typedef struct {
    HazardKind kind;
    const char *message;
    int pcs[2]; /* its places in the PTX; pcs[1] is -1 if it has only one */
    int64_t count;
    /* The line of host code that has launched a library's kernel, or null. */
    const SourceLocation *caller;
    /* Its place, if the compiler may have left no instruction there; or null. */
    const SourceLocation *dropped_line;
    /* The warp that ran pcs[0] in that instance, and its address. With SPACE_GENERIC there is none.
     */
    int64_t block;
    int warp;
    StateSpace space;
    uint64_t address;
} Finding;

typedef struct {
    LIST(Finding) list; /* with the notes */
    int counts[HAZARD_KINDS], total;
    bool is_whole; /* false if the run came to its limit of instructions */
    /* The list is empty, and would be for any launch that makes the same accesses. Nor has the
     * launch written any byte for the first time. */
    bool holds_for_any_data;
} Findings;

extern const Findings NO_FINDINGS;

typedef struct {
    FunctionalResult work;
    const Findings *findings;
} CheckedRun;

/* Runs the launch, as functional_run does. A clean launch of independent blocks runs once, on all
 * the job's threads. For any other, if the code does not show which arrays it stores to, an
 * unchecked run finds them first, and memory then goes back to the snapshot `before`, as it does
 * before any other second run. With
 * `skips_endless`, a launch that comes to its limit in the unchecked run is not checked. */
CheckedRun hazards_find(ErrorContext *errors, const FunctionalJob *job,
                        const MemorySnapshot *before, bool skips_endless);

/* Whether an instruction of the kernel that runs, which may be machine code, is at one of a
 * finding's places. */
INLINE bool finding_is_at(const Kernel *kernel, int pc, const Finding *finding, int which) {
    int place = finding->pcs[which], source_line = kernel->code.items[pc].source_line;
    return !kernel->sass || place < 0
               ? pc == place
               : source_line >= 0 &&
                     source_line == kernel_ptx(kernel)->code.items[place].source_line;
}
