/* The blocks are picked from all over the grid. What the miniature lacks is the other SMs and the
 * earlier launches, which bring data into L2. So its first run starts with an empty L2. If that
 * moves more from DRAM for each instruction than the launch did, then in later runs a share of all
 * lines counts as being in L2 already. A tiled matrix product whose miniature reads ten times as
 * much from DRAM thus finds nine lines in ten there. As many of these are only in a far partition
 * of L2 as were in the launch. */
#include "advice/miniature.h"

#include "simt/lower/communication.h"
#include "simt/memory/coalescer_inline.h"
#include "timing/inspect.h"

#include <math.h>

/* In warp instructions. A run aims at one part in AIM_PARTS of the launch, within the first two
 * limits. A single wave may be longer, but is stopped at one part in MOST_PARTS, within the next
 * two. */
enum {
    LEAST_AIM = 60000,
    MOST_AIM = 300000,
    AIM_PARTS = 100,
    LEAST_STOP = 150000,
    MOST_STOP = 1500000,
    MOST_PARTS = 50,
    SETUP_COST = 5000,
    STEPS = 32
};

/* Blocks that meet at a barrier across the grid must all run. */
Miniature miniature_plan(Arena *arena, const FinishedLaunch *finished, bool may_run) {
    const Launch *launch = finished->launch;
    int64_t blocks = volume(launch->blocks), instructions = finished->totals->counters.instructions,
            sms = MIN(launch->gpu->sms, blocks), all_per_sm = divide_up(blocks, sms),
            room = launch_occupancy(launch).blocks,
            fitting = CLAMP(instructions / AIM_PARTS, LEAST_AIM, MOST_AIM) /
                      MAX(instructions / blocks, 1);
    Miniature miniature = {
        .arena = arena,
        .finished = finished,
        .sms = fitting >= 2 * all_per_sm && blocks >= 2 * all_per_sm && sms > 1 ? 2 : 1,
        .blocks_per_sm =
            fitting >= all_per_sm ? all_per_sm : MIN(MAX(fitting / room, 1) * room, all_per_sm),
        .most_work = CLAMP(instructions / MOST_PARTS, LEAST_STOP, MOST_STOP),
        .can_run = may_run && !kernel_ptx(launch->kernel)->children.count};
    miniature.gpu_share = (double)(miniature.sms * all_per_sm) / (double)blocks;
    if (launch->is_cooperative || kernel_ptx(launch->kernel)->workspace >= 0) {
        miniature.sms = (int)sms;
        miniature.blocks_per_sm = all_per_sm;
        miniature.gpu_share = 1;
    }
    return miniature;
}

/* All SMs queue at the atomic unit of a busy address, so its turns are made longer. That would only
 * add latency to atomics that do not queue. */
static GpuConfig scaled_gpu(const Miniature *miniature, GpuConfig gpu) {
    double share = miniature->gpu_share;
    gpu_cut_down(&gpu, miniature->sms, share);
    gpu.l2.bytes = MAX(gpu_scale_limit(gpu.l2.bytes, share), MIN(gpu.l2.bytes, 64 << 10));
    gpu.start_rate = (int64_t)ceil((double)gpu.start_rate * share);
    if (totals_atomic_utilization(miniature->finished->totals) >= QUEUING_ATOMICS)
        gpu_slow_atomics(&gpu, share);
    return gpu;
}

/* Takes one block by chance from each of `count` equal stretches of the grid. Blocks that may wait
 * for earlier blocks are taken from the start instead. */
static const int64_t *pick_blocks(const Miniature *miniature, int64_t count) {
    int64_t *picked = NEW(miniature->arena, int64_t, count),
            blocks = volume(miniature->finished->launch->blocks);
    bool from_start = blocks_communicate(miniature->finished->code);
    for (int64_t i = 0; i < count; i++) {
        int64_t first = i * blocks / count, end = (i + 1) * blocks / count;
        picked[i] = from_start ? i : first + cache_hash(hash_mix(1, (uint64_t)i), end - first);
    }
    return picked;
}

