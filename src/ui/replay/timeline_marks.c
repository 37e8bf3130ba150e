#include "ui/replay/timeline_marks.h"

#include "timing/inspect.h"

_Static_assert((int)ROLE_READY == (int)STATE_READY && (int)ROLE_TEXT == (int)STATE_NONE,
               "a stall is its own role");

ThemeRole mark_of_instruction(const Instruction *instruction) {
    Effects effects = instruction->effects;
    if (effects & MBARRIER)
        return ROLE_ARRIVE;
    if (effects & ASYNC_COPY)
        return instruction->opcode == OP_cp_async ? ROLE_LOAD : ROLE_ARITHMETIC;
    if (effects & MEMORY_REQUEST)
        return !(effects & STORES) ? ROLE_LOAD : effects & LOADS ? ROLE_ATOMIC : ROLE_STORE;
    return effects & BRANCHES                  ? ROLE_JUMP
           : effects & (SYNCS_BLOCK | ARRIVES) ? ROLE_ARRIVE
                                               : ROLE_ARITHMETIC;
}

ThemeRole mark_of_warp(const Sim *sim, int sm, int slot, WarpState state) {
    return state == STATE_ISSUING
               ? mark_of_instruction(
                     &sim_launch(sim)->kernel->code.items[sim_warp(sim, sm, slot).last_pc])
               : (ThemeRole)state;
}

static int issue_weight(ThemeRole role) {
    static const int weights[ROLE_COUNT] = {
        [ROLE_ARITHMETIC] = 1, [ROLE_JUMP] = 2, [ROLE_ARRIVE] = 3,
        [ROLE_STORE] = 4,      [ROLE_LOAD] = 5, [ROLE_ATOMIC] = 6};
    return weights[role];
}

bool mark_is_issue(ThemeRole role) {
    return issue_weight(role) > 0;
}

ThemeRole mark_more_notable(ThemeRole first, ThemeRole second) {
    return issue_weight(second) > issue_weight(first) ? second : first;
}
