/* Which bytes of memory are defined, and how loads and stores carry taints in and out.
 *
 * Shared and local memory keep a taint for each byte. Global memory only knows which bytes are
 * written, so an undefined value that goes there is a finding, unless it is filler: the padding of
 * a structure that is copied whole, or the other bits of the word that a bit-field is stored in. */
#include "gpu/heap.h"
#include "gpu/written.h"
#include "hazards/checker.h"
#include "isa/matrices.h"
#include "simt/control/calls.h"
#include "simt/semantics/printing.h"

enum { DEFINED, UNWRITTEN, TAINTED };
enum { WORD_BYTES = sizeof(uint64_t) };

/* One lane's address, in an allocation or else in shared or local memory. */
typedef struct {
    Allocation *allocation;
    Definedness *memory;
    Space space;
    uint64_t address;
    int64_t offset; /* in the allocation or the memory */
} Spot;

static Spot spot_after(Spot spot, int64_t bytes) {
    spot.address += bytes;
    spot.offset += bytes;
    return spot;
}

static Spot local_spot(Checker *checker, int lane, uint64_t address) {
    Definedness *local = &checker->watch->local;
    int64_t bytes = checker->warp->grid->local_bytes;
    if (!local->states) {
        local->size = bytes * checker->warp->grid->warp_size;
        local->states = memset(NEW(checker->arena, uint8_t, local->size), UNWRITTEN, local->size);
    }
    return (Spot){.memory = local,
                  .space = SPACE_LOCAL,
                  .address = address,
                  .offset = lane * bytes + (int64_t)address};
}

static Spot spot_of(Checker *checker, const Access *access, int lane, Allocation *likely) {
    uint64_t address = access->address[lane];
    if (access->space == SPACE_LOCAL)
        return local_spot(checker, lane, address);
    Spot spot = {.space = access->space, .address = address, .offset = (int64_t)address};
    if (access->space == SPACE_SHARED) {
        spot.memory = &checker->block->shared;
        return spot;
    }
    spot.allocation =
        allocation_holds(likely, address) ? likely : memory_nearest(checker->memory, address);
    spot.offset -= (int64_t)spot.allocation->address;
    return spot;
}

static int64_t room_around(Spot spot) {
    return spot.allocation ? spot.allocation->size : spot.memory->size;
}

static int state_at(Spot spot, int64_t at) {
    if (spot.offset + at >= room_around(spot))
        return DEFINED;
    if (!spot.allocation)
        return spot.memory->states[spot.offset + at];
    return is_written(spot.allocation, spot.offset + at, 1) ? DEFINED : UNWRITTEN;
}

/* Whether the load at hand reads a structure of which some part is defined. */
static bool is_beside_defined_bytes(Checker *checker, Spot start, int bytes) {
    Aggregate own = {.end = bytes}, *aggregate = &own;
    if (checker->op->instruction->opcode == OP_ld) {
        aggregate = &checker->aggregates[checker->pc];
        if (!aggregate->end)
            *aggregate = aggregate_of_load(checker->kernel, checker->pc);
    }
    /* The search goes outwards, since a defined byte is usually near. */
    for (int64_t at = 0; at < aggregate->end || -at >= aggregate->begin; at++)
        if ((at < MIN(aggregate->end, room_around(start) - start.offset) &&
             state_at(start, at) == DEFINED) ||
            (-at >= MAX(aggregate->begin, -start.offset) && state_at(start, -at) == DEFINED))
            return true;
    return false;
}

/* A library may read past what it has put in its temporary storage, and work on the leftovers too.
 * In global memory, that storage is known by the launch's having stored to it. */
static bool is_library_storage(const Checker *checker, Spot spot) {
    return checker->op->instruction->in_library &&
           (!spot.allocation || (checker->op->instruction->origin < 0 &&
                                 spot.allocation->dirty[spot.offset / FORK_PAGE_BYTES]));
}

