#include "sim/code.h"

#include "kernel/flow.h"
#include "sim/lanes.h"

/* A kernel with no more rows than this keeps every register's value for the screen to show. */
enum { ROWS_WORTH_SHARING = 24 };

typedef struct {
    Arena *arena, scratch;
    const Program *program;
    Code code;
    Names constant_rows;
    Lifetime *lifetimes;
    bool *is_constant;
    uint64_t *values;
    RowRef zero;
    Storage sink;
} Decoder;

static RowRef row_ref(Bank bank, int row) {
    return (RowRef)row * (RowRef)sizeof(Row) + bank;
}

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
    if (reg->writes != 1 || decoder->lifetimes[result->index].read_before_written)
        return;
    uint64_t sources[MAX_SOURCES] = {0}, results[MAX_RESULTS];
    for (int i = 0; i < instruction->source_count; i++) {
        const Operand *source = &instruction->reads[i];
        bool folded = source->kind == OPERAND_REGISTER && decoder->is_constant[source->index];
        if (!folded && source->kind != OPERAND_CONSTANT)
            return;
        sources[i] = folded ? decoder->values[source->index] : source->value;
    }
    compute_one(instruction, sources, results);
    decoder->is_constant[result->index] = true;
    decoder->values[result->index] = reg->wide ? results[0] : (uint32_t)results[0];
    decoder->code.registers[result->index] =
        constant_storage(decoder, decoder->values[result->index]);
}

typedef struct {
    RowRef *rows;
    int count;
} FreeRows;

static RowRef take_row(Decoder *decoder, FreeRows *free_rows) {
    return free_rows->count ? free_rows->rows[--free_rows->count]
                            : row_ref(BANK_REGISTERS, decoder->code.rows++);
}

static void give_rows(Decoder *decoder, int reg, FreeRows *free_rows) {
    RowRef low = take_row(decoder, free_rows);
    decoder->code.registers[reg] =
        (Storage){low, decoder->program->registers.items[reg].wide ? take_row(decoder, free_rows)
                                                                   : decoder->zero};
}

/* Registers that are never live together share rows, which keeps warps in the processor's cache. */
static void share_rows(Decoder *decoder) {
    int registers = decoder->program->registers.count, positions = 2 * decoder->code.length + 2,
        count = 0;
    int(*events)[2] = arena_take(&decoder->scratch, registers, 2 * sizeof *events);
    for (int reg = 0; reg < registers; reg++) {
        Lifetime lifetime = decoder->lifetimes[reg];
        if (decoder->is_constant[reg] || lifetime.read_before_written)
            continue;
        decoder->code.shares_storage[reg] = true;
        decoder->code.registers[reg] = decoder->sink;
        if (lifetime.last < 0)
            continue;
        memcpy(events[count++], (int[]){2 * lifetime.first, reg}, sizeof *events);
        memcpy(events[count++], (int[]){2 * lifetime.last + 1, reg}, sizeof *events);
    }
    Lists by_time = group_pairs(&decoder->scratch, 2 * positions, (const int(*)[2])events, count);
    FreeRows free_rows = {arena_take(&decoder->scratch, registers, 2 * sizeof(RowRef)), 0};
    for (int time = 0; time < 2 * positions; time++) {
        for (int i = by_time.starts[time]; i < by_time.starts[time + 1]; i++) {
            const Storage *storage = &decoder->code.registers[by_time.items[i]];
            if (time % 2 == 0) {
                give_rows(decoder, by_time.items[i], &free_rows);
                continue;
            }
            if (is_wide(*storage))
                free_rows.rows[free_rows.count++] = storage->high;
            free_rows.rows[free_rows.count++] = storage->low;
        }
    }
}

static void allocate_rows(Decoder *decoder) {
    const Program *program = decoder->program;
    FreeRows none = {0};
    int wanted = 0;
    for (int reg = 0; reg < program->registers.count; reg++)
        wanted += 1 + program->registers.items[reg].wide;
    bool sharing = wanted > ROWS_WORTH_SHARING;
    for (int reg = 0; reg < program->registers.count; reg++)
        if (!decoder->is_constant[reg] && (!sharing || decoder->lifetimes[reg].read_before_written))
            give_rows(decoder, reg, &none);
    decoder->code.zeroed_rows = decoder->code.rows;
    decoder->sink = (Storage){take_row(decoder, &none), decoder->zero};
    if (sharing)
        share_rows(decoder);
}

static Storage storage_of(Decoder *decoder, const Operand *operand, Storage if_absent) {
    switch (operand->kind) {
    case OPERAND_REGISTER: return decoder->code.registers[operand->index];
    case OPERAND_CONSTANT: return constant_storage(decoder, operand->value);
    case OPERAND_SPECIAL: return special_storage(decoder, operand);
    default: return if_absent;
    }
}

static Action action_of(const Decoder *decoder, const Instruction *instruction) {
    const Operand *result = &instruction->results[0];
    if (is_arithmetic(instruction->opcode))
        return result->kind == OPERAND_REGISTER && decoder->is_constant[result->index] ? DO_NOTHING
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

static Op decode(Decoder *decoder, const Instruction *instruction) {
    Op op = {.action = action_of(decoder, instruction),
             .op_class = instruction->op_class,
             .guarded = is_guarded(instruction),
             .has_members = instruction->reads[READ_MEMBERS].kind != OPERAND_NONE,
             .instruction = instruction};
    for (int i = 0; i < MAX_RESULTS; i++) {
        op.results[i] = storage_of(decoder, &instruction->results[i], decoder->sink);
        if (instruction->results[i].kind == OPERAND_REGISTER)
            op.needs[op.need_count++] = instruction->results[i].index + 1;
    }
    op.write_count = op.need_count;
    for (int i = 0; i < MAX_READS; i++) {
        const Operand *read = &instruction->reads[i];
        op.reads[i] = storage_of(decoder, read, (Storage){decoder->zero, decoder->zero});
        op.negated |= read->negated << i;
        op.reads_clock |= read->kind == OPERAND_SPECIAL && read->index >= SPECIAL_CLOCK;
        if (read->kind == OPERAND_REGISTER)
            op.needs[op.need_count++] = read->index + 1;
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
                          .registers = NEW(arena, Storage, registers),
                          .shares_storage = NEW(arena, bool, registers)};
    decoder.lifetimes = NEW(&decoder.scratch, Lifetime, registers);
    decoder.is_constant = NEW(&decoder.scratch, bool, registers);
    decoder.values = NEW(&decoder.scratch, uint64_t, registers);
    decoder.zero = constant_row(&decoder, 0);
    find_lifetimes(program, decoder.lifetimes);
    for (int pc = 0; pc < program->code.count; pc++)
        fold_constant(&decoder, &program->code.items[pc]);
    allocate_rows(&decoder);
    for (int pc = 0; pc < program->code.count; pc++)
        decoder.code.ops[pc] = decode(&decoder, &program->code.items[pc]);
    arena_free(&decoder.scratch);
    return decoder.code;
}
