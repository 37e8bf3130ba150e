#include "frontend/sass/translate_collectives.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"
#include "frontend/sass/translate_branches.h"

void sass_translate_bssy(SassTranslator *t) {
    Operand lanes = sass_take_result(t, U32);
    sass_take_text(t);
    sass_emit(t, OP_activemask, MODIFIERS(U32), OPERANDS(lanes), NO_OPERANDS);
}

static Operand take_register(SassTranslator *t) {
    Operand operand = sass_take_result(t, U32);
    if (!operand.kind)
        sass_reject(t);
    return operand;
}

void sass_translate_bsync(SassTranslator *t) {
    sass_emit(t, OP_bar_warp, (Modifiers){.is_bsync = true}, NO_OPERANDS, NO_OPERANDS);
    t->instruction.member_mask = take_register(t);
}

void sass_translate_break(SassTranslator *t) {
    sass_take_branch_condition(t);
    Operand lanes = take_register(t);
    sass_emit(t, OP_break, (Modifiers){0}, NO_OPERANDS, OPERANDS(lanes));
}

/* Lanes wait for the member mask before they run any micro-op, so an instruction with a mask can
 * have no micro-ops. */
static void set_member_mask(SassTranslator *t, Operand member_mask) {
    if (member_mask.kind && t->instruction.micro_ops.count)
        sass_reject(t);
    t->instruction.member_mask = member_mask;
}

