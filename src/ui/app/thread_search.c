#include "ui/app/thread_search.h"

#include "simt/thread_names.h"
#include "ui/app/playback.h"

typedef struct {
    ThreadMoment moment;
    int64_t times;
    Cycle cycle;
    bool is_found;
} MomentSearch;

static void watch_block(void *context, const BlockEvent *event) {
    MomentSearch *search = context;
    if (event->block == search->moment.block && event->kind == BLOCK_STARTS) {
        search->cycle = event->cycle;
        search->is_found = search->moment.times == 0;
    }
}

static void watch_issue(void *context, const IssueEvent *issue) {
    MomentSearch *search = context;
    const ThreadMoment *moment = &search->moment;
    if (search->is_found || issue->block != moment->block || issue->warp != moment->warp ||
        (moment->pc != ANY_PC && issue->pc != moment->pc))
        return;
    search->cycle = issue->cycle;
    search->is_found = ++search->times == moment->times;
}

bool app_go_to_moment(App *app, ThreadMoment moment) {
    ScreenState *screen = &app->screen;
    Replay *run = screen->run;
    MomentSearch search = {.moment = moment, .cycle = -1};
    Observer observer = {.context = &search, .issue = watch_issue, .block = watch_block};
    if (!replay_search_block(run, moment.block, &observer, &search.is_found, app->progress) ||
        (search.cycle >= 0 && !replay_seek(run, search.cycle, app->progress))) {
        app_stop_at(app, run);
        return false;
    }
    app_go_to(app, sim_cycle(run->sim));
    if (replay_find_block(run, moment.block, &screen->sm, &screen->warp)) {
        screen->warp += moment.warp;
        screen->lane = moment.lane;
    }
    if (search.cycle < 0)
        app_notify(app, "The launch ends before block %s starts: %s.",
                   block_name(run->launch, moment.block).text, sim_message(run->sim));
    else if (!search.is_found)
        app_notify(app, "In this order of the warps, %s does not come to that moment.",
                   thread_full_name(run->launch, moment.block,
                                    thread_in_lane(run->launch, moment.warp, moment.lane))
                       .text);
    return search.is_found;
}

void app_go_to_lane(App *app, const IssueEvent *issue, int lane) {
    app_go_to(app, issue->cycle);
    app->screen.sm = issue->sm;
    app->screen.warp = issue->slot;
    app->screen.lane = lane;
}
