/* Follows what is defined through a warp's accesses. Nearly every access meets no undefined value,
 * which a look at its whole span, or a tight loop over its lanes, can show. Only the others go byte
 * by byte; see byte_taints.h. */
#include "hazards/definedness.h"

#include "gpu/heap.h"
#include "hazards/byte_taints.h"
#include "isa/matrices.h"
#include "simt/control/call_stack.h"
#include "simt/semantics/device_printf.h"

/* Up to this many bytes, a look at all that an access spans is quicker than one at each lane. */
enum { SHORT_SPAN = 4096 };

/* A fragment is tainted only if no byte of it is defined; see product_taint. */
static void taint_fragment(Checker *checker, const Access *access, bool is_defined) {
    Taint taint = is_defined ? (Taint){0} : checker->in_transit[lowest_bit(access->lanes)][0];
    EACH_BIT (lane, is_defined ? 0 : access->lanes)
        for (int at = 0; at < access->bytes; at += TAINT_BYTES)
            is_defined |= checker->in_transit[lane][at / TAINT_BYTES].bits !=
                          first_bits(8 * MIN(access->bytes - at, TAINT_BYTES));
    checker->has_defined_piece |= is_defined;
    taint.bits = checker->has_defined_piece ? 0 : UINT64_MAX;
    EACH (const Operand, result, checker->op->instruction->results)
        taints_set(checker, result, first_bits(MATRIX_LANES), &taint, NULL);
}

/* Whether an access to shared memory lies in segments that are defined throughout, as a tile is
 * once it has been filled. */
static bool is_in_defined_segments(const Checker *checker, const Access *access) {
    BlockShadow *block = checker->block;
    Bitmask segments = checker_segments(checker, access->lowest, access->highest + access->bytes);
    EACH_BIT (segment,
              access->loads ? segments & ~block->defined_segments & ~block->examined_segments : 0) {
        int64_t begin = (int64_t)segment << checker->segment_shift,
                bytes = MIN((int64_t)bit(checker->segment_shift), block->shared.size - begin);
        const uint8_t *states = block->shared.states + begin;
        if (states[0] == DEFINED && memcmp(states, states + 1, bytes - 1) == 0)
            block->defined_segments |= bit(segment);
    }
    block->examined_segments = access->loads ? block->examined_segments | segments : 0;
    return !(segments & ~block->defined_segments);
}

/* Handles a whole access by one look at the bytes from its lowest address to its highest. Returns
 * false if that is not enough. */
static bool is_settled_at_once(Checker *checker, const Access *access, Allocation *allocation) {
    static const uint8_t defined[SHORT_SPAN];
    if (access->space == SPACE_LOCAL || (access->stores && checker->may_store_taints) ||
        (allocation && !allocation_holds(allocation, access->highest)))
        return false;
    if (allocation ? !written_has_gaps(allocation) : is_in_defined_segments(checker, access))
        return true;
    int64_t bytes = (int64_t)(access->highest - access->lowest) + access->bytes;
    bool fills = access->consecutive && !access->loads, is_short = bytes <= SHORT_SPAN;
    if (allocation) {
        int64_t offset = (int64_t)(access->lowest - allocation->address);
        if (bytes > allocation->size - offset)
            return false;
        if (access->loads)
            return is_short && written_marks_cover(&checker->written, allocation, offset, bytes);
        if (fills)
            written_marks_add(&checker->written, allocation, offset, bytes);
        else
            written_marks_scatter(&checker->written, allocation, access->address, access->lanes,
                                  access->bytes);
        return true;
    }
    if (!is_short)
        return false;
    uint8_t *states = checker->block->shared.states + access->lowest;
    if (fills)
        memset(states, DEFINED, bytes);
    return fills || memcmp(states, defined, bytes) == 0;
}

INLINE bool settle_states(const Access *access, uint8_t *states, int64_t lane_stride, int bytes) {
    uint64_t undefined = 0;
    EACH_BIT (lane, access->lanes) {
        uint8_t *own = states + lane * lane_stride + access->address[lane];
        if (access->loads)
            undefined |= load_bits(own, bytes);
        else
            memset(own, DEFINED, bytes);
    }
    return !undefined;
}

