/* Launches whose kernel waits for a flag that it cannot raise itself; see functional/poll_watch.h.
 *
 * Such a launch is undone, and is run again from its start once a polled word has changed. That run
 * is timed and checked as any other. It will not do for a kernel that first tells somebody that it
 * is ready, and then waits for the answer. So if a kernel has stored something and no answer comes,
 * it goes live: the functional engine runs it once, pausing at each wait, and its stores stay. The
 * checker and the timed engine need to run a launch again, so they do not see a live one. */
#pragma once

#include "cuda/driver/launch_recording.h"
#include "functional/poll_watch.h"

typedef struct WaitingLaunch {
    struct WaitingLaunch *next;
    int64_t number;  /* of the launch */
    PollWatch polls; /* of its last run that has come to wait */
    bool was_saved;
    bool is_live;
    bool is_given_up; /* its next run has no watch, and so comes to an end */
    bool is_due;      /* whatever the polled words hold */
    /* These are for a live launch. */
    Arena arena;
    FunctionalRun *run;
    TouchedBytes touched;
} WaitingLaunch;

WaitingLaunch *waiting_launch_new(int64_t number);
void waiting_launch_free(WaitingLaunch *waiting);
/* Whether it is worth running now. If so, the run is counted. */
bool waiting_launch_takes_turn(WaitingLaunch *waiting);
/* Puts memory back to the snapshot, after a run that has come to wait. */
void waiting_launch_undo(PollWatch *polls, const MemorySnapshot *before);
/* Runs a live launch on, and points the job at its polls and its touches. Unless it waits again,
 * the job gets its results. Returns false on an error. */
bool waiting_launch_resume(WaitingLaunch *waiting, LaunchJob *job, Error *error);
/* Marks the spans that the launch has waited for as flags, even if it has polled with atomics. */
void waiting_launch_mark_flags(const WaitingLaunch *waiting, TouchedBytes touched);

/* The rest concern all waiting launches. */
int64_t waiting_launches_run_count(void);
/* Whether there are some, and none is worth running now. */
bool waiting_launches_all_wait(void);
/* Whether another process could end the wait. */
bool waiting_launches_may_be_released_from_outside(void);
/* Both return whether any launch has gone live. */
bool waiting_launches_go_live(void);
bool waiting_launches_go_live_if_several(void);
/* Gives up the oldest. Returns false if there is none. */
bool waiting_launches_give_up_one(void);
