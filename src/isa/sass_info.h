/* What a kernel of NVIDIA's machine code has beyond one of PTX. */
#pragma once

#include "isa/types.h"

enum { INSTRUCTION_BYTES = 16, SCOREBOARD_BARRIERS = 6, NO_SCOREBOARD_BARRIER = 7 };

/* The compiler's part in scheduling. The hardware has no other scoreboard: a result of fixed
 * latency is covered by the stall count, and any other raises a counter until it is in. */
typedef struct {
    uint8_t stall; /* cycles before the warp may issue again */
    bool yields;   /* the scheduler then prefers another warp */
    uint8_t write_barrier,
        read_barrier;  /* raised until the result is in, and until the sources are read */
    uint8_t wait_mask; /* a bit for each counter that must be zero first */
    uint8_t depbar_barrier,
        depbar_count; /* a counter that must only be down to so many, for DEPBAR */
} ControlBits;

/* A word of the constant banks that only a launch knows. */
typedef struct {
    enum {
        PATCH_SPECIAL,    /* number `index` */
        PATCH_ADDRESS,    /* that of symbol `index`, in two words */
        PATCH_CONTENTS,   /* all of that symbol */
        PATCH_PARAMETERS, /* all of them */
        PATCH_STACK,      /* where a thread's stack starts */
        PATCH_SCRATCH     /* where the shared memory of cooperative groups lies */
    } kind;
    int index;
    int64_t offset;
} ConstantPatch;

typedef struct {
    int chip; /* 80 for sm_80 */
    const struct Kernel *ptx;
    int registers;
    /* The constant banks, one after the other. They take the place of the parameters. */
    uint8_t *banks;
    int64_t bank_bytes;
    LIST(ConstantPatch) patches;
    /* Shared memory that counts as the SM's own: before the kernel's, and after it. */
    int64_t shared_start, scratch_bytes;
    bool may_spin; /* it has a YIELD */
    /* Registers that stand for waits. A counter has `depth` in a row: for all that raised it, for
     * all but the newest, and so on. */
    int stall_register;
    struct {
        int first, depth;
    } scoreboard_barriers[SCOREBOARD_BARRIERS];
} SassInfo;

/* The counter that a register stands for, or -1. */
INLINE int scoreboard_barrier_of(const SassInfo *sass, int reg) {
    for (int barrier = 0; barrier < SCOREBOARD_BARRIERS; barrier++)
        if ((unsigned)(reg - sass->scoreboard_barriers[barrier].first) <
            (unsigned)sass->scoreboard_barriers[barrier].depth)
            return barrier;
    return -1;
}