/* Of `size` bytes, at most a word, that lie `at` bytes into an access of `bytes` from `start`. */
static Taint load_taint(Checker *checker, Spot start, int bytes, int at, int size) {
    Taint taint = {0}, fresh = {.bits = UINT8_MAX,
                                .address = start.address + at,
                                .pc = checker->pc,
                                .space = start.space,
                                .kind = TAINT_READ};
    uint64_t bits = 0;
    for (int i = 0; i < size; i++) {
        int state = state_at(start, at + i);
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
        (is_partial || is_beside_defined_bytes(checker, start, bytes)))
        taint.kind = TAINT_FILLER;
    return taint;
}

static void store_taint(Checker *checker, Spot spot, int size, Taint taint, int lane) {
    taint.bits &= first_bits(8 * size);
    bool sets_bit_field = taint.kind == TAINT_READ && taint.bits != first_bits(8 * size) &&
                          taint.space == spot.space && taint.address == spot.address;
    if (sets_bit_field)
        taint.kind = TAINT_FILLER;
    if (spot.allocation && taint.kind != TAINT_FILLER) {
        taint_use(checker, taint, lane, "stores the result");
        taint.bits = 0;
    }
    if (spot.memory && taint.bits && !spot.memory->taints)
        spot.memory->taints = NEW(checker->arena, Taint, spot.memory->size);
    uint64_t bits = taint.bits;
    for (int i = 0; i < size && spot.offset + i < room_around(spot); i++) {
        taint.bits = bits >> 8 * i & UINT8_MAX;
        if (spot.allocation && taint.bits != UINT8_MAX)
            note_written(spot.allocation, spot.offset + i, 1);
        if (spot.memory)
            spot.memory->states[spot.offset + i] = taint.bits ? TAINTED : DEFINED;
        if (spot.memory && taint.bits)
            spot.memory->taints[spot.offset + i] = taint;
    }
}

static void report_update(Checker *checker, Spot spot, int lane) {
    Finding *finding = add_finding(checker, HAZARD_UNINITIALIZED, checker->pc, -1);
    if (!finding)
        return;
    finding->space = SPACE_GLOBAL;
    finding->address = spot.address;
    describe(checker, finding, "%s updates %s on %s, but nothing has written it.",
             thread_words(checker, thread_at(checker, lane)).text,
             element_words(checker, checker->pc, SPACE_GLOBAL, spot.address).text,
             line_words(checker, checker->pc).text);
}

/* The taint that an atomic leaves in memory. */
static Taint updated_taint(Checker *checker, Spot spot, int lane, Taint old, Taint operand) {
    if (checker->op->instruction->form.mode == REDUCE_EXCH)
        return operand;
    if (old.bits && spot.allocation)
        report_update(checker, spot, lane);
    Taint taint = spot.allocation ? operand : taint_worse(old, operand);
    taint.bits = taint.bits ? UINT64_MAX : 0;
    taint.kind = TAINT_COMPUTED;
    return taint;
}

/* ld, st, atom and red */
static void move_elements(Checker *checker, const Access *access, int lane, Spot start) {
    const Instruction *instruction = checker->op->instruction;
    Type type = instruction->form.type;
    bool is_cas = instruction->form.mode == REDUCE_CAS,
         is_part_of_cas = is_cas || checker->roles[checker->pc] == ROLE_GUESS;
    int size = type_bytes(type), first_value = is_cas ? 2 : 1;
    for (int i = 0, at = 0; at < access->bytes; i++, at += size) {
        Taint old =
            access->loads ? load_taint(checker, start, access->bytes, at, size) : (Taint){0};
        /* An atomic on a byte is a CAS loop on its word, whose other bytes may be anything. */
        if (is_part_of_cas && old.bits != first_bits(8 * size))
            old.bits = 0;
        if (access->stores) {
            Spot spot = spot_after(start, at);
            Taint value =
                taint_of(checker->watch, &instruction->sources.items[first_value + i], lane);
            store_taint(checker, spot, size,
                        access->loads ? updated_taint(checker, spot, lane, old, value) : value,
                        lane);
        }
        old.bits = extend(type, old.bits);
        if (old.bits && i < instruction->results.count)
            taint_set(checker, &instruction->results.items[i], lane, old);
    }
}

/* An asynchronous copy reads in one access and writes in the next, and other instructions that
 * store have their taints set in `in_transit` beforehand. */
