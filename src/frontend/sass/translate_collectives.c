/* Where lanes and warps meet. The registers B0 to B15 hold sets of lanes. */
#include "frontend/sass/translator.h"

void sass_note_lanes(Translator *t) {
    Operand lanes = take_result(t, U32);
    take_text(t);
    become(t, OP_activemask, AS(U32), OPERANDS(lanes), NO_OPERANDS);
}

static Operand take_register(Translator *t) {
    Operand operand = take_result(t, U32);
    if (!operand.kind)
        refuse_instruction(t);
    return operand;
}

void sass_rejoin_lanes(Translator *t) {
    become(t, OP_bar_warp, (Modifiers){.is_bsync = true}, NO_OPERANDS, NO_OPERANDS);
    t->made.member_mask = take_register(t);
}

void sass_release_lanes(Translator *t) {
    take_second_guard(t);
    Operand lanes = take_register(t);
    become(t, OP_break, (Modifiers){0}, NO_OPERANDS, OPERANDS(lanes));
}

/* Lanes wait before they run an instruction's parts, so one that waits can have none. */
static void set_members(Translator *t, Operand member_mask) {
    if (member_mask.kind && t->made.micro_ops.count)
        refuse_instruction(t);
    t->made.member_mask = member_mask;
}

void sass_sync_warp(Translator *t) {
    become(t, OP_bar_warp, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    set_members(t, takes(t, "ALL") ? literal(U32, UINT32_MAX) : take_source(t, U32));
    if (takes(t, "EXCLUSIVE"))
        t->exclusive = t->made.member_mask;
    if (takes(t, "COLLECTIVE")) {
        t->collective = t->made.member_mask;
        take_text(t);
    }
}

/* After WARPSYNC.EXCLUSIVE a GPU runs the lanes of each mask by themselves. Here they stay on one
 * path, so the next exchange takes the mask, as long as its register still holds that. */
void sass_expire_members(Translator *t) {
    bool expires =
        is_branch(&t->made) || ((t->made.effects & WARP_COLLECTIVE) && t->made.results.count);
    EACH (const Operand, result, t->made.results)
        expires |= result->kind == OPERAND_REGISTER && t->exclusive.index >= result->index &&
                   t->exclusive.index <= result->index + result->paired;
    if (expires)
        t->exclusive = (Operand){0};
}

void sass_end_collective(Translator *t) {
    t->collective = (Operand){0};
    become(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
}

void sass_sync_block(Translator *t) {
    static const Opcode opcodes[] = {OP_bar, OP_bar_arrive, OP_bar_red};
    static const uint8_t modes[] = {REDUCE_AND, REDUCE_OR, REDUCE_POPC};
    Opcode opcode = opcodes[needs_one_of(t, "SYNC ARV RED") - 1];
    Modifiers modifiers = {
        U32, .mode = opcode == OP_bar_red ? modes[needs_one_of(t, "AND OR POPC") - 1] : 0};
    ignore(t, "DEFER_BLOCKING");
    Operand sources[3] = {take_source(t, U32)}, votes = numbered(BARRIER_RESULT, U32);
    int count = 1;
    if (has_word(t) && !at_predicate(t))
        sources[count++] = take_source(t, U32);
    /* One register may hold both the barrier and, in its upper half, the count of threads. */
    if (count == 2 && sources[0].kind == OPERAND_REGISTER && sources[1].kind == OPERAND_REGISTER) {
        sources[0] = PART(t, and, AS(U32), sources[0], literal(U32, MAX_BARRIERS - 1));
        sources[1] = PART(t, shr, AS(U32), sources[1], literal(U32, 16));
    }
    if (opcode == OP_bar_red)
        sources[count++] = take_condition(t);
    int named = sources[0].kind == OPERAND_CONSTANT ? (int)MIN(sources[0].value + 1, MAX_BARRIERS)
                                                    : MAX_BARRIERS;
    t->kernel->barriers = MAX(t->kernel->barriers, named);
    become(t, opcode, modifiers, (OperandList){&votes, opcode == OP_bar_red},
           (OperandList){sources, count});
}

void sass_read_votes(Translator *t) {
    needs_one_of(t, "RESULT");
    Operand count = take_result(t, U32), verdict = optional_predicate_result(t),
            votes = numbered(BARRIER_RESULT, U32);
    give_all(t, OPERANDS(count, verdict), OPERANDS(votes, votes));
}

/* The second result is left out if nothing reads it. */
static void become_exchange(Translator *t, Opcode opcode, Modifiers modifiers, Operand result,
                            Operand flag, OperandList sources) {
    become(t, opcode, modifiers, (OperandList){(Operand[]){result, flag}, flag.kind ? 2 : 1},
           sources);
    set_members(t, t->collective.kind || t->made.micro_ops.count ? t->collective : t->exclusive);
}

void sass_shuffle_lanes(Translator *t) {
    Modifiers modifiers = {U32, .mode = (uint8_t)needs_one_of(t, "UP DOWN BFLY IDX")};
    Operand flag = take_result(t, PRED), result = take_result(t, U32), value = take_source(t, U32),
            lane = take_source(t, U32), bounds = take_source(t, U32);
    become_exchange(t, OP_shfl, modifiers, result, flag, OPERANDS(value, lane, bounds));
}

void sass_vote_lanes(Translator *t) {
    Modifiers modifiers = {U32, .mode = (uint8_t)needs_one_of(t, "ALL ANY EQ")};
    Operand ballot = at_predicate(t) ? (Operand){.type = U32} : take_result(t, U32),
            verdict = take_result(t, PRED), vote = take_condition(t);
    modifiers.mode = verdict.kind ? modifiers.mode : VOTE_BALLOT;
    become_exchange(t, OP_vote, modifiers, ballot, verdict, OPERANDS(vote));
}

void sass_match_lanes(Translator *t) {
    Modifiers modifiers = {.mode = (uint8_t)needs_one_of(t, "ALL ANY")};
    modifiers.type = takes_type(t, 1 << U64, U32);
    Operand flag = optional_predicate_result(t), result = take_result(t, U32),
            value = take_source(t, modifiers.type);
    become_exchange(t, OP_match, modifiers, result, flag, OPERANDS(value));
}

void sass_reduce_warp(Translator *t) {
    int mode = takes_one_of(t, "SUM MIN MAX AND OR XOR");
    Modifiers modifiers = {takes_type(t, WORDS, U32), .mode = mode ? (uint8_t)mode : REDUCE_AND};
    Operand result = take_result(t, U32), value = take_source(t, U32);
    become_exchange(t, OP_redux, modifiers, result, (Operand){0}, OPERANDS(value));
}

void sass_elect_lane(Translator *t) {
    Operand flag = take_result(t, PRED), leader = take_result(t, U32);
    if (!is_literal(take_condition(t), 1))
        refuse_instruction(t);
    become_exchange(t, OP_elect, AS(U32), leader, flag, NO_OPERANDS);
}
