/* The engine: what a launch does, cycle by cycle, under the rules of docs/timing.md.
 * It never prints, reads a clock or keeps global state, so runs can stand side by side. */
#pragma once

#include "sim/machine.h"

/* X(ID, name, meaning). The stalls are in the order in which the rules test them. */
#define WARP_STATES(X)                                                                             \
    X(ISSUING, issuing, "issued an instruction")                                                   \
    X(BARRIER, barrier, "held at a barrier")                                                       \
    X(BRANCH, branch, "held by a branch")                                                          \
    X(MEMORY, memory, "waits for global memory")                                                   \
    X(SHARED, shared, "waits for shared memory")                                                   \
    X(DEPENDENCY, dependency, "waits for a result")                                                \
    X(UNIT, unit, "waits for a free unit")                                                         \
    X(READY, ready, "ready, not picked")

typedef enum __attribute__((packed)) {
#define X(id, name, meaning) STATE_##id,
    WARP_STATES(X)
#undef X
        STATE_COUNT,
    STATE_NONE = STATE_COUNT /* an empty slot, or a warp that has finished */
} WarpState;

extern const char *const STATE_NAMES[STATE_COUNT];
extern const char *const STATE_MEANINGS[STATE_COUNT];

typedef enum {
    OUTCOME_RUNNING,
    OUTCOME_FINISHED,
    OUTCOME_DEADLOCK,
    OUTCOME_FAULT,
    OUTCOME_LIMIT
} Outcome;
extern const char *const OUTCOME_NAMES[];

typedef enum __attribute__((packed)) { LEVEL_L1, LEVEL_L2, LEVEL_DRAM, LEVEL_COUNT } Level;

/* One warp's load, store or atomic. */
typedef struct {
    Space space; /* global, shared or local */
    Set lanes;
    int bytes; /* for each lane */
    int passes, sectors;
    int served[LEVEL_COUNT]; /* sectors */
    int merged;              /* of those, the ones that were already on their way */
    Level slowest;
    Cycle moved; /* when its last byte has passed the queues */
    Cycle ready;
    uint32_t lowest, highest;
    bool consecutive;
    uint32_t address[MAX_LANES]; /* a lane that takes no part repeats one that does */
} Access;

typedef struct {
    Cycle cycle, ready;
    int64_t hold, block;
    int sm, scheduler, slot, warp, pc;
    int order;          /* among the instructions that the scheduler issues in this cycle */
    int unit, instance; /* or -1; an SM's instances are numbered unit by unit */
    Set lanes, enabled; /* before and after the guard */
    bool diverged;
    const Access *access; /* or null; good only during the call */
} Issue;

typedef struct {
    void (*issued)(void *context, const Issue *issue);
    void *context;
} Observer;

/* A wait is charged to the line that waits; a barrier's or a branch's to the line that holds. */
typedef struct {
    int64_t issued, threads;
    int64_t waits[STATE_READY - STATE_BARRIER]; /* the last is for a unit or a scheduler */
} LineCounts;

typedef struct {
    int64_t instructions, divergent_branches, issue_slots, ready, sm_cycles;
    int64_t global_requests, global_sectors, global_bytes_asked, shared_requests, shared_passes;
    int64_t lookups[LEVEL_DRAM], hits[LEVEL_DRAM]; /* sectors loaded */
    int64_t moved[LEVEL_COUNT];                    /* sectors, loaded or stored */
    int64_t unit_held[MAX_UNITS + 1];
} Counters;

typedef struct {
    Outcome outcome;
    Cycle cycles;
    Counters counters;
    int64_t thread_instructions, warp_cycles, states[STATE_COUNT];
    int64_t blocks_started, blocks_done;
} Totals;

typedef struct Sim Sim;

/* Null if an array cannot be filled or the run would be too large. The launch must outlive it. */
Sim *sim_new(const Launch *launch, Error *error);
void sim_free(Sim *sim);
void sim_observe(Sim *sim, Observer observer);

/* Runs the cycles before `until`, but stops after the cycle that spends the instructions. */
void sim_run(Sim *sim, Cycle until, int64_t instructions);
/* The last cycle that has run: -1 at first, and at the end of a run that finishes, `cycles`. */
Cycle sim_cycle(const Sim *sim);
Outcome sim_outcome(const Sim *sim);
int64_t sim_instructions(const Sim *sim);
/* Why the run did not finish, with the thread and the line. */
const char *sim_message(const Sim *sim);
int sim_stopped_at(const Sim *sim);
/* A guess at how much of the run is done, from 0 to 1. */
double sim_progress(const Sim *sim);
const Launch *sim_launch(const Sim *sim);

/* The counts so far. `lines`, unless null, gets a row for each instruction. */
Totals sim_totals(const Sim *sim, LineCounts *lines);
uint64_t sim_element(const Sim *sim, const Array *array, int64_t index);
