/* The load/store unit: how long an instruction's accesses hold it, and when their data is back. */
#pragma once

#include "simt/memory/load_store.h"
#include "timing/state.h"

typedef struct {
    int64_t interval;
    Cycle ready;
    StallReason reason;
} IssueCost;

/* `hold` is that of one pass. Counts the requests, and gives a response for each. */
IssueCost lsu_time_accesses(Sim *sim, const Sm *sm, const WarpSlot *slot, const Op *op,
                            const Accesses *accesses, int64_t interval, MemoryResponse *responses);
/* The same for what is no ld, st, atom or red. */
IssueCost lsu_time_other_accesses(Sim *sim, const Sm *sm, WarpSlot *slot, const Op *op, Set enabled,
                                  const Accesses *accesses, int64_t interval,
                                  MemoryResponse *responses);
