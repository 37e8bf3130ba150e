/* Which commands of a program must follow which, by the rules of CUDA's streams.
 *
 * A channel holds the commands of one stream, which run in turn and are numbered from 1. A clock
 * is a vector clock: it names the last command of each channel that something follows. Say that
 * stream A has two commands, and an event is recorded there as A3. A command of stream B that waits
 * for the event has the clock {A3, B1}, and so follows A1 and A2 too.
 *
 * The host's threads count as one party. Once any of them has waited for a command, that command is
 * `known`, and all later commands follow it. */
#pragma once

#include "base/bits.h"

typedef struct Channel Channel;

typedef struct {
    Channel *channel;
    int64_t tick;
} CommandId;

/* Starts zeroed. Its items are on the heap, sorted by their channels' serial numbers. */
typedef struct {
    CommandId *items;
    int count;
} CommandClock;

/* A channel must last as long as any clock, so it outlives its stream. */
struct Channel {
    int serial;
    bool is_blocking;   /* it and the legacy default stream wait for each other */
    CommandClock clock; /* of its last command, which the clock includes */
    int64_t submitted;  /* the tick of its last command */
    int64_t ended;      /* of the last that has ended in simulated time */
    int64_t known;      /* of the last that the host has waited for */
    /* The operations that have gone in the driver's backlog, and those that have left it. */
    int64_t deferred, resumed;
    struct ScheduledCommand *first_scheduled, *last_scheduled; /* see schedule.h */
    struct WatchedCommand *first_watched, *last_watched;       /* see race_finder.h */
};

/* Starts zeroed. */
typedef struct {
    Channel legacy;
    CommandClock blocking; /* of all commands in blocking streams */
    CommandClock all;
    int channels;
} CommandOrder;

void command_clock_join(CommandClock *clock, const CommandClock *other);
void command_clock_add(CommandClock *clock, CommandId id);
void command_clock_clear(CommandClock *clock);
/* Whether a command that is submitted now with this clock follows the command `id`. */
bool command_clock_covers(const CommandClock *clock, CommandId id);
/* The host has waited for all that the clock names. */
void command_clock_make_known(const CommandClock *clock);

Channel command_order_new_channel(CommandOrder *order, bool is_blocking);
/* Returns the channel's clock, brought up to what its next command must follow. */
const CommandClock *command_order_frontier(CommandOrder *order, Channel *channel);
/* Adds a command to the channel, whose clock is then that command's. */
CommandId command_order_append(CommandOrder *order, Channel *channel);
