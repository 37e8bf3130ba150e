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
    Replay *run = app->screen.run;
    MomentSearch search = {.moment = moment, .cycle = -1};
    Observer observer = {.context = &search, .issue = watch_issue, .block = watch_block};
    if (!replay_search_block(run, moment.block, &observer, &search.is_found, app->progress) ||
        (search.cycle >= 0 && !replay_seek(run, search.cycle, app->progress))) {
        app_stop_at(app, run);
        return false;
    }
    app_go_to(app, sim_cycle(run->sim));
    int64_t thread = thread_in_lane(run->launch, moment.warp, moment.lane);
    app_select_thread(app, moment.block, thread);
    if (search.cycle < 0)
        app_notify(app, "The launch ends before block %s starts: %s.",
                   block_name(run->launch, moment.block).text, sim_message(run->sim));
    else if (!search.is_found)
        app_notify(app, "In this order of the warps, %s does not come to that moment.",
                   thread_full_name(run->launch, moment.block, thread).text);
    return search.is_found;
}

void app_go_to_lane(App *app, const IssueEvent *issue, int lane) {
    app_go_to(app, issue->cycle);
    app->screen.sm = issue->sm;
    app->screen.warp = issue->slot;
    app->screen.lane = lane;
    app->screen.follows_thread = true;
}

bool app_select_thread(App *app, int64_t block, int64_t thread) {
    ScreenState *screen = &app->screen;
    int64_t warp_size = screen->run->launch->gpu->warp_size;
    if (!replay_find_block(screen->run, block, &screen->sm, &screen->warp))
        return false;
    screen->warp += (int)(thread / warp_size);
    screen->lane = (int)(thread % warp_size);
    screen->follows_thread = true;
    return true;
}

bool app_go_to_thread(App *app, int64_t block, int64_t thread) {
    return app_select_thread(app, block, thread) ||
           (app_go_to_moment(app, (ThreadMoment){.block = block}) &&
            app_select_thread(app, block, thread));
}
