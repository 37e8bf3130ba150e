/* Blocks whose PTX took the same path also take the same path through the SASS. So only the first
 * block of each kind is run, and its counts stand for the others. Most grids have a few kinds: the
 * inner blocks, and those at the edges. If there are many kinds, or if blocks read what other
 * blocks have written, the whole grid is run. */
#include "launch/sass_work.h"

#include "functional/block_runner.h"
#include "simt/lower/communication.h"

enum { MOST_KINDS = 64, LEAST_RANGES_PER_KIND = 4 };

typedef struct {
    int first; /* the first range of this kind */
    int count;
} BlockKind;

typedef struct {
    BlockKind items[MOST_KINDS];
    int count;
    uint8_t *of_range;
} BlockKinds;

/* Returns false if the kinds are too many. */
static bool find_kinds(const FunctionalResult *ptx, const Profile *profile, BlockKinds *kinds) {
    int most = MIN(profile->count / LEAST_RANGES_PER_KIND, MOST_KINDS);
    for (int range = 0; range < profile->count; range++) {
        BlockKind *kind = kinds->items, *end = kinds->items + kinds->count;
        while (kind < end &&
               (profile->ranges[kind->first].path != profile->ranges[range].path ||
                ptx->blocks[kind->first].instructions != ptx->blocks[range].instructions))
            kind++;
        if (kind == end && kinds->count++ >= most)
            return false;
        kind->first = kind->count++ ? kind->first : range;
        kinds->of_range[range] = (uint8_t)(kind - kinds->items);
    }
    return true;
}

/* Runs the first range of a kind, and adds its counts for every range of the kind. */
static bool run_kind(BlockRunner *runner, ResidentBlock *resident, BlockKind kind,
                     FunctionalResult *sum) {
    const Launch *launch = runner->grid.launch;
    int64_t blocks = volume(launch->blocks);
    int shift = block_range_shift(blocks), length = runner->grid.code.length;
    memset(runner->counts, 0, length * sizeof *runner->counts);
    runner->grid.state.divergent_branches = 0;
    for (int64_t block = (int64_t)kind.first << shift;
         block < blocks && block >> shift == kind.first; block++) {
        SpinCounters spin = {0};
        TurnEnd turn = TURN_PAUSED;
        runner->budget = launch->max_instructions;
        resident_block_start(resident, block);
        while (turn == TURN_PAUSED)
            turn = block_runner_run(runner, resident, &spin);
        if (turn != TURN_FINISHED)
            return false;
        resident_block_retire(resident, sum->blocks);
    }
    for (int pc = 0; pc < length; pc++) {
        sum->counts[pc].issued += runner->counts[pc].issued * kind.count;
        sum->counts[pc].threads += runner->counts[pc].threads * kind.count;
    }
    sum->state.divergent_branches += runner->grid.state.divergent_branches * kind.count;
    return true;
}

/* Blocks of one kind may differ in their addresses, and so in their sectors and passes. SASS is
 * taken to differ by as much as PTX did. */
static int64_t scaled(int64_t sass_of_first, int64_t ptx_of_first, int64_t ptx) {
    return ptx_of_first ? (int64_t)((double)sass_of_first * (double)ptx / (double)ptx_of_first)
                        : sass_of_first;
}

static bool count_by_kinds(Arena *arena, const FunctionalJob *job, const BlockKinds *kinds,
                           const Profile *ptx_profile, KnownWork *known) {
    FunctionalResult *sum = &known->functional;
    *sum = (FunctionalResult){.state.outcome = OUTCOME_FINISHED,
                              .counts = NEW(arena, InstructionCount, job->code->length),
                              .blocks = NEW(arena, BlockWork, ptx_profile->count)};
    BlockRunner runner;
    block_runner_start(&runner, arena, job);
    ResidentBlock *resident = resident_block_new(&runner, arena);
    for (int i = 0; i < kinds->count; i++)
        if (!run_kind(&runner, resident, kinds->items[i], sum))
            return false;
    for (int range = 0; range < ptx_profile->count; range++) {
        int first = kinds->items[kinds->of_range[range]].first;
        MemoryDemand sass = job->profile->ranges[first].demand,
                     base = ptx_profile->ranges[first].demand,
                     own = ptx_profile->ranges[range].demand;
        sum->blocks[range] = sum->blocks[first];
        known->demand.global_sectors +=
            scaled(sass.global_sectors, base.global_sectors, own.global_sectors);
        known->demand.shared_passes +=
            scaled(sass.shared_passes, base.shared_passes, own.shared_passes);
        known->demand.constant_passes +=
            scaled(sass.constant_passes, base.constant_passes, own.constant_passes);
    }
    return true;
}

KnownWork sass_work_count(ErrorContext *errors, const FunctionalJob *job, const Device *device,
                          const FunctionalResult *ptx, const Profile *ptx_profile) {
    FunctionalJob counting = *job;
    counting.profile = profile_new(errors->arena, device, job->launch, PROFILE_DEMAND);
    BlockKinds kinds = {.of_range = NEW(errors->arena, uint8_t, ptx_profile->count)};
    KnownWork known = {0};
    if (blocks_communicate(job->code) || !find_kinds(ptx, ptx_profile, &kinds)) {
        known.functional = functional_run(errors, &counting);
        known.demand = profile_demand(counting.profile, counting.profile->count);
    } else if (!count_by_kinds(errors->arena, &counting, &kinds, ptx_profile, &known)) {
        known.functional.state.outcome = OUTCOME_RUNNING;
    }
    return known;
}
