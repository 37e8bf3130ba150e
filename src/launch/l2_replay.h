/* Plays the memory traces of a launch's profile on L2, with no clock. A launch that was not timed
 * to its end thus leaves L2 as the whole launch would have. */
#pragma once

#include "functional/profile.h"

/* One SM's use of a cache line. */
typedef struct {
    uint32_t line;
    uint16_t range; /* of blocks; see block_range_shift */
    uint16_t sm;
    uint8_t loaded, stored; /* masks of sectors */
} LineUse;

/* The traffic of a whole launch behind L1, in the order in which a GPU would make it. */
typedef struct {
    LineUse *uses;
    int count;
    int64_t atomic_busy_cycles; /* of the busiest atomic unit */
    bool is_whole;              /* no block's trace was cut */
} L2Trace;

/* What moves to or from DRAM. */
typedef struct {
    int64_t sectors;
    /* The same by the root mean square over the stretches of the launch. This is higher if the
     * traffic comes in bursts, in which it queues. */
    int64_t bunched_sectors;
} DramTraffic;

/* Merges the traces of the profile, and frees them. */
L2Trace l2_trace_from(Arena *arena, Profile *profile, const Launch *launch);
/* Changes the lines of the device's L2. */
DramTraffic l2_replay(const Device *device, const L2Trace *trace);
/* Plays the uses from `first` up to `end`, but not those of the ranges that are left out. The trace
 * is of a GPU with `traced_sms`, and the device may have fewer. */
void l2_replay_others(const Device *device, const L2Trace *trace, int first, int end,
                      const bool *is_left_out, int64_t traced_sms);
/* These copy the sets of L2 that playing the trace can change, and put them back. */
CacheLine *l2_back_up(Arena *arena, const Device *device, const L2Trace *trace);
void l2_restore(const Device *device, const L2Trace *trace, CacheLine *backup);
