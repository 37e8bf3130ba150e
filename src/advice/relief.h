/* A relief is a repair as an experiment tries it: the costs that are switched off. A new relief
 * changes nothing. */
#pragma once

#include "advice/finished_launch.h"
#include "advice/ideal_accesses.h"

/* The shares here are of the instruction's issues. */
typedef struct {
    double free_share; /* that take no time */
    /* It takes time only if one chosen lane of the warp runs it. The warp is then timed as if all
     * its threads went that lane's way. */
    bool follows_one_lane;
    AccessRewrite *rewrite; /* or null */
    double unchanged_share; /* that `rewrite` is not applied to */
} InstructionRelief;

typedef struct {
    InstructionRelief *of; /* by pc */
    LoweredCode code;      /* with a copy of the ops, for relief_retime */
    GpuConfig gpu;         /* whose limits on occupancy may be lifted */
    double block_share;    /* the repaired launch has this share of the warps */
    double sector_share;   /* and its requests have this share of the sectors */
    /* The shares of the launch's traffic and of its blocks that remain. These hold the time up,
     * whatever the experiment finds. */
    double dram_share, l2_share, start_share;
    bool ends_atomic_queue; /* the repair combines the atomics that queue in L2 */
} Relief;

Relief relief_new(Arena *arena, const FinishedLaunch *finished);
/* Times the instruction as one of another class, and returns its op. */
LoweredOp *relief_retime(Arena *arena, Relief *relief, int pc, OpClass op_class);

/* A relief at work in one run. */
typedef struct {
    const Relief *relief;
    const Memory *memory;
    double (*credits)[2]; /* by pc: toward its next free issue, and its next unchanged one */
    int64_t free_issues;
} ReliefRun;

ReliefRun relief_start(Arena *arena, const Relief *relief, const Memory *memory);
bool relief_frees_any(const Relief *relief);
/* These two serve the hooks of an Experiment. */
bool relief_is_free(ReliefRun *run, const Warp *warp);
void relief_rewrite(ReliefRun *run, const Warp *warp, Access *access);
