/* Follows undefined values through the registers. taints.c explains how. */
#pragma once

#include "hazards/checker.h"

/* All the bits that a value of the type has. */
INLINE uint64_t taint_bits_of(Type type) {
    return type == PRED ? 1 : first_bits(type_bits(type));
}

/* The lanes in which an operand has undefined bits. */
INLINE Bitmask taints_in_lanes(const WarpShadow *warp_shadow, const Operand *operand) {
    return warp_shadow->tainted && operand->kind == OPERAND_REGISTER
               ? warp_shadow->taints[operand->index].lanes
               : 0;
}

/* The lanes in which an operand is known to have a taint like that in `lane`, or none as there. */
INLINE Bitmask taints_alike(const WarpShadow *warp_shadow, const Operand *operand, int lane) {
    Bitmask tainted = taints_in_lanes(warp_shadow, operand);
    return !has_bit(tainted, lane)                         ? ~tainted
           : warp_shadow->taints[operand->index].are_alike ? tainted
                                                           : bit(lane);
}

/* What the instruction at `pc` reads in an operand that has a taint. A library may work on the
 * leftovers in registers, as it may on those in its storage. */
INLINE Taint taint_as_read(Taint taint, const Instruction *reader, int pc, const Operand *operand) {
    taint.bits &= operand->type ? taint_bits_of(operand->type) : UINT64_MAX;
    if (taint.pc != NOT_YET_READ || reader->opcode == OP_mov)
        return taint;
    taint.pc = pc;
    return reader->in_library ? (Taint){0} : taint;
}

/* The taint that the current instruction reads in an operand. */
INLINE Taint taint_of(const Checker *checker, const Operand *operand, int lane) {
    if (!has_bit(taints_in_lanes(checker->warp_shadow, operand), lane))
        return (Taint){0};
    const RegisterTaints *taints = &checker->warp_shadow->taints[operand->index];
    Taint taint = taints->are_alike ? taints->common : taints->own[lane];
    taint.address = taint.address >> 32 << 32 | taints->low_addresses[lane];
    return taint_as_read(taint, checker->op->instruction, checker->pc, operand);
}

/* A matrix fragment has a taint only if all its registers are tainted in all lanes. */
Taint taint_of_fragment(const Checker *checker, const Operand *registers, int count);
/* Gives a result the same taint in all of `lanes`, or clears them if the taint has no bits. If
 * `low_addresses` is not null, it has the lower 32 bits of each lane's own address. */
void taints_set(Checker *checker, const Operand *result, Bitmask lanes, const Taint *taint,
                const uint32_t *low_addresses);
/* As taints_set, for a register of any warp and a taint that has bits. */
void taints_fill(Checker *checker, WarpShadow *warp_shadow, int reg, Bitmask lanes,
                 const Taint *taint, const uint32_t *low_addresses);
INLINE void taint_set(Checker *checker, const Operand *result, int lane, Taint taint) {
    taints_set(checker, result, bit(lane), &taint, NULL);
}
void taints_clear(Checker *checker, WarpShadow *warp_shadow, Bitmask lanes);
/* Is called when the current warp has come `steps` instructions further, to `pc`. From time to time
 * it drops the taints that nothing can read any more, since a warp with a taint is slow. */
void taints_drop_dead(Checker *checker, int pc, int steps);
/* Reports that some lanes use a value, if it is tainted. The taint is that of the lowest lane, and
 * `how` continues "thread 3 of block 0 ...". */
void taint_use(Checker *checker, Taint taint, Bitmask lanes, const char *how);
/* Reports the use of an operand in those of `lanes` in which it is tainted. */
void taints_use_operand(Checker *checker, const Operand *operand, Bitmask lanes, const char *how);
/* Passes the taints of the current instruction's sources on to its results. `has_all_members` says
 * that no lane of the warp is left out of a collective. */
void taints_follow(Checker *checker, Bitmask enabled, bool has_all_members);
