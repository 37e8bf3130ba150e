/* A rule gives the undefined bits of an instruction's results from those of its sources.
 *
 * A rule is worked out for one lane, and its answer serves all lanes whose taints are alike. Some
 * rules also need a value: `and r, x, m` leaves r defined wherever m has a zero. Reading m then
 * narrows those lanes to the ones that hold the same m. So a warp that computes with nothing but
 * undefined values needs one rule for each instruction, and not 32. */
#include "hazards/taint_arithmetic.h"

#include "hazards/taints.h"
#include "isa/video.h"
#include "simt/lower/lane_values.h"
#include "simt/semantics/compute.h"

/* The undefined bits of an instruction's operands in one lane. */
typedef struct {
    const Warp *warp;
    const LoweredOp *op;
    const Instruction *instruction;
    int lane;
    Bitmask alike; /* the lanes for which the results hold */
    bool has_read_register;
    const Taint *sources;
    uint64_t *results;
} LaneMasks;

static uint64_t source_value(LaneMasks *masks, int index) {
    const Operand *source = &masks->instruction->sources.items[index];
    VregPair storage = masks->op->sources[index];
    int slice = masks->lane / VREG_LANES;
    const RegisterFiles *files = &masks->warp->files[slice];
    uint64_t value = vreg_read_lane(files, storage, masks->lane % VREG_LANES);
    bool is_constant = storage.low % RF_COUNT == RF_CONSTANTS;
    masks->has_read_register |= !is_constant;
    if (!is_constant && masks->alike != bit(masks->lane))
        masks->alike &=
            (Bitmask)(lanes_holding(vreg_at(files, storage.low)->lane, (uint32_t)value) &
                      lanes_holding(vreg_at(files, storage.high)->lane, (uint32_t)(value >> 32)))
            << slice * VREG_LANES;
    return source->type == PRED ? (value != 0) != source->negated : value;
}

static uint64_t source_mask(const LaneMasks *masks, int index) {
    return index < masks->instruction->sources.count ? masks->sources[index].bits : 0;
}

static bool has_integer_type(const Instruction *instruction) {
    Type type = instruction->modifiers.type;
    return type != PRED && !is_float(type) && !is_pair(type) && !instruction->modifiers.saturate;
}

/* For an instruction that only moves bits, how many of its first sources hold those bits. Its other
 * sources say where the bits go. */
static int moved_sources(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_mov: return instruction->modifiers.type == PRED ? 0 : instruction->sources.count;
    case OP_cvt:
        return has_integer_type(instruction) && !is_float(instruction->modifiers.second_type);
    case OP_shl:
    case OP_shr:
    case OP_bfe:
    case OP_brev: return 1;
    case OP_shf:
    case OP_bfi:
    case OP_prmt: return 2;
    default: return 0;
    }
}

/* An instruction that only moves bits moves the masks just as it moves the values. */
static bool move_masks(LaneMasks *lane) {
    int moved = moved_sources(lane->instruction);
    if (!moved)
        return false;
    for (int i = moved; i < lane->instruction->sources.count; i++)
        if (source_mask(lane, i))
            return false;
    uint64_t operands[MAX_VECTOR] = {0};
    for (int i = 0; i < lane->instruction->sources.count; i++)
        operands[i] = i < moved ? source_mask(lane, i) : source_value(lane, i);
    compute_one_lane(lane->instruction, operands, lane->results);
    return true;
}

/* The undefined bits of one source of an `and` or an `or` that the other source does not settle.
 * `settling` is the value of a bit that would. */
static uint64_t unsettled_bits(LaneMasks *lane, int index, uint64_t settling) {
    uint64_t own = source_mask(lane, index), other = source_mask(lane, 1 - index);
    return own & ~other ? own & (other | (source_value(lane, 1 - index) ^ settling)) : own;
}

/* Returns false if the result is not defined in any bit that is worth working out. */
static bool mask_integers(LaneMasks *lane) {
    const Instruction *instruction = lane->instruction;
    uint64_t any = source_mask(lane, 0) | source_mask(lane, 1) | source_mask(lane, 2),
             *result = lane->results;
    switch (instruction->opcode) {
    case OP_and:
    case OP_or: {
        uint64_t settling = instruction->opcode == OP_or ? UINT64_MAX : 0;
        *result = unsettled_bits(lane, 0, settling) | unsettled_bits(lane, 1, settling);
        return true;
    }
    case OP_xor:
    case OP_not:
    case OP_lop3: *result = any; return true;
    case OP_add:
    case OP_sub:
    case OP_mul:
    case OP_mad:
        /* A carry goes only upwards. */
        *result = any | -any;
        return has_integer_type(instruction) && instruction->modifiers.part != PART_HIGH &&
               !instruction->modifiers.carry;
    case OP_setp: {
        int relations = instruction->modifiers.mode & ~AS_UNSIGNED;
        uint64_t defined = ~any & taint_bits_of(instruction->modifiers.type);
        return has_integer_type(instruction) && !source_mask(lane, 2) &&
               (relations == IF_EQUAL || relations == (IF_LESS | IF_GREATER)) && defined &&
               ((source_value(lane, 0) ^ source_value(lane, 1)) & defined);
    }
    default: return false;
    }
}

/* Of packed bytes, an undefined one may well be multiplied by zero or left out. */
static bool works_on_bytes(Opcode opcode) {
    return opcode == OP_dp4a || opcode == OP_dp2a || opcode == OP_cvt_pack || is_video(opcode);
}

