/* Lowering gives each operand its vector registers, folds what is constant across the launch, finds
 * each instruction's dependences, and picks the function that runs it for all lanes. */
#include "simt/lower/lower.h"

#include "isa/matrices.h"
#include "simt/control/delay_loops.h"
#include "simt/lower/regalloc.h"
#include "simt/memory/load_store.h"
#include "simt/op_handlers.h"
#include "simt/semantics/compute.h"

typedef struct {
    Arena *arena, *scratch;
    const Kernel *kernel;
    LoweredCode code;
    Names inputs; /* finds a ConstantInput's index by the bytes of its operand */
} Lowering;

static const VregPair ZERO = {ZERO_VREG, ZERO_VREG};

static VregPair add_constant(LoweredCode *code, bool wide) {
    VregRef low = vreg_ref(RF_CONSTANTS, code->constant_vregs++);
    return (VregPair){low, wide ? vreg_ref(RF_CONSTANTS, code->constant_vregs++) : ZERO_VREG};
}

static VregPair input_storage(Lowering *lowering, const Operand *operand) {
    LoweredCode *code = &lowering->code;
    bool is_literal = operand->kind == OPERAND_CONSTANT;
    int bytes = operand->kind == OPERAND_PARAMETER ? type_bytes(operand->type) : 8;
    uint64_t identity[] = {operand->kind << 8 | bytes, operand->index, operand->value};
    Span key = {.at = (const char *)identity, .length = sizeof identity};
    const Name *known = names_find(&lowering->inputs, key);
    if (known)
        return code->inputs.items[known->value].storage;
    key.at = arena_string(lowering->scratch, key.at, key.length);
    names_set(&lowering->inputs, lowering->scratch, key, code->inputs.count);
    VregPair storage = add_constant(code, is_literal ? operand->value > UINT32_MAX : bytes == 8);
    *APPEND(lowering->arena, code->inputs) = (ConstantInput){*operand, storage};
    return storage;
}

static VregPair special_storage(Lowering *lowering, const Operand *operand) {
    SpecialInput wanted = {(SpecialRegister)operand->index,
                           is_float(operand->type) ? operand->type : U64};
    RegisterFileKind file = wanted.special >= SPECIAL_CTAID_X ? RF_BLOCK : RF_THREAD;
    int index = 0;
    for (; index < lowering->code.specials[file].count; index++) {
        SpecialInput known = lowering->code.specials[file].items[index];
        if (known.special == wanted.special && known.type == wanted.type)
            break;
    }
    if (index == lowering->code.specials[file].count)
        *APPEND(lowering->arena, lowering->code.specials[file]) = wanted;
    return (VregPair){vreg_ref(file, 2 * index), vreg_ref(file, 2 * index + 1)};
}

static bool is_constant(const LoweredCode *code, const Operand *operand) {
    return operand->kind == OPERAND_REGISTER ? code->registers[operand->index].is_constant
                                             : operand->kind >= OPERAND_CONSTANT;
}

/* Returns the register that only this arithmetic instruction ever gives a value, or -1. */
static int sole_result(const Lowering *lowering, const Instruction *instruction) {
    const Operand *result = instruction->results.items;
    if (!is_arithmetic(instruction->opcode) || is_predicated(instruction) ||
        instruction->results.count != 1 || result->kind != OPERAND_REGISTER)
        return -1;
    return lowering->kernel->registers.items[result->index].writes == 1 &&
                   !lowering->code.registers[result->index].lifetime.read_before_written
               ? result->index
               : -1;
}

/* A register that gets only one value, the same in every thread, needs no storage in each warp and
 * no work at run time. Kernel arguments and most addresses made from them are such registers. The
 * instruction that writes it still issues. */
static void fold_constant(Lowering *lowering, int pc, int reg) {
    LoweredCode *code = &lowering->code;
    EACH (const Operand, source, lowering->kernel->code.items[pc].sources)
        if (!is_constant(code, source))
            return;
    code->registers[reg].is_folded = code->registers[reg].is_constant = true;
    code->registers[reg].storage = add_constant(code, lowering->kernel->registers.items[reg].wide);
    *APPEND(lowering->arena, code->folded) = pc;
}

/* Nor does the copy that a compiler makes of %tid.x or %ctaid.x. It is the special register under
 * another name. */
