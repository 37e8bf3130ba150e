/* Plays the memory traces of a launch's profile on L2, with no clock. A launch that was not timed
 * to its end thus leaves L2 as the whole launch would have. */
#pragma once

#include "functional/profile.h"

/* What the traces say of the traffic behind L1. */
typedef struct {
    int64_t dram_sectors;       /* read or written */
    int64_t atomic_busy_cycles; /* of the busiest atomic unit */
    bool is_whole;              /* no trace was cut */
} ReplayedTraffic;

/* Changes the lines of the device's L2. */
ReplayedTraffic l2_replay(Arena *arena, const Device *device, const Launch *launch,
                          const Profile *profile);
/* Changes nothing. In this result `dram_sectors` counts the different sectors that L2 lacks at
 * present, which tells how warm the launch's data is. */
ReplayedTraffic l2_replay_peek(Arena *arena, const Device *device, const Profile *profile);
