/* The recent timeline of one SM: what each warp did in each cycle. A column covers `scale` cycles.
 * At a scale of 1, consecutive cycles that look alike share a column. */
#pragma once

#include "ui/replay/journal.h"
#include "ui/replay/timeline_marks.h"

enum { TIMELINE_COLUMNS = 4096 };

typedef struct {
    Cycle first;
    ThemeRole issues[MAX_WARPS];  /* each warp's most notable issue, or ROLE_TEXT */
    ThemeRole marks[MAX_WARPS];   /* each warp's commonest mark, or ROLE_TEXT */
    int8_t picks[MAX_SCHEDULERS]; /* each scheduler's last warp slot, or a PICK_ value */
    float used;                   /* the share of issue slots that were used */
} TimelineColumn;

/* A scheduler that picked no warp either found none ready, or was within its issue interval. */
enum { PICK_NONE = -1, PICK_BETWEEN_ISSUES = -2 };

typedef struct {
    int sm;
    int64_t scale;
    Cycle from, to;                           /* the recorded cycles; `from` starts a column */
    TimelineColumn columns[TIMELINE_COLUMNS]; /* a ring buffer */
    int64_t count;
    int64_t tally[MAX_WARPS][ROLE_EMPTY_SLOT]; /* the cycles of each mark in the last column */
    int64_t issues;
} Timeline;

void timeline_restart(Timeline *timeline, int sm, int64_t scale, Cycle from);
/* Records the current cycle, which must be `timeline->to`, and the following cycles up to `last` in
 * which nothing changes. */
void timeline_record(Timeline *timeline, const Journal *journal, Cycle last);
/* The column that holds the cycle, or null if the cycle is not recorded. */
const TimelineColumn *timeline_at(const Timeline *timeline, Cycle cycle);
