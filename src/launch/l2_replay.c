/* The functional engine runs one warp after another, but a GPU runs a whole wave of blocks side by
 * side. The order matters to a cache: a grid-stride loop leaves the end of its array in L2, and not
 * the stripes of its last blocks. So the lines of each wave are sorted by how far their warps had
 * come. */
#include "launch/l2_replay.h"

#include "functional/functional.h"

enum { STEPS_PER_WAVE = 256 };

typedef struct {
    TracedLine use;
    int sm;
} PlacedLine;

static int sm_of(const Device *device, int range) {
    return (int)(range % device->gpu.sms);
}

static ReplayedTraffic count_atomics(Arena *arena, const Device *device, const Profile *profile) {
    ReplayedTraffic traffic = {.is_whole = true};
    int64_t *busy = NEW(arena, int64_t, MAX(device->gpu.atomics.units, 1));
    for (int i = 0; i < profile->count; i++) {
        const RangeProfile *range = &profile->ranges[i];
        traffic.is_whole &= !range->is_cut;
        for (int at = 0; at < range->count; at++) {
            const TracedLine *use = &range->trace[at];
            if (!use->atomic_turns)
                continue;
            uint64_t address = (uint64_t)use->loaded.line << device->line_shift |
                               (uint64_t)lowest_bit(use->stored) << device->sector_shift;
            int64_t *unit = &busy[hierarchy_atomic_unit(device, address)];
            *unit += use->atomic_turns * hierarchy_atomic_turn(device, sm_of(device, i), address);
            traffic.atomic_busy_cycles = MAX(traffic.atomic_busy_cycles, *unit);
        }
    }
    return traffic;
}

/* A counting sort of the lines of the ranges from `first` up to `end`. Returns their number. */
static int sort_wave(const Device *device, const Profile *profile, int first, int end,
                     PlacedLine *sorted) {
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
        for (int at = 0, sm = sm_of(device, i); at < profile->ranges[i].count; at++) {
            TracedLine use = profile->ranges[i].trace[at];
            sorted[starts[use.issued >> shift]++] = (PlacedLine){use, sm};
        }
    return starts[STEPS_PER_WAVE];
}

static int replay_request(const Device *device, int sm, LineRequest wanted, bool stores) {
    return wanted.sectors ? hierarchy_warm(device, sm, wanted, stores) : 0;
}

ReplayedTraffic l2_replay(Arena *arena, const Device *device, const Launch *launch,
                          const Profile *profile) {
    Arena *scratch = arena_scratch(arena);
    ReplayedTraffic traffic = count_atomics(scratch, device, profile);
    int64_t resident = device->gpu.sms * launch_occupancy(launch).blocks;
    int wave = (int)MAX(resident >> block_range_shift(volume(launch->blocks)), 1), most = 0;
    for (int i = 0, lines = 0; i < profile->count; i++) {
        lines = (i % wave ? lines : 0) + profile->ranges[i].count;
        most = MAX(most, lines);
    }
    PlacedLine *sorted = NEW(scratch, PlacedLine, most);
    for (int first = 0; first < profile->count; first += wave) {
        int count = sort_wave(device, profile, first, MIN(first + wave, profile->count), sorted);
        for (int i = 0; i < count; i++) {
            const TracedLine *use = &sorted[i].use;
            LineRequest stored = {use->loaded.line, use->stored};
            traffic.dram_sectors += replay_request(device, sorted[i].sm, use->loaded, false);
            traffic.dram_sectors += replay_request(device, sorted[i].sm, stored, true);
        }
    }
    arena_free(scratch);
    return traffic;
}

/* A sector counts once. The table of the sectors seen is a hash table with no keys, whose few
 * collisions are alike in launches that are alike. */
ReplayedTraffic l2_replay_peek(Arena *arena, const Device *device, const Profile *profile) {
    Arena *scratch = arena_scratch(arena);
    ReplayedTraffic traffic = count_atomics(scratch, device, profile);
    int64_t room = 4 * profile_traced_lines(profile) + 1;
    struct {
        uint8_t loaded, stored;
    } *seen = arena_take(scratch, room, sizeof *seen);
    for (int i = 0; i < profile->count; i++)
        for (int at = 0, sm = sm_of(device, i); at < profile->ranges[i].count; at++) {
            const TracedLine *use = &profile->ranges[i].trace[at];
            int64_t slot = cache_hash(use->loaded.line, room);
            LineRequest loaded = {use->loaded.line, use->loaded.sectors & ~seen[slot].loaded},
                        stored = {use->loaded.line, use->stored & ~seen[slot].stored};
            traffic.dram_sectors +=
                (loaded.sectors ? hierarchy_peek(device, sm, loaded, false) : 0) +
                (stored.sectors ? hierarchy_peek(device, sm, stored, true) : 0);
            seen[slot].loaded |= loaded.sectors;
            seen[slot].stored |= stored.sectors;
        }
    arena_free(scratch);
    return traffic;
}
