/* Asynchronous copies that are still under way. pending_copies.c explains how they are checked. */
#pragma once

#include "hazards/checker.h"

/* Whether the access is the half of an asynchronous copy that uses shared memory. */
INLINE bool pending_copies_concern(const Checker *checker, const Access *access) {
    Opcode opcode = checker->op->instruction->opcode;
    return (opcode == OP_cp_async || opcode == OP_cp_async_bulk) && access->space == SPACE_SHARED;
}

void pending_copies_start(Checker *checker, const Access *access);
/* Follows the instructions that commit a group of copies or wait for one. */
void pending_copies_step(Checker *checker, Bitmask enabled);
/* Follows an access to an mbarrier, for the bulk copies that end there. */
void pending_copies_note_mbarrier(Checker *checker, const Access *access);
/* The segments of the current block's shared memory in which a copy is under way. */
Bitmask pending_copies_segments(Checker *checker);