static void fold_special(Lowering *lowering, const Instruction *instruction, int reg) {
    const Operand *source = instruction->sources.items;
    const Register *copy = &lowering->kernel->registers.items[reg];
    if (instruction->opcode != OP_mov || instruction->sources.count != 1 ||
        source->kind != OPERAND_SPECIAL || source->index >= SPECIAL_CLOCK ||
        type_bytes(instruction->modifiers.type) != 4 || copy->wide || copy->holds_variable)
        return;
    lowering->code.registers[reg].is_folded = true;
    lowering->code.registers[reg].storage =
        (VregPair){special_storage(lowering, source).low, ZERO_VREG};
}

static VregPair storage_of(Lowering *lowering, const Operand *operand, VregPair if_absent) {
    switch (operand->kind) {
    case OPERAND_NONE: return if_absent;
    case OPERAND_REGISTER: {
        const RegisterPlan *plan = &lowering->code.registers[operand->index];
        return operand->paired ? (VregPair){plan[0].storage.low, plan[1].storage.low}
                               : plan->storage;
    }
    case OPERAND_SPECIAL: return special_storage(lowering, operand);
    default: return input_storage(lowering, operand);
    }
}

static OpAction action_of(const LoweredCode *code, const Instruction *instruction) {
    const Operand *result = instruction->results.items;
    if (is_arithmetic(instruction->opcode))
        return result->kind == OPERAND_REGISTER && code->registers[result->index].is_folded
                   ? DO_NOTHING
                   : DO_COMPUTE;
    Effects effects = instruction->effects;
    return OP_HANDLERS[instruction->opcode] ? DO_HANDLER
           : is_access(instruction)         ? DO_ACCESS
           : effects & (CALLS | RETURNS)    ? DO_CALL
           : (effects & JUMPS_INDIRECTLY) || (is_branch(instruction) && instruction->modifiers.mode)
               ? DO_JUMP
           : effects & BRANCHES        ? DO_BRANCH
           : effects & SYNCS_BLOCK     ? DO_BARRIER
           : effects & WARP_COLLECTIVE ? DO_COLLECTIVE
                                       : DO_NOTHING;
}

static void lower_operands(Lowering *lowering, const Instruction *instruction, LoweredOp *op) {
    int results = instruction->results.count, sources = instruction->sources.count;
    VregPair *storage = NEW(lowering->arena, VregPair, results + MAX(sources, LANE_OPERANDS));
    op->results = storage;
    op->sources = storage + results;
    EACH (const Operand, result, instruction->results)
        *storage++ = storage_of(lowering, result, lowering->code.sink);
    for (int i = 0; i < MAX(sources, LANE_OPERANDS); i++)
        storage[i] =
            i < sources ? storage_of(lowering, &instruction->sources.items[i], ZERO) : ZERO;
    op->predicate = storage_of(lowering, &instruction->predicate, ZERO);
    op->member_mask = storage_of(lowering, &instruction->member_mask, ZERO);
    for (int i = 0; i < sources; i++) {
        const Operand *source = &instruction->sources.items[i];
        op->reads_clock |= source->kind == OPERAND_SPECIAL && source->index >= SPECIAL_CLOCK;
        if (source->kind == OPERAND_PARAMETER && lowering->kernel->sass)
            op->constant_offset = (int32_t)source->value;
    }
}

/* A PTX instruction depends on every register that it writes or reads, in that order. */
static void find_register_dependences(const Lowering *lowering, const Instruction *instruction,
                                      LoweredOp *op) {
    int count = instruction_operand_count(instruction);
    int32_t *dependences = NEW(lowering->arena, int32_t, MAX(count, USUAL_DEPENDENCES));
    for (int i = 0; i < count; i++) {
        const Operand *operand =
            instruction_operand(instruction, (instruction_read_count(instruction) + i) % count);
        if (operand->kind != OPERAND_REGISTER)
            continue;
        dependences[op->dependence_count++] = lowering->code.registers[operand->index].entry;
        op->write_count += i < instruction->results.count;
        if (lowering->kernel->registers.items[operand->index].loaded)
            op->awaits = AWAITS_LOADS;
    }
    for (int i = op->dependence_count; i < USUAL_DEPENDENCES; i++)
        dependences[i] = dependences[0];
    op->dependences = dependences;
}

/* A SASS instruction waits only for the stall count before it and for its scoreboard barriers. */
static void find_sass_dependences(const Lowering *lowering, const Instruction *instruction,
                                  LoweredOp *op) {
    const SassInfo *sass = lowering->kernel->sass;
    int registers[SCOREBOARD_BARRIERS + 2] = {sass->stall_register};
    op->dependence_count =
        (uint16_t)(1 + sass_awaited_registers(sass, instruction->control, registers + 1));
    int32_t *dependences =
        NEW(lowering->arena, int32_t, MAX(op->dependence_count, USUAL_DEPENDENCES));
    for (int i = 0; i < op->dependence_count; i++)
        dependences[i] = lowering->code.registers[registers[i]].entry;
    op->dependences = dependences;
    op->awaits = op->dependence_count > 1 ? AWAITS_LOADS : AWAITS_RESULTS;
    op->is_sass = true;
}

