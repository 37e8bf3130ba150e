/* Which bytes of memory are defined, and how loads and stores carry taints in and out.
 *
 * Shared and local memory keep a taint for each byte. Global memory only knows which bytes are
 * written, so an undefined value that goes there is a finding, unless it is padding: the unset
 * bytes of a structure that is copied whole, or the other bits of the word that a bit-field is
 * stored in. */
#include "hazards/definedness.h"

#include "gpu/heap.h"
#include "hazards/findings.h"
#include "hazards/taints.h"
#include "isa/matrices.h"
#include "simt/control/call_stack.h"
#include "simt/semantics/device_printf.h"

enum { DEFINED, UNWRITTEN, TAINTED };
enum { WORD_BYTES = sizeof(uint64_t) };
/* Up to this many bytes, a look at all that an access spans is quicker than one at each lane. */
enum { SHORT_SPAN = 4096 };

/* One lane's address, in an allocation or else in shared or local memory. */
typedef struct {
    Allocation *allocation;
    Definedness *memory;
    StateSpace space;
    uint64_t address;
    int64_t offset;   /* in the allocation or the memory */
    bool is_isolated; /* no byte around it is defined, so none of it is padding */
} BytePosition;

static BytePosition position_after(BytePosition position, int64_t bytes) {
    position.address += bytes;
    position.offset += bytes;
    return position;
}

static BytePosition local_position(Checker *checker, int lane, uint64_t address) {
    Definedness *local = &checker->warp_shadow->local;
    int64_t bytes = checker->warp->grid->local_bytes;
    if (!local->states) {
        local->size = bytes * checker->warp->grid->warp_size;
        local->states = memset(NEW(checker->arena, uint8_t, local->size), UNWRITTEN, local->size);
    }
    return (BytePosition){.memory = local,
                          .space = SPACE_LOCAL,
                          .address = address,
                          .offset = lane * bytes + (int64_t)address};
}

static BytePosition position_of(Checker *checker, const Access *access, int lane,
                                Allocation *likely) {
    uint64_t address = access->address[lane];
    if (access->space == SPACE_LOCAL)
        return local_position(checker, lane, address);
    BytePosition position = {
        .space = access->space, .address = address, .offset = (int64_t)address};
    if (access->space == SPACE_SHARED) {
        position.memory = &checker->block->shared;
        return position;
    }
    position.allocation =
        allocation_holds(likely, address) ? likely : memory_nearest(checker->memory, address);
    position.offset -= (int64_t)position.allocation->address;
    return position;
}

static int64_t room_around(BytePosition position) {
    return position.allocation ? position.allocation->size : position.memory->size;
}

/* What becomes of an unwritten byte of global memory depends on the bytes around it, which other
 * blocks may have written. */
static int state_at(Checker *checker, BytePosition position, int64_t at) {
    if (position.offset + at >= room_around(position))
        return DEFINED;
    if (!position.allocation)
        return position.memory->states[position.offset + at];
    if (written_marks_cover(&checker->written, position.allocation, position.offset + at, 1))
        return DEFINED;
    checker->needs_all_blocks = true;
    return UNWRITTEN;
}

/* The structure of which the current instruction may move a piece of `bytes`. */
static Aggregate current_aggregate(Checker *checker, int bytes) {
    Opcode opcode = checker->op->instruction->opcode;
    Aggregate *aggregate = &checker->aggregates[checker->pc];
    if (opcode != OP_ld && opcode != OP_st)
        return (Aggregate){.end = bytes};
    if (!checker->addresses)
        checker->addresses = symbolic_addresses_find(checker->arena, checker->kernel);
    if (!aggregate->end)
        *aggregate = aggregate_of_access(checker->kernel, checker->addresses, checker->pc);
    return *aggregate;
}

/* Whether the current load reads a structure of which some part is defined. */
static bool is_beside_defined_bytes(Checker *checker, BytePosition start, int bytes) {
    Aggregate aggregate = current_aggregate(checker, bytes);
    /* The search goes outwards, since a defined byte is usually near. */
    for (int64_t at = 0; at < aggregate.end || -at >= aggregate.begin; at++)
        if ((at < MIN(aggregate.end, room_around(start) - start.offset) &&
             state_at(checker, start, at) == DEFINED) ||
            (-at >= MAX(aggregate.begin, -start.offset) &&
             state_at(checker, start, -at) == DEFINED))
            return true;
    return false;
}

