/* A timed run of only some blocks. It may change what their instructions cost, but not what they
 * do. Advice is found by comparing two such runs. */
#pragma once

#include "simt/warp.h"

typedef struct {
    Memory *memory;        /* in place of the device's */
    const int64_t *blocks; /* the only blocks that run, in this order */
    int64_t block_count;
    int64_t
        start_period; /* the cycles in which `start_rate` blocks may start, or 0 for the usual */
    void *context;
    /* Gets a copy of an access that has been made, and may change it before it is timed. This may
     * be null. */
    void (*rewrite)(void *context, const Warp *warp, Access *access);
    /* Whether the warp's next instruction takes no time. This may be null, which allows the fast
     * path. It is not asked of a warp's first instruction, nor of the first after a barrier. */
    bool (*is_free)(void *context, const Warp *warp);
} Experiment;
