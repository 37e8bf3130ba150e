/* How long work tells its caller how far it has come. */
#pragma once

#include "base/bits.h"

enum { NO_CYCLE = -1 };

/* `report` may be null. It is called now and then on the caller's thread, with the share of the
 * work that is done, and the cycle that a timed run has reached or NO_CYCLE. It returns false to
 * ask for a stop, which work that cannot be left half done ignores. */
typedef struct {
    bool (*report)(void *context, double share, int64_t cycle);
    void *context;
} ProgressHook;

INLINE bool progress_report(ProgressHook hook, double share, int64_t cycle) {
    return !hook.report || hook.report(hook.context, share, cycle);
}