static const Fragment *plan_fragments(Arena *arena, const Instruction *instruction) {
    Fragment *fragments = NEW(arena, Fragment, MATRIX_D + 1);
    if (!is_mma(instruction))
        fragments[0] = fragment_of(instruction, wmma_moved_matrix(instruction));
    for (MatrixRole role = MATRIX_A; is_mma(instruction) && role <= MATRIX_D; role++)
        fragments[role] = fragment_of(instruction, role);
    return fragments;
}

static LoweredOp lower_instruction(Lowering *lowering, const Instruction *instruction) {
    LoweredOp op = {.action = action_of(&lowering->code, instruction),
                    .op_class = instruction->op_class,
                    .effects = instruction->effects,
                    .predicated = is_predicated(instruction),
                    .predicate_negated = instruction->predicate.negated,
                    .has_member_mask = has_member_mask(instruction),
                    .polls =
                        instruction->opcode == OP_atom ||
                        (instruction->opcode == OP_ld && is_volatile(&instruction->modifiers)) ||
                        (instruction->effects & (MBARRIER | STORES)) == MBARRIER,
                    .instruction = instruction,
                    .constant_offset = -1,
                    .access_number = -1};
    lower_operands(lowering, instruction, &op);
    (lowering->kernel->sass ? find_sass_dependences : find_register_dependences)(lowering,
                                                                                 instruction, &op);
    if (op.dependence_count > USUAL_DEPENDENCES)
        op.awaits = AWAITS_MORE;
    LoweredOp *micro_ops = instruction->micro_ops.count
                               ? NEW(lowering->arena, LoweredOp, instruction->micro_ops.count)
                               : NULL;
    for (int i = 0; i < instruction->micro_ops.count; i++) {
        micro_ops[i] = lower_instruction(lowering, &instruction->micro_ops.items[i]);
        op.constant_offset = MAX(op.constant_offset, micro_ops[i].constant_offset);
    }
    op.micro_ops = micro_ops;
    op.micro_op_count = (uint16_t)instruction->micro_ops.count;
    op.has_prologue = micro_ops || op.reads_clock;
    if (op.action == DO_COMPUTE)
        compute_plan(lowering->arena, &op);
    if (op.action == DO_ACCESS)
        access_plan(&op);
    if (is_mma(instruction) || is_wmma_load_or_store(instruction))
        op.fragments = plan_fragments(lowering->arena, instruction);
    return op;
}

/* Marks the ops after which even a converged warp must update its SIMT stack: a predicated barrier,
 * and an op that a predicated .sync instruction follows. */
static void find_splits(LoweredCode *code, const Kernel *kernel) {
    for (int pc = 0; pc < code->length; pc++) {
        LoweredOp *op = &code->ops[pc];
        int next[2];
        op->may_split = op->predicated && (op->effects & SYNCS_BLOCK);
        for (int i = flow_successors(kernel, pc, next); i-- > 0;)
            op->may_split |= code->ops[next[i]].predicated && code->ops[next[i]].has_member_mask;
        code->has_predicated_sync |= op->predicated && op->has_member_mask;
    }
}

static void find_straight_lines(LoweredCode *code) {
    for (int pc = code->length - 1; pc-- > 0;) {
        LoweredOp *op = &code->ops[pc];
        bool computes = is_arithmetic(op->instruction->opcode);
        op->is_straight_line = !op->predicated && !op->reads_clock && !op->may_split &&
                               (computes || (op->action == DO_ACCESS && !op->polls));
        op->alu_run = op->is_straight_line && computes ? MIN(op[1].alu_run + 1, UINT8_MAX) : 0;
    }
}

static void add_prefetch(LoweredOp *op, VregPair storage, size_t *count) {
    const VregRef vregs[] = {storage.low, storage.high};
    for (size_t i = 0; i < COUNT(vregs); i++) {
        size_t at = 0;
        while (at < *count && op->prefetched[at] != vregs[i])
            at++;
        if (vregs[i] % RF_COUNT == RF_GENERAL && at == *count && at < COUNT(op->prefetched))
            op->prefetched[(*count)++] = vregs[i];
    }
}

