/* The recent timeline of one SM: a column for each group of `scale` cycles, or at a scale of 1
 * for each run of cycles that are all alike. */
#pragma once

#include "ui/replay/journal.h"
#include "ui/replay/marks.h"

enum { TIMELINE_COLUMNS = 4096 };

typedef struct {
    Cycle first;
    ThemeRole issues[MAX_WARPS];  /* the most telling of each warp's issues, or ROLE_TEXT */
    ThemeRole marks[MAX_WARPS];   /* what each warp did most; ROLE_TEXT if it was not there */
    int8_t picks[MAX_SCHEDULERS]; /* the slot that each scheduler last took, or one of these: */
    float used;                   /* the share of issue slots that were used */
} TimelineColumn;

enum { PICK_NONE = -1, PICK_BETWEEN_ISSUES = -2 };

typedef struct {
    int sm;
    int64_t scale;
    Cycle from, to;                           /* what it holds; `from` starts a column */
    TimelineColumn columns[TIMELINE_COLUMNS]; /* a ring */
    int64_t count;
    int64_t tally[MAX_WARPS][ROLE_EMPTY_SLOT]; /* of the column that is being filled */
    int64_t issues;
} Timeline;

void timeline_restart(Timeline *timeline, int sm, int64_t scale, Cycle from);
/* The run stands at the cycle `to`. Records that, and the cycles up to `last` that are just like
 * it. */
void timeline_record(Timeline *timeline, const Journal *journal, Cycle last);
/* Null outside what it holds. */
const TimelineColumn *timeline_at(const Timeline *timeline, Cycle cycle);