/* One run of the miniature. */
typedef struct {
    Miniature *miniature;
    ReliefRun relief;
    double warm_share; /* of the lines, which count as being in L2 */
    double home_share; /* of those, which are only in their home partition */
    Survey *survey;    /* to be filled in, or null */
    int64_t block;     /* the one block to run, or negative for the miniature's own */
    int64_t work, dram_sectors;
} MiniatureRun;

static int64_t work_of(const MiniatureRun *run) {
    return sim_instructions(run->miniature->sim) + run->relief.free_issues;
}

static bool is_free(void *context, const Warp *warp) {
    MiniatureRun *run = context;
    return work_of(run) < run->miniature->most_work && relief_is_free(&run->relief, warp);
}

VECTORIZED static void rewrite(void *context, const Warp *warp, Access *access) {
    enum { CHOICES = 1024 };
    MiniatureRun *run = context;
    const Device *device = run->miniature->device;
    relief_rewrite(&run->relief, warp, access);
    if (access->space != SPACE_GLOBAL || run->warm_share == 0)
        return;
    LineRequests lines;
    lines.highest = lines.count = 0;
    coalesce_global(device, access, &lines);
    for (const LineRequest *line = lines.items; line < lines.items + lines.count; line++) {
        double lot = (double)cache_hash(hash_mix(1, line->line), CHOICES) / CHOICES;
        if (lot < run->warm_share * run->home_share)
            hierarchy_warm_home(device, *line, access->stores);
        else if (lot < run->warm_share)
            hierarchy_warm(device, warp->block->sm, *line, access->stores);
    }
}

static void free_simulator(Miniature *miniature) {
    sim_free(miniature->sim);
    device_free(miniature->device);
    miniature->sim = NULL;
    miniature->device = NULL;
}

static bool rewind_memory(Miniature *miniature) {
    const FinishedLaunch *finished = miniature->finished;
    if (!miniature->after)
        miniature->after = memory_snapshot(finished->memory);
    return miniature->after && memory_restore(finished->memory, finished->before);
}

/* Returns the cycles for all the run's blocks, which are projected if it had to be stopped. Returns
 * 0 if it fails. */
static double run_blocks(MiniatureRun *run, const Relief *relief) {
    Miniature *miniature = run->miniature;
    const FinishedLaunch *finished = miniature->finished;
    int64_t blocks = volume(finished->launch->blocks),
            per_sm = (int64_t)ceil((double)miniature->blocks_per_sm * relief->block_share),
            count = run->block < 0 ? MIN(miniature->sms * per_sm, blocks) : 1;
    GpuConfig gpu = scaled_gpu(miniature, relief->gpu);
    Launch launch = *finished->launch;
    launch.gpu = &gpu;
    launch.max_instructions = INT64_MAX;
    run->relief = relief_start(miniature->arena, relief, finished->memory);
    Experiment experiment = {.memory = finished->memory,
                             .blocks = run->block < 0 ? pick_blocks(miniature, count) : &run->block,
                             .block_count = count,
                             .context = run,
                             .rewrite = rewrite,
                             .is_free = relief_frees_any(relief) ? is_free : NULL};
    Error error;
    free_simulator(miniature);
    if (!miniature->can_run || !rewind_memory(miniature) ||
        !(miniature->device = device_new(&gpu, &error)) ||
        !(miniature->sim =
              sim_new_experiment(miniature->device, &relief->code, &launch, &experiment, &error)))
        return 0;
    Sim *sim = miniature->sim;
    if (run->survey)
        sim_observe(sim, &run->survey->observer);
    while (!sim_outcome(sim) && work_of(run) < miniature->most_work)
        sim_run(sim, NEVER, miniature->most_work / STEPS);
    if (run->survey)
        survey_finish(run->survey);
    run->work = work_of(run);
    run->dram_sectors = sim_totals(sim).counters.traffic.moved[LEVEL_DRAM];
    miniature->spent += run->work + SETUP_COST;
    if (sim_outcome(sim))
        return sim_outcome(sim) == OUTCOME_FINISHED ? (double)sim_cycle(sim) : 0;
    return (double)MAX(sim_cycle(sim), sim_drained_at(sim)) / (double)run->work * (double)count *
           (double)finished->totals->counters.instructions / (double)blocks;
}

