#include "frontend/sass/translate_async_copies.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"
#include "frontend/sass/translate_memory.h"

/* LDGSTS is cp.async. With .ZFILL, the lowest bits of the global address count the bytes that
 * are filled with zeros and not read. */
void sass_translate_ldgsts(SassTranslator *t) {
    Modifiers modifiers = {.space = SPACE_GLOBAL, .skips_l1 = sass_accept(t, "BYPASS")};
    sass_ignore(t, "E LTC64B LTC128B LTC256B");
    uint64_t size = 4 << sass_accept_one_of(t, "64 128");
    SassAddress to = sass_take_address(t, false), from = sass_take_address(t, true);
    Operand whole = operand_constant(U32, size), bytes = whole;
    if (sass_accept(t, "ZFILL")) {
        Operand unread =
            MICRO_OP(t, and, MODIFIERS(U32), from.base, operand_constant(U32, size - 1));
        from.base = MICRO_OP(t, sub, MODIFIERS(U64), from.base, unread);
        bytes = MICRO_OP(t, sub, MODIFIERS(U32), whole, unread);
    }
    if (sass_has_operand(t))
        bytes = sass_select(t, bytes, operand_constant(U32, 0), sass_take_condition(t));
    sass_emit_access(t, OP_cp_async, modifiers, to, NO_OPERANDS,
                     OPERANDS(from.base, operand_constant(U64, from.offset), whole, bytes));
}

/* LDGDEPBAR is cp.async.commit_group. Its scoreboard barrier stays raised until all earlier
 * copies have arrived. */
void sass_translate_ldgdepbar(SassTranslator *t) {
    sass_emit(t, OP_cp_async_commit__group, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

/* "DEPBAR.LE SB0, 0x1, {2,1}" waits until scoreboard barrier 0 is down to 1, and barriers 2 and
 * 1 are down to 0. */
void sass_translate_depbar(SassTranslator *t) {
    ControlBits *control = &t->instruction.control;
    if (sass_accept(t, "LE")) {
        int place = sass_word_position(sass_take_text(t), "SB0 SB1 SB2 SB3 SB4 SB5");
        if (!place)
            sass_reject(t);
        control->depbar_barrier = (uint8_t)(place - 1);
        control->depbar_count = (uint8_t)sass_take_number(t, MAX_COPY_GROUPS - 1);
    }
    Span others = sass_has_operand(t) ? sass_take_text(t) : span_literal("");
    for (int barrier = 0; barrier < SCOREBOARD_BARRIERS; barrier++)
        control->wait_mask |= memchr(others.at, '0' + barrier, others.length) ? 1 << barrier : 0;
    sass_emit(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

/* UBLKCP is cp.async.bulk. "UBLKCP.S.G [UR4], [UR6], UR8" copies from the global address in UR6
 * and UR7 to the shared address in UR4, and signals the mbarrier whose address is in UR5. The
 * lower half of UR8 gives the size in units of 16 bytes. Its upper half names other blocks of a
 * cluster. */
void sass_translate_ublkcp(SassTranslator *t) {
    bool to_shared = sass_expect_one_of(t, "G S") == 2;
    sass_expect_one_of(t, to_shared ? "G" : "S");
    SassAddress to = sass_take_address(t, !to_shared), from = sass_take_address(t, to_shared);
    Operand units = MICRO_OP(t, and, MODIFIERS(U32), sass_take_source(t, U32),
                             operand_constant(U32, UINT16_MAX));
    Operand sources[] = {
        from.base, operand_constant(U64, from.offset),
        MICRO_OP(t, mul, MODIFIERS(U32), units, operand_constant(U32, BULK_ALIGNMENT)),
        to_shared ? sass_register_after(t, to.base, 1) : operand_constant(U32, 0)};
    if (to.base.kind != OPERAND_REGISTER || to.base.index >= FIRST_PREDICATE)
        sass_reject(t);
    if (sass_has_operand(t) && !span_find(sass_take_text(t), "desc["))
        sass_reject(t);
    sass_emit_access(
        t, OP_cp_async_bulk,
        (Modifiers){.space = to_shared ? SPACE_SHARED : SPACE_GLOBAL, .skips_l1 = true}, to,
        NO_OPERANDS, (OperandList){sources, (int)COUNT(sources)});
    t->instruction.effects |= to_shared ? MBARRIER : 0;
}

/* ARRIVES is cp.async.mbarrier.arrive. With .TRANSCNT it completes the one transaction that an
 * earlier SYNCS has told the mbarrier to expect. */
void sass_translate_arrives(SassTranslator *t) {
    sass_expect_one_of(t, "LDGSTSBAR");
    sass_ignore(t, "64 ARVCNT");
    Opcode opcode = t->sass->chip < HOPPER       ? OP_red
                    : sass_accept(t, "TRANSCNT") ? OP_mbarrier_complete__tx
                                                 : OP_mbarrier_arrive;
    sass_emit_access(t, opcode, MODIFIERS(U64, .space = SPACE_SHARED, .mode = REDUCE_ARRIVE),
                     sass_take_address(t, false), NO_OPERANDS, OPERANDS(operand_constant(U32, 1)));
    t->instruction.effects |= ASYNC_COPY | MBARRIER;
}

/* A modifier such as A1T0 gives the number of arrivals after the A, and the number of
 * transactions after the T. R stands for the operand, and X for its negative. The default is
 * A1TR. */
static void translate_syncs_arrive(SassTranslator *t, Operand result, SassAddress address,
                                   Operand value) {
    enum { A1TR, A1T0, ART0, A0T1, A0TR, A0TX };
    int counts = sass_accept_one_of(t, "A1T0 ART0 A0T1 A0TR A0TX");
    Opcode opcode = counts == A0TX             ? OP_mbarrier_complete__tx
                    : counts >= A0T1           ? OP_mbarrier_expect__tx
                    : sass_accept(t, "OPTOUT") ? OP_mbarrier_arrive__drop
                                               : OP_mbarrier_arrive;
    sass_emit_access(t, opcode,
                     MODIFIERS(U64, .space = SPACE_SHARED, .expects_bytes = counts == A1TR),
                     address, OPERANDS(result),
                     OPERANDS(counts == A1T0 || counts == A0T1 ? operand_constant(U32, 1) : value));
}

/* SYNCS is Hopper's instruction for mbarriers: it initializes, arrives at, tests or invalidates
 * one. */
void sass_translate_syncs(SassTranslator *t) {
    enum { SET = 1, ARRIVE, TEST, DROP };
    int kind = sass_expect_one_of(t, "EXCH ARRIVE PHASECHK CCTL");
    sass_ignore(t, "64 TRANS64 RED TRYWAIT IV");
    Operand result = kind == DROP ? (Operand){0} : sass_take_result(t, kind == TEST ? PRED : U64);
    SassAddress address = sass_take_address(t, false);
    Operand value = kind == DROP ? result : sass_take_source(t, kind == SET ? U64 : U32);
    Modifiers modifiers = {.type = U64, .space = SPACE_SHARED};
    if (kind == SET) {
        modifiers.mode = REDUCE_EXCH;
        sass_emit_access(t, OP_atom, modifiers, address, OPERANDS(result), OPERANDS(value));
    } else if (kind == ARRIVE) {
        translate_syncs_arrive(t, result, address, value);
    } else if (kind == TEST) {
        modifiers.by_parity = true;
        sass_emit_access(
            t, OP_mbarrier_test__wait, modifiers, address, OPERANDS(result),
            OPERANDS(MICRO_OP(t, shr, MODIFIERS(U32), value, operand_constant(U32, 31))));
    } else {
        sass_emit(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    }
}
