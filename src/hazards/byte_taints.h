/* Which bytes of memory are defined, and how one lane's load or store carries taints in and out.
 *
 * Shared and local memory keep a taint for each byte. Global memory only knows which bytes are
 * written, so an undefined value that goes there is a finding, unless it is padding: the unset
 * bytes of a structure that is copied whole, or the other bits of the word that a bit-field is
 * stored in. */
#pragma once

#include "hazards/taints.h"

enum { DEFINED, UNWRITTEN, TAINTED };
enum { TAINT_BYTES = sizeof(uint64_t) }; /* that the bits of one taint cover */

/* One lane's address, in an allocation or else in shared or local memory. */
typedef struct {
    Allocation *allocation;
    Definedness *memory;
    StateSpace space;
    uint64_t address;
    int64_t offset;   /* in the allocation or the memory */
    bool is_isolated; /* no byte around it is defined, so none of it is padding */
} BytePosition;

INLINE BytePosition position_after(BytePosition position, int64_t bytes) {
    position.address += bytes;
    position.offset += bytes;
    return position;
}

INLINE BytePosition local_position(Checker *checker, int lane, uint64_t address) {
    Definedness *local = &checker->warp_shadow->local;
    int64_t bytes = checker->warp->grid->local_bytes;
    if (!local->states) {
        local->size = bytes * checker->warp->grid->warp_size;
        local->states = memset(NEW(checker->arena, uint8_t, local->size), UNWRITTEN, local->size);
    }
    return (BytePosition){.memory = local,
                          .space = SPACE_LOCAL,
                          .address = address,
                          .offset = lane * bytes + (int64_t)address};
}

INLINE BytePosition position_of(Checker *checker, const Access *access, int lane,
                                Allocation *likely) {
    uint64_t address = access->address[lane];
    if (access->space == SPACE_LOCAL)
        return local_position(checker, lane, address);
    BytePosition position = {
        .space = access->space, .address = address, .offset = (int64_t)address};
    if (access->space == SPACE_SHARED) {
        position.memory = &checker->block->shared;
        return position;
    }
    position.allocation =
        allocation_holds(likely, address) ? likely : memory_nearest(checker->memory, address);
    position.offset -= (int64_t)position.allocation->address;
    return position;
}

INLINE int64_t room_around(BytePosition position) {
    return position.allocation ? position.allocation->size : position.memory->size;
}

/* What becomes of an unwritten byte of global memory depends on the bytes around it, which other
 * blocks may have written. */
INLINE int state_at(Checker *checker, BytePosition position, int64_t at) {
    if (position.offset + at >= room_around(position))
        return DEFINED;
    if (!position.allocation)
        return position.memory->states[position.offset + at];
    if (written_marks_cover(&checker->written, position.allocation, position.offset + at, 1))
        return DEFINED;
    checker->needs_all_blocks = true;
    return UNWRITTEN;
}

/* The structure of which the current instruction may move a piece of `bytes`. */
Aggregate byte_taints_aggregate(Checker *checker, int bytes);
/* Moves the taints of one lane's ld, st, atom or red. */
void byte_taints_move_elements(Checker *checker, const Access *access, int lane,
                               BytePosition start);
/* An asynchronous copy reads in one access and writes in the next, and other instructions that
 * store have their taints set in `in_transit` beforehand. */
void byte_taints_move_bytes(Checker *checker, const Access *access, int lane, BytePosition start);
