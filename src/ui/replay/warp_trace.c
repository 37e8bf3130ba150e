#include "ui/replay/warp_trace.h"

#include "timing/inspect.h"
#include "ui/replay/replay.h"

static void note_issue(void *context, const IssueEvent *issue) {
    WarpTrace *trace = context;
    if (issue->sm != trace->sm || issue->slot != trace->slot || trace->count == TRACE_CAPACITY)
        return;
    const Instruction *instruction = &sim_launch(trace->sim)->kernel->code.items[issue->pc];
    trace->issues[trace->count++] =
        (TracedIssue){.cycle = issue->cycle,
                      .pc = issue->pc,
                      .working = is_branch(instruction) ? issue->lanes : issue->enabled,
                      .running = issue->lanes,
                      .live = sim_live_lanes(trace->sim, issue->sm, issue->slot) | issue->lanes,
                      .diverged = issue->diverged};
}

static bool extend_to(Replay *run, Cycle last, ProgressHook progress) {
    WarpTrace *trace = &run->trace;
    bool arrived = replay_observe(run, trace->to, last,
                                  &(Observer){.context = trace, .issue = note_issue}, progress);
    trace->to = MAX(trace->to, sim_cycle(run->sim) + 1);
    return arrived;
}

bool warp_trace_seek(Replay *run, Cycle cycle, int sm, int slot, ProgressHook progress) {
    WarpTrace *trace = &run->trace;
    bool same = trace->sim && trace->sm == sm && trace->slot == slot;
    /* If the run stands at the end of the trace, extend the trace on the way, and so avoid running
     * those cycles twice. */
    if (same && cycle >= trace->to && sim_cycle(run->sim) + 1 == trace->to &&
        !extend_to(run, cycle, progress))
        return false;
    if (!replay_seek(run, cycle, progress))
        return false;
    const WarpNotes *notes = journal_warp(&run->journal, sm, slot);
    if (!notes)
        return true;
    if (!same || trace->block != notes->block || trace->from != notes->trace_start[0] ||
        trace->count == TRACE_CAPACITY)
        *trace = (WarpTrace){.sim = run->sim,
                             .sm = sm,
                             .slot = slot,
                             .block = notes->block,
                             .from = notes->trace_start[0],
                             .to = notes->trace_start[0]};
    Cycle now = sim_cycle(run->sim);
    return now < trace->to || extend_to(run, now, progress);
}
