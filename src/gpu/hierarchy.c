#include "gpu/hierarchy.h"

typedef struct {
    Cycle at;
    MemoryLevel from;
} DataArrival;

INLINE DataArrival later_of(DataArrival a, DataArrival b) {
    return b.at > a.at ? b : a;
}

/* Sends bytes through the queue of L2 or DRAM, and returns the cycle in which the last byte moves.
 */
INLINE Cycle pass_queue(const MemoryRequest *request, MemoryLevel level, int64_t bytes) {
    PersistentState *state = request->device->persistent;
    BandwidthQueue *queue = hierarchy_queue(request->device, level);
    int64_t bandwidth = hierarchy_bandwidth(&request->device->gpu, level);
    if (bandwidth == 0)
        return request->start;
    if (queue->cycle < request->start)
        *queue = (BandwidthQueue){request->start, 0};
    queue->used += bytes;
    if (queue->used > bandwidth) {
        int64_t full_cycles = queue->used > 2 * bandwidth ? (queue->used - 1) / bandwidth : 1;
        queue->cycle += full_cycles;
        queue->used -= full_cycles * bandwidth;
    }
    state->idle = MAX(state->idle, queue->cycle + 1);
    request->response->moved = MAX(request->response->moved, queue->cycle);
    return queue->cycle;
}

/* Counts the sectors as traffic, and returns their bytes. */
INLINE int64_t move_sectors(const MemoryRequest *request, MemoryLevel level, uint8_t sectors) {
    request->traffic->moved[level] += count_bits(sectors);
    return (int64_t)count_bits(sectors) << request->device->sector_shift;
}

INLINE int64_t lose_bytes(const MemoryRequest *request, MemoryLevel level, int64_t bytes) {
    request->traffic->lost[level] += bytes;
    return bytes;
}

/* Picks a line's DRAM bank or L2 partition. Unlike the sets of a cache, these get no even share of
 * a short run of lines. */
INLINE int64_t random_hash(uint32_t line, int64_t choices) {
    return cache_hash(hash_mix(0, line), choices);
}

/* A visit to a line takes at least `activate_bytes` of DRAM's bandwidth. Returns what that adds to
 * `bytes`, if they join a visit that already moves the sectors `joined`. The result is negative
 * where they fill time that the visit has paid for. */
INLINE int64_t activation_bytes(const Device *device, int64_t bytes, uint8_t joined) {
    int64_t idle =
        device->gpu.activate_bytes - ((int64_t)count_bits(joined) << device->sector_shift);
    return MAX(idle - bytes, 0) - (joined ? MAX(idle, 0) : 0);
}

INLINE DataArrival use_dram(const MemoryRequest *request, LineRequest wanted, uint8_t joined,
                            bool writes) {
    const GpuConfig *gpu = &request->device->gpu;
    PersistentState *state = request->device->persistent;
    int64_t bytes = move_sectors(request, LEVEL_DRAM, wanted.sectors);
    if (UNLIKELY(joined || bytes < gpu->activate_bytes))
        bytes += lose_bytes(request, LEVEL_DRAM, activation_bytes(request->device, bytes, joined));
    /* Between reads, the bus has to turn round for a batch of writes, and back. */
    if (writes && request->start < state->reads_until)
        bytes += lose_bytes(request, LEVEL_DRAM, bytes * gpu->write_percent / 100);
    Cycle moved = pass_queue(request, LEVEL_DRAM, bytes);
    if (!writes)
        state->reads_until = moved + 2 * gpu->memory.latency;
    request->response->served[LEVEL_DRAM] += count_bits(wanted.sectors);
    if (gpu->dram.banks) {
        DramBank *bank = &request->device->dram_banks[random_hash(wanted.line, gpu->dram.banks)];
        moved = MAX(moved, bank->free_at + (bank->wrote != writes) * gpu->dram.turnaround);
        int64_t share = gpu->dram.busy * count_bits(wanted.sectors) >>
                        (request->device->line_shift - request->device->sector_shift);
        *bank = (DramBank){moved + share, writes};
        request->response->moved = MAX(request->response->moved, moved);
        state->idle = MAX(state->idle, moved + 1);
    }
    return (DataArrival){moved + gpu->memory.latency, LEVEL_DRAM};
}

/* Takes out of `wanted` the sectors that the line has or is already getting, and returns when they
 * are there. A plain hit is there in the cycle `at`. */
