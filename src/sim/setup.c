/* Makes a run ready for cycle 0. */
#include "sim/setup.h"

#include <stdlib.h>

enum { LINE_BYTES = 128, MOST_SECTORS_SHIFT = 3, HOST_CACHE_BYTES = 1 << 20 };

static void plan_units(Sim *sim) {
    const Machine *machine = &sim->machine;
    for (int unit = 0; unit < machine->unit_count; unit++) {
        bool per_scheduler = machine->units[unit].per == PER_SCHEDULER;
        sim->plans[unit] = (Choice){
            unit, sim->pools, per_scheduler, sim->instances, (int)machine->units[unit].count, 0};
        sim->pools += per_scheduler ? (int)machine->schedulers : 1;
        sim->instances += unit_instances(machine, unit);
    }
    sim->plans[machine->unit_count] = (Choice){.first_pool = sim->pools++, .hold = 1};
    sim->pools = (int)round_up(sim->pools, POOL_GROUP);
    for (int op_class = 0; op_class < CLASS_COUNT; op_class++) {
        const Timing *timing = &machine->classes[op_class];
        Route *route = &sim->routes[op_class];
        *route = (Route){
            MAX(timing->unit_count, 1), false, timing->latency, {sim->plans[machine->unit_count]}};
        for (int i = 0; i < timing->unit_count; i++) {
            route->choices[i] = sim->plans[timing->units[i]];
            route->choices[i].hold = unit_hold(machine, (OpClass)op_class, timing->units[i]);
        }
        route->has_one_pool = route->count == 1 && (machine->warp_pool == POOL_PARTITIONED ||
                                                    !route->choices[0].pool_step);
    }
    for (int slot = 0; slot < MAX_WARPS; slot++)
        for (int scheduler = 0; scheduler < machine->schedulers; scheduler++)
            if (machine->warp_pool == POOL_COMMON || slot % machine->schedulers == scheduler)
                sim->served[scheduler] |= bit(slot);
}

static CacheShape cache_shape(const Sim *sim, int64_t bytes, int64_t ways) {
    int64_t lines = MAX(bytes, 0) >> sim->line_shift;
    ways = CLAMP(lines, 1, ways);
    return (CacheShape){lines / ways, ways};
}

static void plan_memory(Sim *sim) {
    const Machine *machine = &sim->machine;
    sim->sector_shift = lowest_bit(machine->memory.sector);
    sim->line_shift =
        CLAMP(lowest_bit(LINE_BYTES), sim->sector_shift, sim->sector_shift + MOST_SECTORS_SHIFT);
    int64_t blocks = MIN(sim->places, divide_up(sim->blocks, machine->sms));
    sim->l1 = cache_shape(
        sim, machine->l1.bytes - (machine->l1.holds_shared ? blocks * sim->shared_bytes : 0),
        machine->l1.ways);
    sim->l2 = cache_shape(sim, machine->l2.bytes / machine->l2.partitions, machine->l2.ways);
}

static void plan_records(Sim *sim) {
    const Code *code = &sim->code;
    sim->rows_offset = (size_t)round_up(
        (int64_t)(offsetof(Warp, scoreboard) + code->entries * sizeof(Pending)), _Alignof(Row));
    /* An odd number of cache lines spreads the warps over the sets of the host's cache. */
    sim->warp_bytes = (sim->rows_offset + sizeof(Row) * sim->halves * code->rows) | _Alignof(Row);
    sim->shared_offset = 2 * sizeof(Row) * code->specials[BANK_BLOCK].count;
    sim->block_bytes =
        (sim->shared_offset + (size_t)round_up(sim->shared_bytes, _Alignof(Row))) | _Alignof(Row);
    int64_t resident = MIN(sim->machine.sms * sim->places, sim->blocks) * sim->block_warps;
    sim->overflows_cache = resident * (int64_t)sim->warp_bytes > HOST_CACHE_BYTES;
    for (int pc = 0; pc < code->length; pc++)
        code->ops[pc].route = &sim->routes[code->ops[pc].op_class];
}

typedef struct {
    uint8_t *base;
    size_t used;
} Carver;

static void *carve(Carver *carver, size_t count, size_t size) {
    uint8_t *start = carver->base ? carver->base + carver->used : NULL;
    carver->used += (size_t)round_up((int64_t)(count * size), _Alignof(Row));
    return start;
}

/* With no memory to carve, this only measures. */
static size_t carve_state(Sim *sim, Carver carver) {
    const Machine *machine = &sim->machine;
    size_t sms = machine->sms, places = sms * sim->places, warps = sms * sim->slots;
#define CARVE(field, count) sim->field = carve(&carver, count, sizeof *sim->field)
    CARVE(gpu, 1);
    CARVE(sms, sms);
    CARVE(schedulers, sms * machine->schedulers);
    CARVE(pool_free, sms * sim->pools);
    CARVE(wants, sms * sim->pools);
    CARVE(instance_free, sms * sim->instances);
    CARVE(lines, sim->code.length);
    CARVE(dram_banks, machine->dram.banks);
    CARVE(block_places, places);
    CARVE(block_data, places * sim->block_bytes);
    CARVE(warps, warps * sim->warp_bytes);
    CARVE(loops, warps);
    CARVE(stacks, warps * (2 * machine->warp_size + 2));
    CARVE(local, warps * machine->warp_size * sim->local_bytes);
    CARVE(l1_lines, sms * sim->l1.sets * sim->l1.ways);
    CARVE(l2_lines, machine->l2.partitions * sim->l2.sets * sim->l2.ways);
#undef CARVE
    return (size_t)round_up((int64_t)carver.used, PAGE_BYTES);
}

