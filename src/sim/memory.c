#include "sim/memory.h"

enum { WORD_BYTES = 4, MAX_LANE_BYTES = 32, MAX_WORDS = MAX_LANES * MAX_LANE_BYTES / WORD_BYTES };

/* The usual case: every lane has one word, and a bank to itself. */
INLINE bool is_one_way(const Access *access, int banks) {
    if (banks != ROW_LANES || access->bytes > WORD_BYTES || access->lanes > UINT32_MAX)
        return false;
    uint32_t used = 0;
    for (int lane = 0; lane < ROW_LANES; lane++)
        used |= 1U << (access->address[lane] / WORD_BYTES % ROW_LANES);
    return count_bits(used) == count_bits(access->lanes);
}

static int group_ways(const Access *access, Set lanes, uint32_t banks) {
    /* Each bank's different words form a chain through `words`. */
    uint32_t words[MAX_WORDS];
    int16_t next[MAX_WORDS], first[MAX_LANES];
    int16_t lengths[MAX_LANES] = {0};
    int count = 0, ways = 1;
    bool power_of_two = (banks & (banks - 1)) == 0;
    memset(first, -1, sizeof first);
    EACH_BIT (lane, lanes) {
        uint32_t end = (access->address[lane] + access->bytes + WORD_BYTES - 1) / WORD_BYTES;
        for (uint32_t word = access->address[lane] / WORD_BYTES; word < end; word++) {
            uint32_t bank = power_of_two ? word & (banks - 1) : word % banks;
            int at = first[bank];
            while (at >= 0 && words[at] != word)
                at = next[at];
            if (at >= 0)
                continue;
            words[count] = word;
            next[count] = first[bank];
            first[bank] = (int16_t)count++;
            lengths[bank]++;
            ways = MAX(ways, lengths[bank]);
        }
    }
    return ways;
}

INLINE int bank_ways(const Machine *machine, const Access *access) {
    int banks = (int)machine->memory.banks, ways = 1;
    if ((access->highest + access->bytes - 1) / WORD_BYTES - access->lowest / WORD_BYTES <
        (uint32_t)banks)
        return 1;
    if (access->consecutive && access->bytes >= WORD_BYTES && banks <= machine->warp_size)
        return access->bytes / WORD_BYTES;
    if (is_one_way(access, banks))
        return 1;
    for (int first = 0; first < machine->warp_size; first += banks) {
        int in_group =
            group_ways(access, access->lanes & first_bits(banks) << first, (uint32_t)banks);
        ways = MAX(ways, in_group);
    }
    return ways;
}

void time_shared(const Seat *seat, Access *access, int64_t hold) {
    Sim *sim = seat->sim;
    access->passes = bank_ways(&sim->machine, access);
    access->ready =
        seat->now + MAX(sim->routes[CLASS_SHARED].latency, hold) + (access->passes - 1) * hold;
    sim->gpu->counters.shared_requests++;
    sim->gpu->counters.shared_passes += access->passes;
}

/* The sectors that a request touches, by cache line, in the order of first touch. */
typedef struct {
    uint32_t line;
    uint8_t sectors;
} Piece;
typedef struct {
    Piece items[MAX_WORDS];
    int count;
    uint32_t highest;
} Pieces;

INLINE void add_bytes(const Sim *sim, Pieces *pieces, uint64_t from, uint64_t bytes) {
    int sectors_shift = sim->line_shift - sim->sector_shift;
    uint64_t last = (from + bytes - 1) >> sim->sector_shift;
    for (uint64_t sector = from >> sim->sector_shift; sector <= last;) {
        uint32_t line = (uint32_t)(sector >> sectors_shift);
        uint64_t start = (uint64_t)line << sectors_shift,
                 end = MIN(last + 1, start + bit(sectors_shift));
        int at = line > pieces->highest ? -1 : pieces->count - 1;
        while (at >= 0 && pieces->items[at].line != line)
            at--;
        if (at < 0)
            pieces->items[at = pieces->count++] = (Piece){line, 0};
        pieces->items[at].sectors |=
            (uint8_t)(bit((int)(end - start)) - bit((int)(sector - start)));
        pieces->highest = MAX(pieces->highest, line);
        sector = end;
    }
}

