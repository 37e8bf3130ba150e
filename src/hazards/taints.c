/* Follows undefined values through the registers, bit by bit.
 *
 * Correct code often reads memory that nothing wrote, such as the end of a tile that is only partly
 * filled, and then drops the value. So the read is no finding yet. It taints the register in that
 * lane, and the taint follows the value through arithmetic, shuffles, votes and memory. It is a
 * finding when it decides a branch or an address, is printed, or leaves for global memory. In
 *
 *     sum[t] += x;  __syncthreads();  out[0] = sum[0];
 *
 * the last store is the use, and the finding is for the first line, whose read the taint names.
 * A shuffle from a lane that takes no part is tainted in the same way, and so is a register that
 * nothing has set. taint_arithmetic.c has the rules of arithmetic, and definedness.c keeps the
 * taints that lie in memory. */
#include "hazards/taints.h"

#include "hazards/findings.h"
#include "hazards/taint_arithmetic.h"
#include "isa/matrices.h"
#include "simt/control/collectives.h"
#include "simt/control/simt_stack.h"

enum { WORD_REGISTERS = 64 }; /* in one word of `tainted_registers` */

/* Loops over the registers that have a tainted lane. */
#define EACH_TAINTED(reg, checker, warp_shadow)                                                    \
    for (int first = 0; (warp_shadow)->tainted && first < (checker)->kernel->registers.count;      \
         first += WORD_REGISTERS)                                                                  \
        for (Bitmask left = (warp_shadow)->tainted_registers[first / WORD_REGISTERS], (reg) = 0;   \
             left && ((reg) = first + lowest_bit(left), true); left &= left - 1)

INLINE void set_tainted_lanes(Checker *checker, WarpShadow *warp_shadow, int reg, Bitmask lanes) {
    int change = (lanes != 0) - (warp_shadow->taints[reg].lanes != 0);
    warp_shadow->taints[reg].lanes = lanes;
    if (!change)
        return;
    warp_shadow->tainted_registers[reg / WORD_REGISTERS] ^= bit(reg % WORD_REGISTERS);
    checker->tainted_warps -= warp_shadow->tainted > 0;
    warp_shadow->tainted += change;
    checker->tainted_warps += warp_shadow->tainted > 0;
    if (warp_shadow->tainted == (change > 0))
        checker_follow_arithmetic(checker, checker->tainted_warps > 0);
}

INLINE void clear_register(Checker *checker, WarpShadow *warp_shadow, int reg, Bitmask lanes) {
    if (warp_shadow->tainted && (warp_shadow->taints[reg].lanes & lanes))
        set_tainted_lanes(checker, warp_shadow, reg, warp_shadow->taints[reg].lanes & ~lanes);
}

/* Gives some lanes a taint, while other lanes keep theirs. */
static void add_beside(Checker *checker, RegisterTaints *taints, Bitmask lanes,
                       const Taint *taint) {
    if (taints->are_alike && taint_is_alike(&taints->common, taint))
        return;
    if (!taints->own)
        taints->own = NEW(checker->arena, Taint, checker->launch->gpu->warp_size);
    EACH_BIT (lane, taints->are_alike ? taints->lanes : 0)
        taints->own[lane] = taints->common;
    taints->are_alike = false;
    EACH_BIT (lane, lanes)
        taints->own[lane] = *taint;
}

void taints_fill(Checker *checker, WarpShadow *warp_shadow, int reg, Bitmask lanes,
                 const Taint *taint, const uint32_t *low_addresses) {
    if (!warp_shadow->taints) {
        int count = checker->kernel->registers.count;
        warp_shadow->taints = NEW(checker->arena, RegisterTaints, count);
        warp_shadow->tainted_registers =
            NEW(checker->arena, Bitmask, divide_up(count, WORD_REGISTERS));
    }
    RegisterTaints *taints = &warp_shadow->taints[reg];
    bool replaces_all = !(taints->lanes & ~lanes);
    if (replaces_all) {
        taints->are_alike = true;
        taints->common = *taint;
    } else {
        add_beside(checker, taints, lanes, taint);
    }
    if (replaces_all && low_addresses && lanes <= UINT32_MAX)
#pragma GCC unroll 4
        for (int lane = 0; lane < VREG_LANES; lane += GROUP_LANES)
            *(LaneGroup *)&taints->low_addresses[lane] = *(const LaneGroup *)&low_addresses[lane];
    else
        EACH_BIT (lane, lanes)
            taints->low_addresses[lane] =
                low_addresses ? low_addresses[lane] : (uint32_t)taint->address;
    set_tainted_lanes(checker, warp_shadow, reg, taints->lanes | lanes);
}

