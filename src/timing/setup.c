#include "timing/setup.h"

#include "host/large_pages.h"
#include "timing/fast/decode.h"
#include "timing/sim_snapshot.h"
#include "timing/state.h"

#include <assert.h>
#include <stdlib.h>

static Bitmask used_pipes(const Sim *sim) {
    Bitmask classes = 0, pipes = 0;
    for (int pc = 0; pc < sim->grid.code.length; pc++)
        classes |= bit(sim->grid.code.ops[pc].op_class);
    EACH_BIT (op_class, classes)
        for (int i = 0; i < sim->gpu.classes[op_class].pipe_count; i++)
            pipes |= bit(sim->gpu.classes[op_class].pipes[i]);
    return pipes;
}

/* Every tick of an SM looks at all its pipe groups, so only the pipes that the kernel uses get any.
 */
static void plan_pipe_groups(Sim *sim) {
    const GpuConfig *gpu = &sim->gpu;
    Bitmask used = used_pipes(sim);
    EACH_BIT (pipe, used)
        sim->shared_groups += gpu->pipes[pipe].per != PER_SCHEDULER;
    /* The fast path counts on group 0 being shared by the SM, so there is one even if no warp wants
     * it. */
    sim->pipe_groups = MAX(sim->shared_groups, 1);
    for (int pipe = 0, shared = 0; pipe < gpu->pipe_count; pipe++) {
        bool per_scheduler = gpu->pipes[pipe].per == PER_SCHEDULER;
        if (has_bit(used, pipe)) {
            sim->pipe_ports[pipe] =
                (DispatchPort){.pipe = pipe,
                               .first_group = per_scheduler ? sim->pipe_groups : shared++,
                               .is_per_scheduler = per_scheduler,
                               .first_instance = sim->instances,
                               .count = (int)gpu->pipes[pipe].count};
            sim->pipe_groups += per_scheduler ? (int)gpu->schedulers : 0;
        }
        sim->instances += gpu_pipe_instances(gpu, pipe);
    }
    sim->pipe_ports[gpu->pipe_count] =
        (DispatchPort){.first_group = sim->pipe_groups++, .interval = 1};
    sim->pipe_groups = (int)round_up(MAX(sim->pipe_groups, MIN_PIPE_GROUPS), GROUPS_PER_VECTOR);
}

static void plan_pipes(Sim *sim) {
    const GpuConfig *gpu = &sim->gpu;
    plan_pipe_groups(sim);
    for (int op_class = 0; op_class < CLASS_COUNT; op_class++) {
        const ClassTiming *timing = &gpu->classes[op_class];
        ClassPorts *ports = &sim->ports[op_class];
        *ports = (ClassPorts){.count = MAX(timing->pipe_count, 1),
                              .latency = timing->latency,
                              .items = {sim->pipe_ports[gpu->pipe_count]}};
        for (int i = 0; i < timing->pipe_count; i++) {
            ports->items[i] = sim->pipe_ports[timing->pipes[i]];
            ports->items[i].interval =
                gpu_initiation_interval(gpu, (OpClass)op_class, timing->pipes[i]);
        }
        for (DispatchPort *port = ports->items; port < ports->items + ports->count; port++) {
            port->latency = MAX(timing->latency, port->interval);
            port->cost_varies =
                op_class == CLASS_TENSOR || (op_class == CLASS_CONSTANT && gpu->serial_constants);
        }
    }

    if (gpu->policy == POLICY_GREEDY_OLDEST || gpu->policy == POLICY_GREEDY_YOUNGEST)
        sim->greedy_mask = ~(Bitmask)0;
    for (int slot = 0; slot < MAX_WARPS; slot++)
        for (int scheduler = 0; scheduler < gpu->schedulers; scheduler++)
            if (gpu->warp_pool == POOL_COMMON || slot % gpu->schedulers == scheduler)
                sim->served_slots[scheduler] |= bit(slot);
}

