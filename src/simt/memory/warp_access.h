/* The record of one warp's memory access, from which the timed engine counts sectors and bank
 * conflicts, and the hazard checker finds races. */
#pragma once

#include "gpu/config.h"
#include "gpu/memory.h"
#include "isa/types.h"

/* What the addresses within each group of 8 lanes (GROUP_LANES) have in common. */
typedef enum __attribute__((packed)) {
    GROUPS_SCATTERED,
    GROUPS_UNIT_STRIDE, /* the lanes use consecutive 32-bit words */
    GROUPS_UNIFORM      /* the lanes use one address */
} Grouping;

/* One warp's load, store or atomic in one state space. */
typedef struct {
    StateSpace space; /* global, shared, local or param */
    Bitmask lanes;
    int bytes; /* per lane */
    bool loads, stores;
    bool consecutive; /* all lanes take part, each right after the lane before it */
    Grouping grouping;
    /* Accesses with the same number have the same distances between their lanes. 0 means
     * unknown. */
    uint64_t pattern;
    /* The lanes of a st that store the value that is there already. Only observers of steps get
     * this. */
    Bitmask unchanged;
    uint64_t lowest, highest;
    /* A lane that takes no part repeats the address of a lane that does. Local addresses count from
     * the thread's own first byte. */
    uint64_t address[MAX_LANES];
} Access;

/* The lanes of an access that touch any of the bytes. */
INLINE Bitmask access_lanes_at(const Access *access, AddressRange bytes) {
    Bitmask lanes = 0;
    EACH_BIT (lane, access->lanes)
        if (access->address[lane] < bytes.address + bytes.size &&
            bytes.address < access->address[lane] + access->bytes)
            lanes |= bit(lane);
    return lanes;
}

/* Takes the first of the lanes, and those after it whose bytes touch theirs, such as a row of a
 * block. Each lane has so many `bytes` at its address. */
INLINE AddressRange access_take_run(const uint64_t *addresses, Bitmask *lanes, uint64_t bytes) {
    uint64_t begin = addresses[lowest_bit(*lanes)], end = begin;
    for (; *lanes && addresses[lowest_bit(*lanes)] - begin <= end - begin; *lanes &= *lanes - 1)
        end = MAX(end, addresses[lowest_bit(*lanes)] + bytes);
    return (AddressRange){.address = begin, .size = end - begin};
}
