/* The flaws of single accesses to memory. */
#pragma once

#include "advice/inquiry.h"

FlawFinder find_uncoalesced, find_bank_conflicts, find_contended_atomics, find_serial_constants;

/* Whether the instruction's accesses take more sectors or passes than they need. */
bool access_is_wasteful(Inquiry *inquiry, int pc);
/* The pcs of the loop that repeats the atomic at `pc` until it succeeds. Returns false if there is
 * none. */
bool atomic_retry_loop(const Kernel *kernel, int pc, int *first, int *last);
