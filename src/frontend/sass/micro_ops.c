#include "frontend/sass/micro_ops.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/operand_reader.h"

static Operand new_temporary(SassTranslator *t, Type type) {
    Operand operand = sass_register(FIRST_TEMPORARY + t->temporaries, type);
    t->temporaries += 1 + operand.paired;
    if (t->temporaries > MAX_TEMPORARIES)
        sass_reject(t);
    return operand;
}

static void fill_instruction(SassTranslator *t, Instruction *instruction, Opcode opcode,
                             Modifiers modifiers, OperandList results, OperandList sources) {
    instruction_set_opcode(instruction, opcode);
    instruction->modifiers = modifiers;
    instruction->results.items = NEW(t->errors->arena, Operand, results.count + 1);
    instruction->sources.items = NEW(t->errors->arena, Operand, sources.count);
    EACH (const Operand, result, results)
        instruction->results.items[instruction->results.count++] = *result;
    EACH (const Operand, source, sources)
        instruction->sources.items[instruction->sources.count++] = *source;
}

Operand sass_add_micro_op(SassTranslator *t, Opcode opcode, Modifiers modifiers,
                          OperandList sources) {
    char kind = *OPCODES[opcode].operands;
    Operand result = new_temporary(t, kind == 'p'                   ? PRED
                                      : kind == 'u'                 ? U32
                                      : modifiers.part == PART_WIDE ? type_doubled(modifiers.type)
                                                                    : modifiers.type);
    Instruction micro_op = {.indexed_symbol = -1, .control.depbar_barrier = NO_SCOREBOARD_BARRIER};
    fill_instruction(t, &micro_op, opcode, modifiers, OPERANDS(result), sources);
    micro_op.packs = opcode == OP_mov && sources.count > 1;
    *APPEND(t->errors->arena, t->instruction.micro_ops) = micro_op;
    return result;
}

static Instruction *last_micro_op(const SassTranslator *t) {
    return t->instruction.micro_ops.count
               ? &t->instruction.micro_ops.items[t->instruction.micro_ops.count - 1]
               : NULL;
}

Operand sass_second_result(SassTranslator *t) {
    Instruction *micro_op = last_micro_op(t);
    return micro_op->results.items[micro_op->results.count++] = new_temporary(t, PRED);
}

void sass_emit(SassTranslator *t, Opcode opcode, Modifiers modifiers, OperandList results,
               OperandList sources) {
    fill_instruction(t, &t->instruction, opcode, modifiers, results, sources);
}

static bool are_results_of(const Instruction *micro_op, OperandList values) {
    bool are_all = micro_op && values.count <= micro_op->results.count;
    for (int i = 0; are_all && i < values.count; i++)
        are_all = values.items[i].kind == OPERAND_REGISTER &&
                  values.items[i].index == micro_op->results.items[i].index &&
                  values.items[i].paired == micro_op->results.items[i].paired;
    return are_all;
}

/* Usually the values are the results of the last micro-op, which then becomes the instruction
 * itself. Otherwise the instruction is a mov. */
void sass_assign_all(SassTranslator *t, OperandList results, OperandList values) {
    Operand wanted[MAX_VECTOR], given[MAX_VECTOR];
    int count = 0;
    for (int i = 0; i < results.count; i++) {
        wanted[count] = results.items[i];
        given[count] = values.items[i];
        count += results.items[i].kind != OPERAND_NONE;
    }
    const Instruction *micro_op = last_micro_op(t);
    if (count == 0) {
        sass_emit(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    } else if (are_results_of(micro_op, (OperandList){given, count})) {
        for (int i = 0; i < count; i++)
            wanted[i].type = micro_op->results.items[i].type;
        sass_emit(t, micro_op->opcode, micro_op->modifiers, (OperandList){wanted, count},
                  (OperandList){micro_op->sources.items, micro_op->sources.count});
        t->instruction.packs = micro_op->packs;
        t->instruction.micro_ops.count--;
    } else {
        Modifiers modifiers = {.type = wanted[0].paired ? U64 : U32,
                               .vector = (uint8_t)(count > 1 ? count : 0)};
        wanted[0].type = modifiers.type;
        sass_emit(t, OP_mov, modifiers, (OperandList){wanted, count}, (OperandList){given, count});
    }
}

void sass_assign(SassTranslator *t, Operand result, Operand value) {
    sass_assign_all(t, OPERANDS(result), OPERANDS(value));
}

void sass_translate_simple(SassTranslator *t, Opcode opcode, Modifiers modifiers, int count) {
    Operand result = sass_take_result(t, U32), sources[3];
    for (int i = 0; i < count; i++)
        sources[i] = sass_take_source(t, U32);
    sass_assign(t, result, sass_add_micro_op(t, opcode, modifiers, (OperandList){sources, count}));
}

Operand sass_not(SassTranslator *t, Operand predicate) {
    return predicate.kind == OPERAND_CONSTANT ? operand_constant(PRED, !predicate.value)
                                              : MICRO_OP(t, not, MODIFIERS(PRED), predicate);
}

Operand sass_select(SassTranslator *t, Operand if_true, Operand if_false, Operand condition) {
    if (condition.kind == OPERAND_CONSTANT)
        return condition.value ? if_true : if_false;
    bool swaps = condition.negated;
    condition.negated = false;
    return MICRO_OP(t, selp, MODIFIERS(type_bytes(if_true.type) == 8 ? U64 : U32),
                    swaps ? if_false : if_true, swaps ? if_true : if_false, condition);
}