/* Handles a scattered access to shared or local memory in one tight loop. Returns false if it meets
 * an undefined value. */
static bool is_settled_by_elements(Checker *checker, const Access *access) {
    bool is_local = access->space == SPACE_LOCAL;
    if ((access->stores && checker->may_store_taints) ||
        (!is_local && access->space != SPACE_SHARED))
        return false;
    uint8_t *states =
        is_local ? local_position(checker, 0, 0).memory->states : checker->block->shared.states;
    int64_t stride = is_local ? checker->warp->grid->local_bytes : 0;
    if ((int64_t)access->highest + access->bytes >
        (is_local ? stride : checker->block->shared.size))
        return false;
    switch (access->bytes) {
    case sizeof(uint8_t): return settle_states(access, states, stride, sizeof(uint8_t));
    case sizeof(uint16_t): return settle_states(access, states, stride, sizeof(uint16_t));
    case sizeof(uint32_t): return settle_states(access, states, stride, sizeof(uint32_t));
    case sizeof(uint64_t): return settle_states(access, states, stride, sizeof(uint64_t));
    case 2 * TAINT_BYTES:
        return settle_states(access, states, stride, TAINT_BYTES) &&
               settle_states(access, states + TAINT_BYTES, stride, TAINT_BYTES);
    default: return false;
    }
}

static bool stores_tainted_registers(const Checker *checker) {
    const Instruction *store = checker->op->instruction;
    for (int i = 1; checker->warp_shadow->tainted && i < store->sources.count; i++)
        if (taints_in_lanes(checker->warp_shadow, &store->sources.items[i]))
            return true;
    return false;
}

/* Handles a lane that meets no undefined value, which is quicker than going byte by byte. */
static bool is_settled_in_lane(Checker *checker, const Access *access, BytePosition position) {
    if ((access->stores && checker->may_store_taints) ||
        position.offset + access->bytes > room_around(position))
        return false;
    if (position.allocation && !access->loads)
        written_marks_add(&checker->written, position.allocation, position.offset, access->bytes);
    if (position.allocation)
        return !access->loads || written_marks_cover(&checker->written, position.allocation,
                                                     position.offset, access->bytes);
    uint8_t *states = position.memory->states + position.offset, undefined = 0;
    for (int i = 0; i < access->bytes; i++)
        undefined |= states[i] = access->loads ? states[i] : DEFINED;
    return !undefined;
}

/* Whether no byte is defined in the span of a load, nor near enough to make any of it padding. */
static bool is_isolated(Checker *checker, const Access *access, Allocation *allocation) {
    if (access->space == SPACE_LOCAL || access->highest - access->lowest > SHORT_SPAN ||
        state_at(checker, position_of(checker, access, lowest_bit(access->lanes), allocation), 0) ==
            DEFINED)
        return false;
    Aggregate aggregate = byte_taints_aggregate(checker, access->bytes);
    int64_t room = allocation ? allocation->size : checker->block->shared.size,
            start = allocation ? (int64_t)allocation->address : 0,
            highest = (int64_t)access->highest - start,
            begin = MAX((int64_t)access->lowest - start + MIN(aggregate.begin, -TAINT_BYTES), 0),
            end = MIN(highest + MAX(aggregate.end, access->bytes + TAINT_BYTES), room);
    return highest + access->bytes <= room &&
           (allocation ? written_marks_miss(&checker->written, allocation, begin, end - begin)
                       : !memchr(checker->block->shared.states + begin, DEFINED, end - begin));
}

/* Taints the results of an isolated ld in all lanes at once, if it reads only unwritten bytes. */
static bool taints_fresh_results(Checker *checker, const Access *access) {
    const Instruction *load = checker->op->instruction;
    if (load->opcode != OP_ld || load->in_library ||
        (access->lowest ^ (access->highest + access->bytes)) > UINT32_MAX ||
        (access->space == SPACE_SHARED &&
         memchr(checker->block->shared.states + access->lowest, TAINTED,
                access->highest - access->lowest + access->bytes)))
        return false;
    checker->needs_all_blocks |= access->space == SPACE_GLOBAL;
    int size = type_bytes(load->modifiers.type);
    Taint fresh = {.bits = extend(load->modifiers.type, first_bits(8 * size)),
                   .address = access->lowest,
                   .pc = checker->pc,
                   .space = access->space,
                   .kind = TAINT_READ};
    uint32_t low_addresses[MAX_LANES] = {0};
    for (int i = 0; i < load->results.count; i++) {
        EACH_BIT (lane, access->lanes)
            low_addresses[lane] = (uint32_t)access->address[lane] + i * size;
        taints_set(checker, &load->results.items[i], access->lanes, &fresh, low_addresses);
    }
    return true;
}

