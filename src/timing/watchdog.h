/* Finds deadlocks of the whole GPU. */
#pragma once

#include "timing/state.h"

/* Ends the run if no block can start and every resident block is stuck. `latest` is the warp that
 * has just been found to spin. */
void watchdog_check(Sim *sim, const Warp *latest) __attribute__((cold));