static void move_bytes(Checker *checker, const Access *access, int lane, Spot start) {
    for (int at = 0; at < access->bytes; at += WORD_BYTES) {
        int size = MIN(access->bytes - at, WORD_BYTES);
        Taint *word = &checker->in_transit[lane][at / WORD_BYTES];
        if (access->stores)
            store_taint(checker, spot_after(start, at), size, *word, lane);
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
        for (int lane = 0; (taint.bits || checker->watch->tainted) && lane < MATRIX_LANES; lane++)
            taint_set(checker, result, lane, taint);
}

/* Whether one look at all the bytes from the lowest address to the highest was enough. */
static bool is_settled_at_once(Checker *checker, const Access *access, Allocation *allocation) {
    static const uint8_t defined[4096];
    if (access->space == SPACE_LOCAL || (access->stores && checker->may_store_taints) ||
        (allocation && !allocation_holds(allocation, access->highest)))
        return false;
    if (allocation && !has_unwritten(allocation))
        return true;
    int64_t bytes = (int64_t)(access->highest - access->lowest) + access->bytes;
    if (bytes > (int64_t)sizeof defined)
        return false;
    bool fills = access->consecutive && !access->loads;
    if (allocation) {
        int64_t offset = (int64_t)(access->lowest - allocation->address);
        if (fills && bytes <= allocation->size - offset)
            note_written(allocation, offset, bytes);
        return bytes <= allocation->size - offset && is_written(allocation, offset, bytes);
    }
    uint8_t *states = checker->block->shared.states + access->lowest;
    if (fills)
        memset(states, DEFINED, bytes);
    return fills || memcmp(states, defined, bytes) == 0;
}

static bool stores_tainted_registers(const Checker *checker) {
    const Instruction *store = checker->op->instruction;
    for (int i = 1; checker->watch->tainted && i < store->sources.count; i++)
        if (taints_in_lanes(checker->watch, &store->sources.items[i]))
            return true;
    return false;
}

/* Quicker than going byte by byte, for the accesses that meet no undefined value. */
static bool is_settled_in_lane(const Checker *checker, const Access *access, Spot spot) {
    if ((access->stores && checker->may_store_taints) ||
        spot.offset + access->bytes > room_around(spot))
        return false;
    if (spot.allocation && !access->loads)
        note_written(spot.allocation, spot.offset, access->bytes);
    if (spot.allocation)
        return !access->loads || is_written(spot.allocation, spot.offset, access->bytes);
    uint8_t *states = spot.memory->states + spot.offset, undefined = 0;
    for (int i = 0; i < access->bytes; i++)
        undefined |= states[i] = access->loads ? states[i] : DEFINED;
    return !undefined;
}

void definedness_access(Checker *checker, const Access *access, Allocation *allocation) {
    const Op *op = checker->op;
    bool is_plain = op->action == DO_ACCESS;
    if (is_plain)
        checker->may_store_taints = access->stores && stores_tainted_registers(checker);
    else if (access->loads || (op->effects & MBARRIER && access->bytes != BULK_UNIT))
        checker->may_store_taints = false;
    bool is_settled = is_settled_at_once(checker, access, allocation);
    EACH_BIT (lane, is_settled ? 0 : access->lanes) {
        Spot spot = spot_of(checker, access, lane, allocation);
        if (is_settled_in_lane(checker, access, spot))
            continue;
        if (is_plain) {
            move_elements(checker, access, lane, spot);
            continue;
        }
        if (!checker->may_store_taints)
            memset(checker->in_transit, 0, sizeof checker->in_transit);
        checker->may_store_taints = true;
        move_bytes(checker, access, lane, spot);
    }
    if ((op->effects & WHOLE_WARP) && access->loads)
        taint_fragment(checker, access, is_settled || !checker->may_store_taints);
}

/* Instructions that reach memory with no access. */

static void use_printed(Checker *checker, int lane) {
    PrintedArgument arguments[MOST_PRINTED_ARGUMENTS];
    int count = printing_arguments(checker->warp, checker->op, lane, arguments);
    for (const PrintedArgument *argument = arguments; argument < arguments + count; argument++) {
        uint64_t address = argument->address - window_of(SPACE_LOCAL);
        if (address >= (uint64_t)checker->warp->grid->local_bytes)
            continue;
        Spot spot = local_spot(checker, lane, address);
        for (int i = 0; i < argument->bytes; i++)
            if (state_at(spot, i) == TAINTED) {
                taint_use(checker, spot.memory->taints[spot.offset + i], lane, "prints the result");
                break;
            }
    }
}

/* What is freed is undefined for whoever gets it next. */
static void forget_freed(Checker *checker, int lane) {
    uint64_t start = lane_value(checker->warp, checker->op->sources[0], lane), end = start;
    Allocation *heap = memory_nearest(checker->memory, start);
    if (!allocation_holds(heap, start) || !heap->is_heap || start % HEAP_UNIT)
        return;
    while (heap_bytes_at(heap, end) > 0)
        end += HEAP_UNIT;
    note_unwritten(heap, (int64_t)(start - heap->address), (int64_t)(end - start));
}

static void copy_local(Spot to, Spot from, int64_t bytes) {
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
    CallFrames frames = calls_frames(checker->warp, checker->op, lane);
    int64_t room = checker->warp->grid->local_bytes - frames.callee;
    if (frames.pc < 0 || room <= 0)
        return;
    const Call *call = checker->kernel->code.items[frames.pc].call;
    Spot caller = local_spot(checker, lane, frames.caller),
         callee = local_spot(checker, lane, frames.callee);
    bool returns = checker->op->effects & RETURNS;
    if (!returns)
        memset(callee.memory->states + callee.offset, UNWRITTEN, room);
    else if (in_subroutine(checker->kernel, frames.pc))
        taints_clear(checker, checker->watch, bit(lane));
    for (int i = returns ? call->arguments : 0;
         i < (returns ? call->passed.count : call->arguments); i++) {
        Passing passed = call->passed.items[i];
        Spot outer = spot_after(caller, passed.in_caller),
             inner = spot_after(callee, passed.in_callee);
        copy_local(returns ? outer : inner, returns ? inner : outer, passed.bytes);
    }
}

static void prepare_fragment_store(Checker *checker) {
    const Instruction *store = checker->op->instruction;
    int first = store->opcode == OP_stmatrix ? 1 : 2;
    Taint taint = taint_of_fragment(checker->watch, store->sources.items + first,
                                    store->sources.count - first);
    checker->may_store_taints = taint.bits;
    for (int lane = 0; taint.bits && lane < MATRIX_LANES; lane++)
        checker->in_transit[lane][0] = checker->in_transit[lane][1] = taint;
}

void definedness_step(Checker *checker, Set enabled) {
    const Op *op = checker->op;
    Opcode opcode = op->instruction->opcode;
    checker->may_store_taints = checker->has_defined_piece = false;
    if ((op->effects & WHOLE_WARP) && (op->effects & STORES))
        prepare_fragment_store(checker);
    EACH_BIT (lane, opcode == OP_call_vprintf && checker->watch->local.taints ? enabled : 0)
        use_printed(checker, lane);
    EACH_BIT (lane, opcode == OP_call_free ? enabled : 0)
        forget_freed(checker, lane);
    EACH_BIT (lane, op->action == DO_CALL ? enabled : 0)
        pass_frame(checker, lane);
}

void definedness_reset(Checker *checker, BlockWatch *block) {
    const Launch *launch = checker->launch;
    if (!block->shared.states)
        block->shared =
            (Definedness){.states = NEW(checker->arena, uint8_t, block_shared_bytes(launch) + 1),
                          .size = block_shared_bytes(launch)};
    memset(block->shared.states, UNWRITTEN, block->shared.size);
    EACH (const Symbol, symbol, checker->kernel->symbols.list)
        if (symbol->space == SPACE_SHARED &&
            (symbol->is_filled || symbol->is_hidden || symbol->contents))
            memset(block->shared.states + symbol->offset, DEFINED, symbol_bytes(symbol));
    for (WarpWatch *watch = block->warps; watch < block->warps + block_warps(launch); watch++) {
        if (watch->local.states)
            memset(watch->local.states, UNWRITTEN, watch->local.size);
        taints_clear(checker, watch, ~(Set)0);
    }
    if (checker->blocks.count == 1)
        checker->observer.follows_arithmetic = false;
}