/* Reports at once a st to global memory whose values are undefined throughout, and are no padding.
 * The bytes then count as written, as those of any other store do. */
static bool reports_whole_values(Checker *checker, const Access *access) {
    const Instruction *store = checker->op->instruction;
    if (store->opcode != OP_st || access->space != SPACE_GLOBAL)
        return false;
    uint64_t all = first_bits(8 * type_bytes(store->modifiers.type));
    const Operand *values = store->sources.items + 1,
                  *end = store->sources.items + store->sources.count;
    for (const Operand *value = values; value < end; value++) {
        Taint taint = taint_of(checker, value, lowest_bit(access->lanes));
        if ((access->lanes &
             ~taints_alike(checker->warp_shadow, value, lowest_bit(access->lanes))) ||
            (taint.bits && (taint.kind < TAINT_READ || (all & ~taint.bits))))
            return false;
    }
    for (const Operand *value = values; value < end; value++)
        taints_use_operand(checker, value, access->lanes, "stores the result");
    return true;
}

void definedness_access(Checker *checker, const Access *access, Allocation *allocation) {
    const LoweredOp *op = checker->op;
    bool is_plain = op->action == DO_ACCESS;
    if (is_plain)
        checker->may_store_taints = access->stores && stores_tainted_registers(checker) &&
                                    !reports_whole_values(checker, access);
    else if (access->loads || (op->effects & MBARRIER && access->bytes != BULK_ALIGNMENT))
        checker->may_store_taints = false;
    bool is_settled =
        is_settled_at_once(checker, access, allocation) || is_settled_by_elements(checker, access);
    bool isolated = !is_settled && !access->stores && is_isolated(checker, access, allocation);
    if (isolated && taints_fresh_results(checker, access))
        return;
    EACH_BIT (lane, is_settled ? 0 : access->lanes) {
        BytePosition position = position_of(checker, access, lane, allocation);
        position.is_isolated = isolated;
        if (is_settled_in_lane(checker, access, position))
            continue;
        if (is_plain) {
            byte_taints_move_elements(checker, access, lane, position);
            continue;
        }
        if (!checker->may_store_taints)
            memset(checker->in_transit, 0, sizeof checker->in_transit);
        checker->may_store_taints = true;
        byte_taints_move_bytes(checker, access, lane, position);
    }
    if ((op->effects & WARP_MATRIX) && access->loads)
        taint_fragment(checker, access, is_settled || !checker->may_store_taints);
}

/* Instructions that reach memory with no access. */

static void use_printed(Checker *checker, int lane) {
    PrintedArgument arguments[MOST_PRINTED_ARGUMENTS];
    int count = device_printf_arguments(checker->warp, checker->op, lane, arguments);
    for (const PrintedArgument *argument = arguments; argument < arguments + count; argument++) {
        uint64_t address = argument->address - space_window(SPACE_LOCAL);
        if (address >= (uint64_t)checker->warp->grid->local_bytes)
            continue;
        BytePosition position = local_position(checker, lane, address);
        for (int i = 0; i < argument->bytes; i++)
            if (state_at(checker, position, i) == TAINTED) {
                taint_use(checker, position.memory->taints[position.offset + i], bit(lane),
                          "prints the result");
                break;
            }
    }
}

/* What is freed is undefined for whoever gets it next. */
static void forget_freed(Checker *checker, int lane) {
    uint64_t start = warp_read_lane(checker->warp, checker->op->sources[0], lane), end = start;
    Allocation *heap = memory_nearest(checker->memory, start);
    if (!allocation_holds(heap, start) || !heap->is_heap || start % HEAP_UNIT)
        return;
    while (heap_bytes_at(heap, end) > 0)
        end += HEAP_UNIT;
    written_marks_remove(&checker->written, heap, (int64_t)(start - heap->address),
                         (int64_t)(end - start));
}

