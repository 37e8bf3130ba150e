/* The barriers of a block: bar.sync, bar.red and bar.arrive.
 *
 * A block has 16 numbered barriers. A barrier counts warps: a warp arrives when all its lanes that
 * have not exited are there, or under `divergence = stack` as soon as any lane is. A barrier is
 * full when the count that the instructions name is reached or, if they name none, when every
 * unfinished warp is there. It then releases its warps and starts again.
 *
 * bar.arrive is counted like bar.sync, but its warp does not wait. So with
 *
 *     producer:  st.shared ...            consumer:  bar.sync 1, 64
 *                bar.arrive 1, 64                    ld.shared ...
 *
 * the consumer waits for the producer, and the producer for nobody. */
#include "simt/control/barriers.h"

#include "simt/control/deadlock.h"
#include "simt/control/simt_stack.h"

#include <assert.h>
#include <inttypes.h>

static void notify(const Warp *warp, int kind, Bitmask lanes) {
    const Grid *grid = warp->grid;
    NOTIFY(grid->observers, barrier,
           &(BarrierEvent){.kind = kind,
                           .cycle = grid->state.now,
                           .block = warp->block->index,
                           .warp = warp->index,
                           .lanes = lanes,
                           .barrier = warp->arrival.barrier});
}

/* Reads the barrier's number and its thread count into `arrival`. Returns false after a fault. */
static bool read_operands(const Warp *warp, const LoweredOp *op, int lane,
                          BarrierArrival *arrival) {
    const Grid *grid = warp->grid;
    int numbers = op->instruction->sources.count - (op->instruction->opcode == OP_bar_red);
    uint32_t barrier = (uint32_t)warp_read_lane(warp, op->sources[0], lane),
             threads = numbers == 2 ? (uint32_t)warp_read_lane(warp, op->sources[1], lane) : 0;
    /* Most barriers name no count, and are spared the division. */
    uint32_t warps = threads ? threads / (uint32_t)grid->warp_size : 0;
    if (barrier >= MAX_BARRIERS)
        warp_fault(warp, FAULT_INSTRUCTION, lane,
                   "there is no barrier %" PRIu32 "; a block has barriers 0 to %d", barrier,
                   MAX_BARRIERS - 1);
    else if (warps * grid->warp_size != threads)
        warp_fault(warp, FAULT_INSTRUCTION, lane,
                   "a barrier counts whole warps, and %s are no multiple of %d",
                   phrase_count(threads, "thread").text, grid->warp_size);
    arrival->barrier = (uint8_t)barrier;
    arrival->expected = (int16_t)MIN(warps, INT16_MAX);
    return !grid->state.outcome;
}

void barrier_execute(Warp *warp, const LoweredOp *op, Bitmask lanes) {
    const Instruction *instruction = op->instruction;
    BarrierArrival arrival = warp->at_barrier ? warp->arrival : (BarrierArrival){0};
    if (!lanes || !read_operands(warp, op, lowest_bit(lanes), &arrival))
        return;
    if (warp->at_barrier && arrival.barrier != warp->arrival.barrier) {
        deadlock_report_split_barrier(warp, lowest_bit(lanes), arrival.barrier);
        return;
    }
    arrival.waits |= !(op->effects & ARRIVES);
    if (instruction->opcode == OP_bar_red) {
        arrival.votes +=
            count_bits(lanes & warp_true_source(warp, op, instruction->sources.count - 1));
        arrival.voters += count_bits(lanes);
    }
    warp->arrival = arrival;
    warp->at_barrier |= lanes;
    /* Under `independent`, simt_stack_update clears this if other lanes can still run. */
    warp->blocked = true;
    notify(warp, BARRIER_ARRIVAL, lanes);
}

/* Lanes may wait at different bar.red instructions, and each lane gets the result that its own
 * instruction asks for. */
static void write_reduction_results(const Warp *warp, const Barrier *barrier) {
    EACH_BIT (lane, warp->at_barrier) {
        const LoweredOp *op = &warp->grid->code.ops[simt_stack_lane_pc(warp, lane) - 1];
        if (op->instruction->opcode != OP_bar_red)
            continue;
        int mode = op->instruction->modifiers.mode;
        warp_write_lane(warp, op->results[0], lane,
                        mode == REDUCE_POPC  ? barrier->votes
                        : mode == REDUCE_AND ? barrier->votes == barrier->voters
                                             : barrier->votes > 0);
    }
}

static void release_warp(Warp *warp) {
    Block *block = warp->block;
    notify(warp, BARRIER_RELEASE, warp->at_barrier);
    simt_stack_leave_barrier(warp);
    block->waiting &= ~bit(warp->index);
    block->running |= warp_has_instructions(warp) ? bit(warp->index) : 0;
}

static Bitmask release(Block *block, Barrier *barrier) {
    Bitmask released = barrier->waiting;
    EACH_BIT (index, released) {
        if (barrier->voters)
            write_reduction_results(block_warp(block, index), barrier);
        release_warp(block_warp(block, index));
    }
    /* A bar.red whose result differs from the last one can end a loop that seemed to spin, so it
     * counts as progress for the detection of livelock. */
    int32_t tally = barrier->voters ? barrier->votes << 16 | barrier->voters : barrier->last_tally;
    block->grid->state.progress_events += tally != barrier->last_tally;
    *barrier = (Barrier){.last_tally = tally};
    return released;
}

static bool is_full(const Block *block, const Barrier *barrier) {
    if (barrier->expected && barrier->arrived >= barrier->expected)
        return true;
    bool for_all = barrier->expected == 0 || barrier->expected == block->grid->block_warps;
    return barrier->waiting && for_all && (block->running | block->waiting) == barrier->waiting;
}

/* Counts the warp at its barrier. Returns the warp's bit if it goes on at once. */
static Bitmask arrive(Warp *warp) {
    Block *block = warp->block;
    Barrier *barrier = &block->barriers[warp->arrival.barrier];
    barrier->arrived++;
    barrier->expected = warp->arrival.expected;
    barrier->votes += warp->arrival.votes;
    barrier->voters += warp->arrival.voters;
    warp->spin.barriers_reached |= (uint16_t)bit(warp->arrival.barrier);
    if (!warp->arrival.waits) {
        release_warp(warp);
        return bit(warp->index);
    }
    barrier->waiting |= bit(warp->index);
    block->waiting |= bit(warp->index);
    return 0;
}

Bitmask barrier_warp_stops(Warp *warp) {
    Block *block = warp->block;
    assert(has_bit(block->running, warp->index));
    block->running &= ~bit(warp->index);
    Bitmask released = warp->blocked ? arrive(warp) : 0;
    /* A released warp may have no instruction left. Its exit can fill another barrier, so the
     * search starts again after each release. */
    for (int number = 0; number < block->grid->barriers; number++) {
        if (is_full(block, &block->barriers[number])) {
            released |= release(block, &block->barriers[number]);
            number = -1;
        }
    }
    if (block->waiting && !block->running)
        deadlock_report_dead_barrier(block);
    return released;
}
