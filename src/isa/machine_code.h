/* What a kernel of NVIDIA's machine code has beyond one of PTX. */
#pragma once

#include "isa/types.h"

enum { INSTRUCTION_BYTES = 16, COUNTERS = 6, NO_COUNTER = 7 };

/* The compiler's part in scheduling. The hardware has no other scoreboard: a result of fixed
 * latency is covered by the stall count, and any other raises a counter until it is in. */
typedef struct {
    uint8_t stall;              /* cycles before the warp may issue again */
    bool yields;                /* the scheduler then prefers another warp */
    uint8_t on_result, on_read; /* raised until the result is in, and until the sources are read */
    uint8_t awaited;            /* a bit for each counter that must be zero first */
    uint8_t lowered, down_to;   /* a counter that must only be down to so many, for DEPBAR */
} Control;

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
} Patch;

typedef struct {
    int chip; /* 80 for sm_80 */
    const struct Kernel *ptx;
    int registers;
    /* The constant banks, one after the other. They take the place of the parameters. */
    uint8_t *banks;
    int64_t bank_bytes;
    LIST(Patch) patches;
    /* Shared memory that counts as the SM's own: before the kernel's, and after it. */
    int64_t shared_start, scratch_bytes;
    bool may_spin; /* it has a YIELD */
    /* Registers that stand for waits. A counter has `depth` in a row: for all that raised it, for
     * all but the newest, and so on. */
    int stall_register;
    struct {
        int first, depth;
    } counters[COUNTERS];
} MachineCode;

/* The counter that a register stands for, or -1. */
INLINE int counter_of(const MachineCode *machine, int reg) {
    for (int counter = 0; counter < COUNTERS; counter++)
        if ((unsigned)(reg - machine->counters[counter].first) <
            (unsigned)machine->counters[counter].depth)
            return counter;
    return -1;
}