void taints_set(Checker *checker, const Operand *result, Bitmask lanes, const Taint *taint,
                const uint32_t *low_addresses) {
    if (result->kind != OPERAND_REGISTER || !lanes)
        return;
    if (taint->bits)
        taints_fill(checker, checker->warp_shadow, result->index, lanes, taint, low_addresses);
    else
        clear_register(checker, checker->warp_shadow, result->index, lanes);
}

void taints_clear(Checker *checker, WarpShadow *warp_shadow, Bitmask lanes) {
    EACH_TAINTED (reg, checker, warp_shadow)
        clear_register(checker, warp_shadow, (int)reg, lanes);
}

/* A live range does not reach into the subroutines that it calls. */
void taints_drop_dead(Checker *checker, int pc, int steps) {
    enum { FEWEST_STEPS = 32, REGISTERS_FOR_A_STEP = 8 };
    WarpShadow *warp_shadow = checker->warp_shadow;
    const Warp *warp = checker->warp;
    int registers = checker->kernel->registers.count, position = 2 * pc;
    warp_shadow->tainted_steps += steps;
    if (warp_shadow->tainted_steps < FEWEST_STEPS + registers / REGISTERS_FOR_A_STEP ||
        kernel_in_subroutine(checker->kernel, pc))
        return;
    warp_shadow->tainted_steps = 0;
    Bitmask exited = ~(simt_stack_live_lanes(warp) | warp->at_barrier);
    EACH_TAINTED (reg, checker, warp_shadow) {
        LiveRange life = warp->grid->code.registers[reg].lifetime;
        bool is_live = life.first <= position && position <= life.last;
        clear_register(checker, warp_shadow, (int)reg, is_live ? exited : exited | warp->top.lanes);
    }
}

void taint_use(Checker *checker, Taint taint, Bitmask lanes, const char *how) {
    if (!taint.bits)
        return;
    bool is_shuffle = taint.origin == FROM_ABSENT_LANE;
    Finding *finding = findings_add_lanes(
        checker, is_shuffle ? HAZARD_BARRIER : HAZARD_UNINITIALIZED, taint.pc, lanes);
    if (!finding)
        return;
    Phrase read = findings_line_text(checker, taint.pc),
           usage = phrase(
               "%s %s on %s",
               findings_thread_text(checker, checker_thread(checker, lowest_bit(lanes))).text, how,
               findings_line_text(checker, checker->pc).text);
    if (is_shuffle) {
        findings_describe(
            checker, finding,
            "the shuffle on %s reads lane %d, which takes no part in it, and %s. Keep that "
            "lane running and in the mask, or drop the result.",
            read.text, (int)taint.address, usage.text);
        return;
    }
    if (taint.origin == FROM_REGISTER) {
        findings_describe(checker, finding, "%s reads a variable that nothing has set, and %s.",
                          read.text, usage.text);
        return;
    }
    finding->space = taint.space;
    finding->address = taint.address;
    findings_describe(checker, finding, "%s reads %s, %s, and %s.", read.text,
                      findings_element_text(checker, taint.pc, taint.space, taint.address).text,
                      taint.is_partial ? "which is only partly written"
                                       : "which nothing has written",
                      usage.text);
}

