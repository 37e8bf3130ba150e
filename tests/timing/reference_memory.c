/* The reference's memory system: every sector by itself, and every search a plain loop. It shares
 * only the hashes with the engine, which the rules leave open. */
#include "timing/reference.h"

enum { MOST_SECTORS = 8, WORD = 4 };

typedef struct {
    int64_t line, last_use;
    bool has[MOST_SECTORS], dirty[MOST_SECTORS], coming[MOST_SECTORS];
    Cycle arrives;
} Way;

typedef struct {
    Way *ways;
    int64_t sets, associativity;
} ModelCache;

struct ModelMemory {
    const GpuConfig *gpu;
    Reference *result;
    int64_t line_bytes, uses;
    ModelCache *l1, *l2;
    int64_t l2_queued, dram_queued; /* the bytes that a queue has moved or will, from cycle 0 */
    Cycle *bank_free, *atomic_free, *stores_done, idle, reads_until;
    Cycle start, moved;  /* of the present request: when it sets out, and has passed all queues */
    int64_t port_cycles; /* that the present request takes */
    bool *bank_wrote;
};

typedef struct {
    int64_t line;
    bool wanted[MOST_SECTORS];
} Wanted;

static ModelCache *new_caches(int64_t count, int64_t lines, int64_t ways) {
    ModelCache *caches = NEW(&scratch, ModelCache, count);
    ways = CLAMP(lines, 1, ways);
    for (int i = 0; i < count; i++)
        caches[i] = (ModelCache){NEW(&scratch, Way, lines), lines / ways, ways};
    return caches;
}

ModelMemory *model_memory(const GpuConfig *gpu, Reference *result) {
    ModelMemory *memory = NEW(&scratch, ModelMemory, 1);
    int64_t line = CLAMP(128, gpu->memory.sector, MOST_SECTORS * gpu->memory.sector);
    *memory =
        (ModelMemory){gpu,
                      result,
                      line,
                      .l1 = new_caches(gpu->sms, gpu->l1.bytes / line, gpu->l1.ways),
                      .l2 = new_caches(gpu->l2.partitions,
                                       gpu->l2.bytes / gpu->l2.partitions / line, gpu->l2.ways),
                      .bank_free = NEW(&scratch, Cycle, gpu->dram.banks),
                      .bank_wrote = NEW(&scratch, bool, gpu->dram.banks),
                      .stores_done = NEW(&scratch, Cycle, gpu->sms),
                      .atomic_free = NEW(&scratch, Cycle, gpu->atomics.units + 1)};
    return memory;
}

Cycle model_idle(const ModelMemory *memory) {
    return memory->idle;
}

Cycle model_fence(ModelMemory *memory, int sm, Cycle loaded) {
    const ModelCache *l1 = &memory->l1[sm];
    for (int64_t i = 0; i < l1->sets * l1->associativity; i++)
        l1->ways[i] = (Way){0};
    return MAX(loaded, memory->stores_done[sm]) + memory->gpu->fence_cycles;
}

static int count_different(const int64_t *numbers, int count) {
    int different = 0;
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (numbers[first] != numbers[i])
            first++;
        different += first == i;
    }
    return different;
}

int model_passes(const GpuConfig *gpu, const ModelAccess *access, int64_t for_repeat) {
    int banks = (int)gpu->memory.banks, passes = 1;
    for (int group = 0; group < MAX_LANES; group += banks) {
        for (int bank = 0; bank < banks; bank++) {
            int64_t words[MAX_LANES];
            int count = 0;
            for (int lane = group; lane < MIN(group + banks, MAX_LANES); lane++)
                if (has_bit(access->lanes, lane) && access->addresses[lane] / WORD % banks == bank)
                    words[count++] = access->addresses[lane] / WORD;
            int different = count_different(words, count);
            passes = MAX(passes, different + (int)for_repeat * (count - different));
        }
    }
    return passes;
}

static int count_sectors(const bool *sectors) {
    int count = 0;
    for (int i = 0; i < MOST_SECTORS; i++)
        count += sectors[i];
    return count;
}

static int count_wanted(const Wanted *request) {
    return count_sectors(request->wanted);
}

static int64_t bytes_of(const ModelMemory *memory, const Wanted *request) {
    return count_wanted(request) * memory->gpu->memory.sector;
}