static void plan_prefetches(LoweredCode *code) {
    enum { MAX_LOOK_BACK = 8 };
    for (int pc = 0, first = 0; pc < code->length; pc++) {
        LoweredOp *op = &code->ops[pc];
        size_t count = 0;
        for (const LoweredOp *user = &code->ops[MAX(first, pc - MAX_LOOK_BACK)]; user <= op;
             user++) {
            for (int i = 0; i < user->instruction->sources.count; i++)
                add_prefetch(op, user->sources[i], &count);
            if (user->instruction->results.count)
                add_prefetch(op, user->results[0], &count);
            add_prefetch(op, user->predicate, &count);
        }
        first = op->alu_run ? first : pc + 1;
    }
}

/* Lists the vector registers that each call must save. A subroutine may use the same vector
 * registers as its caller, and a recursive subroutine must. */
static IntLists plan_saves(const Lowering *lowering) {
    typedef struct {
        int pc, vreg;
    } Save;
    LIST(Save) saves = {0};
    const Kernel *kernel = lowering->kernel;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *call = &kernel->code.items[pc];
        for (int reg = 0; call->call && reg < kernel->registers.count; reg++) {
            const RegisterPlan *plan = &lowering->code.registers[reg];
            if (plan->is_folded || reg == call->sources.items[0].index ||
                plan->lifetime.first > 2 * pc + 1 || plan->lifetime.last <= 2 * pc + 1)
                continue;
            *APPEND(lowering->scratch, saves) = (Save){pc, (int)plan->storage.low};
            if (vreg_is_wide(plan->storage))
                *APPEND(lowering->scratch, saves) = (Save){pc, (int)plan->storage.high};
        }
    }
    return flow_group_pairs(lowering->arena, kernel->code.count, (const int(*)[2])saves.items,
                            saves.count);
}

/* A variable can be looked at up to the end of its subroutine, so each call must save it. */
static void keep_to_subroutine_end(const Kernel *kernel, LiveRange *lifetime) {
    if (lifetime->last < 0 || !kernel_in_subroutine(kernel, lifetime->last / 2))
        return;
    int end = kernel->code.count;
    EACH (const Subroutine, subroutine, kernel->subroutines)
        if (subroutine->first > lifetime->last / 2)
            end = MIN(end, subroutine->first);
    lifetime->last = 2 * end - 1;
}

static void allocate_registers(Lowering *lowering) {
    const Kernel *kernel = lowering->kernel;
    LiveRange *lifetimes = NEW(lowering->scratch, LiveRange, kernel->registers.count);
    liveness_find_ranges(lowering->scratch, kernel, lifetimes);
    for (int reg = 0; reg < kernel->registers.count; reg++) {
        if (kernel->registers.items[reg].holds_variable)
            keep_to_subroutine_end(kernel, &lifetimes[reg]);
        lowering->code.registers[reg].lifetime = lifetimes[reg];
    }
    for (int pc = 0; pc < kernel->code.count; pc++) {
        int reg = sole_result(lowering, &kernel->code.items[pc]);
        if (reg >= 0)
            fold_constant(lowering, pc, reg);
        if (reg >= 0 && kernel->entry.length)
            fold_special(lowering, &kernel->code.items[pc], reg);
    }
    regalloc_linear_scan(lowering->scratch, &lowering->code, kernel);
}

LoweredCode lower_kernel(Arena *arena, const Kernel *kernel) {
    static const int32_t no_dependences[USUAL_DEPENDENCES];
    int registers = kernel->registers.count, length = kernel->code.count;
    Lowering lowering = {.arena = arena, .scratch = arena_scratch(arena), .kernel = kernel};
    LoweredCode *code = &lowering.code;
    *code = (LoweredCode){.ops = NEW(arena, LoweredOp, length + 1),
                          .length = length,
                          .registers = NEW(arena, RegisterPlan, registers),
                          .constant_vregs = 1};
    if (kernel->sass)
        regalloc_keep_sass(code, kernel);
    else
        allocate_registers(&lowering);
    for (int pc = 0; pc < length; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        code->ops[pc] = lower_instruction(&lowering, instruction);
        code->ops[pc].ends_delay_loop = delay_loop_ends_at(kernel, pc);
        code->has_loop |= is_branch(instruction) && instruction->target <= pc;
    }
    code->ops[length].dependences = no_dependences;
    find_splits(code, kernel);
    find_straight_lines(code);
    access_assign_patterns(code);
    plan_prefetches(code);
    if (kernel->subroutines.count)
        code->saved = plan_saves(&lowering);
    arena_free(lowering.scratch);
    return *code;
}
