#include "ui/app/advice_search.h"

#include "host/allocation.h"
#include "ui/app/playback.h"

#include <stdlib.h>

typedef enum {
    MOMENT_STEADY, /* the first wave of blocks is under way */
    MOMENT_END,    /* the picture is of the whole run */
    MOMENT_ISSUE,  /* a warp issues the instruction of the advice */
    MOMENT_RUN,    /* a warp has run on for a while from that instruction */
    MOMENT_WASTE,  /* that instruction's access takes more passes, sectors or turns than it needs */
    MOMENT_REPEAT, /* it loads an element that its block has loaded before */
    MOMENT_SPLIT   /* soon after that instruction, a warp runs with idle lanes */
} Moment;

typedef struct {
    Moment moment;
    View view;
    Detail detail; /* some flaws lie in the instructions that a line has become */
} Showing;

static const Showing SHOWINGS[ADVICE_KIND_COUNT] = {
    [ADVICE_UNCOALESCED] = {.moment = MOMENT_WASTE, .view = VIEW_MEMORY},
    [ADVICE_BANK_CONFLICT] = {.moment = MOMENT_WASTE, .view = VIEW_MEMORY},
    [ADVICE_ATOMIC_CONTENTION] = {.moment = MOMENT_WASTE, .view = VIEW_MEMORY},
    [ADVICE_LOCAL_MEMORY] = {.moment = MOMENT_ISSUE, .view = VIEW_MEMORY},
    [ADVICE_DATA_REUSE] = {.moment = MOMENT_REPEAT, .view = VIEW_DATA},
    [ADVICE_CONSTANT_SERIALIZATION] = {.moment = MOMENT_WASTE, .view = VIEW_CODE},
    [ADVICE_DOUBLE_PRECISION] = {.moment = MOMENT_ISSUE,
                                 .view = VIEW_CODE,
                                 .detail = DETAIL_UNDER_LINES},
    [ADVICE_DIVISION] = {.moment = MOMENT_ISSUE, .view = VIEW_CODE, .detail = DETAIL_UNDER_LINES},
    [ADVICE_DEBUG_BUILD] = {.moment = MOMENT_RUN, .view = VIEW_CODE, .detail = DETAIL_UNDER_LINES},
    [ADVICE_DIVERGENCE] = {.moment = MOMENT_SPLIT, .view = VIEW_LANES},
    [ADVICE_PARTIAL_WARPS] = {.moment = MOMENT_SPLIT, .view = VIEW_LANES},
    [ADVICE_BARRIERS] = {.moment = MOMENT_RUN, .view = VIEW_TIMELINE},
    [ADVICE_IMBALANCE] = {.moment = MOMENT_RUN, .view = VIEW_SM},
    [ADVICE_OCCUPANCY] = {.moment = MOMENT_STEADY, .view = VIEW_GPU},
    [ADVICE_FEW_BLOCKS] = {.moment = MOMENT_STEADY, .view = VIEW_GPU},
    [ADVICE_LAST_WAVE] = {.moment = MOMENT_END, .view = VIEW_GPU},
    [ADVICE_AT_LIMIT] = {.moment = MOMENT_STEADY, .view = VIEW_STATS}};

/* A split counts if it comes within NEAR_ISSUES of the instruction. After a split, and for
 * MOMENT_RUN, the view shows the warp's next FOLLOWED_ISSUES too, as far as they come within
 * FOLLOWED_CYCLES. */
enum { NEAR_ISSUES = 16, FOLLOWED_ISSUES = 32, FOLLOWED_CYCLES = 2000, STEADY_CYCLES = 5000 };

typedef struct {
    const Replay *run;
    Moment moment;
    int pc;              /* of the advice, or -1 for any instruction */
    uint8_t *near;       /* for each warp slot of each SM, how many more issues are near the pc */
    IssueEvent issue;    /* its initiation interval is 0 until the flaw has been seen */
    IssueEvent first;    /* for MOMENT_REPEAT: the first load of the instruction */
    AddressRange loaded; /* by a lane of that load */
    int followed;
    bool is_done;
} FlawSearch;

static bool wastes(const Replay *run, const IssueEvent *issue) {
    const GpuConfig *gpu = run->launch->gpu;
    /* A load of constants makes no request, but the journal has already noted its passes. */
    if (journal_dispatched(&run->journal, issue->sm, issue->scheduler, issue->order)
            ->serialization.addresses > 1)
        return true;
    for (int i = 0; i < issue->request_count; i++) {
        const Access *access = &issue->accesses[i];
        const MemoryResponse *response = &issue->responses[i];
        int64_t least =
            divide_up((int64_t)count_bits(access->lanes) * access->bytes, gpu->memory.sector);
        if (response->conflicts || response->atomic_passes || response->queued ||
            response->sharers > 1 || response->sectors > least)
            return true;
    }
    return false;
}