void sass_translate_warpsync(SassTranslator *t) {
    sass_emit(t, OP_bar_warp, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    set_member_mask(t, sass_accept(t, "ALL") ? operand_constant(U32, UINT32_MAX)
                                             : sass_take_source(t, U32));
    if (sass_accept(t, "EXCLUSIVE"))
        t->exclusive_mask = t->instruction.member_mask;
    if (sass_accept(t, "COLLECTIVE")) {
        t->collective_mask = t->instruction.member_mask;
        sass_take_text(t);
    }
}

/* After WARPSYNC.EXCLUSIVE a GPU runs the lanes of each mask separately. Warploom keeps the
 * lanes together, and gives the mask to the next collective instead, provided that the mask's
 * register has not been overwritten. */
void sass_expire_exclusive_mask(SassTranslator *t) {
    bool expires = is_branch(&t->instruction) ||
                   ((t->instruction.effects & WARP_COLLECTIVE) && t->instruction.results.count);
    EACH (const Operand, result, t->instruction.results)
        expires |= result->kind == OPERAND_REGISTER && t->exclusive_mask.index >= result->index &&
                   t->exclusive_mask.index <= result->index + result->paired;
    if (expires)
        t->exclusive_mask = (Operand){0};
}

void sass_translate_endcollective(SassTranslator *t) {
    t->collective_mask = (Operand){0};
    sass_emit(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

void sass_translate_bar(SassTranslator *t) {
    static const Opcode opcodes[] = {OP_bar, OP_bar_arrive, OP_bar_red};
    static const uint8_t modes[] = {REDUCE_AND, REDUCE_OR, REDUCE_POPC};
    Opcode opcode = opcodes[sass_expect_one_of(t, "SYNC ARV RED") - 1];
    Modifiers modifiers = {
        .type = U32,
        .mode = opcode == OP_bar_red ? modes[sass_expect_one_of(t, "AND OR POPC") - 1] : 0};
    sass_ignore(t, "DEFER_BLOCKING");
    Operand sources[3] = {sass_take_source(t, U32)}, votes = sass_register(BARRIER_RESULT, U32);
    int count = 1;
    if (sass_has_operand(t) && !sass_at_predicate(t))
        sources[count++] = sass_take_source(t, U32);
    /* One register may hold both the barrier's number and, in its upper half, the count of
     * threads. */
    if (count == 2 && sources[0].kind == OPERAND_REGISTER && sources[1].kind == OPERAND_REGISTER) {
        sources[0] =
            MICRO_OP(t, and, MODIFIERS(U32), sources[0], operand_constant(U32, MAX_BARRIERS - 1));
        sources[1] = MICRO_OP(t, shr, MODIFIERS(U32), sources[1], operand_constant(U32, 16));
    }
    if (opcode == OP_bar_red)
        sources[count++] = sass_take_condition(t);
    kernel_note_barrier(t->kernel, sources[0]);
    sass_emit(t, opcode, modifiers, (OperandList){&votes, opcode == OP_bar_red},
              (OperandList){sources, count});
}

/* B2R.RESULT reads the result of the last BAR.RED. */
void sass_translate_b2r(SassTranslator *t) {
    sass_expect_one_of(t, "RESULT");
    Operand count = sass_take_result(t, U32), outcome = sass_take_optional_predicate_result(t),
            votes = sass_register(BARRIER_RESULT, U32);
    sass_assign_all(t, OPERANDS(count, outcome), OPERANDS(votes, votes));
}

/* Emits a warp collective. The predicate result `flag` is left out if it is discarded. */
static void emit_collective(SassTranslator *t, Opcode opcode, Modifiers modifiers, Operand result,
                            Operand flag, OperandList sources) {
    sass_emit(t, opcode, modifiers, (OperandList){(Operand[]){result, flag}, flag.kind ? 2 : 1},
              sources);
    set_member_mask(t, t->collective_mask.kind || t->instruction.micro_ops.count
                           ? t->collective_mask
                           : t->exclusive_mask);
}

void sass_translate_shfl(SassTranslator *t) {
    Modifiers modifiers = {.type = U32, .mode = (uint8_t)sass_expect_one_of(t, "UP DOWN BFLY IDX")};
    Operand flag = sass_take_result(t, PRED), result = sass_take_result(t, U32),
            value = sass_take_source(t, U32), lane = sass_take_source(t, U32),
            bounds = sass_take_source(t, U32);
    emit_collective(t, OP_shfl, modifiers, result, flag, OPERANDS(value, lane, bounds));
}

void sass_translate_vote(SassTranslator *t) {
    Modifiers modifiers = {.type = U32, .mode = (uint8_t)sass_expect_one_of(t, "ALL ANY EQ")};
    Operand ballot = sass_at_predicate(t) ? (Operand){.type = U32} : sass_take_result(t, U32),
            outcome = sass_take_result(t, PRED), vote = sass_take_condition(t);
    modifiers.mode = outcome.kind ? modifiers.mode : VOTE_BALLOT;
    emit_collective(t, OP_vote, modifiers, ballot, outcome, OPERANDS(vote));
}

void sass_translate_match(SassTranslator *t) {
    Modifiers modifiers = {.mode = (uint8_t)sass_expect_one_of(t, "ALL ANY")};
    modifiers.type = sass_accept_type(t, 1 << U64, U32);
    Operand flag = sass_take_optional_predicate_result(t), result = sass_take_result(t, U32),
            value = sass_take_source(t, modifiers.type);
    emit_collective(t, OP_match, modifiers, result, flag, OPERANDS(value));
}

void sass_translate_redux(SassTranslator *t) {
    int mode = sass_accept_one_of(t, "SUM MIN MAX AND OR XOR");
    Modifiers modifiers = {.type = sass_accept_type(t, WORDS, U32),
                           .mode = mode ? (uint8_t)mode : REDUCE_AND};
    Operand result = sass_take_result(t, U32), value = sass_take_source(t, U32);
    emit_collective(t, OP_redux, modifiers, result, (Operand){0}, OPERANDS(value));
}

void sass_translate_elect(SassTranslator *t) {
    Operand flag = sass_take_result(t, PRED), leader = sass_take_result(t, U32);
    if (!operand_equals(sass_take_condition(t), 1))
        sass_reject(t);
    emit_collective(t, OP_elect, MODIFIERS(U32), leader, flag, NO_OPERANDS);
}
