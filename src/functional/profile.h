/* What a launch asks of the memory system, block by block, as the functional engine sees it. The
 * profile needs no clock, and tells whether a timed sample or an earlier launch can stand for a
 * whole launch. */
#pragma once

#include "functional/fingerprint_inline.h"
#include "simt/memory/bank_conflicts.h"
#include "simt/memory/load_store.h"

typedef struct {
    int64_t global_sectors, shared_passes, constant_passes; /* as the timed engine counts them */
    int64_t global_lines; /* summed over the accesses; L1 looks up about one line in a pass */
} MemoryDemand;

/* A block's use of one cache line. Uses that follow closely share an entry, much as L1 would hide
 * them from L2. */
typedef struct {
    uint32_t line;
    uint8_t loaded, stored; /* masks of sectors */
    uint16_t atomic_turns;  /* if not 0, the entry has just one sector */
    uint32_t issued;        /* the warp's instructions before the first use, in place of a time */
} TracedLine;

/* The profile of one range of blocks; see block_range_shift. */
typedef struct {
    uint64_t path; /* a hash of the lanes that each predicate let through */
    Fingerprint fingerprint;
    MemoryDemand demand;
    TracedLine *trace;
    int count, room;
    bool is_cut; /* the trace had no room for all its lines */
} RangeProfile;

/* What a profile records, besides the paths. The traces need the demand. */
typedef enum { PROFILE_DEMAND = 1, PROFILE_TRACES = 2, PROFILE_FINGERPRINT = 4 } ProfileParts;

typedef struct Profile {
    const Device *device;
    ProfileParts parts;
    RangeProfile *ranges;
    int count;
    int most_lines; /* in one range's trace */
} Profile;

/* The traces lie outside the arena, since several host threads extend them. A profile with no
 * traces needs no profile_free_traces. */
Profile *profile_new(Arena *arena, const Device *device, const Launch *launch, ProfileParts parts);
void profile_free_traces(Profile *profile);
/* The sum over the first so many ranges. */
MemoryDemand profile_demand(const Profile *profile, int ranges);
/* A hash of the paths and the fingerprints of all ranges. */
uint64_t profile_fingerprint(const Profile *profile);

/* What one host thread needs to fill in a profile. */
typedef struct {
    const Profile *profile;
    CachedPasses *cached_passes; /* by LoweredOp.access_number */
    int *recent;                 /* by a line's hash: its latest entry in the range's trace */
} Profiler;

Profiler *profiler_new(Arena *arena, const Profile *profile, const LoweredCode *code);
/* Returns the profile that a starting block adds to. The first block of a range empties it, since
 * blocks run again after a failed speculation. */
RangeProfile *profiler_start_block(const Profiler *profiler, const Launch *launch, int64_t block);
/* Adds the accesses of an op that the warp has just run, after `issued` earlier instructions. */
void profiler_add_demand(Profiler *profiler, RangeProfile *range, const Warp *warp,
                         const LoweredOp *op, Bitmask enabled, const Accesses *accesses,
                         int64_t issued);
