/* Checks a launch against the limits of the GPU, and says why a real GPU would refuse it. */
#pragma once

#include "simt/launch.h"

typedef enum {
    REFUSAL_NONE,
    REFUSAL_KERNEL,       /* the assembler would reject the kernel itself for this GPU */
    REFUSAL_BLOCK,        /* the block's size */
    REFUSAL_GRID,         /* the grid's size */
    REFUSAL_BOUNDS,       /* the block breaks the kernel's launch bounds */
    REFUSAL_REGISTERS,    /* the registers of a thread or of a block */
    REFUSAL_SHARED,       /* a block's shared memory */
    REFUSAL_COOPERATIVE,  /* the blocks of a cooperative launch do not all fit at once */
    REFUSAL_UNCOOPERATIVE /* this GPU has no cooperative launch */
} RefusalKind;

typedef struct {
    RefusalKind kind;
    Span place; /* the instruction, if one is the cause */
    Phrase reason;
} Refusal;

/* The launch needs no data yet, and its sizes may be any numbers. `opts_in` says whether the kernel
 * has asked for more shared memory than a block gets by default. */
Refusal launch_refusal(const Launch *launch, bool opts_in);
/* Returns the most shared bytes, static and dynamic together, that a block can have. */
int64_t refusal_shared_limit(const GpuConfig *gpu, bool opts_in);
/* Whether the word may stand in GpuConfig.lacks, the list of types and opcodes that a GPU does not
 * have. */
bool refusal_can_lack(Span word);