static void mask_results(LaneMasks *lane) {
    const Instruction *instruction = lane->instruction;
    if (move_masks(lane) || mask_integers(lane))
        return;
    bool by_halves = is_pair(instruction->modifiers.type) && instruction->opcode != OP_cvt &&
                     instruction->opcode != OP_setp;
    uint64_t result = 0;
    for (int i = 0; i < instruction->sources.count; i++) {
        uint64_t mask = source_mask(lane, i);
        if (by_halves)
            result |=
                (mask & UINT16_MAX ? UINT16_MAX : 0) | (mask >> 16 ? ~(uint64_t)UINT16_MAX : 0);
        else if (works_on_bytes(instruction->opcode) ? mask == UINT32_MAX : mask != 0)
            result = UINT64_MAX;
    }
    lane->results[0] = lane->results[1] = result;
}

static TaintKind kind_after(const Instruction *instruction, TaintKind kind) {
    Opcode opcode = instruction->opcode;
    bool keeps_in_place =
             opcode == OP_mov || opcode == OP_and || opcode == OP_or || opcode == OP_bfi,
         moves = moved_sources(instruction) || opcode == OP_xor || opcode == OP_lop3;
    return keeps_in_place || (moves && kind <= TAINT_PADDING) ? kind : TAINT_COMPUTED;
}

/* Returns the source whose taint the results take over. */
INLINE int apply_rule(LaneMasks *masks, Taint *results) {
    const Instruction *instruction = masks->instruction;
    int worst = 0;
    for (int i = 1; i < instruction->sources.count; i++)
        worst = taint_is_worse(&masks->sources[i], &masks->sources[worst]) ? i : worst;
    uint64_t bits[MAX_VECTOR] = {0};
    masks->results = bits;
    if (masks->sources[worst].bits)
        mask_results(masks);
    masks->results = NULL;
    for (int i = 0; i < instruction->results.count; i++) {
        results[i] = masks->sources[worst];
        results[i].kind = kind_after(instruction, results[i].kind);
        results[i].bits = bits[i] & taint_bits_of(instruction->results.items[i].type);
    }
    return worst;
}

/* Follows the lowest of `lanes`, and returns those of them that it has stood for. */
static Bitmask follow_alike(Checker *checker, Bitmask lanes) {
    const Instruction *instruction = checker->op->instruction;
    const Operand *operands = instruction->sources.items;
    Taint sources[MAX_VECTOR], results[MAX_VECTOR];
    LaneMasks masks = {.warp = checker->warp,
                       .op = checker->op,
                       .instruction = instruction,
                       .lane = lowest_bit(lanes),
                       .alike = lanes,
                       .sources = sources};
    sources[0] = (Taint){0};
    for (int i = 0; i < instruction->sources.count; i++) {
        sources[i] = taint_of(checker, &operands[i], masks.lane);
        masks.alike &= taints_alike(checker->warp_shadow, &operands[i], masks.lane);
    }
    int worst = apply_rule(&masks, results);
    for (int i = 0; i < instruction->results.count; i++)
        taints_set(checker, &instruction->results.items[i], masks.alike, &results[i],
                   results[i].bits
                       ? checker->warp_shadow->taints[operands[worst].index].low_addresses
                       : NULL);
    return masks.alike;
}

static bool is_copy(const Instruction *instruction) {
    return instruction->opcode == OP_mov && instruction->sources.count == 1 &&
           instruction->results.count == 1;
}

/* Passes on the taints of a source as they are. */
static void copy_taints(Checker *checker, const Operand *source, Bitmask lanes) {
    for (Bitmask alike = 0; lanes; lanes &= ~alike) {
        Taint taint = taint_of(checker, source, lowest_bit(lanes));
        alike = lanes & taints_alike(checker->warp_shadow, source, lowest_bit(lanes));
        taints_set(checker, checker->op->instruction->results.items, alike, &taint,
                   taint.bits ? checker->warp_shadow->taints[source->index].low_addresses : NULL);
    }
}

/* An unset variable may be copied and passed over many times before it gets its value. Returns the
 * lanes in which the instruction does more than that. */
static Bitmask follow_copies(Checker *checker, Bitmask lanes) {
    const Instruction *instruction = checker->op->instruction;
    const Operand *sources = instruction->sources.items;
    if (is_copy(instruction)) {
        copy_taints(checker, sources, lanes);
        return 0;
    }
    if (instruction->opcode != OP_selp)
        return lanes;
    Bitmask undecided = lanes & taints_in_lanes(checker->warp_shadow, &sources[2]),
            takes_first = warp_true_source(checker->warp, checker->op, 2);
    copy_taints(checker, &sources[0], lanes & ~undecided & takes_first);
    copy_taints(checker, &sources[1], lanes & ~undecided & ~takes_first);
    return undecided;
}

void taint_arithmetic_follow(Checker *checker, Bitmask lanes) {
    for (Bitmask left = follow_copies(checker, lanes); left;)
        left &= ~follow_alike(checker, left);
}

bool taint_arithmetic_foresee(const Checker *checker, const LoweredOp *op,
                              const Taint sources[MAX_VECTOR], Taint results[MAX_VECTOR]) {
    const Instruction *instruction = op->instruction;
    if (is_copy(instruction)) {
        results[0] = sources[0];
        return true;
    }
    LaneMasks masks = {.warp = checker->warp,
                       .op = op,
                       .instruction = instruction,
                       .alike = 1,
                       .sources = sources};
    apply_rule(&masks, results);
    /* The value of a defined predicate chooses between the taints of a selp. */
    return !masks.has_read_register && !(instruction->opcode == OP_selp && !sources[2].bits &&
                                         (sources[0].bits || sources[1].bits));
}
