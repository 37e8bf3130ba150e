#include "ui/replay/warp_variables.h"

#include "timing/inspect.h"
#include "ui/replay/replay.h"

/* Fills the table as it is after the key's cycle, unless it is so filled already. */
static bool fill_at(Replay *run, VariableTable *table, TableKey *filled, TableKey key,
                    ProgressHook progress) {
    if (memcmp(filled, &key, sizeof key) == 0)
        return true;
    if (!replay_seek(run, key.cycle, progress))
        return false;
    const Warp *warp = sim_warp_state(run->sim, (int)key.sm, (int)key.slot);
    table->frame_count = table->row_count = 0;
    table->lanes = 0;
    if (warp && warp->block->index == key.block)
        variable_table_fill(table, warp, (int)key.lane);
    *filled = key;
    return true;
}

bool warp_variables_find(Replay *run, int sm, int slot, int lane, bool is_hurried,
                         ProgressHook progress) {
    const Kernel *kernel = run->launch->kernel;
    if (!run->variables) {
        run->variables = NEW(&run->arena, WarpVariables, 1);
        run->variables->shown_key.block = run->variables->earlier_key.block = NO_FOCUS - 1;
    }
    WarpVariables *variables = run->variables;
    WarpInfo warp = sim_warp(run->sim, sm, slot);
    const WarpNotes *notes = journal_warp(&run->journal, sm, slot);
    Cycle now = sim_cycle(run->sim);
    TableKey shown = {.focus = run->focus,
                      .block = warp.resident ? warp.block : -1,
                      .cycle = now,
                      .sm = sm,
                      .slot = slot,
                      .lane = lane},
             earlier = shown;
    if (!warp.resident || !notes || is_hurried)
        return fill_at(run, &variables->shown, &variables->shown_key, shown, progress);
    /* The engine has done the work of an instruction as soon as it issues. But a warp that waits at
     * a barrier should show memory as the other warps leave it. */
    bool shows_last = replay_shows_last_issue(&warp) || sim_outcome(run->sim) > OUTCOME_FINISHED;
    if (shows_last && warp.status.state != STATE_BARRIER && warp.last_issue > notes->first_issue &&
        (warp.has_instructions || warp.last_issue == now))
        shown.cycle = warp.last_issue - 1;
    bool is_on_new_line = !shows_last && journal_starts_line(kernel, warp.last_pc, warp.pc);
    earlier.cycle = MAX(notes->line_start[!is_on_new_line] - 1, notes->first_issue);
    if (!fill_at(run, &variables->earlier, &variables->earlier_key, earlier, progress) ||
        !fill_at(run, &variables->shown, &variables->shown_key, shown, progress))
        return false;
    variable_table_mark_changes(&variables->shown, &variables->earlier);
    return replay_seek(run, now, progress);
}
