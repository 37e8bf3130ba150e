#include "ui/app/hazard_search.h"

#include "ui/app/playback.h"
#include "ui/app/thread_search.h"

/* The search for the issue that a finding is about. */
typedef struct {
    const Kernel *kernel;
    const Finding *finding;
    IssueEvent issue; /* its initiation interval is 0 until a candidate is seen */
    int lane;
    bool is_certain; /* `issue` is by the finding's own warp, at the finding's address */
} IssueSearch;

/* The issue's lanes that touch the finding's address. */
static Bitmask touching_lanes(const IssueEvent *issue, const Finding *finding) {
    Bitmask lanes = 0;
    for (const Access *access = issue->accesses; access < issue->accesses + issue->request_count;
         access++)
        if (access->space == finding->space)
            lanes |=
                access_lanes_at(access, (AddressRange){.address = finding->address, .size = 1});
    return lanes;
}

/* The timed engine may run the warps in another order than the checker did, so the finding's warp
 * may never reach the instruction. Then the first issue of that instruction in the same block is
 * used. */
static void watch_issue(void *context, const IssueEvent *issue) {
    IssueSearch *search = context;
    const Finding *finding = search->finding;
    if (search->is_certain || issue->block != finding->block ||
        !finding_is_at(search->kernel, issue->pc, finding, 0))
        return;
    Bitmask lanes = touching_lanes(issue, finding);
    search->is_certain = issue->warp == finding->warp && (finding->space == SPACE_GENERIC || lanes);
    if (search->is_certain || !search->issue.initiation_interval) {
        search->issue = *issue;
        search->lane = lowest_bit(lanes ? lanes : issue->lanes);
    }
}

static IssueSearch find_issue(App *app, const Finding *finding) {
    Replay *run = app->screen.run;
    IssueSearch search = {.kernel = run->launch->kernel, .finding = finding, .is_certain = false};
    replay_search_block(run, finding->block, &(Observer){.context = &search, .issue = watch_issue},
                        &search.is_certain, app->progress);
    return search;
}

void app_go_to_hazard(App *app, int direction) {
    Replay *run = app->screen.run;
    Error error;
    if (!run->is_checked && !run->scenario->findings->list.count &&
        !replay_check_hazards(run, INT64_MAX, &error)) {
        app_complain(app, &error);
        return;
    }
    int count = run->scenario->findings->list.count;
    if (count == 0) {
        app_notify(app, "The checker finds no hazard in this run.");
        return;
    }
    app->finding = (MAX(app->finding, -(direction > 0)) + direction + count) % count;
    const Finding *finding = &run->scenario->findings->list.items[app->finding];
    IssueSearch search = find_issue(app, finding);
    if (search.issue.initiation_interval)
        app_go_to_lane(app, &search.issue, search.lane);
    else
        app_go_to(app, sim_cycle(run->sim));
    const DataArray *array = data_array_at(&run->arrays, finding->space, finding->address);
    if (array)
        app->screen.data = (DataChoice){.array = phrase("%s", array->name),
                                        .columns = app->screen.data.columns,
                                        .element = data_array_index(array, finding->address)};
    app->screen.view = app->screen.view == VIEW_DATA ? VIEW_DATA : VIEW_CODE;
    app_notify(app, "%s %d of %d: %s%s", HAZARD_NAMES[finding->kind], app->finding + 1, count,
               finding->message,
               array && app->screen.view != VIEW_DATA ? " 7 shows the element." : "");
    app->screen.notice_is_error = finding->kind != HAZARD_NOTE;
}

static int finding_saying(const Replay *run, const char *message) {
    const Findings *findings = run->scenario->findings;
    for (int i = 0; i < findings->list.count; i++)
        if (strcmp(findings->list.items[i].message, message) == 0)
            return i;
    return -1;
}

void app_go_to_hazard_saying(App *app, const char *message) {
    Replay *run = app->screen.run;
    Error error;
    if (finding_saying(run, message) < 0 && !run->is_checked &&
        !replay_check_hazards(run, INT64_MAX, &error)) {
        app_complain(app, &error);
        return;
    }
    app->finding = MAX(finding_saying(run, message), 0) - 1;
    app_go_to_hazard(app, 1);
}
