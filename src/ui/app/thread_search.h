/* Goes to a moment in the life of one thread, and selects its SM, warp and lane. */
#pragma once

#include "ui/app/app.h"

enum { ANY_PC = -1 };

/* A moment that is named with no clock, so that the functional engine can find it too. */
typedef struct {
    int64_t block;
    int warp, lane; /* `warp` counts within the block */
    int pc;         /* the instruction that counts, or ANY_PC for all */
    int64_t times;  /* the warp issues it for this time, from 1; with 0, the block starts */
} ThreadMoment;

/* Returns false, with a notice, if the moment never comes or the user stops the search. */
bool app_go_to_moment(App *app, ThreadMoment moment);
/* Goes to an issue that a search has found. */
void app_go_to_lane(App *app, const IssueEvent *issue, int lane);
/* Selects a thread of a block that is resident in the run's cycle. Returns false if it is not. */
bool app_select_thread(App *app, int64_t block, int64_t thread);
/* As app_select_thread, but goes to the start of a block that is not resident. */
bool app_go_to_thread(App *app, int64_t block, int64_t thread);