static Cycle round_trip(const ModelMemory *memory) {
    return memory->l2->sets ? memory->gpu->l2.latency : memory->gpu->memory.latency;
}

static Way *set_of(const ModelCache *cache, int64_t line) {
    return cache->ways + cache_hash(line, cache->sets) * cache->associativity;
}

static Way *own_or_oldest(const ModelCache *cache, int64_t line) {
    Way *set = set_of(cache, line), *chosen = set;
    for (Way *way = set; way < set + cache->associativity && chosen->line != line; way++)
        if (way->line == line || way->last_use < chosen->last_use)
            chosen = way;
    return chosen;
}

static Way *touch(ModelMemory *memory, const ModelCache *cache, int64_t line) {
    Way *chosen = own_or_oldest(cache, line);
    while (memory->gpu->dirty_ways && chosen->line != line && count_sectors(chosen->dirty)) {
        memset(chosen->dirty, 0, sizeof chosen->dirty);
        chosen->last_use = ++memory->uses;
        chosen = own_or_oldest(cache, line);
    }
    if (chosen->line != line)
        *chosen = (Way){.line = line};
    chosen->last_use = ++memory->uses;
    return chosen;
}

static void use_port(ModelMemory *memory, const Wanted *request) {
    if (memory->gpu->port_bytes)
        memory->port_cycles += divide_up(bytes_of(memory, request), memory->gpu->port_bytes);
}

/* The request takes `bytes` of the bandwidth. Returns the cycle in which the last of them moves. */
static Cycle pass(ModelMemory *memory, MemoryLevel level, const Wanted *request, int64_t bytes) {
    const GpuConfig *gpu = memory->gpu;
    int64_t *queued = level == LEVEL_L2 ? &memory->l2_queued : &memory->dram_queued,
            bandwidth = level == LEVEL_L2 ? gpu->l2.bandwidth : gpu->memory.bandwidth;
    memory->result->moved[level] += count_wanted(request);
    if (bandwidth == 0)
        return memory->start;
    *queued = MAX(*queued, memory->start * bandwidth) + bytes;
    Cycle last = MAX((*queued - 1) / bandwidth, memory->start);
    memory->idle = MAX(memory->idle, last + 1);
    memory->moved = MAX(memory->moved, last);
    return last;
}

/* The request joins a visit to its line that has moved `earlier` sectors. */
static Cycle use_dram(ModelMemory *memory, const Wanted *request, int earlier, bool writes) {
    const GpuConfig *gpu = memory->gpu;
    int64_t before = earlier * gpu->memory.sector,
            bytes = MAX(before + bytes_of(memory, request), gpu->activate_bytes) -
                    (earlier ? MAX(before, gpu->activate_bytes) : 0);
    if (writes && memory->start < memory->reads_until)
        bytes += bytes * gpu->write_percent / 100;
    Cycle at = pass(memory, LEVEL_DRAM, request, bytes);
    if (!writes)
        memory->reads_until = at + 2 * gpu->memory.latency;
    if (gpu->dram.banks) {
        int64_t bank = cache_hash(hash_mix(0, request->line), gpu->dram.banks);
        at = MAX(at, memory->bank_free[bank] +
                         (memory->bank_wrote[bank] != writes) * gpu->dram.turnaround);
        memory->bank_free[bank] =
            at + gpu->dram.busy * bytes_of(memory, request) / memory->line_bytes;
        memory->bank_wrote[bank] = writes;
        memory->idle = MAX(memory->idle, at + 1);
        memory->moved = MAX(memory->moved, at);
    }
    return at + gpu->memory.latency;
}

/* Takes what the line has out of the request, and returns when that is there, or 0. */
static Cycle take_hits(ModelMemory *memory, MemoryLevel level, const Way *way, Wanted *request,
                       Cycle hit) {
    Cycle at = 0;
    for (int i = 0; i < MOST_SECTORS; i++) {
        if (!request->wanted[i] || !way->has[i])
            continue;
        request->wanted[i] = false;
        memory->result->hits[level]++;
        at = MAX(at, MAX(hit, way->coming[i] ? way->arrives : 0));
    }
    return at;
}

