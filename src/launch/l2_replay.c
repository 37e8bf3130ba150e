/* The functional engine runs one warp after another, but a GPU runs a whole wave of blocks side by
 * side. The order matters to a cache: a grid-stride loop leaves the end of its array in L2, and not
 * the stripes of its last blocks. So the lines of each wave are sorted by how far their warps had
 * come. */
#include "launch/l2_replay.h"

#include "functional/functional.h"

#include <math.h>

enum { STEPS_PER_WAVE = 256, PREFETCH_DISTANCE = 12 };

static int sm_of(const Device *device, int range) {
    return (int)(range % device->gpu.sms);
}

static int64_t count_atomic_cycles(Arena *arena, const Profile *profile) {
    const Device *device = profile->device;
    int64_t *busy = NEW(arena, int64_t, MAX(device->gpu.atomics.units, 1)), most = 0;
    for (int i = 0; i < profile->count; i++) {
        const RangeProfile *range = &profile->ranges[i];
        for (int at = 0; at < range->count; at++) {
            const TracedLine *use = &range->trace[at];
            if (!use->atomic_turns)
                continue;
            uint64_t address = (uint64_t)use->line << device->line_shift |
                               (uint64_t)lowest_bit(use->stored) << device->sector_shift;
            int64_t *unit = &busy[hierarchy_atomic_unit(device, address)];
            *unit += use->atomic_turns * hierarchy_atomic_turn(device, sm_of(device, i), address);
            most = MAX(most, *unit);
        }
    }
    return most;
}

/* A counting sort of the lines of the ranges from `first` up to `end`. Returns their number. */
static int sort_wave(const Profile *profile, int first, int end, LineUse *sorted) {
    uint32_t latest = 0;
    for (int i = first; i < end; i++)
        for (int at = 0; at < profile->ranges[i].count; at++)
            latest = MAX(latest, profile->ranges[i].trace[at].issued);
    int shift = highest_bit(latest / STEPS_PER_WAVE * 2 + 1), starts[STEPS_PER_WAVE + 1] = {0};
    for (int i = first; i < end; i++)
        for (int at = 0; at < profile->ranges[i].count; at++)
            starts[(profile->ranges[i].trace[at].issued >> shift) + 1]++;
    for (int step = 0; step < STEPS_PER_WAVE; step++)
        starts[step + 1] += starts[step];
    for (int i = first; i < end; i++)
        for (int at = 0, sm = sm_of(profile->device, i); at < profile->ranges[i].count; at++) {
            TracedLine use = profile->ranges[i].trace[at];
            sorted[starts[use.issued >> shift]++] = (LineUse){.line = use.line,
                                                              .range = (uint16_t)i,
                                                              .sm = (uint16_t)sm,
                                                              .loaded = use.loaded,
                                                              .stored = use.stored};
        }
    return starts[STEPS_PER_WAVE];
}

L2Trace l2_trace_from(Arena *arena, Profile *profile, const Launch *launch) {
    Arena *scratch = arena_scratch(arena);
    L2Trace trace = {.atomic_busy_cycles = count_atomic_cycles(scratch, profile), .is_whole = true};
    int lines = 0;
    for (int i = 0; i < profile->count; i++) {
        lines += profile->ranges[i].count;
        trace.is_whole &= !profile->ranges[i].is_cut;
    }
    trace.uses = NEW(arena, LineUse, lines);
    int64_t resident = profile->device->gpu.sms * launch_occupancy(launch).blocks;
    int wave = (int)MAX(resident >> block_range_shift(volume(launch->blocks)), 1);
    for (int first = 0; first < profile->count; first += wave)
        trace.count +=
            sort_wave(profile, first, MIN(first + wave, profile->count), trace.uses + trace.count);
    profile_free_traces(profile);
    arena_free(scratch);
    return trace;
}

INLINE int use_l2(const Device *device, const LineUse *use, uint8_t sectors, bool stores) {
    return sectors ? hierarchy_warm(device, use->sm, (LineRequest){use->line, sectors}, stores) : 0;
}

INLINE int play(const Device *device, const LineUse *use) {
    int fetched = use_l2(device, use, use->loaded, false);
    return fetched + use_l2(device, use, use->stored, true);
}

INLINE void prefetch_later(const Device *device, const L2Trace *trace, int now) {
    hierarchy_prefetch_l2(device, trace->uses[MIN(now + PREFETCH_DISTANCE, trace->count - 1)].line);
}

DramTraffic l2_replay(const Device *device, const L2Trace *trace) {
    enum { STRETCHES = 32 };
    int64_t sectors = 0, squares = 0;
    for (int stretch = 1, i = 0; stretch <= STRETCHES; stretch++) {
        int64_t moved = 0;
        for (int64_t end = (int64_t)trace->count * stretch / STRETCHES; i < end; i++) {
            prefetch_later(device, trace, i);
            moved += play(device, &trace->uses[i]);
        }
        sectors += moved;
        squares += moved * moved;
    }
    return (DramTraffic){.sectors = sectors,
                         .bunched_sectors = llround(sqrt((double)squares * STRETCHES))};
}

void l2_replay_others(const Device *device, const L2Trace *trace, int first, int end,
                      const bool *is_left_out, int64_t traced_sms) {
    for (int i = first; i < end; i++) {
        LineUse use = trace->uses[i];
        if (is_left_out[use.range])
            continue;
        use.sm = (uint16_t)((uint32_t)(use.sm * device->gpu.sms) / (uint32_t)traced_sms);
        prefetch_later(device, trace, i);
        play(device, &use);
    }
}

/* Copying all of L2 in one go takes about as long as fetching a quarter of its sets one by one. */
static bool is_short(const Device *device, const L2Trace *trace) {
    return trace->count < device->l2.sets / 4;
}

INLINE void copy_sets(const Device *device, const L2Trace *trace, CacheLine *backup,
                      bool restores) {
    for (int i = 0; i < trace->count; i++)
        for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++) {
            CacheLine *set = cache_set(device_l2_partition(device, partition), trace->uses[i].line);
            memcpy(restores ? set : backup, restores ? backup : set, device->l2.ways * sizeof *set);
            backup += device->l2.ways;
        }
}

CacheLine *l2_back_up(Arena *arena, const Device *device, const L2Trace *trace) {
    if (!is_short(device, trace))
        return arena_copy(arena, device->l2_lines, device_l2_bytes(device));
    CacheLine *backup =
        NEW(arena, CacheLine, trace->count * device->gpu.l2.partitions * device->l2.ways);
    copy_sets(device, trace, backup, false);
    return backup;
}

void l2_restore(const Device *device, const L2Trace *trace, CacheLine *backup) {
    if (is_short(device, trace))
        copy_sets(device, trace, backup, true);
    else
        memcpy(device->l2_lines, backup, device_l2_bytes(device));
}