INLINE DataArrival take_hits(const MemoryRequest *request, const CacheLine *line,
                             LineRequest *wanted, MemoryLevel level, Cycle at) {
    uint8_t found = wanted->sectors & line->valid;
    if (!found)
        return (DataArrival){0, level};
    wanted->sectors &= ~found;
    request->response->served[level] += count_bits(found);
    request->traffic->hits[level] += count_bits(found);
    if (!(found & line->in_flight) || line->arrives <= at)
        return (DataArrival){at, level};
    request->response->merged += count_bits(found & line->in_flight);
    return (DataArrival){line->arrives, line->source};
}

INLINE int64_t own_partition(const Device *device, int sm) {
    if (device->gpu.l2.partitions == 1)
        return 0;
    return (uint32_t)(sm * device->gpu.l2.partitions) / (uint32_t)device->gpu.sms;
}

INLINE int64_t home_partition(const Device *device, uint32_t line) {
    return device->gpu.l2.partitions == 1 ? 0 : random_hash(line, device->gpu.l2.partitions);
}

/* If a new line is about to evict a dirty one, that is written back instead, and becomes the most
 * recent. So what a kernel writes outlives what it reads. The speed of real GPUs suggests this: on
 * two arrays that are computed from each other, they keep half their hits up to 1.4 times the size
 * of L2, but on an array that is only read, they lose all hits soon past that size. */
INLINE void spare_dirty_lines(CacheLine *set, int64_t ways, uint32_t new_line) {
    for (int64_t way = 0; way < ways; way++)
        if (set[way].tag == new_line)
            return;
    for (CacheLine *oldest = &set[ways - 1]; oldest->dirty;) {
        oldest->dirty = 0;
        cache_move_to_front(set, ways, oldest->tag);
    }
}

INLINE CacheLine *l2_line(const Device *device, int64_t partition, uint32_t line) {
    Cache cache = device_l2_partition(device, partition);
    CacheLine *set = cache_set(cache, line);
    if (set->tag != line && device->gpu.dirty_ways && set[cache.shape.ways - 1].dirty)
        spare_dirty_lines(set, cache.shape.ways, line);
    return cache_touch(cache, line);
}

/* An SM asks its own partition of L2, which asks the line's home partition, which asks DRAM. */
INLINE DataArrival load_from_l2(const MemoryRequest *request, LineRequest wanted) {
    const Device *device = request->device;
    request->response->port_cycles += device->port_cycles[count_bits(wanted.sectors)];
    if (!device->l2.sets)
        return use_dram(request, wanted, 0, false);
    request->traffic->lookups[LEVEL_L2] += count_bits(wanted.sectors);
    Cycle moved = pass_queue(request, LEVEL_L2, move_sectors(request, LEVEL_L2, wanted.sectors));
    int64_t own = own_partition(device, request->sm), home = home_partition(device, wanted.line);
    CacheLine *own_line = l2_line(device, own, wanted.line);
    DataArrival arrival =
        take_hits(request, own_line, &wanted, LEVEL_L2, moved + device->gpu.l2.latency);
    uint8_t missed = wanted.sectors;
    CacheLine *home_line = missed && home != own ? l2_line(device, home, wanted.line) : NULL;
    if (home_line)
        arrival = later_of(
            arrival, take_hits(request, home_line, &wanted, LEVEL_L2,
                               moved + MAX(device->gpu.l2.far_latency, device->gpu.l2.latency)));
    request->traffic->far_hits += count_bits(missed ^ wanted.sectors);
    if (wanted.sectors) {
        uint8_t joined = cache_sectors_in_flight(home_line ? home_line : own_line, request->start);
        arrival =
            later_of(use_dram(request, wanted, joined, false),
                     later_of(arrival, (DataArrival){moved + device->gpu.l2.latency, LEVEL_DRAM}));
        if (home_line)
            cache_fill(home_line, wanted.sectors, request->start, arrival.at, arrival.from);
    }
    if (missed)
        cache_fill(own_line, missed, request->start, arrival.at, arrival.from);
    return arrival;
}

INLINE DataArrival load(const MemoryRequest *request, LineRequest wanted) {
    DataArrival arrival = {0};
    CacheLine *line = request->through_l1 ? cache_touch(request->l1, wanted.line) : NULL;
    if (line) {
        request->traffic->lookups[LEVEL_L1] += count_bits(wanted.sectors);
        arrival = take_hits(request, line, &wanted, LEVEL_L1,
                            request->start + request->device->gpu.l1.latency);
    }
    if (!wanted.sectors)
        return arrival;
    DataArrival fetched = load_from_l2(request, wanted);
    if (line)
        cache_fill(line, wanted.sectors, request->start, fetched.at, fetched.from);
    return later_of(arrival, fetched);
}