static void copy_local(BytePosition to, BytePosition from, int64_t bytes) {
    Definedness *memory = to.memory;
    if (MAX(to.offset, from.offset) + bytes > memory->size)
        return;
    memmove(memory->states + to.offset, memory->states + from.offset, bytes);
    if (memory->taints)
        memmove(memory->taints + to.offset, memory->taints + from.offset, bytes * sizeof(Taint));
}

/* A call copies the arguments into a fresh frame, and its return copies the results back. The
 * return from a recursion also restores registers, whose taints are then out of date. */
static void pass_frame(Checker *checker, int lane) {
    CallFrames frames = call_stack_frames(checker->warp, checker->op, lane);
    int64_t room = checker->warp->grid->local_bytes - frames.callee;
    if (frames.pc < 0 || room <= 0)
        return;
    const Call *call = checker->kernel->code.items[frames.pc].call;
    BytePosition caller = local_position(checker, lane, frames.caller),
                 callee = local_position(checker, lane, frames.callee);
    bool returns = checker->op->effects & RETURNS;
    if (!returns)
        memset(callee.memory->states + callee.offset, UNWRITTEN, room);
    else if (kernel_in_subroutine(checker->kernel, frames.pc))
        taints_clear(checker, checker->warp_shadow, bit(lane));
    for (int i = returns ? call->arguments : 0;
         i < (returns ? call->passed.count : call->arguments); i++) {
        PassedValue passed = call->passed.items[i];
        BytePosition outer = position_after(caller, passed.in_caller),
                     inner = position_after(callee, passed.in_callee);
        copy_local(returns ? outer : inner, returns ? inner : outer, passed.bytes);
    }
}

static void prepare_fragment_store(Checker *checker) {
    const Instruction *store = checker->op->instruction;
    int first = store->opcode == OP_stmatrix ? 1 : 2;
    Taint taint =
        taint_of_fragment(checker, store->sources.items + first, store->sources.count - first);
    checker->may_store_taints = taint.bits;
    for (int lane = 0; taint.bits && lane < MATRIX_LANES; lane++)
        checker->in_transit[lane][0] = checker->in_transit[lane][1] = taint;
}

void definedness_step(Checker *checker, Bitmask enabled) {
    const LoweredOp *op = checker->op;
    Opcode opcode = op->instruction->opcode;
    checker->may_store_taints = checker->has_defined_piece = false;
    if ((op->effects & WARP_MATRIX) && (op->effects & STORES))
        prepare_fragment_store(checker);
    EACH_BIT (lane, opcode == OP_call_vprintf && checker->warp_shadow->local.taints ? enabled : 0)
        use_printed(checker, lane);
    EACH_BIT (lane, opcode == OP_call_free ? enabled : 0)
        forget_freed(checker, lane);
    EACH_BIT (lane, op->action == DO_CALL ? enabled : 0)
        pass_frame(checker, lane);
}

void definedness_reset(Checker *checker, BlockShadow *block) {
    const Launch *launch = checker->launch;
    if (!block->shared.states)
        block->shared =
            (Definedness){.states = NEW(checker->arena, uint8_t, block_shared_bytes(launch) + 1),
                          .size = block_shared_bytes(launch)};
    memset(block->shared.states, UNWRITTEN, block->shared.size);
    block->defined_segments = block->examined_segments = 0;
    EACH (const Symbol, symbol, checker->kernel->symbols.list)
        if (symbol->space == SPACE_SHARED &&
            (symbol->is_filled || symbol->is_hidden || symbol->contents))
            memset(block->shared.states + symbol->offset, DEFINED, symbol_bytes(symbol));
    for (WarpShadow *warp_shadow = block->warps; warp_shadow < block->warps + block_warps(launch);
         warp_shadow++)
        if (warp_shadow->local.states)
            memset(warp_shadow->local.states, UNWRITTEN, warp_shadow->local.size);
}