static void *take_aligned(Arena *arena, size_t count, size_t size) {
    uint8_t *bytes = arena_take(arena, count * size + _Alignof(Row), 1);
    prefer_large_pages(bytes, count * size);
    return bytes + (-(uintptr_t)bytes & (_Alignof(Row) - 1));
}

static void make_fixed_rows(Sim *sim) {
    const Code *code = &sim->code;
    sim->constants = take_aligned(&sim->arena, code->constants.count, sizeof(Row));
    for (int i = 0; i < code->constants.count; i++)
        for (int lane = 0; lane < ROW_LANES; lane++)
            sim->constants[i].lane[lane] = code->constants.items[i];
    size_t rows = 2 * (size_t)code->specials[BANK_THREAD].count;
    sim->thread_rows =
        take_aligned(&sim->arena, rows * sim->block_warps * sim->halves, sizeof(Row));
    for (int i = 0; i < sim->block_warps * sim->halves; i++) {
        Whereabouts where = {.thread = i / sim->halves * (int)sim->machine.warp_size +
                                       i % sim->halves * ROW_LANES};
        fill_specials(sim->launch, code, BANK_THREAD, where, sim->thread_rows + i * rows);
    }
}

static bool fill_arrays(Sim *sim, Error *error) {
    const Layout *layout = &sim->launch->layout;
    size_t pages = layout->global_bytes / PAGE_BYTES;
    sim->global = take_aligned(&sim->arena, pages, PAGE_BYTES);
    sim->written_pages = NEW(&sim->arena, bool, pages);
    sim->extents = NEW(&sim->arena, Extent, pages);
    sim->first_shared = NEW(&sim->arena, uint8_t, sim->shared_bytes);
    EACH (const Array, array, layout->arrays) {
        bool is_global = array->space == SPACE_GLOBAL;
        int64_t start = array->address - (is_global ? GLOBAL_BASE : 0);
        if (!array_fill(array, (is_global ? sim->global : sim->first_shared) + start, 0,
                        array->length, error))
            return false;
        for (int64_t at = start; is_global && at < start + array_bytes(array); at += PAGE_BYTES)
            sim->extents[at / PAGE_BYTES] =
                (Extent){array->address, (uint32_t)(array->address + array_bytes(array))};
    }
    return true;
}

void start_state(Sim *sim) {
    for (int sm = 0; sm < sim->machine.sms; sm++) {
        sim->gpu->roomy[sm / 64] |= bit(sm % 64);
        sim->sms[sm] = (Sm){.warps = sim->warps + (size_t)sm * sim->slots * sim->warp_bytes,
                            .schedulers = sim->schedulers + sm * sim->machine.schedulers,
                            .pool_free = sim->pool_free + (size_t)sm * sim->pools,
                            .wants = sim->wants + (size_t)sm * sim->pools,
                            .free_places = first_bits(sim->places)};
        for (int place = 0; place < sim->places; place++)
            sim->block_places[sm * sim->places + place].ends = NEVER;
        for (int i = 0; i < sim->machine.schedulers; i++)
            sim->sms[sm].schedulers[i].last_slot = -1;
    }
}

void refill_page(Sim *sim, size_t page) {
    int64_t address = GLOBAL_BASE + (int64_t)page * PAGE_BYTES;
    const Array *array = layout_nearest(&sim->launch->layout, SPACE_GLOBAL, address);
    int64_t size = type_bytes(array->type), first = (address - array->address) / size;
    Error none; /* the same fill succeeded when the run was made */
    memset(sim->global + page * PAGE_BYTES, 0, PAGE_BYTES);
    array_fill(array, sim->global + (array->address - GLOBAL_BASE), first,
               MIN(first + PAGE_BYTES / size, array->length), &none);
}

Sim *sim_new(const Launch *launch, Error *error) {
    Sim *sim = allocate(1, sizeof *sim);
    *sim = (Sim){.launch = launch,
                 .machine = launch->machine,
                 .sm_groups = (int)divide_up(launch->machine.sms, 64),
                 .block_warps = block_warps(launch),
                 .halves = (int)divide_up(launch->machine.warp_size, ROW_LANES),
                 .blocks = volume(launch->blocks),
                 .max_instructions = launch->max_instructions,
                 .shared_bytes = block_shared_bytes(launch),
                 .local_bytes = launch->program.local_bytes};
    sim->places = launch_occupancy(launch).blocks;
    sim->places = (int)MIN(sim->places, sim->blocks);
    sim->slots = sim->places * sim->block_warps;
    sim->code = code_decode(&sim->arena, &launch->program);
    plan_units(sim);
    plan_memory(sim);
    plan_records(sim);
    sim->state_bytes = carve_state(sim, (Carver){0});
    if (sim->state_bytes > MAX_STATE_BYTES)
        error_set(error, launch->place,
                  "the registers and memories of the resident warps would take %s, more than the "
                  "limit of %s; use fewer SMs or blocks",
                  byte_size((int64_t)sim->state_bytes).text, byte_size(MAX_STATE_BYTES).text);
    if (sim->state_bytes > MAX_STATE_BYTES || !fill_arrays(sim, error)) {
        sim_free(sim);
        return NULL;
    }
    sim->state = take_aligned(&sim->arena, sim->state_bytes, 1);
    carve_state(sim, (Carver){.base = sim->state});
    make_fixed_rows(sim);
    start_state(sim);
    return sim;
}

void sim_free(Sim *sim) {
    if (sim)
        arena_free(&sim->arena);
    free(sim);
}
