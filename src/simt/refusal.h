/* Why a real GPU would not take a launch. */
#pragma once

#include "simt/launch.h"

typedef enum {
    REFUSAL_NONE,
    REFUSAL_KERNEL,       /* no launch of it can run: the assembler would reject it for this GPU */
    REFUSAL_BLOCK,        /* the block's size */
    REFUSAL_GRID,         /* the grid's size */
    REFUSAL_BOUNDS,       /* the block is not one that the kernel was compiled for */
    REFUSAL_REGISTERS,    /* of a thread or of a block */
    REFUSAL_SHARED,       /* a block's shared memory */
    REFUSAL_COOPERATIVE,  /* the blocks do not all fit at once */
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
/* The most shared bytes, static and dynamic together, that a block can have. */
int64_t refusal_shared_limit(const GpuConfig *gpu, bool opts_in);
/* Whether `lacks` may hold the word. */
bool refusal_can_lack(Span word);
