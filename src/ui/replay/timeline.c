#include "ui/replay/timeline.h"

#include "timing/inspect.h"

#include <assert.h>

void timeline_restart(Timeline *timeline, int sm, int64_t scale, Cycle from) {
    assert(scale > 0 && from >= 0);
    timeline->sm = sm;
    timeline->scale = scale;
    timeline->count = 0;
    timeline->from = timeline->to = from / scale * scale;
}

/* Fills in each scheduler's pick for the current cycle. Returns how many schedulers issue. */
static int find_picks(const Timeline *timeline, const Journal *journal, int8_t *picks) {
    int issues = 0;
    for (int scheduler = 0; scheduler < sim_launch(journal->sim)->gpu->schedulers; scheduler++) {
        const IssueRecord *record = journal_dispatched(journal, timeline->sm, scheduler, 0);
        bool issued = record && record->issue.cycle == timeline->to;
        picks[scheduler] =
            (int8_t)(issued ? record->issue.slot
                     : sim_next_issue(journal->sim, timeline->sm, scheduler) > timeline->to
                         ? PICK_BETWEEN_ISSUES
                         : PICK_NONE);
        issues += issued;
    }
    return issues;
}

static TimelineColumn *last_column(Timeline *timeline) {
    return &timeline->columns[(timeline->count - 1) % TIMELINE_COLUMNS];
}

static void start_column(Timeline *timeline, int slots) {
    timeline->count++;
    TimelineColumn *column = last_column(timeline);
    column->first = timeline->to;
    memset(column->marks, ROLE_TEXT, sizeof column->marks);
    memset(column->issues, ROLE_TEXT, sizeof column->issues);
    memset(timeline->tally, 0, slots * sizeof *timeline->tally);
    timeline->issues = 0;
    if (timeline->count > TIMELINE_COLUMNS)
        timeline->from = timeline->columns[timeline->count % TIMELINE_COLUMNS].first;
}

/* Adds cycles that all have the same marks, and that all lie in one column. */
static void add_cycles(Timeline *timeline, const Journal *journal, const ThemeRole *marks,
                       int64_t cycles) {
    const GpuConfig *gpu = sim_launch(journal->sim)->gpu;
    int8_t picks[MAX_SCHEDULERS] = {0};
    int slots = sim_warp_slots(journal->sim), issues = find_picks(timeline, journal, picks);
    bool is_like_last = timeline->scale == 1 && timeline->count > 0 && issues == 0 &&
                        memcmp(last_column(timeline)->picks, picks, sizeof picks) == 0 &&
                        memcmp(last_column(timeline)->marks, marks, slots) == 0;
    if (timeline->to % timeline->scale == 0 && !is_like_last)
        start_column(timeline, slots);
    TimelineColumn *column = last_column(timeline);
    for (int slot = 0; slot < slots; slot++) {
        assert(marks[slot] < COUNT(timeline->tally[slot]));
        int64_t *tally = timeline->tally[slot];
        tally[marks[slot]] += cycles;
        if (tally[marks[slot]] > tally[column->marks[slot]])
            column->marks[slot] = marks[slot];
        column->issues[slot] = mark_more_notable(column->issues[slot], marks[slot]);
    }
    memcpy(column->picks, picks, sizeof picks);
    timeline->issues += issues;
    timeline->to += cycles;
    column->used =
        (float)ratio((double)timeline->issues,
                     (double)gpu->schedulers *
                         (double)divide_up(timeline->to - column->first, gpu->issue_interval));
}

void timeline_record(Timeline *timeline, const Journal *journal, Cycle last) {
    const Sim *sim = journal->sim;
    assert(sim_cycle(sim) == timeline->to);
    WarpStatus statuses[MAX_WARPS];
    ThemeRole marks[MAX_WARPS] = {0};
    Cycle end = sim_statuses(sim, timeline->sm, statuses);
    end = MIN(end, last + 1);
    for (int scheduler = 0; scheduler < sim_launch(sim)->gpu->schedulers; scheduler++) {
        Cycle may_issue = sim_next_issue(sim, timeline->sm, scheduler);
        end = may_issue > timeline->to ? MIN(end, may_issue) : end;
    }
    assert(end > timeline->to);
    for (int slot = 0; slot < sim_warp_slots(sim); slot++)
        marks[slot] = mark_of_warp(sim, timeline->sm, slot, statuses[slot].state);
    while (timeline->to < end) {
        int64_t room =
            timeline->scale == 1 ? NEVER : timeline->scale - timeline->to % timeline->scale;
        add_cycles(timeline, journal, marks, MIN(end - timeline->to, room));
    }
}

const TimelineColumn *timeline_at(const Timeline *timeline, Cycle cycle) {
    if (cycle < timeline->from || cycle >= timeline->to)
        return NULL;
    int64_t low = MAX(0, timeline->count - TIMELINE_COLUMNS), high = timeline->count - 1;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (timeline->columns[middle % TIMELINE_COLUMNS].first <= cycle)
            low = middle;
        else
            high = middle - 1;
    }
    return &timeline->columns[low % TIMELINE_COLUMNS];
}