INLINE void coalesce(const Seat *seat, const Access *access, Pieces *pieces) {
    const Sim *sim = seat->sim;
    pieces->count = 0;
    pieces->highest = 0;
    if (access->space == SPACE_LOCAL) {
        /* Hardware interleaves the threads' words, so the same variable coalesces across a warp. */
        uint64_t row_bytes = (uint64_t)sim->machine.warp_size * WORD_BYTES;
        uint64_t base = bit(32) + warp_id(seat) * row_bytes * (sim->local_bytes / WORD_BYTES);
        for (int offset = 0; offset < access->bytes; offset += WORD_BYTES)
            EACH_BIT (lane, access->lanes)
                add_bytes(sim, pieces,
                          base + (access->address[lane] + offset) / WORD_BYTES * row_bytes +
                              (uint64_t)lane * WORD_BYTES,
                          WORD_BYTES);
    } else if (access->consecutive || access->lowest == access->highest) {
        add_bytes(sim, pieces, access->lowest, access->highest - access->lowest + access->bytes);
    } else {
        uint32_t previous = 0;
        EACH_BIT (lane, access->lanes) {
            if (access->address[lane] >> sim->sector_shift != previous)
                add_bytes(sim, pieces, access->address[lane], access->bytes);
            previous = access->address[lane] >> sim->sector_shift;
        }
    }
}

/* A pass looks up one aligned span of lines, and L1 has the banks of shared memory. */
static int global_passes(const Sim *sim, const Access *access, const Pieces *pieces) {
    int spans = 0;
    int shift = sim->machine.memory.pass_bytes
                    ? MAX(0, lowest_bit(sim->machine.memory.pass_bytes) - sim->line_shift)
                    : -1;
    for (int i = 0; i < pieces->count && shift >= 0; i++) {
        int earlier = i - 1;
        while (earlier >= 0 &&
               pieces->items[earlier].line >> shift != pieces->items[i].line >> shift)
            earlier--;
        spans += earlier < 0;
    }
    int ways = sim->l1.sets && access->space == SPACE_GLOBAL ? bank_ways(&sim->machine, access) : 1;
    return MAX(spans, ways);
}

/* One request on its way through the levels. */
typedef struct {
    Sim *sim;
    Access *access;
    int sm;
    Cycle start;
} Trip;

typedef struct {
    Cycle at;
    Level from;
} Arrival;

INLINE Arrival later_of(Arrival a, Arrival b) {
    return b.at > a.at ? b : a;
}

/* Returns the cycle in which the last byte moves. */
INLINE Cycle pass_queue(const Trip *trip, Level level, uint8_t sectors) {
    Gpu *gpu = trip->sim->gpu;
    Queue *queue = level == LEVEL_L2 ? &gpu->l2_queue : &gpu->dram_queue;
    int64_t bandwidth =
        level == LEVEL_L2 ? trip->sim->machine.l2.bandwidth : trip->sim->machine.memory.bandwidth;
    gpu->counters.moved[level] += count_bits(sectors);
    if (bandwidth == 0)
        return trip->start;
    if (queue->cycle < trip->start)
        *queue = (Queue){trip->start, 0};
    queue->used += (int64_t)count_bits(sectors) << trip->sim->sector_shift;
    if (queue->used > bandwidth) {
        int64_t full_cycles = (queue->used - 1) / bandwidth;
        queue->cycle += full_cycles;
        queue->used -= full_cycles * bandwidth;
    }
    gpu->memory_idle = MAX(gpu->memory_idle, queue->cycle + 1);
    trip->access->moved = MAX(trip->access->moved, queue->cycle);
    return queue->cycle;
}

/* Unlike the sets of a cache, banks and partitions get no even share of a short run of lines. */
INLINE int64_t scatter(uint32_t line, int64_t choices) {
    return spread(hash_mix(0, line), choices);
}

