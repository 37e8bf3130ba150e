/* The grid is taken in rows of one range of blocks for each SM, and a pick has some columns of each
 * row. All rows of a wave give the same columns, so the blocks that share an SM and its L1 in the
 * pick are those that do so in the launch. On 12 SMs that hold two blocks each, a pick for 4 SMs
 * may be the blocks 4-7, 16-19, 24-27, 36-39 and so on. */
#include "launch/block_picks.h"

#include <math.h>

static void measure(BlockPick *pick) {
    int shift = block_range_shift(volume(pick->launch->blocks));
    int64_t ranges = divide_up(pick->count, (int64_t)bit(shift));
    for (int64_t i = 0; i < ranges; i++) {
        int64_t range = pick->blocks ? pick->blocks[i << shift] >> shift : i;
        const MemoryDemand *demand = &pick->known->profile->ranges[range].demand;
        const int64_t load[LOAD_KINDS] = {
            [LOAD_INSTRUCTIONS] = pick->known->functional.blocks[range].instructions,
            [LOAD_SECTORS] = demand->global_sectors,
            [LOAD_LINES] = demand->global_lines,
            [LOAD_PASSES] = demand->global_lines + demand->shared_passes + demand->constant_passes};
        for (int kind = 0; kind < LOAD_KINDS; kind++) {
            pick->mean[kind] += (double)load[kind];
            pick->most[kind] = MAX(pick->most[kind], (double)load[kind]);
        }
    }
    for (int kind = 0; kind < LOAD_KINDS; kind++)
        pick->mean[kind] /= (double)ranges;
}

BlockPick block_pick_all(const Launch *launch, const KnownWork *known) {
    BlockPick grid = {.launch = launch,
                      .known = known,
                      .sms = MIN(launch->gpu->sms, volume(launch->blocks)),
                      .count = volume(launch->blocks)};
    measure(&grid);
    return grid;
}

/* Column `i` of `count`, in runs that are spread evenly over a row from a random start. */
static int64_t column_of(int64_t i, int64_t count, int64_t width, uint64_t random) {
    int64_t groups = width / PICKED_NEIGHBOURS, runs = divide_up(count, PICKED_NEIGHBOURS),
            group = cache_hash(random, groups + 1) + i / PICKED_NEIGHBOURS * groups / runs;
    return (group * PICKED_NEIGHBOURS + i % PICKED_NEIGHBOURS) % width;
}

/* A last range that is short is never picked. */
static BlockPick pick_by_seed(Arena *arena, const BlockPick *grid, int64_t sms, uint64_t seed) {
    int shift = block_range_shift(grid->count);
    int64_t ranges = grid->count >> shift, room = launch_occupancy(grid->launch).blocks,
            *blocks = NEW(arena, int64_t, divide_up(ranges, grid->sms) * sms << shift);
    BlockPick pick = {.launch = grid->launch, .known = grid->known, .sms = sms, .blocks = blocks};
    for (int64_t row = 0, first = 0; first < ranges; row++, first += grid->sms) {
        int64_t width = MIN(ranges - first, grid->sms), count = divide_up(width * sms, grid->sms);
        for (int64_t i = 0; i < count; i++) {
            int64_t range =
                first + column_of(i, count, width, hash_mix(hash_mix(1, seed), row / room));
            for (int64_t block = range << shift; block >> shift == range; block++)
                blocks[pick.count++] = block;
        }
    }
    measure(&pick);
    return pick;
}

static bool is_even(const BlockPick *grid) {
    return grid->most[LOAD_INSTRUCTIONS] <= 1.02 * grid->mean[LOAD_INSTRUCTIONS];
}

static double fluid_cycles(Arena *arena, const BlockPick *pick, const InstructionPace *pace) {
    const Launch *launch = pick->launch;
    FluidGpu gpu =
        fluid_gpu_new(arena, pick->sms, launch_occupancy(launch).blocks, launch->gpu->policy, pace);
    return fluid_model_run(&gpu,
                           (BlockQueue){.work = &pick->known->functional,
                                        .grid_blocks = volume(launch->blocks),
                                        .picked = pick->blocks,
                                        .end = pick->count},
                           &(int64_t){0});
}

double block_pick_shortfall(Arena *arena, const BlockPick *grid, const BlockPick *pick,
                            const InstructionPace *pace) {
    return is_even(grid) ? 1 : fluid_cycles(arena, grid, pace) / fluid_cycles(arena, pick, pace);
}

static double difference(double a, double b) {
    return ratio(fabs(a - b), MAX(a, b));
}

/* Nothing has been timed yet, so the tails of the picks are compared at a common pace. */
BlockPick block_pick_typical(Arena *arena, const BlockPick *grid, int64_t sms) {
    enum { PICKS = 24 };
    const double near_enough = 0.005;
    const InstructionPace pace = {.sm_cycles_each = 0.5, .warp_cycles_each = 8, .blocks_in_sm = 4};
    double least = INFINITY, grid_cycles = is_even(grid) ? 0 : fluid_cycles(arena, grid, &pace);
    BlockPick best = {0};
    for (uint64_t seed = 0; seed < PICKS && least > near_enough; seed++) {
        BlockPick pick = pick_by_seed(arena, grid, sms, seed);
        double distance =
            is_even(grid) ? 0 : difference(fluid_cycles(arena, &pick, &pace), grid_cycles);
        for (int kind = 0; kind < LOAD_KINDS; kind++)
            distance += difference(pick.mean[kind], grid->mean[kind]) / LOAD_KINDS;
        best = distance < least ? pick : best;
        least = MIN(least, distance);
    }
    return best;
}
