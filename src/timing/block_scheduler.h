/* The block scheduler: steps 1 and 2 of a cycle. */
#pragma once

#include "timing/state.h"

void block_scheduler_retire(Sim *sim, Cycle now);
void block_scheduler_start(Sim *sim, Cycle now);
/* No warp of the block has an instruction left, so it is known when the block will leave. */
void block_scheduler_note_finish(Sim *sim, Sm *sm, const BlockSlot *block_slot, Cycle now);
