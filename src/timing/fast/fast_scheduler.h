#pragma once

#include "timing/state.h"

void fast_scheduler_run(Sim *sim, Cycle now);
