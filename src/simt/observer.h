/* The events that an engine sends to observers of a run, such as the screen's journal, traces, the
 * hazard checker and tests. An event, and all that it points to, is valid only during the call. */
#pragma once

#include "gpu/hierarchy.h"
#include "simt/memory/warp_access.h"

typedef struct {
    /* The cycle of the issue, and the cycle in which its result is ready. */
    Cycle cycle, ready;
    int64_t initiation_interval, block;
    int sm, scheduler, slot, warp, pc;
    int order; /* among the instructions that the scheduler issues in this cycle */
    /* The kind of execution pipe and the instance of it, or -1 for none. An SM's instances are
     * numbered one kind after the other. */
    int pipe, instance;
    Bitmask lanes, enabled; /* the active mask, and its lanes whose predicate is true */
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
    int warp; /* each warp that a barrier releases has an event of its own */
    Bitmask lanes;
    int barrier;
} BarrierEvent;

typedef struct {
    enum { BLOCK_STARTS, BLOCK_LEAVES } kind;
    Cycle cycle;
    int64_t block;
    int sm;
} BlockEvent;

/* Any of an observer's functions may be null. The events for an instruction's accesses and for its
 * arrival at a barrier come before the event for its issue. */
typedef struct Observer Observer;
struct Warp;
struct LoweredOp;
struct Observer {
    void *context;
    void (*issue)(void *context, const IssueEvent *event);
    void (*access)(void *context, const AccessEvent *event);
    void (*barrier)(void *context, const BarrierEvent *event);
    void (*block)(void *context, const BlockEvent *event);
    /* This event comes before the instruction runs. The functional engine sends no issues. */
    void (*step)(void *context, const struct Warp *warp, const struct LoweredOp *op);
    /* All observers may miss the steps of straight-line arithmetic. If the first has this function,
     * it is asked before `count` such ops, and returns how many of them may run with no step. */
    int (*arithmetic)(void *context, const struct Warp *warp, const struct LoweredOp *op,
                      int count);
    Observer *next;
};

/* Sends an event to each observer that wants its kind. The event is not even built if none does. */
#define NOTIFY(observers, kind, ...)                                                               \
    for (const Observer *observer = (observers); observer; observer = observer->next)              \
        if (observer->kind)                                                                        \
    observer->kind(observer->context, __VA_ARGS__)