static void fill(const ModelMemory *memory, Way *way, const Wanted *missed, Cycle arrives) {
    if (count_wanted(missed) == 0)
        return;
    for (int i = 0; i < MOST_SECTORS; i++) {
        way->coming[i] = missed->wanted[i] || (way->coming[i] && way->arrives > memory->start);
        way->has[i] |= missed->wanted[i];
    }
    way->arrives = MAX(way->arrives, arrives);
}

static const ModelCache *home_of(const ModelMemory *memory, int64_t line) {
    return &memory->l2[cache_hash(hash_mix(0, line), memory->gpu->l2.partitions)];
}

static Cycle load_from_l2(ModelMemory *memory, int sm, Wanted request) {
    const GpuConfig *gpu = memory->gpu;
    use_port(memory, &request);
    if (!memory->l2->sets)
        return use_dram(memory, &request, 0, false);
    Cycle passed = pass(memory, LEVEL_L2, &request, bytes_of(memory, &request)),
          hit = passed + gpu->l2.latency;
    const ModelCache *own = &memory->l2[sm * gpu->l2.partitions / gpu->sms],
                     *home = home_of(memory, request.line);
    Way *near = touch(memory, own, request.line), *far = NULL;
    Cycle at = take_hits(memory, LEVEL_L2, near, &request, hit);
    Wanted missed_near = request;
    if (count_wanted(&request) && home != own) {
        far = touch(memory, home, request.line);
        Cycle from_far =
            take_hits(memory, LEVEL_L2, far, &request, MAX(hit, passed + gpu->l2.far_latency));
        at = MAX(at, from_far);
    }
    if (count_wanted(&request)) {
        const Way *last = far ? far : near;
        Cycle from_dram =
            use_dram(memory, &request,
                     last->arrives > memory->start ? count_sectors(last->coming) : 0, false);
        at = MAX(MAX(at, hit), from_dram);
    }
    if (far)
        fill(memory, far, &request, at);
    fill(memory, near, &missed_near, at);
    return at;
}

static Cycle load(ModelMemory *memory, const ModelAccess *access, Wanted request) {
    const ModelCache *l1 = &memory->l1[access->sm];
    if (!l1->sets || access->stores || access->skips_l1)
        return load_from_l2(memory, access->sm, request);
    Way *way = touch(memory, l1, request.line);
    Cycle at = take_hits(memory, LEVEL_L1, way, &request, memory->start + memory->gpu->l1.latency),
          fetched = count_wanted(&request) ? load_from_l2(memory, access->sm, request) : 0;
    fill(memory, way, &request, fetched);
    return MAX(at, fetched);
}

static void limit_dirty_lines(const ModelMemory *memory, int64_t line) {
    const ModelCache *cache = home_of(memory, line);
    Way *set = set_of(cache, line), *oldest = NULL;
    int count = 0;
    for (Way *way = set; way < set + cache->associativity; way++) {
        if (!count_sectors(way->dirty))
            continue;
        count++;
        oldest = !oldest || way->last_use < oldest->last_use ? way : oldest;
    }
    if (oldest && memory->gpu->dirty_ways && count > memory->gpu->dirty_ways)
        memset(oldest->dirty, 0, sizeof oldest->dirty);
}

/* An atomic has just passed the queues as a load. */
static void store(ModelMemory *memory, Wanted request, bool is_atomic) {
    int was_dirty = 0;
    if (!is_atomic)
        use_port(memory, &request);
    if (memory->l2->sets) {
        Way *way = touch(memory, home_of(memory, request.line), request.line);
        if (!is_atomic)
            pass(memory, LEVEL_L2, &request,
                 bytes_of(memory, &request) * (100 + memory->gpu->store_percent) / 100);
        was_dirty = count_sectors(way->dirty);
        for (int i = 0; i < MOST_SECTORS; i++) {
            request.wanted[i] &= !way->dirty[i];
            way->has[i] |= request.wanted[i];
            way->dirty[i] |= request.wanted[i];
        }
        limit_dirty_lines(memory, request.line);
    } else if (is_atomic) {
        return;
    }
    if (count_wanted(&request))
        use_dram(memory, &request, was_dirty, true);
}

static Cycle *atomic_unit_of(const ModelMemory *memory, int64_t address) {
    const GpuConfig *gpu = memory->gpu;
    return &memory->atomic_free[cache_hash(address / MAX(gpu->atomics.span, gpu->memory.sector),
                                           MAX(gpu->atomics.units, 1))];
}

