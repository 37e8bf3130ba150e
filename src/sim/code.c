#include "sim/code.h"

#include "sim/lanes.h"
#include "sim/storage.h"

typedef struct {
    Arena *arena, scratch;
    const Program *program;
    Code code;
    Names constant_rows;

    uint64_t *values;
    RowRef zero;

} Decoder;

static RowRef constant_row(Decoder *decoder, uint32_t value) {
    const Name *known =
        names_find(&decoder->constant_rows, (Span){NULL, (const char *)&value, sizeof value});
    if (known)
        return (RowRef)known->value;
    RowRef row = row_ref(BANK_CONSTANTS, decoder->code.constants.count);
    *APPEND(decoder->arena, decoder->code.constants) = value;
    Span key = {NULL, arena_string(&decoder->scratch, (const char *)&value, sizeof value),
                sizeof value};
    names_set(&decoder->constant_rows, &decoder->scratch, key, row);
    return row;
}

static Storage constant_storage(Decoder *decoder, uint64_t value) {
    RowRef low = constant_row(decoder, (uint32_t)value);
    return (Storage){low, constant_row(decoder, (uint32_t)(value >> 32))};
}

static Storage special_storage(Decoder *decoder, const Operand *operand) {
    SpecialRows wanted = {(Special)operand->index, is_float(operand->type) ? operand->type : U64};
    Bank bank = wanted.special >= SPECIAL_CTAID_X ? BANK_BLOCK : BANK_THREAD;
    int index = 0;
    for (; index < decoder->code.specials[bank].count; index++) {
        SpecialRows known = decoder->code.specials[bank].items[index];
        if (known.special == wanted.special && known.type == wanted.type)
            break;
    }
    if (index == decoder->code.specials[bank].count)
        *APPEND(decoder->arena, decoder->code.specials[bank]) = wanted;
    return (Storage){row_ref(bank, 2 * index), row_ref(bank, 2 * index + 1)};
}

/* A register that only ever gets one value, the same in every thread, needs no rows and no work:
 * kernel arguments and most addresses made from them. Its instruction still issues. */
static void fold_constant(Decoder *decoder, const Instruction *instruction) {
    const Operand *result = &instruction->results[0];
    if (!is_arithmetic(instruction->opcode) || is_guarded(instruction) ||
        instruction->result_count != 1 || result->kind != OPERAND_REGISTER)
        return;
    const Register *reg = &decoder->program->registers.items[result->index];
    if (reg->writes != 1 || decoder->code.registers[result->index].lifetime.read_before_written)
        return;
    uint64_t sources[MAX_SOURCES] = {0}, results[MAX_RESULTS];
    for (int i = 0; i < instruction->source_count; i++) {
        const Operand *source = &instruction->reads[i];
        bool folded =
            source->kind == OPERAND_REGISTER && decoder->code.registers[source->index].is_constant;
        if (!folded && source->kind != OPERAND_CONSTANT)
            return;
        sources[i] = folded ? decoder->values[source->index] : source->value;
    }
    compute_one(instruction, sources, results);
    decoder->code.registers[result->index].is_constant = true;
    decoder->values[result->index] = reg->wide ? results[0] : (uint32_t)results[0];
    decoder->code.registers[result->index].storage =
        constant_storage(decoder, decoder->values[result->index]);
}

static Storage storage_of(Decoder *decoder, const Operand *operand, Storage if_absent) {
    switch (operand->kind) {
    case OPERAND_REGISTER: return decoder->code.registers[operand->index].storage;
    case OPERAND_CONSTANT: return constant_storage(decoder, operand->value);
    case OPERAND_SPECIAL: return special_storage(decoder, operand);
    default: return if_absent;
    }
}

