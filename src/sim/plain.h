#pragma once

#include "sim/state.h"

void visit_plain_sms(Sim *sim, Cycle now);
/* Before anyone looks at a register. */
void compute_deferred(Sim *sim);