/* Whether the bytes lie in a hole of the shape that padding has: it starts within an aligned word,
 * and ends by the start of the next. Such structures may be copied as plain words or bytes. */
static bool lies_in_hole(Checker *checker, BytePosition position, int bytes) {
    int into_word = (int)(position.offset % WORD_BYTES);
    bool has_start = false, has_end = false;
    for (int at = -into_word; at <= WORD_BYTES - into_word; at++) {
        has_start |= at < 0 && state_at(checker, position, at) == DEFINED;
        has_end |= at >= bytes && position.offset + at < room_around(position) &&
                   state_at(checker, position, at) == DEFINED;
    }
    return has_start && has_end;
}

/* A library may read past what it has put in its temporary storage, and work on the leftovers too.
 * In global memory, that storage is known by the launch's having stored to it. */
static bool is_library_storage(const Checker *checker, BytePosition position) {
    return checker->op->instruction->in_library &&
           (!position.allocation ||
            (checker->op->instruction->source_line < 0 && !checker->sees_part &&
             position.allocation->dirty[position.offset / SNAPSHOT_PAGE_BYTES]));
}

/* The taint of `size` bytes, at most a word, that lie `at` bytes into an access of `bytes` from
 * `start`. */
static Taint load_taint(Checker *checker, BytePosition start, int bytes, int at, int size) {
    Taint taint = {0}, fresh = {.bits = UINT8_MAX,
                                .address = start.address + at,
                                .pc = checker->pc,
                                .space = start.space,
                                .kind = TAINT_READ};
    uint64_t bits = 0;
    for (int i = 0; i < size; i++) {
        int state = state_at(checker, start, at + i);
        if (state == DEFINED || (state == UNWRITTEN && is_library_storage(checker, start)))
            continue;
        Taint of_byte = state == TAINTED ? start.memory->taints[start.offset + at + i] : fresh;
        bits |= of_byte.bits << 8 * i;
        taint = taint_worse(taint, of_byte);
    }
    taint.bits = bits;
    bool is_partial = bits != first_bits(8 * size);
    taint.is_partial |= is_partial && taint.pc == checker->pc;
    if (bits && taint.kind == TAINT_READ &&
        (is_partial || (!start.is_isolated && (lies_in_hole(checker, start, bytes) ||
                                               is_beside_defined_bytes(checker, start, bytes)))))
        taint.kind = TAINT_PADDING;
    return taint;
}

static void store_taint(Checker *checker, BytePosition position, int size, Taint taint, int lane) {
    taint.bits &= first_bits(8 * size);
    if (taint.bits && taint.kind == TAINT_UNSET) {
        Aggregate aggregate = current_aggregate(checker, size);
        bool is_member =
            taint.bits != first_bits(8 * size) || aggregate.end - aggregate.begin > size;
        taint.kind = is_member ? TAINT_PADDING : TAINT_READ;
    }
    bool sets_bit_field = taint.kind == TAINT_READ && taint.bits != first_bits(8 * size) &&
                          taint.space == position.space && taint.address == position.address;
    if (sets_bit_field)
        taint.kind = TAINT_PADDING;
    if (position.allocation && taint.kind != TAINT_PADDING) {
        taint_use(checker, taint, bit(lane), "stores the result");
        taint.bits = 0;
    }
    if (position.memory && taint.bits && !position.memory->taints)
        position.memory->taints = NEW(checker->arena, Taint, position.memory->size);
    if (position.space == SPACE_SHARED && taint.bits)
        checker->block->defined_segments = 0;
    uint64_t bits = taint.bits;
    for (int i = 0; i < size && position.offset + i < room_around(position); i++) {
        taint.bits = bits >> 8 * i & UINT8_MAX;
        if (position.allocation && taint.bits != UINT8_MAX)
            written_marks_add(&checker->written, position.allocation, position.offset + i, 1);
        if (position.memory)
            position.memory->states[position.offset + i] = taint.bits ? TAINTED : DEFINED;
        if (position.memory && taint.bits)
            position.memory->taints[position.offset + i] = taint;
    }
}