void taints_use_operand(Checker *checker, const Operand *operand, Bitmask lanes, const char *how) {
    lanes &= taints_in_lanes(checker->warp_shadow, operand);
    for (Bitmask alike = 0; lanes; lanes &= ~alike) {
        alike = lanes & taints_alike(checker->warp_shadow, operand, lowest_bit(lanes));
        taint_use(checker, taint_of(checker, operand, lowest_bit(lanes)), alike, how);
    }
}

/* Instructions whose results depend on other lanes. */

static Bitmask lanes_taking_part(const Checker *checker, Bitmask enabled, int lane) {
    const Warp *warp = checker->warp;
    /* Lanes that were served on another side of a branch may have moved on since. */
    Bitmask present = !checker->op->has_member_mask    ? enabled
                      : has_bit(warp->sync_done, lane) ? warp->all_lanes
                                                       : simt_stack_live_lanes(warp);
    return present & collective_member_mask(warp, checker->op, lane);
}

static Taint shuffled_taint(const Checker *checker, Bitmask enabled, int lane, int source) {
    const LoweredOp *op = checker->op;
    if (source == lane || has_bit(lanes_taking_part(checker, enabled, lane), source))
        return taint_of(checker, op->instruction->sources.items, source);
    return (Taint){
        .bits = has_bit(collective_member_mask(checker->warp, op, lane), lane) ? UINT32_MAX : 0,
        .address = (uint64_t)source,
        .pc = checker->pc,
        .origin = FROM_ABSENT_LANE,
        .kind = TAINT_COMPUTED};
}

static void follow_shuffle(Checker *checker, Bitmask enabled) {
    const Instruction *shuffle = checker->op->instruction;
    VectorRegister sources[MAX_LANES / VREG_LANES];
    Bitmask strays =
        enabled & collective_shuffle_sources(checker->warp, checker->op, enabled, sources);
    const Operand *value = shuffle->sources.items;
    /* Mostly the value is defined in all lanes or is alike in all, and stays so. */
    Bitmask alike = enabled & ~taints_alike(checker->warp_shadow, value, lowest_bit(enabled))
                        ? 0
                        : enabled & ~strays;
    Taint common = taint_of(checker, value, lowest_bit(enabled)), taints[MAX_LANES];
    uint32_t low_addresses[MAX_LANES] = {0};
    EACH_BIT (lane, common.bits ? alike : 0)
        low_addresses[lane] =
            checker->warp_shadow->taints[value->index]
                .low_addresses[sources[lane / VREG_LANES].lane[lane % VREG_LANES]];
    EACH_BIT (lane, enabled & ~alike)
        taints[lane] = shuffled_taint(checker, enabled, lane,
                                      (int)sources[lane / VREG_LANES].lane[lane % VREG_LANES]);
    taints_set(checker, shuffle->results.items, alike, &common, low_addresses);
    EACH_BIT (lane, enabled & ~alike)
        taint_set(checker, shuffle->results.items, lane, taints[lane]);
    if (shuffle->results.count > 1)
        taints_set(checker, &shuffle->results.items[1], enabled, &(Taint){0}, NULL);
}

/* A ballot is undefined only in the bits of the undefined voters, and one defined voter can settle
 * `any` or `all`. */
static Taint voted_taint(const Checker *checker, Bitmask enabled, int lane) {
    const Instruction *vote = checker->op->instruction;
    Bitmask voters = vote->opcode == OP_match ? bit(lane)
                                              : enabled & lanes_taking_part(checker, enabled, lane),
            undefined = voters & taints_in_lanes(checker->warp_shadow, vote->sources.items);
    if (!undefined)
        return (Taint){0};
    Taint taint = taint_of(checker, vote->sources.items, lowest_bit(undefined));
    taint.kind = TAINT_COMPUTED;
    taint.bits = taint.bits ? UINT64_MAX : 0;
    if (vote->opcode != OP_vote)
        return taint;
    Bitmask ayes = warp_true_source(checker->warp, checker->op, 0);
    if (vote->modifiers.mode == VOTE_BALLOT)
        taint.bits &= undefined;
    else if (vote->modifiers.mode != VOTE_UNI &&
             (voters & ~undefined & (vote->modifiers.mode == VOTE_ANY ? ayes : ~ayes)))
        taint.bits = 0;
    return taint;
}