/* Marks sectors of the most recent line of a set as dirty. If the set then has more than
 * `dirty_ways` dirty lines, the least recent of them is written back, and stays as a clean line. */
INLINE void make_dirty(const Device *device, CacheLine *set, uint8_t sectors) {
    bool was_clean = !set->dirty;
    set->valid |= sectors;
    set->dirty |= sectors;
    if (!was_clean || !device->gpu.dirty_ways)
        return;
    int64_t dirty_lines = 1, oldest = 0;
    for (int64_t way = 1; way < device->l2.ways; way++) {
        dirty_lines += set[way].dirty != 0;
        oldest = set[way].dirty ? way : oldest;
    }
    if (dirty_lines > device->gpu.dirty_ways)
        set[oldest].dirty = 0;
}

/* L2 writes back. The write to DRAM is charged when a sector becomes dirty, not when it leaves.
 * An atomic has just loaded its sectors, so it does not pass the queue or count as served again. */
INLINE void store(const MemoryRequest *request, LineRequest written) {
    const Device *device = request->device;
    if (request->allocates_in_l1)
        cache_touch(request->l1, written.line)->valid |= written.sectors;
    if (!request->loads)
        request->response->port_cycles += device->port_cycles[count_bits(written.sectors)];
    uint8_t was_dirty = 0;
    if (device->l2.sets) {
        CacheLine *line = l2_line(device, home_partition(device, written.line), written.line);
        if (!request->loads) {
            int64_t bytes = move_sectors(request, LEVEL_L2, written.sectors);
            bytes += lose_bytes(request, LEVEL_L2, bytes * device->gpu.store_percent / 100);
            pass_queue(request, LEVEL_L2, bytes);
            request->response->served[LEVEL_L2] += count_bits(written.sectors & line->dirty);
        }
        was_dirty = line->dirty;
        written.sectors &= ~was_dirty;
        make_dirty(device, line, written.sectors);
    }
    if (written.sectors)
        use_dram(request, written, was_dirty, true);
    if (request->loads)
        request->response->served[LEVEL_DRAM] -= count_bits(written.sectors);
}

/* Returns the sectors that move to or from DRAM. */
INLINE uint8_t warm_from(const Device *device, int64_t own, LineRequest wanted, bool stores) {
    int64_t home = home_partition(device, wanted.line);
    CacheLine *near = l2_line(device, stores ? home : own, wanted.line);
    uint8_t missed = wanted.sectors & ~(stores ? near->dirty : near->valid);
    near->valid |= wanted.sectors;
    if (stores)
        make_dirty(device, near, wanted.sectors);
    if (stores || !missed || home == own)
        return missed;
    CacheLine *far = l2_line(device, home, wanted.line);
    uint8_t from_dram = missed & ~far->valid;
    far->valid |= missed;
    return from_dram;
}

VECTORIZED int hierarchy_warm(const Device *device, int sm, LineRequest wanted, bool stores) {
    return count_bits(device->l2.sets ? warm_from(device, own_partition(device, sm), wanted, stores)
                                      : wanted.sectors);
}

void hierarchy_warm_home(const Device *device, LineRequest wanted, bool stores) {
    if (device->l2.sets)
        warm_from(device, home_partition(device, wanted.line), wanted, stores);
}

void hierarchy_copy(const Device *device, AddressRange range, bool stores) {
    int shift = device->line_shift - device->sector_shift;
    uint64_t sector = range.address >> device->sector_shift,
             end = ((range.address + range.size - 1) >> device->sector_shift) + 1;
    while (device->l2.sets && sector < end) {
        uint64_t first = sector >> shift << shift, next = MIN(first + bit(shift), end);
        LineRequest wanted = {.line = (uint32_t)(sector >> shift),
                              .sectors =
                                  (uint8_t)(bit((int)(next - first)) - bit((int)(sector - first)))};
        hierarchy_warm_home(device, wanted, stores);
        sector = next;
    }
}

