/* Asynchronous copies, and the waits for them. */
#include "frontend/sass/translator.h"

/* With .ZFILL the lowest bits of the global address count the bytes that are not read. */
void sass_copy_async(Translator *t) {
    Modifiers modifiers = {.space = SPACE_GLOBAL, .skips_l1 = takes(t, "BYPASS")};
    ignore(t, "E LTC64B LTC128B LTC256B");
    uint64_t size = 4 << takes_one_of(t, "64 128");
    Address to = take_address(t, false), from = take_address(t, true);
    Operand whole = literal(U32, size), bytes = whole;
    if (takes(t, "ZFILL")) {
        Operand unread = PART(t, and, AS(U32), from.base, literal(U32, size - 1));
        from.base = PART(t, sub, AS(U64), from.base, unread);
        bytes = PART(t, sub, AS(U32), whole, unread);
    }
    if (has_word(t))
        bytes = choice(t, bytes, literal(U32, 0), take_condition(t));
    become_access(t, OP_cp_async, modifiers, to, NO_OPERANDS,
                  OPERANDS(from.base, literal(U64, from.offset), whole, bytes));
}

/* Its counter stays up until the copies so far have arrived. */
void sass_commit_copies(Translator *t) {
    become(t, OP_cp_async_commit__group, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

/* DEPBAR.LE SB0, 0x1, {2,1} */
void sass_await_counter(Translator *t) {
    ControlBits *control = &t->made.control;
    if (takes(t, "LE")) {
        int place = place_in(take_text(t), "SB0 SB1 SB2 SB3 SB4 SB5");
        if (!place)
            refuse_instruction(t);
        control->depbar_barrier = (uint8_t)(place - 1);
        control->depbar_count = (uint8_t)take_number(t, MAX_COPY_GROUPS - 1);
    }
    Span others = has_word(t) ? take_text(t) : span_literal("");
    for (int counter = 0; counter < SCOREBOARD_BARRIERS; counter++)
        control->wait_mask |= memchr(others.at, '0' + counter, others.length) ? 1 << counter : 0;
    become(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

/* UBLKCP.S.G [UR4], [UR6], UR8 copies so many units from UR6 and UR7 to UR4, and tells the mbarrier
 * at UR5. The upper half of UR8 names other blocks of a cluster. */
void sass_copy_in_bulk(Translator *t) {
    bool to_shared = needs_one_of(t, "G S") == 2;
    needs_one_of(t, to_shared ? "G" : "S");
    Address to = take_address(t, !to_shared), from = take_address(t, to_shared);
    Operand units = PART(t, and, AS(U32), take_source(t, U32), literal(U32, UINT16_MAX));
    Operand sources[] = {from.base, literal(U64, from.offset),
                         PART(t, mul, AS(U32), units, literal(U32, BULK_ALIGNMENT)),
                         to_shared ? register_after(t, to.base, 1) : literal(U32, 0)};
    if (to.base.kind != OPERAND_REGISTER || to.base.index >= FIRST_PREDICATE)
        refuse_instruction(t);
    if (has_word(t) && !span_find(take_text(t), "desc["))
        refuse_instruction(t);
    become_access(t, OP_cp_async_bulk,
                  (Modifiers){.space = to_shared ? SPACE_SHARED : SPACE_GLOBAL, .skips_l1 = true},
                  to, NO_OPERANDS, (OperandList){sources, (int)COUNT(sources)});
    t->made.effects |= to_shared ? MBARRIER : 0;
}

/* With .TRANSCNT it takes back the one transaction that a SYNCS has told the mbarrier to expect. */
void sass_arrive_after_copies(Translator *t) {
    needs_one_of(t, "LDGSTSBAR");
    ignore(t, "64 ARVCNT");
    Opcode opcode = t->sass->chip < HOPPER ? OP_red
                    : takes(t, "TRANSCNT") ? OP_mbarrier_complete__tx
                                           : OP_mbarrier_arrive;
    become_access(t, opcode, AS(U64, .space = SPACE_SHARED, .mode = REDUCE_ARRIVE),
                  take_address(t, false), NO_OPERANDS, OPERANDS(literal(U32, 1)));
    t->made.effects |= ASYNC_COPY | MBARRIER;
}

/* The modifier gives the arrivals after A and the transactions after T. R stands for the operand,
 * and X for its negative. With no such modifier it is A1TR. */
static void arrive(Translator *t, Operand result, Address address, Operand value) {
    enum { A1TR, A1T0, ART0, A0T1, A0TR, A0TX };
    int counts = takes_one_of(t, "A1T0 ART0 A0T1 A0TR A0TX");
    Opcode opcode = counts == A0TX       ? OP_mbarrier_complete__tx
                    : counts >= A0T1     ? OP_mbarrier_expect__tx
                    : takes(t, "OPTOUT") ? OP_mbarrier_arrive__drop
                                         : OP_mbarrier_arrive;
    become_access(t, opcode, AS(U64, .space = SPACE_SHARED, .expects_bytes = counts == A1TR),
                  address, OPERANDS(result),
                  OPERANDS(counts == A1T0 || counts == A0T1 ? literal(U32, 1) : value));
}

void sass_use_barrier(Translator *t) {
    enum { SET = 1, ARRIVE, TEST, DROP };
    int kind = needs_one_of(t, "EXCH ARRIVE PHASECHK CCTL");
    ignore(t, "64 TRANS64 RED TRYWAIT IV");
    Operand result = kind == DROP ? (Operand){0} : take_result(t, kind == TEST ? PRED : U64);
    Address address = take_address(t, false);
    Operand value = kind == DROP ? result : take_source(t, kind == SET ? U64 : U32);
    Modifiers modifiers = {U64, .space = SPACE_SHARED};
    if (kind == SET) {
        modifiers.mode = REDUCE_EXCH;
        become_access(t, OP_atom, modifiers, address, OPERANDS(result), OPERANDS(value));
    } else if (kind == ARRIVE) {
        arrive(t, result, address, value);
    } else if (kind == TEST) {
        modifiers.by_parity = true;
        become_access(t, OP_mbarrier_test__wait, modifiers, address, OPERANDS(result),
                      OPERANDS(PART(t, shr, AS(U32), value, literal(U32, 31))));
    } else {
        become(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    }
}