INLINE Arrival use_dram(const Trip *trip, Piece piece, bool writes) {
    const Machine *machine = &trip->sim->machine;
    Cycle moved = pass_queue(trip, LEVEL_DRAM, piece.sectors);
    trip->access->served[LEVEL_DRAM] += count_bits(piece.sectors);
    if (machine->dram.banks) {
        DramBank *bank = &trip->sim->dram_banks[scatter(piece.line, machine->dram.banks)];
        moved = MAX(moved, bank->free_at + (bank->wrote != writes ? machine->dram.turnaround : 0));
        int64_t share = machine->dram.busy * count_bits(piece.sectors) >>
                        (trip->sim->line_shift - trip->sim->sector_shift);
        *bank = (DramBank){moved + share, writes};
        trip->access->moved = MAX(trip->access->moved, moved);
        trip->sim->gpu->memory_idle = MAX(trip->sim->gpu->memory_idle, moved + 1);
    }
    return (Arrival){moved + machine->memory.latency, LEVEL_DRAM};
}

/* Takes from `piece` what the line has or is already getting. */
INLINE Arrival serve(const Trip *trip, const CacheLine *line, Piece *piece, Level level, Cycle at) {
    uint8_t found = piece->sectors & line->valid;
    piece->sectors &= ~found;
    trip->access->served[level] += count_bits(found);
    trip->sim->gpu->counters.hits[level] += count_bits(found);
    if (!(found & line->coming) || line->arrives <= at)
        return (Arrival){found ? at : 0, level};
    trip->access->merged += count_bits(found & line->coming);
    return (Arrival){line->arrives, line->source};
}

INLINE CacheLine *l2_line(const Sim *sim, int64_t partition, uint32_t line) {
    return cache_touch(sim->l2_lines + partition * sim->l2.sets * sim->l2.ways, sim->l2, line);
}

INLINE CacheLine *l1_line(const Trip *trip, uint32_t line) {
    const Sim *sim = trip->sim;
    return cache_touch(sim->l1_lines + trip->sm * sim->l1.sets * sim->l1.ways, sim->l1, line);
}

/* An SM asks its own partition, which asks the line's home, which asks DRAM. */
INLINE Arrival load_from_l2(const Trip *trip, Piece piece) {
    const Sim *sim = trip->sim;
    if (!sim->l2.sets)
        return use_dram(trip, piece, false);
    sim->gpu->counters.lookups[LEVEL_L2] += count_bits(piece.sectors);
    Cycle moved = pass_queue(trip, LEVEL_L2, piece.sectors);
    int64_t own = trip->sm * sim->machine.l2.partitions / sim->machine.sms,
            home = scatter(piece.line, sim->machine.l2.partitions);
    CacheLine *near = l2_line(sim, own, piece.line);
    Arrival arrival = serve(trip, near, &piece, LEVEL_L2, moved + sim->machine.l2.latency);
    uint8_t missed = piece.sectors;
    CacheLine *far = missed && home != own ? l2_line(sim, home, piece.line) : NULL;
    if (far)
        arrival = later_of(
            arrival, serve(trip, far, &piece, LEVEL_L2,
                           moved + MAX(sim->machine.l2.far_latency, sim->machine.l2.latency)));
    if (piece.sectors) {
        arrival =
            later_of(use_dram(trip, piece, false),
                     later_of(arrival, (Arrival){moved + sim->machine.l2.latency, LEVEL_DRAM}));
        if (far)
            cache_fill(far, piece.sectors, trip->start, arrival.at, arrival.from);
    }
    if (missed)
        cache_fill(near, missed, trip->start, arrival.at, arrival.from);
    return arrival;
}

