/* Plays the memory traces of a launch's profile on L2, with no clock. A launch that was not timed
 * to its end thus leaves L2 as the whole launch would have. */
#pragma once

#include "functional/profile.h"

/* One SM's use of a cache line. The other fields are masks of sectors. */
typedef struct {
    uint32_t line;
    uint16_t range; /* of blocks; see block_range_shift */
    uint16_t sm;
    uint8_t loaded, stored;
    uint8_t first_loaded,
        first_stored; /* those that the launch has not loaded, or stored, before */
} LineUse;

/* The traffic of a whole launch behind L1, in the order in which a GPU would make it. */
typedef struct {
    LineUse *uses;
    int count;
    int64_t atomic_busy_cycles; /* of the busiest atomic unit */
    bool is_whole;              /* no block's trace was cut */
} L2Trace;

/* Merges the traces of the profile, and frees them. */
L2Trace l2_trace_from(Arena *arena, Profile *profile, const Launch *launch);
/* Changes the lines of the device's L2. Returns the sectors that move to or from DRAM. */
int64_t l2_replay(const Device *device, const L2Trace *trace);
/* Plays the uses from `first` up to `end`, but not those of the ranges that are left out. The trace
 * is of a GPU with `traced_sms`, and the device may have fewer. */
void l2_replay_others(const Device *device, const L2Trace *trace, int first, int end,
                      const bool *is_left_out, int64_t traced_sms);
/* Counts the different sectors of the trace that L2 lacks at present, which tells how warm the
 * launch's data is. */
int64_t l2_cold_sectors(const Device *device, const L2Trace *trace);
