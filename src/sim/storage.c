#include "sim/storage.h"

enum { MOST_UNSHARED_REGISTERS = 32 };

/* Hands out numbers, the most recently returned one first. */
typedef struct {
    int *returned, count, *next;
} Supply;

static int take(Supply *supply) {
    return supply->count ? supply->returned[--supply->count] : (*supply->next)++;
}

static void give_back(Supply *supply, int number) {
    supply->returned[supply->count++] = number;
}

static Storage take_rows(Supply *rows, bool wide, RowRef zero) {
    RowRef low = row_ref(BANK_REGISTERS, take(rows));
    return (Storage){low, wide ? row_ref(BANK_REGISTERS, take(rows)) : zero};
}

/* Numbers the stretches of code that a warp runs through without turning to other lanes. */
static int *number_stretches(Arena *arena, const Program *program) {
    int *stretches = NEW(arena, int, program->code.count + 1);
    for (int pc = 0; pc < program->code.count; pc++) {
        const Instruction *instruction = &program->code.items[pc];
        if (instruction->op_class == CLASS_BRANCH)
            stretches[instruction->target] = stretches[instruction->rejoin] = 1;
        stretches[pc + 1] |=
            instruction->op_class == CLASS_BRANCH || instruction->op_class == CLASS_BARRIER;
        stretches[pc] |= instruction->reads[READ_MEMBERS].kind != OPERAND_NONE;
    }
    for (int pc = 0; pc < program->code.count; pc++)
        stretches[pc + 1] += stretches[pc];
    return stretches;
}

/* Pending results belong to the warp, so an entry is free again only if a read is sure to wait for
 * it. */
static bool is_soon_awaited(const Register *reg, Lifetime lifetime, const int *stretches) {
    return reg->writes == 1 && !lifetime.read_before_written && lifetime.first % 2 == 1 &&
           lifetime.last % 2 == 0 && stretches[lifetime.first / 2] == stretches[lifetime.last / 2];
}

static void share(Code *code, const Program *program, RowRef zero, Arena *arena) {
    int registers = program->registers.count, times = 4 * code->length + 4, count = 0;
    int(*events)[2] = arena_take(arena, registers, 2 * sizeof *events);
    for (int reg = 0; reg < registers; reg++) {
        Lifetime lifetime = code->registers[reg].lifetime;
        if (lifetime.last < 0)
            continue;
        memcpy(events[count++], (int[]){2 * lifetime.first, reg}, sizeof *events);
        memcpy(events[count++], (int[]){2 * lifetime.last + 1, reg}, sizeof *events);
    }
    Lists by_time = group_pairs(arena, times, (const int(*)[2])events, count);
    Supply rows = {arena_take(arena, registers, 2 * sizeof(int)), 0, &code->rows},
           entries = {NEW(arena, int, registers), 0, &code->entries};
    for (int time = 0; time < times; time++) {
        for (int i = by_time.starts[time]; i < by_time.starts[time + 1]; i++) {
            RegisterPlan *plan = &code->registers[by_time.items[i]];
            bool begins = time % 2 == 0, wide = program->registers.items[by_time.items[i]].wide;
            if (plan->shares_entry && begins)
                plan->entry = take(&entries);
            if (plan->shares_entry && !begins)
                give_back(&entries, plan->entry);
            if (plan->shares_storage && begins)
                plan->storage = take_rows(&rows, wide, zero);
            if (plan->shares_storage && !begins && wide)
                give_back(&rows, (int)(plan->storage.high / sizeof(Row)));
            if (plan->shares_storage && !begins)
                give_back(&rows, (int)(plan->storage.low / sizeof(Row)));
        }
    }
}

void plan_storage(Code *code, const Program *program, RowRef zero) {
    Arena arena = {0};
    bool sharing = program->entry.length || program->registers.count > MOST_UNSHARED_REGISTERS;
    const int *stretches = number_stretches(&arena, program);
    Supply fresh = {.next = &code->rows};
    code->entries = 1;
    for (int reg = 0; reg < program->registers.count; reg++) {
        RegisterPlan *plan = &code->registers[reg];
        const Register *info = &program->registers.items[reg];
        bool is_used = plan->lifetime.last >= 0;
        plan->shares_storage =
            sharing && is_used && !plan->is_constant && !plan->lifetime.read_before_written;
        plan->shares_entry = sharing && is_used && is_soon_awaited(info, plan->lifetime, stretches);
        if (!plan->shares_entry)
            plan->entry = code->entries++;
        if (!plan->shares_storage && !plan->is_constant)
            plan->storage = is_used ? take_rows(&fresh, info->wide, zero) : (Storage){zero, zero};
    }
    code->zeroed_rows = code->rows;
    share(code, program, zero, &arena);
    code->sink = take_rows(&fresh, false, zero);
    arena_free(&arena);
}
