/* How long a request to global memory takes: the caches, the queues and DRAM's banks.
 * Left out: address translation, and coherence between SMs. */
#pragma once

#include "gpu/device.h"

/* The sectors that a request wants of one cache line. */
typedef struct {
    uint32_t line;
    uint8_t sectors;
} LineRequest;

/* In sectors. */
typedef struct {
    int64_t lookups[LEVEL_DRAM], hits[LEVEL_DRAM]; /* loaded */
    int64_t moved[LEVEL_COUNT];                    /* loaded or stored */
    /* Bytes of bandwidth that move nothing: L2 merges parts of sectors, and DRAM turns round. */
    int64_t lost[LEVEL_COUNT];
    int64_t atomic_busy_cycles; /* cycles for which the busiest atomic unit worked */
} MemoryTraffic;

/* How a request was served. */
typedef struct {
    int passes, sectors;
    int served[LEVEL_COUNT]; /* sectors */
    int merged;              /* of those, the ones that were already on their way */
    MemoryLevel slowest;
    /* Of the passes in shared memory beyond the least possible: those for different words in one
     * bank, and those for atomics on one word. */
    int conflicts, atomic_passes;
    int sharers;    /* of a global atomic: the most lanes on one address */
    int64_t queued; /* the cycles that its last turn waited for earlier ones */
    Cycle moved;    /* when its last byte has passed the queues */
    Cycle ready;
} MemoryResponse;

/* One warp's access, as it leaves its SM. */
typedef struct {
    Device *device;
    MemoryTraffic *traffic;
    int sm;
    Cache l1;
    bool loads, stores;
    bool through_l1;
    bool allocates_in_l1; /* in L1 too, as local memory does */
    int partial_sectors;  /* that a store does not fill, so that L2 must merge them */
    Cycle start;          /* on the device's clock, as the response's cycles are */
    MemoryResponse *response;
} MemoryRequest;

/* Of L2 or DRAM. A bandwidth is in bytes a cycle, and 0 for no limit. */
INLINE BandwidthQueue *hierarchy_queue(const Device *device, MemoryLevel level) {
    return level == LEVEL_L2 ? &device->state->l2_queue : &device->state->dram_queue;
}
INLINE int64_t hierarchy_bandwidth(const GpuConfig *gpu, MemoryLevel level) {
    return level == LEVEL_L2 ? gpu->l2.bandwidth : gpu->memory.bandwidth;
}

/* After hierarchy_serve: an atomic takes so many turns at the unit that has the address. */
void hierarchy_queue_atomic(const MemoryRequest *request, uint64_t address, int turns);
/* Fills in all of the response but its passes. */
void hierarchy_serve(const MemoryRequest *request, const LineRequest *transactions, int count);
/* Has the host fetch the tags that a request for this address will look at. */
void hierarchy_prefetch_tags(const Device *device, int sm, Cache l1, uint64_t address);
