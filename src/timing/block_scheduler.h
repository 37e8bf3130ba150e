/* The block scheduler: steps 1 and 2 of a cycle. */
#pragma once

#include "timing/state.h"

void retire_blocks(Sim *sim, Cycle now);
void start_blocks(Sim *sim, Cycle now);
/* No warp of the block has an instruction left, so it is known when the block will leave. */
void book_departure(Sim *sim, Sm *sm, const BlockSlot *block_slot, Cycle now);
