/* One cause is behind nearly all of a kernel's local accesses, so a repair is tried on all of them.
 * There are four repairs: inlining for the stack of calls, more registers for spills, constant
 * indices for an array that the threads of a warp index alike, and shared memory for any other
 * array. */
#include "advice/local_memory.h"

#include "advice/array_names.h"
#include "simt/memory/bank_conflicts.h"

/* printf takes its arguments in local memory, and nothing can be done about that. */
static bool stores_printf_argument(const Kernel *kernel, int pc) {
    const Instruction *at = &kernel->code.items[pc],
                      *last = &kernel->code.items[kernel->code.count - 1];
    if (!kernel->prints || at->effects & LOADS)
        return false;
    while (at < last && !is_branch(at) && at->opcode != OP_call_vprintf)
        at++;
    return at->opcode == OP_call_vprintf;
}

static bool is_local(const Inquiry *inquiry, int pc) {
    return inquiry->lines[pc].local_requests && !stores_printf_argument(inquiry->kernel, pc);
}

/* The waits for a local load fall on later instructions, so they are shared out by sectors. */
static double local_waste(Inquiry *inquiry, int pc) {
    const Totals *totals = inquiry->finished->totals;
    const LineCounts *line = &inquiry->lines[pc];
    if (!is_local(inquiry, pc))
        return 0;
    return inquiry_share_of_instruction(inquiry, pc) +
           ratio((double)totals->states[STATE_MEMORY], (double)totals->warp_cycles) *
               ratio((double)line->local_sectors, (double)totals->counters.global_sectors);
}

static bool line_is_local_in_ptx(const Kernel *kernel, int pc) {
    EACH (const Instruction, at, kernel_ptx(kernel)->code)
        if (is_access(at) && at->modifiers.space == SPACE_LOCAL &&
            instructions_share_line(at, &kernel->code.items[pc]))
            return true;
    return false;
}

/* Local memory that the PTX lacks is for spills. With both kinds, the PTX of the line decides. */
static bool is_spill(const Kernel *kernel, int pc) {
    return kernel->local_bytes > kernel_ptx(kernel)->local_bytes &&
           !line_is_local_in_ptx(kernel, pc);
}

/* A caller stores a variable and loads it again, for as few as one access by the function that it
 * calls. So a third of the requests is enough to blame the calls. Machine code does not say where
 * its functions start, but their code ends in a return, and the kernel's own in an exit. */
static bool is_mostly_for_calls(const Inquiry *inquiry) {
    int64_t all = 0, in_calls = 0;
    bool is_in_function = false;
    for (int pc = inquiry->kernel->code.count - 1; pc >= 0; pc--) {
        Opcode opcode = inquiry->kernel->code.items[pc].opcode;
        is_in_function = opcode == OP_ret || (is_in_function && opcode != OP_exit);
        int64_t requests = is_local(inquiry, pc) ? inquiry->lines[pc].local_requests : 0;
        all += requests;
        in_calls += is_in_function ? requests : 0;
    }
    return 3 * in_calls >= all;
}

/* The line indexes no array, so it must use a variable whose address a function gets. */
static bool serves_a_call(const Inquiry *inquiry, int pc, const char *array) {
    return !*array && source_text_at(inquiry->kernel, pc).length &&
           !is_spill(inquiry->kernel, pc) && kernel_ptx(inquiry->kernel)->subroutines.count;
}

static void try_inlining(const Inquiry *inquiry, Relief *relief, Advice *advice) {
    advice->array = "";
    advice->cause =
        "A call that is not inlined keeps registers, and each variable whose address it "
        "gets, in local memory, which is as slow as global memory.";
    advice->repair =
        "Let the compiler inline the calls. Turn recursion into a loop, and do without "
        "__noinline__, virtual functions and pointers to functions.";
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        Opcode opcode = inquiry->kernel->code.items[pc].opcode;
        relief->of[pc].free_share = is_local(inquiry, pc) || opcode == OP_call || opcode == OP_ret;
    }
}

/* The repaired launch may fit fewer blocks on an SM. One block at least must fit. */
static void take_room(Relief *relief, const Launch *repaired) {
    relief->gpu.limits.blocks = MAX(launch_occupancy(repaired).blocks, 1);
}

static void try_more_registers(const Inquiry *inquiry, Relief *relief, Advice *advice) {
    const Kernel *kernel = inquiry->kernel;
    Launch repaired = *inquiry->finished->launch;
    int64_t spilled = kernel->local_bytes - kernel_ptx(kernel)->local_bytes;
    advice->cause =
        arena_format(inquiry->arena,
                     "A thread has only %s, so the compiler spills about %s%s to local memory, "
                     "which is as slow as global memory.",
                     phrase_count(repaired.registers, "register").text, phrase_bytes(spilled).text,
                     *advice->array ? phrase(" of `%s` and the like", advice->array).text : "");
    advice->repair = "Allow more registers, by asking for fewer blocks in __launch_bounds__ or "
                     "by raising -maxrregcount; or let each thread keep fewer values at a time.";
    for (int pc = 0; pc < kernel->code.count; pc++)
        relief->of[pc].free_share = is_local(inquiry, pc);
    repaired.registers += spilled / WORD_BYTES;
    take_room(relief, &repaired);
}