/* Returns when a volatile load has its answer from the line's atomic unit. */
static Cycle poll_line(ModelMemory *memory, int64_t line) {
    Cycle *free_at = atomic_unit_of(memory, line * memory->line_bytes),
          turn = MAX(*free_at, memory->start);
    *free_at = turn + memory->gpu->poll_cycles;
    memory->idle = MAX(memory->idle, *free_at);
    return turn + round_trip(memory);
}

/* Returns when the result of the last turn is back. */
static Cycle take_turns(ModelMemory *memory, const ModelAccess *access) {
    const GpuConfig *gpu = memory->gpu;
    int64_t sector = gpu->memory.sector;
    Cycle back = 0;
    for (Bitmask left = access->lanes; left;) {
        int64_t first = access->addresses[lowest_bit(left)], turns = 0;
        EACH_BIT (lane, left) {
            int sharers = 0;
            if (access->addresses[lane] / sector != first / sector)
                continue;
            EACH_BIT (other, access->lanes)
                sharers += access->addresses[other] == access->addresses[lane];
            turns = MAX(turns, sharers);
            left &= ~bit(lane);
        }
        Cycle *free_at = atomic_unit_of(memory, first);
        bool is_far = home_of(memory, first / memory->line_bytes) !=
                      &memory->l2[access->sm * gpu->l2.partitions / gpu->sms];
        int64_t turn = gpu->atomics.cycles + is_far * gpu->atomics.far_cycles;
        *free_at = MAX(*free_at, memory->start) + turns * turn;
        memory->idle = MAX(memory->idle, *free_at);
        memory->moved = MAX(memory->moved, *free_at - turn);
        back = MAX(back, *free_at - turn + round_trip(memory));
    }
    return back;
}

static int find_lines(const ModelMemory *memory, const ModelAccess *access, Wanted *lines) {
    int count = 0;
    EACH_BIT (lane, access->lanes) {
        for (int64_t byte = access->addresses[lane]; byte < access->addresses[lane] + WORD;
             byte++) {
            int at = 0;
            while (at < count && lines[at].line != byte / memory->line_bytes)
                at++;
            if (at == count)
                lines[count++] = (Wanted){.line = byte / memory->line_bytes};
            lines[at].wanted[byte % memory->line_bytes / memory->gpu->memory.sector] = true;
        }
    }
    return count;
}

Cycle model_request(ModelMemory *memory, const ModelAccess *access, Cycle now, int64_t *interval) {
    const GpuConfig *gpu = memory->gpu;
    Wanted lines[MAX_LANES];
    int64_t spans[MAX_LANES];
    int count = find_lines(memory, access, lines);
    for (int i = 0; i < count; i++)
        spans[i] = gpu->memory.pass_bytes
                       ? lines[i].line * memory->line_bytes / gpu->memory.pass_bytes
                       : 0;
    int64_t lookups = count_different(spans, count);
    if (gpu->tag_banks)
        lookups = MIN(lookups, 1 + divide_up(count, gpu->tag_banks));
    int64_t passes = MAX(lookups, memory->l1->sets ? model_passes(gpu, access, 0) : 1);
    memory->port_cycles = 0;
    memory->moved = memory->start = now + (passes - 1) * *interval;
    *interval *= passes;
    memory->result->global_requests++;
    Cycle usable = now + *interval;
    for (int i = 0; i < count; i++) {
        memory->result->sectors += count_wanted(&lines[i]);
        Cycle arrives = access->loads ? load(memory, access, lines[i]) : 0;
        usable = MAX(usable, arrives);
        if (access->stores)
            store(memory, lines[i], access->loads);
    }
    for (int i = 0; i < count && access->polls && gpu->poll_cycles; i++) {
        Cycle answered = poll_line(memory, lines[i].line);
        usable = MAX(usable, answered);
    }
    Cycle turns_end =
        access->loads && access->stores && gpu->atomics.cycles ? take_turns(memory, access) : 0;
    if (access->stores)
        memory->stores_done[access->sm] =
            MAX(memory->stores_done[access->sm], memory->moved + round_trip(memory));
    *interval = MAX(*interval, memory->port_cycles);
    return MAX(MAX(usable, turns_end), now + *interval);
}