static bool repeats_load(FlawSearch *search, const IssueEvent *issue) {
    const Access *access = issue->accesses;
    if (!issue->request_count || !access->loads)
        return false;
    if (search->loaded.size)
        return issue->block == search->first.block && access_lanes_at(access, search->loaded);
    search->first = *issue;
    search->loaded =
        (AddressRange){.address = access->address[lowest_bit(access->lanes)], .size = 1};
    return false;
}

static bool shows_flaw(FlawSearch *search, const IssueEvent *issue) {
    bool is_there = search->pc < 0 || issue->pc == search->pc;
    if (search->moment == MOMENT_REPEAT)
        return is_there && repeats_load(search, issue);
    if (search->moment != MOMENT_SPLIT)
        return is_there && (search->moment != MOMENT_WASTE || wastes(search->run, issue));
    uint8_t *near = &search->near[issue->sm * MAX_WARPS + issue->slot];
    *near = is_there ? NEAR_ISSUES : MAX(*near - 1, 0);
    return *near && issue->enabled &&
           count_bits(issue->enabled) < search->run->launch->gpu->warp_size;
}

static void watch_issue(void *context, const IssueEvent *issue) {
    FlawSearch *search = context;
    IssueEvent *found = &search->issue;
    if (search->is_done)
        return;
    if (!found->initiation_interval) {
        if (shows_flaw(search, issue))
            *found = *issue;
        search->is_done = found->initiation_interval && search->moment != MOMENT_SPLIT &&
                          search->moment != MOMENT_RUN;
        return;
    }
    if (issue->sm == found->sm && issue->slot == found->slot && issue->block == found->block) {
        *found = *issue;
        search->followed++;
    }
    search->is_done =
        search->followed == FOLLOWED_ISSUES || issue->cycle > found->cycle + FOLLOWED_CYCLES;
}

/* Returns false if the flaw was not seen, or the user has stopped the search. `remark` gets what
 * the picture alone would not tell. */
static bool go_to_flaw(App *app, Moment moment, int pc, Phrase *remark) {
    Replay *run = app->screen.run;
    FlawSearch search = {.run = run,
                         .moment = moment,
                         .pc = pc,
                         .near = allocation_zeroed(run->launch->gpu->sms, MAX_WARPS)};
    replay_search(run, &(Observer){.context = &search, .issue = watch_issue}, &search.is_done,
                  app->progress);
    free(search.near);
    if (search.issue.initiation_interval && moment == MOMENT_REPEAT)
        *remark = phrase(" Here W%d loads what W%d did in cycle %s.", search.issue.slot,
                         search.first.slot, phrase_number(search.first.cycle).text);
    else if (moment == MOMENT_REPEAT)
        search.issue = search.first; /* only the lanes of one load share an element */
    if (!search.issue.initiation_interval)
        return false;
    app_go_to(app, search.issue.cycle);
    app->screen.sm = search.issue.sm;
    app->screen.warp = search.issue.slot;
    return true;
}

/* Uneven work that leaves whole SMs idle lies between the blocks, and not within them. */
static Showing showing_of(const Results *whole, const Advice *advice) {
    const double mostly = 0.9;
    double busy = ratio((double)whole->totals.counters.sm_cycles,
                        (double)whole->totals.cycles *
                            (double)MIN(whole->launch->gpu->sms, volume(whole->launch->blocks)));
    return SHOWINGS[advice->kind == ADVICE_IMBALANCE && busy < mostly ? ADVICE_LAST_WAVE
                                                                      : advice->kind];
}

void app_go_to_advice(App *app) {
    ScreenState *screen = &app->screen;
    const Results *whole = &screen->run->whole.results;
    const Advice *advice = &whole->advice.items[MIN(screen->advice, whole->advice.count - 1)];
    Showing showing = showing_of(whole, advice);
    Phrase remark = {""};
    focus_leave(screen->run);
    if (showing.moment == MOMENT_STEADY) {
        app_go_to(app, MIN(whole->totals.cycles / 2, STEADY_CYCLES));
    } else if (showing.moment == MOMENT_END) {
        app_go_to(app,
                  app_find_ends(app) ? screen_last_cycle(screen) : sim_cycle(screen->run->sim));
    } else if (!go_to_flaw(app, showing.moment, advice->place_count ? advice->places->pc : -1,
                           &remark)) {
        app_notify(app, "No such moment was found up to cycle %s.",
                   phrase_number(sim_cycle(screen->run->sim)).text);
        return;
    }
    screen->view = showing.view;
    screen->line = 0;
    screen->data = (DataChoice){.element = -1};
    screen->detail = screen->run->listing.lines.count ? showing.detail : screen->detail;
    app_notify(app, "%s%s Press 0 for the profile.", advice->cause, remark.text);
}