/* The bytes of L1 that go to shared memory. A driver that has only some sizes to choose from takes
 * the least with room for all the blocks that an SM can hold, however few the launch has. */
static int64_t shared_carveout(const Sim *sim) {
    const GpuConfig *gpu = &sim->gpu;
    const Launch *launch = sim->grid.launch;
    if (!gpu->carveouts_kib.count)
        return MIN(sim->block_slot_count, divide_up(sim->blocks, gpu->sms)) *
               sim->grid.shared_bytes;
    int64_t needed = launch_occupancy(launch).blocks * launch_shared_allocation(launch),
            least = INT64_MAX;
    for (int i = 0; i < gpu->carveouts_kib.count; i++)
        if (gpu->carveouts_kib.items[i] << 10 >= needed)
            least = MIN(least, gpu->carveouts_kib.items[i] << 10);
    return least < INT64_MAX ? least : needed;
}

static void plan_slots(Sim *sim) {
    const GpuConfig *gpu = &sim->gpu;
    Grid *grid = &sim->grid;
    sim->block_slot_count = (int)MIN(launch_occupancy(grid->launch).blocks, sim->blocks);
    sim->warp_slot_count = sim->block_slot_count * grid->block_warps;
    assert(sim->block_slot_count > 0 && sim->warp_slot_count <= MAX_WARPS);
    sim->l1 = device_cache_shape(sim->device,
                                 gpu->l1.bytes - (gpu->l1.holds_shared ? shared_carveout(sim) : 0),
                                 gpu->l1.ways);
    if (grid->launch->kernel->sass)
        sim->constant_cache =
            (CacheShape){gpu->constant_cache / CONSTANT_LINE_BYTES / CONSTANT_WAYS, CONSTANT_WAYS};
    sim->registers_offset = (size_t)round_up(
        (int64_t)(offsetof(WarpSlot, scoreboard) + grid->code.entries * sizeof(ScoreboardEntry)),
        _Alignof(VectorRegister));
    /* An odd number of cache lines spreads the warps over the sets of the host's cache. */
    grid->warp_stride =
        (sim->registers_offset + warp_register_bytes(grid)) | _Alignof(VectorRegister);
    sim->block_bytes = block_data_bytes(grid) | _Alignof(VectorRegister);
}

static void *carve(uint8_t *base, uint64_t *used, uint64_t count, size_t size) {
    uint8_t *start = base ? base + *used : NULL;
    *used += (uint64_t)round_up((int64_t)(count * size), _Alignof(VectorRegister));
    return start;
}

/* Divides the block of state among its parts. While `state` is null, this only measures the block.
 */
static void carve_state(Sim *sim) {
    uint64_t sms = sim->gpu.sms, blocks = sms * sim->block_slot_count,
             warps = sms * sim->warp_slot_count, used = 0;
#define CARVE(field, count) sim->field = carve(sim->launch_state, &used, count, sizeof *sim->field)
    CARVE(timing, 1);
    CARVE(sms, sms);
    CARVE(schedulers, sms * sim->gpu.schedulers);
    CARVE(group_arrays, sms * 2 * sim->pipe_groups);
    CARVE(instance_free, sms * sim->instances);
    CARVE(lines, sim->grid.code.length);
    CARVE(block_slots, blocks);
    CARVE(block_data, blocks * sim->block_bytes);
    CARVE(warp_slots, warps * sim->grid.warp_stride);
    CARVE(warp_data, warps * warp_data_bytes(&sim->grid));
    CARVE(l1_lines, sms * sim->l1.sets * sim->l1.ways);
    CARVE(constant_lines, sms * sim->constant_cache.sets * CONSTANT_WAYS);
#undef CARVE
    sim->launch_state_bytes =
        (size_t)MIN((uint64_t)round_up((int64_t)used, HOST_PAGE_BYTES), SIZE_MAX / 2);
}

