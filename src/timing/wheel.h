/* A timing wheel, which holds the cycle in which each of 64 members next needs attention. An SM has
 * a wheel for its warps, and the GPU has wheels for every 64 SMs.
 *
 * A member that is due within 64 cycles is a bit in the bucket for that cycle modulo 64. One more
 * word says which buckets are in use, so adding, taking and finding the next are a few
 * instructions. Members that are due later wait in a set, and are sorted in when the first of them
 * is due. The owner must take every cycle that wheel_next names. Nothing is ever cancelled, so a
 * member whose time has changed also comes up at its old time, and the owner then finds nothing to
 * do.
 *
 * In cycle 10, say warp 1 is due in 14 and warp 2 in 410. Bucket 14 gets bit 1, and warp 2 goes in
 * the set. The next cycle is then 14, and the one after it 410; none in between is looked at. */
#pragma once

#include "gpu/config.h"

#include <assert.h>

enum { WHEEL_SIZE = 64 };

typedef struct {
    Bitmask buckets[WHEEL_SIZE];
    Cycle due[64];     /* of the members in `later` */
    Bitmask occupied;  /* the buckets that hold a member */
    Bitmask later;     /* members too far off for the wheel */
    Cycle first_later; /* when the first of those is due; NEVER with none, as at the start */
} TimingWheel;

/* For a cycle that is less than WHEEL_SIZE ahead. */
INLINE void wheel_add_soon(TimingWheel *wheel, Bitmask members, Cycle due) {
    wheel->buckets[due & (WHEEL_SIZE - 1)] |= members;
    wheel->occupied |= bit((int)(due & (WHEEL_SIZE - 1)));
}

INLINE void wheel_add(TimingWheel *wheel, int member, Cycle due, Cycle now) {
    if (UNLIKELY((uint64_t)(due - now) >= WHEEL_SIZE)) {
        assert(due > now);
        wheel->first_later = MIN(wheel->first_later, due);
        wheel->later |= bit(member);
        wheel->due[member] = due;
    } else {
        wheel_add_soon(wheel, bit(member), due);
    }
}

/* Removes the members that are due now, and returns them. */
INLINE Bitmask wheel_take(TimingWheel *wheel, Cycle now) {
    if (UNLIKELY(wheel->first_later <= now)) {
        Cycle first = NEVER;
        EACH_BIT (member, wheel->later) {
            Cycle due = wheel->due[member];
            if (UNLIKELY(due < now + WHEEL_SIZE)) {
                wheel_add_soon(wheel, bit(member), due);
                wheel->later ^= bit(member);
            } else {
                first = MIN(first, due);
            }
        }
        wheel->first_later = first;
    }
    int entry = (int)(now & (WHEEL_SIZE - 1));
    Bitmask due = wheel->buckets[entry];
    wheel->buckets[entry] = 0;
    wheel->occupied &= ~bit(entry);
    return due;
}

/* The first cycle from `from` on in which a member is due, or NEVER. The host's branch predictor
 * cannot guess whether the wheel is empty, so there is no branch on that. */
INLINE Cycle wheel_next(const TimingWheel *wheel, Cycle from) {
    int entry = (int)(from & (WHEEL_SIZE - 1));
    Bitmask ahead = wheel->occupied >> entry | wheel->occupied << (-entry & (WHEEL_SIZE - 1));
    Cycle soon = (from + lowest_bit(ahead | bit(WHEEL_SIZE - 1))) | (NEVER & -(Cycle)(ahead == 0));
    return MIN(soon, wheel->first_later);
}
