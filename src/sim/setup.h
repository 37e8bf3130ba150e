/* The first state of a run, which going back in time also needs. */
#pragma once

#include "sim/state.h"

/* From a state that is all zeros. */
void start_state(Sim *sim);
/* Gives a page of global memory its first contents again. */
void refill_page(Sim *sim, size_t page);
