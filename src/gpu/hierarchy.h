/* Times a request to global memory on its way through the caches, the bandwidth queues and DRAM's
 * banks. Address translation and coherence between SMs are left out. */
#pragma once

#include "gpu/device.h"

/* The sectors that a request wants of one cache line. */
typedef struct {
    uint32_t line;
    uint8_t sectors;
} LineRequest;

/* The traffic of a run, by level and in sectors. */
typedef struct {
    int64_t lookups[LEVEL_DRAM], hits[LEVEL_DRAM]; /* loaded */
    int64_t far_hits;           /* those of L2's hits that only another partition had */
    int64_t moved[LEVEL_COUNT]; /* loaded or stored */
    /* Bytes of bandwidth that move nothing, as L2 takes in stores or merges partly written sectors,
     * and DRAM opens a row for a few bytes or turns its bus round between reads and writes. */
    int64_t lost[LEVEL_COUNT];
    int64_t atomic_busy_cycles; /* cycles for which the busiest atomic unit worked */
} MemoryTraffic;

/* How a request was served. */
typedef struct {
    int passes, sectors;
    int port_cycles;         /* for which its lines occupy the port between the SM and L2 */
    int served[LEVEL_COUNT]; /* sectors */
    int merged;              /* served sectors that an earlier request already had on their way */
    MemoryLevel slowest;     /* the level that the last sector came from */
    /* The passes in shared memory beyond the fewest possible: `conflicts` for different words in
     * one bank, and `atomic_passes` for atomics on one word. */
    int conflicts, atomic_passes;
    int sharers;    /* the most lanes of a global atomic on one address */
    int64_t queued; /* the cycles for which an atomic's last turn waited for earlier turns */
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
    bool allocates_in_l1; /* a store stays in L1 too, as one to local memory does */
    int partial_sectors;  /* sectors that a store does not fill, so that L2 must merge them */
    Cycle start;          /* on the device's clock, as the response's cycles are */
    MemoryResponse *response;
} MemoryRequest;

/* Both are for L2 or DRAM. A bandwidth is in bytes a cycle, and 0 means no limit. */
INLINE BandwidthQueue *hierarchy_queue(const Device *device, MemoryLevel level) {
    return level == LEVEL_L2 ? &device->persistent->l2_queue : &device->persistent->dram_queue;
}
INLINE int64_t hierarchy_bandwidth(const GpuConfig *gpu, MemoryLevel level) {
    return level == LEVEL_L2 ? gpu->l2.bandwidth : gpu->memory.bandwidth;
}

/* The time that an SM takes to hear from the level at which all SMs see the same values. */
INLINE int64_t hierarchy_round_trip(const Device *device) {
    return device->l2.sets ? device->gpu.l2.latency : device->gpu.memory.latency;
}

/* The number of the atomic unit that owns the address, and the cycles of one turn there. */
int64_t hierarchy_atomic_unit(const Device *device, uint64_t address);
int64_t hierarchy_atomic_turn(const Device *device, int sm, uint64_t address);
/* Called after hierarchy_serve for an atomic, which takes so many turns at the atomic unit that
 * owns the address. */
void hierarchy_queue_atomic(const MemoryRequest *request, uint64_t address, int turns);
/* Called after hierarchy_serve for a volatile load, which takes a turn at the line's atomic unit.
 */
void hierarchy_queue_poll(const MemoryRequest *request, uint32_t line);
/* Serves the lines of a request, and fills in all of its response but the passes. */
void hierarchy_serve(const MemoryRequest *request, const LineRequest *transactions, int count);
/* Leaves L2 as the SM's load or store of the sectors would, but takes no time. Returns how many
 * sectors move to or from DRAM. */
int hierarchy_warm(const Device *device, int sm, LineRequest wanted, bool stores);
/* As hierarchy_warm for a copy engine, which goes straight to the line's home partition. */
void hierarchy_warm_home(const Device *device, LineRequest wanted, bool stores);
/* Does that for all lines of a range. */
void hierarchy_copy(const Device *device, AddressRange range, bool stores);
/* Has the host fetch the line's first tags in every partition of L2. */
INLINE void hierarchy_prefetch_l2(const Device *device, uint32_t line) {
    for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++)
        __builtin_prefetch(cache_set(device_l2_partition(device, partition), line));
}
/* Has the host fetch the tags that a request for this address will look at. */
void hierarchy_prefetch_tags(const Device *device, int sm, Cache l1, uint64_t address);
