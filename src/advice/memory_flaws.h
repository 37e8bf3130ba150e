/* The flaws of single accesses to memory. */
#pragma once

#include "advice/inquiry.h"

FlawFinder find_uncoalesced, find_bank_conflicts, find_serial_constants;

/* Whether the instruction's accesses take more sectors or passes than they need. */
bool access_is_wasteful(Inquiry *inquiry, int pc);
