#include "ui/replay/warp_trace.h"

#include "timing/inspect.h"
#include "ui/replay/replay.h"

static void note_issue(void *context, const IssueEvent *issue) {
    WarpTrace *trail = context;
    if (issue->sm != trail->sm || issue->slot != trail->slot || trail->count == TRACE_CAPACITY)
        return;
    const Instruction *instruction = &sim_launch(trail->sim)->kernel->code.items[issue->pc];
    trail->issues[trail->count++] =
        (TracedIssue){.cycle = issue->cycle,
                      .pc = issue->pc,
                      .working = is_branch(instruction) ? issue->lanes : issue->enabled,
                      .running = issue->lanes,
                      .live = sim_live_lanes(trail->sim, issue->sm, issue->slot) | issue->lanes,
                      .diverged = issue->diverged};
}

static bool extend_to(Replay *run, Cycle last, ProgressHook progress) {
    WarpTrace *trail = &run->trail;
    bool arrived = replay_observe(run, trail->to, last,
                                  &(Observer){.context = trail, .issue = note_issue}, progress);
    trail->to = MAX(trail->to, sim_cycle(run->sim) + 1);
    return arrived;
}

bool warp_trace_seek(Replay *run, Cycle cycle, int sm, int slot, ProgressHook progress) {
    WarpTrace *trail = &run->trail;
    bool same = trail->sim && trail->sm == sm && trail->slot == slot;
    /* If the run stands at the end of the trace, extend the trace on the way, and so avoid running
     * those cycles twice. */
    if (same && cycle >= trail->to && sim_cycle(run->sim) + 1 == trail->to &&
        !extend_to(run, cycle, progress))
        return false;
    if (!replay_seek(run, cycle, progress))
        return false;
    const WarpNotes *notes = journal_warp(&run->journal, sm, slot);
    if (!notes)
        return true;
    if (!same || trail->block != notes->block || trail->from != notes->trail[0] ||
        trail->count == TRACE_CAPACITY)
        *trail = (WarpTrace){.sim = run->sim,
                             .sm = sm,
                             .slot = slot,
                             .block = notes->block,
                             .from = notes->trail[0],
                             .to = notes->trail[0]};
    Cycle now = sim_cycle(run->sim);
    return now < trail->to || extend_to(run, now, progress);
}