INLINE Arrival load_piece(const Trip *trip, Piece piece, bool through_l1) {
    Arrival arrival = {0};
    CacheLine *line = through_l1 ? l1_line(trip, piece.line) : NULL;
    if (line) {
        trip->sim->gpu->counters.lookups[LEVEL_L1] += count_bits(piece.sectors);
        arrival = serve(trip, line, &piece, LEVEL_L1, trip->start + trip->sim->machine.l1.latency);
    }
    if (!piece.sectors)
        return arrival;
    Arrival fetched = load_from_l2(trip, piece);
    if (line)
        cache_fill(line, piece.sectors, trip->start, fetched.at, fetched.from);
    return later_of(arrival, fetched);
}

/* L2 writes back. The write to DRAM is charged when a sector becomes dirty, not when it leaves. */
INLINE void store_piece(const Trip *trip, Piece piece, bool alone) {
    const Sim *sim = trip->sim;
    if (sim->l1.sets && trip->access->space == SPACE_LOCAL)
        l1_line(trip, piece.line)->valid |= piece.sectors;
    if (sim->l2.sets) {
        CacheLine *line = l2_line(sim, scatter(piece.line, sim->machine.l2.partitions), piece.line);
        if (alone) {
            pass_queue(trip, LEVEL_L2, piece.sectors);
            trip->access->served[LEVEL_L2] += count_bits(piece.sectors & line->dirty);
        }
        piece.sectors &= ~line->dirty;
        line->valid |= piece.sectors;
        line->dirty |= piece.sectors;
    }
    if (piece.sectors)
        use_dram(trip, piece, true);
    if (!alone)
        trip->access->served[LEVEL_DRAM] -= count_bits(piece.sectors);
}

/* For the host's own cache: the sets of this line, and of the next, which the next warp tends to
 * want. */
INLINE void prefetch_tags(const Seat *seat, uint32_t line) {
    const Sim *sim = seat->sim;
    for (uint32_t tag = line; tag <= line + 1 && sim->l2.sets; tag++) {
        const CacheLine *set = cache_set(sim->l2_lines, sim->l2, tag);
        __builtin_prefetch(set);
        __builtin_prefetch(set + sim->l2.ways - 1);
        __builtin_prefetch(
            cache_set(sim->l1_lines + seat->sm_index * sim->l1.sets * sim->l1.ways, sim->l1, tag));
    }
}

VECTORIZED static void time_request(const Seat *seat, const Instruction *instruction,
                                    Access *access, int64_t hold) {
    Sim *sim = seat->sim;
    Pieces pieces;
    coalesce(seat, access, &pieces);
    prefetch_tags(seat, pieces.items[0].line);
    access->passes = global_passes(sim, access, &pieces);
    access->sectors = access->merged = 0;
    memset(access->served, 0, sizeof access->served);
    Trip trip = {sim, access, seat->sm_index, seat->now + (access->passes - 1) * hold};
    access->moved = trip.start;
    bool is_store = instruction->opcode == OP_st,
         is_atomic = !is_store && instruction->opcode != OP_ld;
    bool through_l1 =
        sim->l1.sets && !is_atomic && !instruction->form.is_volatile && !instruction->form.skips_l1;
    Arrival arrival = {0, LEVEL_DRAM};
    for (int i = 0; i < pieces.count; i++) {
        access->sectors += count_bits(pieces.items[i].sectors);
        if (!is_store)
            arrival = later_of(arrival, load_piece(&trip, pieces.items[i], through_l1));
        if (is_store || (is_atomic && sim->l2.sets))
            store_piece(&trip, pieces.items[i], is_store);
    }
    access->slowest = arrival.from;
    access->ready = MAX(arrival.at, trip.start + hold);
    Counters *counters = &sim->gpu->counters;
    counters->global_requests++;
    counters->global_sectors += access->sectors;
    counters->global_bytes_asked += MIN((int64_t)count_bits(access->lanes) * access->bytes,
                                        (int64_t)access->sectors << sim->sector_shift);
    if (through_l1)
        counters->moved[LEVEL_L1] += access->sectors;
}

void time_global(const Seat *seat, const Instruction *instruction, Access *access, int64_t hold) {
    time_request(seat, instruction, access, hold);
}
