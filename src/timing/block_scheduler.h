/* The block scheduler, which opens each cycle: it retires finished blocks, and then starts waiting
 * blocks on SMs that have room. */
#pragma once

#include "timing/state.h"

void block_scheduler_retire(Sim *sim, Cycle now);
void block_scheduler_start(Sim *sim, Cycle now);
/* Called once no warp of the block has an instruction left, as it is then known when the block will
 * leave. */
void block_scheduler_note_finish(Sim *sim, Sm *sm, const BlockSlot *block_slot, Cycle now);
