/* Draws a warp's lanes as a row of marks: active, masked, exited and so on. */
#pragma once

#include "ui/state/scene.h"

typedef struct {
    ThemeRole of[MAX_LANES];
    bool is_small; /* active lanes are squares, which do not touch the rows above and below */
} LaneRoles;

/* The `chosen` lanes get `role`. Of the rest, `live` lanes are masked, other lanes of `all` have
 * exited, and the remainder have no thread. */
LaneRoles lane_row_roles(Bitmask chosen, ThemeRole role, Bitmask live, Bitmask all);
/* The threads of an instruction that are in its execution pipe now. */
Bitmask lane_row_threads_in_pass(const Scene *scene, const IssueEvent *issue);
/* The lanes of an instruction that occupies an execution pipe: done, at work now, and still to
 * come. */
LaneRoles lane_row_roles_in_pass(const Scene *scene, const IssueRecord *record);
/* As in "pass 3 of 4: threads 16-23". */
Phrase lane_row_pass_text(const Scene *scene, const IssueRecord *record);
/* The lanes grow to fill the pen's room, with a gap after every 8 if there is room for that. If
 * there is too little room, several lanes share a cell. */
void lane_row_put(Pen *pen, const Scene *scene, const LaneRoles *lanes);
void lane_row_put_lane(Pen *pen, ThemeRole role, int width);
/* Where lane_row_put draws a lane, and how many columns it takes in all, if it has that room. */
int lane_row_column(const Scene *scene, int room, int lane);
int lane_row_width(const Scene *scene, int room);
/* Heads a column of one lane's values. The selected lane stands out, and a click selects a lane. */
void lane_row_put_number(Pen *pen, const Scene *scene, int lane, int width);
