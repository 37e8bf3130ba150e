#pragma once

#include "sim/state.h"

void visit_plain_sms(Sim *sim, Cycle now);
