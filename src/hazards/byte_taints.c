#include "hazards/byte_taints.h"

#include "hazards/findings.h"

Aggregate byte_taints_aggregate(Checker *checker, int bytes) {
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
    Aggregate aggregate = byte_taints_aggregate(checker, bytes);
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
    int into_word = (int)(position.offset % TAINT_BYTES);
    bool has_start = false, has_end = false;
    for (int at = -into_word; at <= TAINT_BYTES - into_word; at++) {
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
        Aggregate aggregate = byte_taints_aggregate(checker, size);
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

void byte_taints_move_elements(Checker *checker, const Access *access, int lane,
                               BytePosition start) {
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

void byte_taints_move_bytes(Checker *checker, const Access *access, int lane, BytePosition start) {
    for (int at = 0; at < access->bytes; at += TAINT_BYTES) {
        int size = MIN(access->bytes - at, TAINT_BYTES);
        Taint *word = &checker->in_transit[lane][at / TAINT_BYTES];
        if (access->stores)
            store_taint(checker, position_after(start, at), size, *word, lane);
        else
            *word = load_taint(checker, start, access->bytes, at, size);
    }
}