Taint taint_of_fragment(const Checker *checker, const Operand *registers, int count) {
    for (int i = 0; i < count; i++)
        if (taints_in_lanes(checker->warp_shadow, &registers[i]) != first_bits(MATRIX_LANES))
            return (Taint){0};
    Taint taint = taint_of(checker, registers, 0);
    taint.bits = taint.bits ? UINT64_MAX : 0;
    taint.kind = TAINT_COMPUTED;
    return taint;
}

/* A matrix that is only partly undefined is usually a tile at the edge, whose surplus results are
 * dropped. */
static Taint product_taint(const Checker *checker) {
    const Instruction *product = checker->op->instruction;
    const Operand *registers = product->sources.items;
    Taint taint = {0};
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        int count = fragment_of(product, role).registers;
        taint = taint_worse(taint, taint_of_fragment(checker, registers, count));
        registers += count;
    }
    return taint;
}

static void follow_vote(Checker *checker, Bitmask enabled) {
    Taint taints[MAX_LANES];
    EACH_BIT (lane, enabled)
        taints[lane] = voted_taint(checker, enabled, lane);
    EACH (const Operand, result, checker->op->instruction->results)
        EACH_BIT (lane, enabled)
            taint_set(checker, result, lane, taints[lane]);
}

static void follow_collective(Checker *checker, Bitmask enabled) {
    const Instruction *instruction = checker->op->instruction;
    Opcode opcode = instruction->opcode;
    if (opcode == OP_shfl) {
        follow_shuffle(checker, enabled);
    } else if (opcode == OP_vote || opcode == OP_match || opcode == OP_redux) {
        follow_vote(checker, enabled);
    } else {
        Taint common = is_mma(instruction) ? product_taint(checker) : (Taint){0};
        EACH (const Operand, result, instruction->results)
            taints_set(checker, result, enabled, &common, NULL);
    }
}

/* `involved` are the lanes in which the instruction reads a taint. */
__attribute__((noinline)) static void follow_sources(Checker *checker, Bitmask enabled,
                                                     Bitmask involved) {
    const LoweredOp *op = checker->op;
    const Instruction *instruction = op->instruction;
    if (op->effects & (BRANCHES | STORES | SYNCS_BLOCK))
        taints_use_operand(checker, &instruction->predicate, checker->warp->top.lanes,
                           "branches on the result");
    if (op->action == DO_ACCESS)
        taints_use_operand(checker, instruction->sources.items, enabled,
                           "makes an address of the result");
    if (instruction->opcode == OP_bar_red)
        taints_use_operand(checker, &instruction->sources.items[instruction->sources.count - 1],
                           enabled, "votes with the result");
    if (is_arithmetic(instruction->opcode))
        taint_arithmetic_follow(checker, involved & enabled);
    else if (enabled)
        follow_collective(checker, enabled);
}

/* The results of a load are cleared here, and tainted again once its addresses are known. */
void taints_follow(Checker *checker, Bitmask enabled, bool has_all_members) {
    const Instruction *instruction = checker->op->instruction;
    WarpShadow *warp_shadow = checker->warp_shadow;
    bool may_read_absent_lane = instruction->opcode == OP_shfl && !has_all_members;
    if (warp_shadow->tainted)
        taints_drop_dead(checker, checker->pc, 1);
    else if (!may_read_absent_lane)
        return;
    Bitmask involved = 0;
    for (int i = 0; warp_shadow->tainted && i < instruction_read_count(instruction); i++)
        involved |= taints_in_lanes(warp_shadow, instruction_operand(instruction, i));
    checker->depends_on_data |= involved != 0;
    involved |= may_read_absent_lane ? enabled : 0;
    if (involved)
        follow_sources(checker, enabled, involved);
    EACH (const Operand, result, instruction->results)
        if (result->kind == OPERAND_REGISTER && (!involved || is_arithmetic(instruction->opcode)))
            clear_register(checker, warp_shadow, result->index, enabled & ~involved);
}
