/* How long an access takes: banks, coalescing, the caches, the queues and DRAM's banks.
 * Left out: address translation, coherence between SMs, and the serializing of atomics. */
#pragma once

#include "sim/state.h"

/* Both set the access's passes and its `ready`, and count it. `hold` is that of one pass. */
void time_shared(const Seat *seat, Access *access, int64_t hold);
void time_global(const Seat *seat, const Instruction *instruction, Access *access, int64_t hold);
