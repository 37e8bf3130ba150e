#include "advice/waiting_loops.h"

#include "simt/control/delay_loops.h"

enum { LONGEST_LOOP = 24 };

static bool short_loop_around(const Kernel *kernel, int pc, int *first, int *last) {
    const Instruction *code = kernel->code.items;
    for (*last = pc + 1; *last < MIN(pc + LONGEST_LOOP, kernel->code.count - 1); ++*last) {
        *first = code[*last].target;
        if (is_branch(&code[*last]) && *first <= pc && *last - *first < LONGEST_LOOP)
            return true;
    }
    return false;
}

/* Whether the branch at the end of the loop goes by what the access at `pc` has read. */
static bool decides_loop(const Kernel *kernel, int pc, int last) {
    enum { MOST_RESULTS = 4 * LONGEST_LOOP };
    int derived[MOST_RESULTS], count = 0;
    bool follows = false;
    for (const Instruction *at = &kernel->code.items[pc]; at <= &kernel->code.items[last]; at++) {
        follows = at == &kernel->code.items[pc];
        for (int i = 0; i < instruction_read_count(at); i++)
            for (int known = 0; known < count; known++)
                follows |= instruction_operand(at, i)->kind == OPERAND_REGISTER &&
                           instruction_operand(at, i)->index == derived[known];
        EACH (const Operand, result, at->results)
            if (follows && result->kind == OPERAND_REGISTER && count < MOST_RESULTS)
                derived[count++] = result->index;
    }
    return follows;
}

/* An exchange cannot fail, unless the program asks what it got. */
bool atomic_retry_loop(const Kernel *kernel, int pc, int *first, int *last) {
    const Instruction *atomic = &kernel->code.items[pc];
    return (is_atomic_of(atomic, REDUCE_CAS) || is_atomic_of(atomic, REDUCE_EXCH)) &&
           short_loop_around(kernel, pc, first, last) &&
           (is_atomic_of(atomic, REDUCE_CAS) || decides_loop(kernel, pc, *last));
}

static bool polling_loop(const Kernel *kernel, int pc, int *first, int *last) {
    const Instruction *load = &kernel->code.items[pc];
    return (load->effects & LOADS) && (is_atomic(load) || is_volatile(&load->modifiers)) &&
           short_loop_around(kernel, pc, first, last) && decides_loop(kernel, pc, *last);
}

const bool *waiting_loops(Arena *arena, const Kernel *kernel) {
    bool *waits = NEW(arena, bool, kernel->code.count);
    for (int pc = 0, first = 0, last = 0; pc < kernel->code.count; pc++) {
        int target = kernel->code.items[pc].target;
        if (atomic_retry_loop(kernel, pc, &first, &last) || polling_loop(kernel, pc, &first, &last))
            memset(&waits[first], true, last - first + 1);
        else if (delay_loop_ends_at(kernel, pc))
            memset(&waits[target], true, pc - target + 1);
    }
    return waits;
}
