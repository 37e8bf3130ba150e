/* Whether the whole GPU is in a deadlock. */
#pragma once

#include "timing/state.h"

/* Ends the run if no block can start and every resident one is stuck, as this warp has just got. */
void watchdog_check(Sim *sim, const Warp *latest) __attribute__((cold));
