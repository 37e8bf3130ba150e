/* A run in words: above all, why a warp is doing what it does. */
#pragma once

#include "ui/replay/run.h"

/* A sentence or two: what it waits for, and until when. `in_source` speaks of CUDA lines, and not
 * of instructions and registers. */
Phrase explain_warp(const Run *run, int sm, int slot, bool in_source);
/* A few words, for the end of its row. */
enum { BRIEF_WIDTH = 23 };
Phrase brief_status(const Run *run, int sm, int slot);
/* The cycle in which it issued what it now waits for, or -1. */
Cycle cause_of_wait(const Run *run, int sm, int slot);
/* The instruction that a warp is shown at: the one it issues or is held by, else its next. */
int shown_pc(const Run *run, int sm, int slot);
/* "L1", "L2" or "DRAM"; just "memory" on a GPU without caches. */
const char *level_name(const Machine *machine, Level level);
/* "104 cycles", with the outcome if that is not `finished`. */
Phrase total_text(const Run *run);
