/* The load/store unit: how long an instruction's accesses hold it, and when their data is back. */
#pragma once

#include "simt/memory/load_store.h"
#include "timing/state.h"

typedef struct {
    int64_t interval;
    Cycle ready;
    StallReason reason;
} IssueCost;

/* The cost of an instruction that asks nothing of memory. */
INLINE IssueCost issue_cost_fixed(int64_t interval, int64_t latency, Cycle now) {
    return (IssueCost){.interval = interval, .ready = now + latency, .reason = STALL_RESULT};
}

/* Counts one request to shared memory. */
INLINE void lsu_count_shared(LineCounts *line, int passes, int conflicts) {
    line->shared_requests++;
    line->passes += passes;
    line->conflicts += conflicts;
}

/* `hold` is that of one pass. Counts the requests, and gives a response for each. */
IssueCost lsu_time_accesses(Sim *sim, const Sm *sm, const WarpSlot *slot, const Op *op,
                            const Accesses *accesses, int64_t interval, MemoryResponse *responses);
/* The same for what is no ld, st, atom or red. */
IssueCost lsu_time_other_accesses(Sim *sim, const Sm *sm, WarpSlot *slot, const Op *op, Set enabled,
                                  const Accesses *accesses, int64_t interval,
                                  MemoryResponse *responses);