void sim_reset_state(Sim *sim) {
    for (int i = 0; i < sim->sm_groups; i++)
        sim->timing->ticks[i].first_later = sim->timing->departures[i].first_later = NEVER;
    for (size_t index = 0; index < (size_t)sim->gpu.sms; index++) {
        Sm *sm = &sim->sms[index];
        *sm = (Sm){
            .index = (int16_t)index,
            .warp_slots = sim->warp_slots + index * sim->warp_slot_count * sim->grid.warp_stride,
            .schedulers = sim->schedulers + index * sim->gpu.schedulers,
            .group_free_at = sim->group_arrays + 2 * index * sim->pipe_groups,
            .group_waiters = (Bitmask *)sim->group_arrays + (2 * index + 1) * sim->pipe_groups,
            .wakeups.first_later = NEVER,
            .block_slots = sim->block_slots + index * sim->block_slot_count,
            .l1 = {sim->l1_lines + index * sim->l1.sets * sim->l1.ways, sim->l1},
            .constant_cache = {sim->constant_lines +
                                   index * sim->constant_cache.sets * CONSTANT_WAYS,
                               sim->constant_cache},
            .free_block_slots = first_bits(sim->block_slot_count)};
        sim->timing->sms_with_room[index / 64] |= bit(sm->index % 64);
        for (int i = 0; i < sim->block_slot_count; i++)
            sm->block_ends[i] = NEVER;
    }
}

/* Works out every size, and allocates nothing. */
static bool plan(Sim *sim, Device *device, const LoweredCode *code, const Launch *launch,
                 const Experiment *experiment, Error *error) {
    *sim = (Sim){.grid = grid_plan(experiment ? experiment->memory : &device->memory, code, launch),
                 .experiment = experiment,
                 .gpu = device->gpu,
                 .device = device,
                 .device_cycle_at_launch = device->persistent->clock,
                 .sm_groups = (int)divide_up(device->gpu.sms, 64),
                 .blocks = experiment ? experiment->block_count : volume(launch->blocks),
                 .max_instructions = launch->max_instructions};
    plan_pipes(sim);
    plan_slots(sim);
    carve_state(sim);
    if (sim_snapshot_bytes_to_scan(sim) > MAX_STATE_BYTES)
        error_set(error, launch->place,
                  "the registers and memories of the resident warps would take %s, more than the "
                  "limit of %s; use fewer SMs or blocks",
                  phrase_bytes((int64_t)sim_snapshot_bytes_to_scan(sim)).text,
                  phrase_bytes(MAX_STATE_BYTES).text);
    return sim_snapshot_bytes_to_scan(sim) <= MAX_STATE_BYTES;
}

bool sim_fits(Device *device, const LoweredCode *code, const Launch *launch, Error *error) {
    Sim sim;
    return plan(&sim, device, code, launch, NULL, error);
}

static void allocate_state(ErrorContext *errors, void *context) {
    Sim *sim = context;
    grid_bind(&sim->grid, errors->arena);
    sim->cached_passes = NEW(errors->arena, CachedPasses, sim->grid.code.accesses);
    sim->launch_state = large_pages_take(errors->arena, sim->launch_state_bytes);
    carve_state(sim);
    sim_reset_state(sim);
    decode_kernel(sim, errors->arena);
}

Sim *sim_new(Device *device, const LoweredCode *code, const Launch *launch, Error *error) {
    return sim_new_experiment(device, code, launch, NULL, error);
}

Sim *sim_new_experiment(Device *device, const LoweredCode *code, const Launch *launch,
                        const Experiment *experiment, Error *error) {
    Sim *sim = malloc(sizeof *sim);
    if (!sim)
        error_set_no_memory(error);
    else if (plan(sim, device, code, launch, experiment, error) &&
             error_try(&sim->arena, error, allocate_state, sim))
        return sim;
    sim_free(sim);
    return NULL;
}

void sim_free(Sim *sim) {
    if (sim)
        arena_free(&sim->arena);
    free(sim);
}
