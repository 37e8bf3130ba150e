/* The hazard checker: races, uses of uninitialized memory, misused barriers, and stray accesses.
 * It listens to a run of the values engine, so its verdict depends on no policy and no timing. */
#pragma once

#include "functional/functional.h"

#define HAZARDS(X)                                                                                 \
    X(RACE, race) X(UNINITIALIZED, uninitialized) X(BARRIER, barrier) X(BOUNDS, bounds)

typedef enum {
#define X(id, name) HAZARD_##id,
    HAZARDS(X)
#undef X
        HAZARD_KINDS,
    HAZARD_NOTE = HAZARD_KINDS /* worth a word, but no finding */
} HazardKind;

extern const char *const HAZARD_NAMES[HAZARD_KINDS + 1];

/* One for each kind and pair of lines, with the details of the first time. For a race that is the
 * first between threads as far apart as any, since those decide the cure. */
typedef struct {
    HazardKind kind;
    const char *message;
    int pcs[2]; /* in the PTX; the second is -1 if there is only one */
    int64_t count;
    const SourceLocation
        *caller; /* the line of host code that has launched a library's kernel, or null */
    /* Who came to pcs[0] then, and with which address, unless the space is generic. */
    int64_t block;
    int warp;
    StateSpace space;
    uint64_t address;
} Finding;

typedef struct {
    LIST(Finding) list; /* with the notes */
    int counts[HAZARD_KINDS], total;
    bool is_whole; /* or the run came to its limit of instructions */
} Findings;

typedef struct {
    FunctionalResult work;
    const Findings *findings;
} CheckedRun;

/* Runs the launch, as functional_run does. It may have to go back to `before`, a fork of the memory
 * as it is now, and run it again; with `skips_endless`, not if it came to its limit. The findings
 * lie in the loader's arena. */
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
