/* Instructions that make no request, but whose time is not that of their class alone. */
#pragma once

#include "timing/lsu.h"

/* For a class whose `Ports` say that it varies, after the instruction has run. */
IssueCost variable_cost_of(Sim *sim, const WarpSlot *slot, const Op *op, const DispatchPort *port,
                           const Accesses *accesses);
