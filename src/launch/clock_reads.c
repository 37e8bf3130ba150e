/* The waits of libcu++, such as cuda::barrier's, read %globaltimer only to choose how long to
 * sleep. Timing every such kernel whole would gain nothing, so the timer's value is followed from
 * register to register, in any order of the instructions, until it reaches a store or no further
 * register. */
#include "launch/clock_reads.h"

static bool carries_time(const Operand *operand, const bool *holds_time) {
    return operand->kind == OPERAND_SPECIAL
               ? operand->index >= SPECIAL_CLOCK
               : operand->kind == OPERAND_REGISTER && holds_time[operand->index];
}

bool clock_shows_in_results(Arena *arena, const Kernel *kernel) {
    kernel = kernel_ptx(kernel);
    bool *holds_time = NEW(arena, bool, kernel->registers.count + 1);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        EACH (const Instruction, instruction, kernel->code)
            EACH (const Operand, source, instruction->sources) {
                if (!carries_time(source, holds_time))
                    continue;
                if ((instruction->effects & STORES) ||
                    (source->kind == OPERAND_SPECIAL && source->index < SPECIAL_TIMER))
                    return true;
                EACH (const Operand, result, instruction->results) {
                    if (result->kind != OPERAND_REGISTER || holds_time[result->index])
                        continue;
                    holds_time[result->index] = has_spread = true;
                }
            }
    }
    return false;
}
