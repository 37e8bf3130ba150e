/* A run in words: above all, why a warp is doing what it does. */
#pragma once

#include "ui/replay/replay.h"

/* A sentence or two: what it waits for, and until when. `in_source` speaks of CUDA lines, and not
 * of instructions and registers. */
Phrase explain_warp(const Replay *run, int sm, int slot, bool in_source);
/* A few words, for the end of its row. */
enum { BRIEF_WIDTH = 23 };
Phrase explain_briefly(const Replay *run, int sm, int slot);
/* The cycle in which it issued what it now waits for, or -1. */
Cycle explain_cause_cycle(const Replay *run, int sm, int slot);
/* The instruction that a warp is shown at: the one it issues or is held by, else its next. */
int replay_shown_pc(const Replay *run, int sm, int slot);
/* "L1", "L2" or "DRAM"; just "memory" on a GPU without caches. */
const char *explain_level_name(const GpuConfig *gpu, MemoryLevel level);
/* "104 cycles", with the outcome if that is not `finished`. */
Phrase replay_total_text(const Replay *run);
