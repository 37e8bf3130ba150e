/* Lets a run start at any block, so that a moment late in a long debug launch is soon reached.
 * focus.c explains the method. */
#pragma once

#include "base/progress.h"
#include "simt/lower/lower.h"
#include "simt/observer.h"

typedef struct Replay Replay;

enum { NO_FOCUS = -1 };
/* What a ProgressHook gets in place of a cycle, while blocks run with no clock. */
enum { NO_CLOCK = NO_CYCLE - 1 };

/* Each of these functions may change the run's focus, and so what its cycles mean. Those with a
 * ProgressHook return false if it stops them, with the focus on the block that they had come to. */

/* If the launch ends in an earlier block, as by a fault, the focus is on that block instead. */
bool focus_on_block(Replay *run, int64_t block, ProgressHook progress);
/* Makes the run a timed run of the whole launch again. */
void focus_leave(Replay *run);
/* Runs the blocks from `first` up to `end` in the functional engine, with the observer, until the
 * observer has set `*is_found`. It may see a few more blocks. The focus is then at or shortly
 * before the block that was found, so that focus_on_block has little left to do. */
bool focus_search(Replay *run, int64_t first, int64_t end, Observer *observer, const bool *is_found,
                  ProgressHook progress);
/* As focus_search, to the end of the grid and on all cores, with code that sets `*is_found` itself.
 */
bool focus_search_code(Replay *run, int64_t first, const LoweredCode *code, const bool *is_found,
                       ProgressHook progress);
