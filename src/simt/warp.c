#include "simt/warp.h"

#include "simt/lower/launch_constants.h"
#include "simt/lower/special_registers.h"
#include "simt/memory/patterns.h"

static size_t special_vreg_count(const Grid *grid, RegisterFileKind file) {
    return 2 * (size_t)grid->code.specials[file].count;
}

/* Returns the bytes of shared memory that a block can address. */
static int64_t shared_span(const Launch *launch) {
    const SassInfo *sass = launch->kernel->sass;
    return sass && sass->scratch_bytes ? launch_scratch_start(launch) + sass->scratch_bytes
                                       : launch->kernel->dynamic_shared + launch->shared_bytes;
}

Grid grid_plan(Memory *memory, const LoweredCode *code, const Launch *launch) {
    return (Grid){.launch = launch,
                  .code = *code,
                  .memory = memory,
                  .warp_size = (int)launch->gpu->warp_size,
                  .slices = (int)divide_up(launch->gpu->warp_size, VREG_LANES),
                  .block_warps = block_warps(launch),
                  .barriers = launch->kernel->barriers,
                  .independent = launch->gpu->divergence == DIVERGENCE_INDEPENDENT,
                  .shared_bytes = shared_span(launch),
                  .local_bytes = thread_local_bytes(launch)};
}

void grid_bind(Grid *grid, Arena *arena) {
    launch_constants_bind(arena, grid);
    grid->last_allocation = NEW(arena, Allocation *, grid->code.length);
    grid->patterns = arena_take_aligned(arena, grid->code.accesses, sizeof(AddressPattern));
    grid->output =
        NEW(arena, char, grid->launch->kernel->prints ? grid->launch->output_bytes + 1 : 1);
    size_t vregs = special_vreg_count(grid, RF_THREAD);
    grid->thread_specials =
        arena_take_aligned(arena, vregs * grid->block_warps * grid->slices, sizeof(VectorRegister));
    for (int i = 0; i < grid->block_warps * grid->slices; i++) {
        ThreadPosition first = {.thread = i / grid->slices * grid->warp_size +
                                          i % grid->slices * VREG_LANES};
        special_registers_fill(grid->launch, &grid->code, RF_THREAD, first,
                               grid->thread_specials + i * vregs);
    }
}

size_t block_data_bytes(const Grid *grid) {
    return special_vreg_count(grid, RF_BLOCK) * sizeof(VectorRegister) +
           (size_t)round_up(grid->shared_bytes, _Alignof(VectorRegister));
}

size_t warp_register_bytes(const Grid *grid) {
    return sizeof(VectorRegister) * grid->slices * grid->code.vregs;
}

size_t warp_data_bytes(const Grid *grid) {
    return simt_stack_capacity(grid) * sizeof(SimtEntry) +
           (size_t)grid->warp_size * grid->local_bytes;
}

void block_attach(Block *block, Grid *grid, Warp *warps, void *data) {
    VectorRegister *vregs = data;
    *block = (Block){.grid = grid,
                     .warps = warps,
                     .specials = vregs,
                     .shared = (uint8_t *)(vregs + special_vreg_count(grid, RF_BLOCK))};
}

void warp_attach(Warp *warp, Block *block, int index, void *registers, void *data) {
    Grid *grid = block->grid;
    *warp = (Warp){.index = (uint8_t)index, .grid = grid, .block = block, .stack = data};
    warp->local = (uint8_t *)(warp->stack + simt_stack_capacity(grid));
    warp->all_lanes = first_bits(
        (int)MIN(grid->warp_size, volume(grid->launch->threads) - warp_thread_index(warp, 0)));
    for (int slice = 0; slice < grid->slices; slice++) {
        VectorRegister **base = warp->files[slice].base;
        base[RF_GENERAL] = (VectorRegister *)registers + (size_t)slice * grid->code.vregs;
        base[RF_CONSTANTS] = grid->constants;
        base[RF_THREAD] = grid->thread_specials +
                          (index * grid->slices + slice) * special_vreg_count(grid, RF_THREAD);
        base[RF_BLOCK] = block->specials;
    }
}

static void fill_block_specials(const Block *block) {
    const Grid *grid = block->grid;
    ThreadPosition position = {.block = block->index, .sm = block->sm, .now = grid->state.now};
    special_registers_fill(grid->launch, &grid->code, RF_BLOCK, position, block->specials);
}

/* A loop that reads the clock does not spin, so each read counts as a change. */
void warp_refresh_clock(Warp *warp) {
    fill_block_specials(warp->block);
    warp->grid->state.progress_events++;
}

/* Only the kernel's own local variables are cleared. Each call clears its own frame, and most of
 * the stack is never touched. */
static void clear_warp(Warp *warp) {
    const Grid *grid = warp->grid;
    const Kernel *kernel = grid->launch->kernel;
    warp->spin = (SpinDetector){0};
    for (int slice = 0; slice < grid->slices && grid->code.zeroed_vregs; slice++)
        memset(warp->files[slice].base[RF_GENERAL], 0,
               sizeof(VectorRegister) * grid->code.zeroed_vregs);
    int64_t first = kernel->sass ? grid->local_bytes - kernel->local_bytes : 0;
    for (int lane = 0; lane < grid->warp_size && grid->local_bytes; lane++)
        memset(warp->local + lane * grid->local_bytes + first, 0, kernel->local_bytes);
}

static void start_warps(Block *block) {
    const Grid *grid = block->grid;
    const int count = grid->block_warps, end = grid->code.length;
    for (int i = 0; i < count; i++) {
        Warp *warp = block_warp(block, i);
        warp->top = (SimtEntry){.reconvergence_pc = end, .lanes = warp->all_lanes};
        warp->last_pc = 0;
    }
    if (grid->code.has_loop || grid->code.zeroed_vregs || grid->local_bytes)
        for (int i = 0; i < count; i++)
            clear_warp(block_warp(block, i));
}

void block_start(Block *block, int64_t index, int sm) {
    const Grid *grid = block->grid;
    block->index = index;
    block->sm = sm;
    block->running = first_bits(grid->block_warps);
    memset(block->barriers, 0, grid->barriers * sizeof(Barrier));
    fill_block_specials(block);
    memset(block->shared, 0, grid->shared_bytes);
    if (grid->launch->shared_contents)
        memcpy(block->shared, grid->launch->shared_contents,
               grid->launch->kernel->symbols.shared_bytes);
    start_warps(block);
    NOTIFY(grid->observers, block,
           &(BlockEvent){.kind = BLOCK_STARTS, .cycle = grid->state.now, .block = index, .sm = sm});
}