static void report_update(Checker *checker, BytePosition position, int lane) {
    Finding *finding = findings_add(checker, HAZARD_UNINITIALIZED, checker->pc, -1);
    if (!finding)
        return;
    finding->space = SPACE_GLOBAL;
    finding->address = position.address;
    findings_describe(
        checker, finding, "%s updates %s on %s, but nothing has written it.",
        findings_thread_text(checker, checker_thread(checker, lane)).text,
        findings_element_text(checker, checker->pc, SPACE_GLOBAL, position.address).text,
        findings_line_text(checker, checker->pc).text);
}

/* The taint that an atomic leaves in memory. */
static Taint updated_taint(Checker *checker, BytePosition position, int lane, Taint old,
                           Taint operand) {
    if (checker->op->instruction->modifiers.mode == REDUCE_EXCH)
        return operand;
    if (old.bits && position.allocation)
        report_update(checker, position, lane);
    Taint taint = position.allocation ? operand : taint_worse(old, operand);
    taint.bits = taint.bits ? UINT64_MAX : 0;
    taint.kind = TAINT_COMPUTED;
    return taint;
}

/* Moves the taints of one lane's ld, st, atom or red. */
static void move_elements(Checker *checker, const Access *access, int lane, BytePosition start) {
    const Instruction *instruction = checker->op->instruction;
    Type type = instruction->modifiers.type;
    bool is_cas = instruction->modifiers.mode == REDUCE_CAS,
         is_part_of_cas = is_cas || checker->roles[checker->pc] == ROLE_GUESS;
    int size = type_bytes(type), first_value = is_cas ? 2 : 1;
    for (int i = 0, at = 0; at < access->bytes; i++, at += size) {
        Taint old =
            access->loads ? load_taint(checker, start, access->bytes, at, size) : (Taint){0};
        /* An atomic on a byte is a CAS loop on its word, whose other bytes may be anything. */
        if (is_part_of_cas && old.bits != first_bits(8 * size))
            old.bits = 0;
        if (access->stores) {
            BytePosition position = position_after(start, at);
            Taint value = taint_of(checker, &instruction->sources.items[first_value + i], lane);
            store_taint(checker, position, size,
                        access->loads ? updated_taint(checker, position, lane, old, value) : value,
                        lane);
        }
        old.bits = extend(type, old.bits);
        if (old.bits && i < instruction->results.count)
            taint_set(checker, &instruction->results.items[i], lane, old);
    }
}

/* An asynchronous copy reads in one access and writes in the next, and other instructions that
 * store have their taints set in `in_transit` beforehand. */
static void move_bytes(Checker *checker, const Access *access, int lane, BytePosition start) {
    for (int at = 0; at < access->bytes; at += WORD_BYTES) {
        int size = MIN(access->bytes - at, WORD_BYTES);
        Taint *word = &checker->in_transit[lane][at / WORD_BYTES];
        if (access->stores)
            store_taint(checker, position_after(start, at), size, *word, lane);
        else
            *word = load_taint(checker, start, access->bytes, at, size);
    }
}

/* A fragment is tainted only if no byte of it is defined; see product_taint. */
static void taint_fragment(Checker *checker, const Access *access, bool is_defined) {
    Taint taint = is_defined ? (Taint){0} : checker->in_transit[lowest_bit(access->lanes)][0];
    EACH_BIT (lane, is_defined ? 0 : access->lanes)
        for (int at = 0; at < access->bytes; at += WORD_BYTES)
            is_defined |= checker->in_transit[lane][at / WORD_BYTES].bits !=
                          first_bits(8 * MIN(access->bytes - at, WORD_BYTES));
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
    case 2 * WORD_BYTES:
        return settle_states(access, states, stride, WORD_BYTES) &&
               settle_states(access, states + WORD_BYTES, stride, WORD_BYTES);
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
    Aggregate aggregate = current_aggregate(checker, access->bytes);
    int64_t room = allocation ? allocation->size : checker->block->shared.size,
            start = allocation ? (int64_t)allocation->address : 0,
            highest = (int64_t)access->highest - start,
            begin = MAX((int64_t)access->lowest - start + MIN(aggregate.begin, -WORD_BYTES), 0),
            end = MIN(highest + MAX(aggregate.end, access->bytes + WORD_BYTES), room);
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
            move_elements(checker, access, lane, position);
            continue;
        }
        if (!checker->may_store_taints)
            memset(checker->in_transit, 0, sizeof checker->in_transit);
        checker->may_store_taints = true;
        move_bytes(checker, access, lane, position);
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