static bool jumps_over_local_access(const Inquiry *inquiry, int pc) {
    const Instruction *branch = &inquiry->kernel->code.items[pc];
    for (int at = MIN(pc, branch->target); is_branch(branch) && at < MAX(pc, branch->target); at++)
        if (is_local(inquiry, at))
            return true;
    return false;
}

static void mark_register(bool *is_marked, const Operand *operand, bool mark) {
    for (int half = 0; operand->kind == OPERAND_REGISTER && half <= operand->paired; half++)
        is_marked[operand->index + half] = mark;
}

/* Goes back over one instruction. If it sets a register that an index is computed from, so do its
 * own operands, and this returns true. Loads and arithmetic on floats are taken for real work. */
static bool trace_index(bool *gives_index, const Instruction *instruction) {
    bool is_part = false;
    EACH (const Operand, result, instruction->results)
        is_part |= result->kind == OPERAND_REGISTER && gives_index[result->index];
    EACH (const Operand, result, instruction->results)
        mark_register(gives_index, result, false);
    is_part &= !is_access(instruction) && !is_float(instruction->modifiers.type);
    for (int i = 0; is_part && i < instruction_read_count(instruction); i++)
        mark_register(gives_index, instruction_operand(instruction, i), true);
    return is_part;
}

/* Unrolling also does away with the branches around the accesses, and with all that computes their
 * conditions and the indices. Some of that may be needed for other ends, so the gain is a bound. */
static void try_constant_indices(const Inquiry *inquiry, Relief *relief, Advice *advice) {
    bool *gives_index = NEW(inquiry->arena, bool, inquiry->kernel->registers.count + 1);
    for (int pc = inquiry->kernel->code.count - 1; pc >= 0; pc--) {
        const Instruction *instruction = &inquiry->kernel->code.items[pc];
        bool is_unrolled = jumps_over_local_access(inquiry, pc);
        relief->of[pc].free_share =
            trace_index(gives_index, instruction) || is_unrolled || is_local(inquiry, pc);
        if (is_unrolled)
            mark_register(gives_index, &instruction->predicate, true);
        else if (is_local(inquiry, pc))
            mark_register(gives_index, instruction->sources.items, true);
        for (int i = instruction->micro_ops.count - 1; i >= 0; i--)
            trace_index(gives_index, &instruction->micro_ops.items[i]);
    }
    advice->is_bound = true;
    advice->repair = "Make every index a constant, with loops of a fixed length under #pragma "
                     "unroll. If the index depends on the data, put the array in shared memory, "
                     "with threadIdx.x as its last index.";
}

static void try_shared_memory(const Inquiry *inquiry, Relief *relief, Advice *advice) {
    Launch repaired = *inquiry->finished->launch;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        relief->of[pc].rewrite = is_local(inquiry, pc) ? ideal_shared : NULL;
    repaired.shared_bytes += inquiry->kernel->local_bytes * volume(repaired.threads);
    take_room(relief, &repaired);
    advice->is_bound = launch_occupancy(&repaired).blocks == 0;
    advice->repair =
        arena_format(inquiry->arena,
                     "The threads of a warp use different indices, so put the array in shared "
                     "memory, with threadIdx.x as its last index.%s",
                     advice->is_bound ? " Only a smaller block has room for that." : "");
}

static bool threads_index_alike(Inquiry *inquiry, const Suspects *suspects) {
    EACH (const int, pc, suspects->pcs)
        if (2 * inquiry_seen(inquiry, *pc)->uniform < inquiry_seen(inquiry, *pc)->requests)
            return false;
    return true;
}

bool find_local_memory(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, local_waste, &suspects, advice))
        return false;
    const FinishedLaunch *finished = inquiry->finished;
    Relief relief = relief_new(inquiry->arena, finished);
    relief.dram_share = relief.l2_share = 0;
    advice->array =
        arena_format(inquiry->arena, "%s", array_name_local(inquiry, suspects.worst).text);
    bool is_array = *advice->array && line_is_local_in_ptx(inquiry->kernel, suspects.worst);
    if ((!is_array && is_mostly_for_calls(inquiry)) ||
        serves_a_call(inquiry, suspects.worst, advice->array)) {
        try_inlining(inquiry, &relief, advice);
    } else if (is_spill(inquiry->kernel, suspects.worst)) {
        try_more_registers(inquiry, &relief, advice);
    } else {
        advice->cause = arena_format(
            inquiry->arena,
            "%s lies in local memory, which is as slow as global memory, because registers cannot "
            "take an index that is known only at run time.",
            *advice->array ? phrase("The array `%s`", advice->array).text
                           : "An array of each thread");
        (threads_index_alike(inquiry, &suspects) ? try_constant_indices
                                                 : try_shared_memory)(inquiry, &relief, advice);
    }
    advice->cause = arena_format(inquiry->arena, "%s That moves %s.", advice->cause,
                                 phrase_bytes(finished->totals->counters.local_sectors *
                                              finished->launch->gpu->memory.sector)
                                     .text);
    return inquiry_try(inquiry, &suspects, &relief, advice);
}
