/* A thread's life is a series of visits to lines. A visit starts when the thread runs an
 * instruction of another line than its last, or jumps back within a line. Only instructions in
 * which the lane takes part count, so a step skips the side of a branch that other lanes take, and
 * it follows a call because the callee has lines of its own. In a kernel with no CUDA lines, each
 * instruction is a visit.
 *
 * Say that a thread visits the lines 4, 5, 9, 5 and 6, and is now in line 9. A step forward goes to
 * the start of the second visit to line 5, and a step back to the start of the first. */
#include "ui/app/line_search.h"

#include "timing/inspect.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"

enum { FIRST_WINDOW = 256 };
/* In place of the thread's last pc: its next instruction starts a visit, or continues one. */
enum { BEFORE_VISIT = -1, WITHIN_VISIT = -2 };

typedef struct {
    const Replay *run;
    int sm, slot, lane;
    int64_t block;
    int last_pc;
    IssueEvent visits[2]; /* the starts of the latest two visits, the latest first */
    int count;
} LineSearch;

static bool starts_visit(const Replay *run, int last_pc, int pc) {
    const Listing *listing = &run->listing;
    if (last_pc < 0)
        return last_pc == BEFORE_VISIT;
    return !listing->lines.count || listing->line_of[pc] != listing->line_of[last_pc] ||
           (pc <= last_pc && run->launch->kernel->code.items[last_pc].opcode != OP_ret);
}

static void watch_issue(void *context, const IssueEvent *issue) {
    LineSearch *search = context;
    if (issue->sm != search->sm || issue->slot != search->slot || issue->block != search->block)
        return;
    const Instruction *instruction = &search->run->launch->kernel->code.items[issue->pc];
    if (!has_bit(is_branch(instruction) ? issue->lanes : issue->enabled, search->lane))
        return;
    /* Of two visits that start in one cycle, the screen can stand only at the later. */
    if (starts_visit(search->run, search->last_pc, issue->pc)) {
        if (!search->count || search->visits[0].cycle < issue->cycle) {
            search->visits[1] = search->visits[0];
            search->count++;
        }
        search->visits[0] = *issue;
    }
    search->last_pc = issue->pc;
}

/* The instruction that the screen shows the thread at, or BEFORE_VISIT if other lanes are running.
 */
static int shown_pc(const LineSearch *search) {
    const Replay *run = search->run;
    WarpInfo warp = sim_warp(run->sim, search->sm, search->slot);
    const WarpNotes *notes = journal_warp(&run->journal, search->sm, search->slot);
    if (warp.status.state == STATE_NONE)
        return BEFORE_VISIT;
    Bitmask lanes = replay_shows_last_issue(&warp) && notes ? notes->lanes : warp.lanes;
    return has_bit(lanes, search->lane) ? replay_shown_pc(run, search->sm, search->slot)
                                        : BEFORE_VISIT;
}

static bool is_shown_ahead(const LineSearch *search) {
    WarpInfo warp = sim_warp(search->run->sim, search->sm, search->slot);
    return shown_pc(search) >= 0 && !replay_shows_last_issue(&warp);
}

static bool is_alive(const LineSearch *search) {
    WarpInfo warp = sim_warp(search->run->sim, search->sm, search->slot);
    return sim_outcome(search->run->sim) == OUTCOME_RUNNING && warp.has_instructions &&
           warp.block == search->block && has_bit(warp.live_lanes, search->lane);
}

/* These two leave `found` null if there is no such visit, and return false if the user stops them.
 */

static bool find_next(Replay *run, LineSearch *search, const IssueEvent **found,
                      ProgressHook progress) {
    Observer observer = {.context = search, .issue = watch_issue};
    bool goes_on = true;
    search->last_pc = is_shown_ahead(search) ? WITHIN_VISIT : shown_pc(search);
    sim_observe(run->sim, &observer);
    for (int64_t steps = 1; goes_on && !search->count && is_alive(search); steps++) {
        replay_advance(run, NEVER - 1, 1);
        goes_on = replay_may_go_on(run, steps, progress);
    }
    sim_stop_observing(run->sim, &observer);
    *found = search->count ? search->visits : NULL;
    return goes_on;
}

/* Replays ever longer windows that end now, until one holds enough visits. */
static bool find_previous(Replay *run, LineSearch *search, const IssueEvent **found,
                          ProgressHook progress) {
    const WarpNotes *notes = journal_warp(&run->journal, search->sm, search->slot);
    Cycle now = sim_cycle(run->sim), born = notes ? notes->first_issue : now + 1, first = now + 1;
    int pc = shown_pc(search);
    bool is_ahead = is_shown_ahead(search);
    for (Cycle window = FIRST_WINDOW; first > born && !*found; window *= 4) {
        first = MAX(now - window, born);
        search->count = 0;
        search->last_pc = first == born ? BEFORE_VISIT : WITHIN_VISIT;
        if (!replay_observe(run, first, now, &(Observer){.context = search, .issue = watch_issue},
                            progress))
            return false;
        int current = pc >= 0 && !(is_ahead && starts_visit(run, search->last_pc, pc));
        *found = search->count > current ? &search->visits[current] : NULL;
    }
    return true;
}

void app_step_line(App *app, int direction) {
    ScreenState *screen = &app->screen;
    Replay *run = screen->run;
    LineSearch search = {.run = run,
                         .sm = screen->sm,
                         .slot = screen_slot(screen, run),
                         .lane = screen->lane,
                         .block = screen_block(screen, run)};
    if (search.block < 0 || screen_thread(screen, run) >= volume(run->launch->threads)) {
        app_notify(app, "Lane %d of W%d has no thread. T goes to one.", search.lane, search.slot);
        return;
    }
    Phrase thread = screen_thread_text(screen, run);
    *thread.text = 'T';
    const IssueEvent *found = NULL;
    if (screen->view != VIEW_DATA && screen->view != VIEW_MEMORY && screen->view != VIEW_LANES)
        screen->view = VIEW_CODE;
    if (!(direction > 0 ? find_next : find_previous)(run, &search, &found, app->progress)) {
        app_stop_at(app, run);
    } else if (found) {
        app_go_to_lane(app, found, search.lane);
        /* The data view's own sentence tells the value that the step may have changed. */
        if (screen->view == VIEW_CODE)
            app_notify(app, "%s starts %s.", thread.text,
                       listing_place_name(&run->listing, run->launch->kernel, found->pc).text);
    } else if (direction > 0 && sim_outcome(run->sim) > OUTCOME_FINISHED) {
        app_go_to(app, sim_cycle(run->sim));
    } else {
        app_notify(app, "%s has no line %s this one.", thread.text,
                   direction > 0 ? "after" : "before");
    }
}