void hierarchy_prefetch_tags(const Device *device, int sm, Cache l1, uint64_t address) {
    uint32_t line = (uint32_t)(address >> device->line_shift);
    if (l1.shape.sets)
        __builtin_prefetch(cache_set(l1, line));
    if (device->l2.sets) {
        const CacheLine *set =
            cache_set(device_l2_partition(device, own_partition(device, sm)), line);
        __builtin_prefetch(set);
        __builtin_prefetch(set + device->l2.ways - 1);
    }
    __builtin_prefetch(&device->dram_banks[random_hash(line, device->gpu.dram.banks)]);
}

INLINE void serve_each(const MemoryRequest *restrict request, const LineRequest *transactions,
                       int count, bool loads, bool stores) {
    MemoryResponse *response = request->response;
    *response = (MemoryResponse){.passes = response->passes, .moved = request->start};
    DataArrival arrival = {0, LEVEL_DRAM};
    for (int i = 0; i < count; i++) {
        response->sectors += count_bits(transactions[i].sectors);
        if (loads)
            arrival = later_of(arrival, load(request, transactions[i]));
        if (stores && (!loads || request->device->l2.sets))
            store(request, transactions[i]);
    }
    if (stores && request->partial_sectors && request->device->l2.sets)
        pass_queue(request, LEVEL_L2,
                   lose_bytes(request, LEVEL_L2,
                              request->partial_sectors * request->device->gpu.partial_bytes));
    response->slowest = arrival.from;
    response->ready = arrival.at;
    if (request->through_l1)
        request->traffic->moved[LEVEL_L1] += response->sectors;
}

/* A load or a store of one line is by far the commonest, and is worth a specialized function with
 * no loop. */
VECTORIZED static void load_line(const MemoryRequest *request, const LineRequest *transaction) {
    serve_each(request, transaction, 1, true, false);
}
VECTORIZED static void store_line(const MemoryRequest *request, const LineRequest *transaction) {
    serve_each(request, transaction, 1, false, true);
}
VECTORIZED static void serve_all(const MemoryRequest *request, const LineRequest *transactions,
                                 int count) {
    serve_each(request, transactions, count, request->loads, request->stores);
}

void hierarchy_serve(const MemoryRequest *request, const LineRequest *transactions, int count) {
    if (count == 1 && request->loads != request->stores)
        (request->loads ? load_line : store_line)(request, transactions);
    else
        serve_all(request, transactions, count);
}

int64_t hierarchy_atomic_unit(const Device *device, uint64_t address) {
    const GpuConfig *gpu = &device->gpu;
    return cache_hash(address >> lowest_bit(MAX(gpu->atomics.span, gpu->memory.sector)),
                      MAX(gpu->atomics.units, 1));
}

int64_t hierarchy_atomic_turn(const Device *device, int sm, uint64_t address) {
    bool is_far = own_partition(device, sm) !=
                  home_partition(device, (uint32_t)(address >> device->line_shift));
    return device->gpu.atomics.cycles + (is_far ? device->gpu.atomics.far_cycles : 0);
}

void hierarchy_queue_poll(const MemoryRequest *request, uint32_t line) {
    const Device *device = request->device;
    AtomicUnit *unit =
        &device->atomic_units[hierarchy_atomic_unit(device, (uint64_t)line << device->line_shift)];
    Cycle turn = MAX(unit->free_at, request->start);
    unit->free_at = turn + device->gpu.poll_cycles;
    device->persistent->idle = MAX(device->persistent->idle, unit->free_at);
    request->response->ready = MAX(request->response->ready, turn + hierarchy_round_trip(device));
}

void hierarchy_queue_atomic(const MemoryRequest *request, uint64_t address, int turns) {
    const Device *device = request->device;
    AtomicUnit *unit = &device->atomic_units[hierarchy_atomic_unit(device, address)];
    int64_t turn = hierarchy_atomic_turn(device, request->sm, address), held = turns * turn;
    *unit =
        (AtomicUnit){.free_at = MAX(unit->free_at, request->start) + held,
                     .launch = device->persistent->clock,
                     .held = held + (unit->launch == device->persistent->clock ? unit->held : 0)};
    request->traffic->atomic_busy_cycles = MAX(request->traffic->atomic_busy_cycles, unit->held);
    device->persistent->idle = MAX(device->persistent->idle, unit->free_at);

    MemoryResponse *response = request->response;
    Cycle last_turn = unit->free_at - turn;
    response->queued = MAX(response->queued, last_turn - request->start);
    response->moved = MAX(response->moved, last_turn);
    response->ready = MAX(response->ready, last_turn + hierarchy_round_trip(device));
}
