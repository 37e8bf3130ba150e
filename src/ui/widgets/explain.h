/* A run in words: above all, why a warp is doing what it does. */
#pragma once

#include "ui/replay/replay.h"

/* A sentence or two: what it waits for, and until when. `in_source` speaks of CUDA lines, and not
 * of instructions and registers. */
Phrase explain_warp(const Replay *run, int sm, int slot, bool in_source);
/* A few words, for the end of its row. */
enum { BRIEF_WIDTH = 23 };
Phrase explain_briefly(const Replay *run, int sm, int slot);

/* "L1", "L2" or "DRAM"; just "memory" on a GPU without caches. */
const char *explain_level_name(const GpuConfig *gpu, MemoryLevel level);