static Action action_of(const Decoder *decoder, const Instruction *instruction) {
    const Operand *result = &instruction->results[0];
    if (is_arithmetic(instruction->opcode))
        return result->kind == OPERAND_REGISTER &&
                       decoder->code.registers[result->index].is_constant
                   ? DO_NOTHING
                   : DO_COMPUTE;
    if (is_access(instruction->opcode))
        return DO_ACCESS;
    if (instruction->op_class == CLASS_BRANCH)
        return DO_BRANCH;
    if (instruction->op_class == CLASS_BARRIER)
        return DO_BARRIER;
    if (instruction->opcode == OP_trap)
        return DO_TRAP;
    return instruction->result_count ? DO_EXCHANGE : DO_NOTHING;
}

static void note_touched(Op *op, const Operand *operand, Storage storage) {
    const RowRef rows[] = {storage.low, storage.high};
    for (size_t i = 0; i < COUNT(rows) && operand->kind == OPERAND_REGISTER; i++)
        if (rows[i] % BANK_COUNT == BANK_REGISTERS && op->touched_count < COUNT(op->touched))
            op->touched[op->touched_count++] = rows[i];
}

static Op decode(Decoder *decoder, const Instruction *instruction) {
    Op op = {.action = action_of(decoder, instruction),
             .op_class = instruction->op_class,
             .guarded = is_guarded(instruction),
             .has_members = instruction->reads[READ_MEMBERS].kind != OPERAND_NONE,
             .instruction = instruction};
    for (int i = 0; i < MAX_RESULTS; i++) {
        op.results[i] = storage_of(decoder, &instruction->results[i], decoder->code.sink);
        if (instruction->results[i].kind == OPERAND_REGISTER)
            op.needs[op.need_count++] =
                decoder->code.registers[instruction->results[i].index].entry;
    }
    op.write_count = op.need_count;
    for (int i = 0; i < MAX_READS; i++) {
        const Operand *read = &instruction->reads[i];
        op.reads[i] = storage_of(decoder, read, (Storage){decoder->zero, decoder->zero});
        note_touched(&op, read, op.reads[i]);
        op.negated |= read->negated << i;
        op.reads_clock |= read->kind == OPERAND_SPECIAL && read->index >= SPECIAL_CLOCK;
        if (read->kind == OPERAND_REGISTER)
            op.needs[op.need_count++] = decoder->code.registers[read->index].entry;
    }
    note_touched(&op, instruction->results, op.results[0]);
    for (int i = 0; i < MAX_READS + MAX_RESULTS; i++) {
        const Operand *operand = operand_at(instruction, i);
        op.may_await_load |= operand->kind == OPERAND_REGISTER &&
                             decoder->program->registers.items[operand->index].loaded;
    }
    decoder->code.has_loop |=
        op.action == DO_BRANCH && decoder->program->code.items + instruction->target <= instruction;
    if (op.action == DO_COMPUTE)
        op.compute = compute_function(&op);
    const Form *form = &instruction->form;
    op.access_bytes = (uint8_t)(type_bytes(form->type) * MAX(form->vector, 1));
    op.loads_word = instruction->opcode == OP_ld && op.access_bytes == 4 && !form->vector &&
                    !form->is_volatile && !is_wide(op.results[0]);
    return op;
}

Code code_decode(Arena *arena, const Program *program) {
    int registers = program->registers.count;
    Decoder decoder = {.arena = arena, .program = program};
    decoder.code = (Code){.ops = NEW(arena, Op, program->code.count + 1),
                          .length = program->code.count,
                          .registers = NEW(arena, RegisterPlan, registers)};
    Lifetime *lifetimes = NEW(&decoder.scratch, Lifetime, registers);
    decoder.values = NEW(&decoder.scratch, uint64_t, registers);
    decoder.zero = constant_row(&decoder, 0);
    find_lifetimes(program, lifetimes);
    for (int reg = 0; reg < registers; reg++)
        decoder.code.registers[reg].lifetime = lifetimes[reg];
    for (int pc = 0; pc < program->code.count; pc++)
        fold_constant(&decoder, &program->code.items[pc]);
    plan_storage(&decoder.code, program, decoder.zero);
    for (int pc = 0; pc < program->code.count; pc++)
        decoder.code.ops[pc] = decode(&decoder, &program->code.items[pc]);
    arena_free(&decoder.scratch);
    return decoder.code;
}
