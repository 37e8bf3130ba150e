/* Register allocation, which here serves the host's cache and not the simulated GPU.
 *
 * A compiler gives every value of a PTX kernel a register of its own, hundreds in all. Each would
 * take a vector register of 128 bytes in every resident warp, so a whole GPU's warps would fall out
 * of the host's cache. But few of those values are live at any one time.
 *
 * So registers whose live ranges do not overlap share vector registers, by linear scan: walk
 * through the code, take a vector register from a free list where a live range begins, and return
 * it where the range ends. In
 *
 *     ld   a, x[i]        a takes vector register 0
 *     mul  b, a, 3        a is read for the last time, so b takes vector register 0 too
 *     add  c, b, i        and so does c
 *
 * three registers need one vector register. Divergent lanes do not disturb each other, since an
 * instruction writes only its own lanes.
 *
 * Scoreboard entries are shared by the same scan, but more warily: an entry belongs to the whole
 * warp, and reusing it must not change what any instruction waits for. A short hand-written kernel
 * shares nothing, so that the screen can always show all its registers. For the same reason, a
 * register that holds a variable of the source shares no storage. */
#include "simt/lower/regalloc.h"

enum { MAX_UNSHARED_REGISTERS = 32 };

/* Hands out numbers: the most recently returned number first, or else the next unused number. */
typedef struct {
    int *returned, count, *next;
} FreeList;

static int free_list_take(FreeList *list) {
    return list->count ? list->returned[--list->count] : (*list->next)++;
}

static void free_list_return(FreeList *list, int number) {
    list->returned[list->count++] = number;
}

static VregPair take_vregs(FreeList *vregs, bool wide) {
    VregRef low = vreg_ref(RF_GENERAL, free_list_take(vregs));
    return (VregPair){low, wide ? vreg_ref(RF_GENERAL, free_list_take(vregs)) : ZERO_VREG};
}

/* Gives each instruction the number of its basic block. A warp runs through a basic block without
 * switching to other lanes. */
static int *number_basic_blocks(Arena *arena, const Kernel *kernel) {
    int *blocks = NEW(arena, int, kernel->code.count + 1);
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        if (is_branch(instruction))
            blocks[instruction->target] = blocks[instruction->reconvergence_pc] = 1;
        blocks[pc + 1] |= (instruction->effects & (BRANCHES | SYNCS_BLOCK)) != 0;
        blocks[pc] |= has_member_mask(instruction);
    }
    for (int pc = 0; pc < kernel->code.count; pc++)
        blocks[pc + 1] += blocks[pc];
    return blocks;
}

/* A pending result belongs to the whole warp, so its scoreboard entry can be reused only if a read
 * is sure to wait for the result. A read in the basic block of the only write is sure to. */
static bool is_read_in_same_block(const Register *reg, LiveRange lifetime, const int *blocks) {
    return reg->writes == 1 && !lifetime.read_before_written && lifetime.first % 2 == 1 &&
           lifetime.last % 2 == 0 && blocks[lifetime.first / 2] == blocks[lifetime.last / 2];
}

static void linear_scan(LoweredCode *code, const Kernel *kernel, Arena *arena) {
    int registers = kernel->registers.count, times = 4 * code->length + 4, count = 0;
    int(*events)[2] = arena_take(arena, registers, 2 * sizeof *events);
    for (int reg = 0; reg < registers; reg++) {
        LiveRange lifetime = code->registers[reg].lifetime;
        if (lifetime.last < 0)
            continue;
        memcpy(events[count++], (int[]){2 * lifetime.first, reg}, sizeof *events);
        memcpy(events[count++], (int[]){2 * lifetime.last + 1, reg}, sizeof *events);
    }
    IntLists by_time = flow_group_pairs(arena, times, (const int(*)[2])events, count);
    FreeList vregs = {.returned = arena_take(arena, registers, 2 * sizeof(int)),
                      .next = &code->vregs},
             entries = {.returned = NEW(arena, int, registers), .next = &code->entries};
    for (int time = 0; time < times; time++) {
        for (int i = by_time.starts[time]; i < by_time.starts[time + 1]; i++) {
            RegisterPlan *plan = &code->registers[by_time.items[i]];
            bool begins = time % 2 == 0, wide = kernel->registers.items[by_time.items[i]].wide;
            if (plan->shares_entry && begins)
                plan->entry = free_list_take(&entries);
            if (plan->shares_entry && !begins)
                free_list_return(&entries, plan->entry);
            if (plan->shares_storage && begins)
                plan->storage = take_vregs(&vregs, wide);
            if (plan->shares_storage && !begins && wide)
                free_list_return(&vregs, (int)(plan->storage.high / sizeof(VectorRegister)));
            if (plan->shares_storage && !begins)
                free_list_return(&vregs, (int)(plan->storage.low / sizeof(VectorRegister)));
        }
    }
}

void regalloc_linear_scan(Arena *arena, LoweredCode *code, const Kernel *kernel) {
    bool sharing = kernel->entry.length || kernel->registers.count > MAX_UNSHARED_REGISTERS;
    const int *blocks = number_basic_blocks(arena, kernel);
    FreeList fresh = {.next = &code->vregs};
    code->entries = 1;
    for (int reg = 0; reg < kernel->registers.count; reg++) {
        RegisterPlan *plan = &code->registers[reg];
        const Register *info = &kernel->registers.items[reg];
        bool is_used = plan->lifetime.last >= 0;
        plan->shares_storage = sharing && is_used && !plan->is_folded &&
                               !plan->lifetime.read_before_written && !info->holds_variable;
        plan->shares_entry =
            sharing && is_used && is_read_in_same_block(info, plan->lifetime, blocks);
        if (!plan->shares_entry)
            plan->entry = code->entries++;
        if (!plan->shares_storage && !plan->is_folded)
            plan->storage =
                is_used ? take_vregs(&fresh, info->wide) : (VregPair){ZERO_VREG, ZERO_VREG};
    }
    code->zeroed_vregs = code->vregs;
    linear_scan(code, kernel, arena);
    code->sink = take_vregs(&fresh, false);
}

void regalloc_keep_sass(LoweredCode *code, const Kernel *kernel) {
    FreeList fresh = {.next = &code->vregs};
    code->entries = 1;
    for (int reg = 0; reg < kernel->registers.count; reg++) {
        bool is_pseudo_register = reg >= kernel->sass->stall_register;
        code->registers[reg].entry = is_pseudo_register ? code->entries++ : 0;
        code->registers[reg].storage =
            is_pseudo_register ? (VregPair){ZERO_VREG, ZERO_VREG} : take_vregs(&fresh, false);
    }
    code->zeroed_vregs = code->vregs;
    code->sink = take_vregs(&fresh, false);
}
