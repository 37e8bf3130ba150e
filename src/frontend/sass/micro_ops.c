/* Building an instruction out of PTX. */
#include "frontend/sass/translator.h"

static Operand temporary(Translator *t, Type type) {
    Operand operand = numbered(FIRST_TEMPORARY + t->temporaries, type);
    t->temporaries += 1 + operand.paired;
    if (t->temporaries > MAX_TEMPORARIES)
        refuse_instruction(t);
    return operand;
}

static void fill(Translator *t, Instruction *instruction, Opcode opcode, Modifiers modifiers,
                 OperandList results, OperandList sources) {
    instruction->opcode = opcode;
    instruction->effects = OPCODES[opcode].effects;
    instruction->modifiers = modifiers;
    instruction->results.items = NEW(t->errors->arena, Operand, results.count + 1);
    instruction->sources.items = NEW(t->errors->arena, Operand, sources.count);
    for (int i = 0; i < results.count; i++)
        instruction->results.items[instruction->results.count++] = results.items[i];
    for (int i = 0; i < sources.count; i++)
        instruction->sources.items[instruction->sources.count++] = sources.items[i];
}

Operand add_part(Translator *t, Opcode opcode, Modifiers modifiers, OperandList sources) {
    char kind = *OPCODES[opcode].operands;
    Operand result = temporary(t, kind == 'p'                   ? PRED
                                  : kind == 'u'                 ? U32
                                  : modifiers.part == PART_WIDE ? type_doubled(modifiers.type)
                                                                : modifiers.type);
    Instruction part = {.array = -1, .control.depbar_barrier = NO_SCOREBOARD_BARRIER};
    fill(t, &part, opcode, modifiers, OPERANDS(result), sources);
    part.packs = opcode == OP_mov && sources.count > 1;
    *APPEND(t->errors->arena, t->made.micro_ops) = part;
    return result;
}

static Instruction *last_part(const Translator *t) {
    return t->made.micro_ops.count ? &t->made.micro_ops.items[t->made.micro_ops.count - 1] : NULL;
}

Operand second_result(Translator *t) {
    Instruction *part = last_part(t);
    return part->results.items[part->results.count++] = temporary(t, PRED);
}

void become(Translator *t, Opcode opcode, Modifiers modifiers, OperandList results,
            OperandList sources) {
    fill(t, &t->made, opcode, modifiers, results, sources);
}

static bool are_results_of(const Instruction *part, OperandList values) {
    bool are_all = part && values.count <= part->results.count;
    for (int i = 0; are_all && i < values.count; i++)
        are_all = values.items[i].kind == OPERAND_REGISTER &&
                  values.items[i].index == part->results.items[i].index &&
                  values.items[i].paired == part->results.items[i].paired;
    return are_all;
}

/* Mostly the last part can write the results itself. */
void give_all(Translator *t, OperandList results, OperandList values) {
    Operand wanted[MAX_VECTOR], given[MAX_VECTOR];
    int count = 0;
    for (int i = 0; i < results.count; i++) {
        wanted[count] = results.items[i];
        given[count] = values.items[i];
        count += results.items[i].kind != OPERAND_NONE;
    }
    const Instruction *part = last_part(t);
    if (count == 0) {
        become(t, OP_nop, (Modifiers){0}, NO_OPERANDS, NO_OPERANDS);
    } else if (are_results_of(part, (OperandList){given, count})) {
        for (int i = 0; i < count; i++)
            wanted[i].type = part->results.items[i].type;
        become(t, part->opcode, part->modifiers, (OperandList){wanted, count},
               (OperandList){part->sources.items, part->sources.count});
        t->made.packs = part->packs;
        t->made.micro_ops.count--;
    } else {
        Modifiers modifiers = {.type = wanted[0].paired ? U64 : U32,
                               .vector = (uint8_t)(count > 1 ? count : 0)};
        wanted[0].type = modifiers.type;
        become(t, OP_mov, modifiers, (OperandList){wanted, count}, (OperandList){given, count});
    }
}

void give(Translator *t, Operand result, Operand value) {
    give_all(t, OPERANDS(result), OPERANDS(value));
}

Operand inverse(Translator *t, Operand predicate) {
    return predicate.kind == OPERAND_CONSTANT ? literal(PRED, !predicate.value)
                                              : PART(t, not, AS(PRED), predicate);
}

Operand choice(Translator *t, Operand if_true, Operand if_false, Operand condition) {
    if (condition.kind == OPERAND_CONSTANT)
        return condition.value ? if_true : if_false;
    bool swaps = condition.negated;
    condition.negated = false;
    return PART(t, selp, AS(type_bytes(if_true.type) == 8 ? U64 : U32), swaps ? if_false : if_true,
                swaps ? if_true : if_false, condition);
}
