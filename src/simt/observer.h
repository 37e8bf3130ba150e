/* What an engine tells those who watch a run: the journal of the screen, traces, tests.
 * An event, and all that it points at, is good only during the call. */
#pragma once

#include "gpu/hierarchy.h"

/* What the addresses within each group of lanes have in common. */
typedef enum __attribute__((packed)) {
    GROUPS_SCATTERED,
    GROUPS_UNIT_STRIDE, /* they are those of words in a row */
    GROUPS_UNIFORM      /* they are the same */
} Grouping;

/* One warp's load, store or atomic in one memory. */
typedef struct {
    StateSpace space; /* global, shared, local or param */
    Set lanes;
    int bytes; /* for each lane */
    bool loads, stores;
    bool consecutive; /* all lanes, each right after the one before */
    Grouping grouping;
    uint64_t pattern; /* the same number means the same distances between the lanes; or 0 */
    Set unchanged; /* for observers of steps: the lanes of a st that store what is there already */
    uint64_t lowest, highest;
    /* A lane that takes no part repeats one that does. Local addresses count from the thread's own
     * first byte. */
    uint64_t address[MAX_LANES];
} Access;

typedef struct {
    Cycle cycle, ready;
    int64_t initiation_interval, block;
    int sm, scheduler, slot, warp, pc;
    int order;          /* among the instructions that the scheduler issues in this cycle */
    int unit, instance; /* or -1; an SM's instances are numbered unit by unit */
    Set lanes, enabled; /* before and after the guard */
    bool diverged;
    int request_count; /* the accesses that went through the memory system */
    const Access *accesses;
    const MemoryResponse *responses;
} IssueEvent;

typedef struct {
    Cycle cycle;
    int64_t block;
    int warp, pc;
    const Access *access;
} AccessEvent;

typedef struct {
    enum { BARRIER_ARRIVAL, BARRIER_RELEASE } kind;
    Cycle cycle;
    int64_t block;
    int warp; /* each warp that a barrier lets go has an event of its own */
    Set lanes;
    int barrier;
} BarrierEvent;

typedef struct {
    enum { BLOCK_STARTS, BLOCK_LEAVES } kind;
    Cycle cycle;
    int64_t block;
    int sm;
} BlockEvent;

/* Any of the functions may be null. An instruction's accesses and its arrival come before its
 * issue. */
typedef struct Observer Observer;
struct Warp;
struct Op;
struct Observer {
    void *context;
    void (*issue)(void *context, const IssueEvent *event);
    void (*access)(void *context, const AccessEvent *event);
    void (*barrier)(void *context, const BarrierEvent *event);
    void (*block)(void *context, const BlockEvent *event);
    /* The values engine has this in the place of issues. It comes before the step. */
    void (*step)(void *context, const struct Warp *warp, const struct Op *op);
    bool follows_arithmetic; /* or else the first observer may miss those steps */
    Observer *next;
};

/* The event is not even built if nobody listens. */
#define NOTIFY(observers, kind, ...)                                                               \
    for (const Observer *observer = (observers); observer; observer = observer->next)              \
        if (observer->kind)                                                                        \
    observer->kind(observer->context, __VA_ARGS__)
