#include "ui/replay/folds.h"

#include "timing/inspect.h"

/* Every cycle on the screen has to be replayed, on all SMs. So the timeline reaches back only as
 * far as this many issues of the whole GPU. */
enum { MOST_ISSUES_SHOWN = 100000 };

/* The first cycle in which the warp could issue again. */
static Cycle earliest_issue(const Sim *sim, int sm, int slot) {
    WarpInfo warp = sim_warp(sim, sm, slot);
    if (!warp.has_instructions)
        return NEVER;
    if (warp.status.state >= STATE_UNIT) {
        int unit = 0;
        return sim_pipe_free_at(sim, sm, slot, &unit);
    }
    const Instruction *next = &sim_launch(sim)->kernel->code.items[warp.pc];
    Cycle wake = warp.status.until;
    for (int i = 0; i < instruction_operand_count(next); i++) {
        const Operand *operand = instruction_operand(next, i);
        if (operand->kind == OPERAND_REGISTER)
            wake = MAX(wake, sim_register_status(sim, sm, slot, operand->index).until);
    }
    return wake;
}

/* The first cycle in which the block slot could change: its block leaves, or a new block starts. */
static Cycle next_block_at(const Journal *journal, int sm, int place) {
    const Launch *launch = sim_launch(journal->sim);
    BlockInfo block = sim_block(journal->sim, sm, place);
    if (sim_blocks_started(journal->sim) == volume(launch->blocks))
        return block.state == BLOCK_RUNNING ? block.until : NEVER;
    return block.state == BLOCK_NONE      ? 0
           : block.state == BLOCK_RUNNING ? block.until + launch->gpu->block_turnover
                                          : block.until;
}

TimeCell folds_current_idle_span(const Journal *journal, int sm) {
    const Sim *sim = journal->sim;
    Cycle now = sim_cycle(sim), first = journal->sms[sm].open.first, end = NEVER;
    for (int slot = 0; slot < sim_warp_slots(sim); slot++) {
        Cycle wake = earliest_issue(sim, sm, slot);
        end = MIN(end, wake);
    }
    for (int place = 0; place < sim_block_slots(sim); place++) {
        Cycle start = next_block_at(journal, sm, place);
        end = MIN(end, start);
    }
    end = MAX(end, now + 1);
    return (TimeCell){.first = first,
                      .end = end,
                      .is_fold =
                          first <= now && (end < NEVER ? end : now + 1) - first >= LEAST_FOLD};
}

int folds_lay_out(const Journal *journal, int sm, int width, int cell_width, TimeCell *cells) {
    const SmNotes *notes = &journal->sms[sm];
    Cycle now = sim_cycle(journal->sim), end = now + 1;
    int64_t next = notes->fold_count - 1;
    int count = 0;
    TimeCell present = folds_current_idle_span(journal, sm);
    while (end > 0 && next >= notes->fold_count - FOLDS_KEPT) {
        const IdleSpan *closed = &notes->folds[MAX(next, 0) % FOLDS_KEPT];
        const IdleSpan *idle = end > now && present.is_fold      ? &notes->open
                               : next >= 0 && closed->end == end ? closed
                                                                 : NULL;
        width -= idle ? FOLD_WIDTH : cell_width;
        if (width < 0)
            break;
        cells[count++] =
            idle == &notes->open
                ? present
                : (TimeCell){.first = idle ? idle->first : end - 1, .end = end, .is_fold = idle};
        next -= idle == closed;
        end = cells[count - 1].first;
        if (idle && *journal->issues - idle->issues_before > MOST_ISSUES_SHOWN)
            break;
    }
    return count;
}