static double launch_dram_sectors(const Miniature *miniature) {
    const Counters *counters = &miniature->finished->totals->counters;
    return ratio((double)counters->traffic.moved[LEVEL_DRAM], (double)counters->instructions);
}

/* The miniature of a repair that shrinks the traffic moves no more than that traffic by itself. */
static double warm_share(const Miniature *miniature, const Relief *relief) {
    const Counters *counters = &miniature->finished->totals->counters;
    double wanted = launch_dram_sectors(miniature) * relief->dram_share,
           cold = MIN(miniature->cold_sectors,
                      relief->sector_share *
                          ratio((double)counters->global_sectors, (double)counters->instructions));
    return wanted < 0.9 * cold ? 1 - wanted / cold : 0;
}

/* One line in `partitions` has its home beside the SM that asks, and is no far hit. */
static double home_share(const Miniature *miniature) {
    const MemoryTraffic *traffic = &miniature->finished->totals->counters.traffic;
    double partitions = (double)miniature->finished->launch->gpu->l2.partitions;
    return fmin(ratio((double)traffic->far_hits * partitions,
                      (double)traffic->hits[LEVEL_L2] * (partitions - 1)),
                1);
}

const Survey *miniature_survey(Miniature *miniature) {
    if (miniature->survey)
        return miniature->survey;
    const Launch *launch = miniature->finished->launch;
    Relief none = relief_new(miniature->arena, miniature->finished);
    MiniatureRun run = {.miniature = miniature,
                        .survey = survey_new(miniature->arena, launch, miniature->sms),
                        .block = -1};
    double cycles = run_blocks(&run, &none);
    miniature->can_run = cycles > 0;
    miniature->cold_sectors = ratio((double)run.dram_sectors, (double)run.work);
    miniature->cycles = warm_share(miniature, &none) == 0 ? cycles : 0;
    return miniature->survey = run.survey;
}

const Survey *miniature_survey_block(Miniature *miniature, int64_t block) {
    Relief none = relief_new(miniature->arena, miniature->finished);
    MiniatureRun run = {
        .miniature = miniature,
        .survey = survey_new(miniature->arena, miniature->finished->launch, miniature->sms),
        .block = block};
    run_blocks(&run, &none);
    return run.survey;
}

static double cycles_with(Miniature *miniature, const Relief *relief) {
    MiniatureRun run = {.miniature = miniature,
                        .warm_share = warm_share(miniature, relief),
                        .home_share = home_share(miniature),
                        .block = -1};
    return run_blocks(&run, relief);
}

/* The queue at the busiest atomic unit depends much on which few blocks were picked. That cancels
 * out of a gain unless the repair ends the queue. Then the launch's own time is the better start.
 */
double miniature_speedup(Miniature *miniature, const Relief *relief) {
    const FinishedLaunch *finished = miniature->finished;
    miniature_survey(miniature);
    if (relief->ends_atomic_queue && totals_atomic_utilization(finished->totals) >= SATURATED) {
        int64_t all_per_sm =
            divide_up(volume(finished->launch->blocks), finished->launch->gpu->sms);
        return ratio((double)(finished->totals->cycles * miniature->blocks_per_sm) /
                         (double)all_per_sm,
                     cycles_with(miniature, relief));
    }
    if (miniature->cycles == 0) {
        Relief none = relief_new(miniature->arena, miniature->finished);
        miniature->cycles = cycles_with(miniature, &none);
    }
    return ratio(miniature->cycles, cycles_with(miniature, relief));
}

bool miniature_end(Miniature *miniature) {
    Memory *memory = miniature->finished->memory;
    free_simulator(miniature);
    bool is_restored = !miniature->after || memory_restore(memory, miniature->after);
    memory_snapshot_free(memory, miniature->after);
    return is_restored;
}
