#include "simt/warp.h"

#include "simt/lower/constants.h"
#include "simt/lower/specials.h"
#include "simt/memory/patterns.h"

#include <inttypes.h>
#include <stdarg.h>

const char *const OUTCOME_NAMES[] = {"running", "finished", "deadlock", "fault", "limit", NULL};

static size_t special_rows(const Grid *grid, Bank bank) {
    return 2 * (size_t)grid->code.specials[bank].count;
}

static int64_t shared_span(const Launch *launch) {
    const MachineCode *machine = launch->kernel->machine;
    return machine && machine->scratch_bytes
               ? scratch_start(launch) + machine->scratch_bytes
               : launch->kernel->dynamic_shared + launch->shared_bytes;
}

Grid grid_plan(Memory *memory, const Code *code, const Launch *launch) {
    return (Grid){.launch = launch,
                  .code = *code,
                  .memory = memory,
                  .warp_size = (int)launch->machine->warp_size,
                  .halves = (int)divide_up(launch->machine->warp_size, ROW_LANES),
                  .block_warps = block_warps(launch),
                  .barriers = launch->kernel->barriers,
                  .independent = launch->machine->divergence == DIVERGENCE_INDEPENDENT,
                  .shared_bytes = shared_span(launch),
                  .local_bytes = thread_local_bytes(launch)};
}

void grid_bind(Grid *grid, Arena *arena) {
    bind_constants(arena, grid);
    grid->recent = NEW(arena, Allocation *, grid->code.length);
    grid->patterns = arena_take_aligned(arena, grid->code.accesses, sizeof(Pattern));
    grid->output =
        NEW(arena, char, grid->launch->kernel->prints ? grid->launch->output_bytes + 1 : 1);
    size_t rows = special_rows(grid, BANK_THREAD);
    grid->thread_rows =
        arena_take_aligned(arena, rows * grid->block_warps * grid->halves, sizeof(Row));
    for (int i = 0; i < grid->block_warps * grid->halves; i++) {
        ThreadPosition first = {.thread = i / grid->halves * grid->warp_size +
                                          i % grid->halves * ROW_LANES};
        fill_specials(grid->launch, &grid->code, BANK_THREAD, first, grid->thread_rows + i * rows);
    }
}

size_t block_data_bytes(const Grid *grid) {
    return special_rows(grid, BANK_BLOCK) * sizeof(Row) +
           (size_t)round_up(grid->shared_bytes, _Alignof(Row));
}

size_t warp_register_bytes(const Grid *grid) {
    return sizeof(Row) * grid->halves * grid->code.rows;
}

size_t warp_data_bytes(const Grid *grid) {
    return stack_room(grid) * sizeof(Path) + (size_t)grid->warp_size * grid->local_bytes;
}

void block_attach(Block *block, Grid *grid, Warp *warps, void *data) {
    Row *rows = data;
    *block =
        (Block){grid, warps, rows, .shared = (uint8_t *)(rows + special_rows(grid, BANK_BLOCK))};
}

void warp_attach(Warp *warp, Block *block, int index, void *registers, void *data) {
    Grid *grid = block->grid;
    *warp = (Warp){.index = (uint8_t)index, .grid = grid, .block = block, .stack = data};
    warp->local = (uint8_t *)(warp->stack + stack_room(grid));
    warp->all_lanes =
        first_bits((int)MIN(grid->warp_size, volume(grid->launch->threads) - thread_of(warp, 0)));
    for (int half = 0; half < grid->halves; half++) {
        Row **banks = warp->frames[half].banks;
        banks[BANK_REGISTERS] = (Row *)registers + (size_t)half * grid->code.rows;
        banks[BANK_CONSTANTS] = grid->constants;
        banks[BANK_THREAD] =
            grid->thread_rows + (index * grid->halves + half) * special_rows(grid, BANK_THREAD);
        banks[BANK_BLOCK] = block->rows;
    }
}

static void fill_block_rows(const Block *block) {
    const Grid *grid = block->grid;
    ThreadPosition position = {.block = block->index, .sm = block->sm, .now = grid->state.now};
    fill_specials(grid->launch, &grid->code, BANK_BLOCK, position, block->rows);
}

/* A loop that reads the clock is not stuck, so this counts as a change. */
void refresh_clock(Warp *warp) {
    fill_block_rows(warp->block);
    warp->grid->state.changes++;
}

static void start_warp(Warp *warp) {
    const Grid *grid = warp->grid;
    warp->path = (Path){.rejoin = grid->code.length, .lanes = warp->all_lanes};
    warp->last_pc = 0;
    if (grid->code.has_loop)
        warp->loop = (Loop){0};
    for (int half = 0; half < grid->halves && grid->code.zeroed_rows; half++)
        memset(warp->frames[half].banks[BANK_REGISTERS], 0, sizeof(Row) * grid->code.zeroed_rows);
    /* Each call clears its own part of the stack, of which most is never touched. */
    const Kernel *kernel = grid->launch->kernel;
    int64_t first = kernel->machine ? grid->local_bytes - kernel->local_bytes : 0;
    for (int lane = 0; lane < grid->warp_size && grid->local_bytes; lane++)
        memset(warp->local + lane * grid->local_bytes + first, 0, kernel->local_bytes);
}

void block_start(Block *block, int64_t index, int sm) {
    const Grid *grid = block->grid;
    block->index = index;
    block->sm = sm;
    block->running = first_bits(grid->block_warps);
    memset(block->barriers, 0, grid->barriers * sizeof(Barrier));
    fill_block_rows(block);
    memset(block->shared, 0, grid->shared_bytes);
    if (grid->launch->shared_contents)
        memcpy(block->shared, grid->launch->shared_contents,
               grid->launch->kernel->symbols.shared_bytes);
    for (int i = 0; i < grid->block_warps; i++)
        start_warp(block_warp(block, i));
    NOTIFY(grid->observers, block, &(BlockEvent){BLOCK_STARTS, grid->state.now, index, sm});
}

static void stop(const Warp *warp, Outcome outcome, int lane, int pc, const char *format,
                 va_list arguments) {
    GridState *state = &warp->grid->state;
    if (state->outcome)
        return;
    state->outcome = outcome;
    state->stopped_at = pc;
    state->message =
        phrase("thread %" PRId64 " of block %" PRId64 ", %s: ", thread_of(warp, lane),
               warp->block->index, instruction_place(warp->grid->launch->kernel, pc).text);
    size_t used = strlen(state->message.text);
    vsnprintf(state->message.text + used, sizeof state->message.text - used, format, arguments);
}

void stop_run(const Warp *warp, Outcome outcome, int lane, int pc, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(warp, outcome, lane, pc, format, arguments);
    va_end(arguments);
}

void stop_at_fault(const Warp *warp, Fault fault, int lane, const char *format, ...) {
    if (!warp->grid->state.outcome)
        warp->grid->state.fault = fault;
    va_list arguments;
    va_start(arguments, format);
    stop(warp, OUTCOME_FAULT, lane, warp->path.pc, format, arguments);
    va_end(arguments);
}

void stop_at_limit(const Warp *warp) {
    stop_run(
        warp, OUTCOME_LIMIT, lowest_bit(warp->path.lanes), warp->path.pc,
        warp->grid->launch->limits_each_block
            ? "no block has ended within %s, so the kernel seems endless; if it is not, raise "
              "kernel.max_instructions"
            : "the kernel has issued its limit of %s and is still running; see max_instructions",
        counted(warp->grid->launch->max_instructions, "warp instruction").text);
}
