/* Draws a warp's lanes as a row of marks: active, masked, exited and so on. */
#pragma once

#include "ui/state/scene.h"

typedef struct {
    ThemeRole of[MAX_LANES];
} LaneRoles;

/* The `chosen` lanes get `role`. Of the rest, `live` lanes are masked, other lanes of `all` have
 * exited, and the remainder have no thread. */
LaneRoles lane_row_roles(Bitmask chosen, ThemeRole role, Bitmask live, Bitmask all);
/* The active lanes whose predicate is true. In a branch, all active lanes work. */
Bitmask lane_row_working(const Scene *scene, const IssueEvent *issue);
/* The lanes of an instruction that occupies an execution pipe: done, at work now, and still to
 * come. */
LaneRoles lane_row_roles_in_pass(const Scene *scene, const IssueRecord *record);
/* As in "pass 3 of 4: threads 16-23". The text is empty for an instruction that takes one pass. */
Phrase lane_row_pass_text(const Scene *scene, const IssueRecord *record);
/* With `grouped`, leaves a gap after every 8 lanes if there is room. If there is too little room,
 * several lanes share a cell. */
void lane_row_put(Pen *pen, const Scene *scene, const LaneRoles *lanes, bool grouped);
int lane_row_width(const Scene *scene, bool grouped);
