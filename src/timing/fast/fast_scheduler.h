#pragma once

#include "timing/state.h"

void visit_plain_sms(Sim *sim, Cycle now);
