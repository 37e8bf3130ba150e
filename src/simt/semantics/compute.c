#include "simt/semantics/compute.h"

#include "simt/semantics/arithmetic_inline.h"
#include "simt/semantics/vector_loops.h"

#include <fenv.h>

typedef uint64_t Semantics(Modifiers modifiers, LaneOperands *lane);

/* Each opcode's semantics is called through this table. The indirect call also keeps the compiler
 * from moving the arithmetic across a change of the host's rounding mode. */
#define X(name, operands, timing, types, modifier_groups)                                          \
    static uint64_t call_##name(Modifiers modifiers, LaneOperands *lane) {                         \
        return semantics_##name(modifiers, lane);                                                  \
    }
ARITHMETIC_OPCODES(X)
#undef X

static Semantics *const SEMANTICS_BY_OPCODE[] = {
#define X(name, operands, timing, types, modifier_groups) call_##name,
    ARITHMETIC_OPCODES(X)
#undef X
};

/* Packs or unpacks, as in mov.b64 d, {a, b} and mov.b64 {a, b}, d. */
static void repack(const Instruction *instruction, const uint64_t *sources, uint64_t *results) {
    uint64_t whole = 0;
    int width = type_bits(instruction->modifiers.type) / instruction->sources.count;
    for (int i = 0; i < instruction->sources.count; i++)
        whole |= (sources[i] & first_bits(width)) << i * width;
    width = type_bits(instruction->modifiers.type) / instruction->results.count;
    for (int i = 0; i < instruction->results.count; i++)
        results[i] = whole >> i * width & first_bits(width);
}

static const int HOST_MODES[] = {
    [ROUND_ZERO] = FE_TOWARDZERO, [ROUND_DOWN] = FE_DOWNWARD, [ROUND_UP] = FE_UPWARD};

/* Whether the instruction rounds its result towards zero, down or up. */
static bool is_directed(const Modifiers *modifiers) {
    return modifiers->round > ROUND_NEAREST && modifiers->round <= ROUND_UP &&
           !rounds_only_to_integer(*modifiers);
}

/* Returns the modifiers that the semantics must still apply once the host's rounding mode is set.
 * The host can round in any direction, but only to f32 and f64, and only in one step. */
static Modifiers modifiers_for_host(const Instruction *instruction) {
    Modifiers modifiers = instruction->modifiers;
    if (is_directed(&modifiers) && (modifiers.type == F32 || modifiers.type == F64) &&
        instruction->opcode != OP_cvt)
        modifiers.round = ROUND_NEAREST;
    return modifiers;
}

void compute_one_lane(const Instruction *instruction, const uint64_t *sources, uint64_t *results) {
    if (instruction->packs) {
        repack(instruction, sources, results);
        return;
    }
    if (instruction->modifiers.vector) {
        memcpy(results, sources, instruction->modifiers.vector * sizeof *results);
        return;
    }
    uint64_t in[LANE_OPERANDS] = {0};
    for (int i = 0; i < instruction->sources.count; i++)
        in[i] = instruction->sources.items[i].negated ? !is_true(sources[i]) : sources[i];
    LaneOperands lane = {.a = in[0], .b = in[1], .c = in[2], .d = in[3]};
    bool directed = is_directed(&instruction->modifiers);
    if (directed)
        fesetround(HOST_MODES[instruction->modifiers.round]);
    Modifiers modifiers = modifiers_for_host(instruction);
    results[0] = extend(
        instruction->results.items[0].type,
        EVALUATE(SEMANTICS_BY_OPCODE[instruction->opcode], instruction->opcode, modifiers, &lane));
    if (directed)
        fesetround(FE_TONEAREST);
    results[1] = lane.second;
}

static void compute_each_lane(const LoweredOp *op, const RegisterFiles *files, uint32_t lanes) {
    const Instruction *instruction = op->instruction;
    EACH_BIT (lane, lanes) {
        uint64_t sources[MAX_VECTOR] = {0}, results[MAX_VECTOR] = {0};
        for (int i = 0; i < instruction->sources.count; i++)
            sources[i] = vreg_read_lane(files, op->sources[i], lane);
        compute_one_lane(instruction, sources, results);
        for (int i = 0; i < instruction->results.count; i++)
            vreg_write_lane(files, op->results[i], lane, results[i]);
    }
}

static void compute_directed(const LoweredOp *op, const RegisterFiles *files, uint32_t lanes) {
    fesetround(HOST_MODES[op->instruction->modifiers.round]);
    op->loop(op, files, lanes);
    fesetround(FE_TONEAREST);
}

/* Half-precision code packs and unpacks pairs all the time, so both have a vectorized loop. */
VECTORIZED static void pack_halves(const LoweredOp *op, const RegisterFiles *files,
                                   uint32_t lanes) {
    const VectorRegister *low = vreg_at(files, op->sources[0].low),
                         *high = vreg_at(files, op->sources[1].low);
    VectorRegister pair;
    for (int lane = 0; lane < VREG_LANES; lane++)
        pair.lane[lane] = (low->lane[lane] & UINT16_MAX) | high->lane[lane] << 16;
    vreg_write(vreg_at(files, op->results[0].low), &pair, lanes);
}

VECTORIZED static void unpack_halves(const LoweredOp *op, const RegisterFiles *files,
                                     uint32_t lanes) {
    VectorRegister pair = *vreg_at(files, op->sources[0].low), half;
    for (int i = 0; i < 2; i++) {
        for (int lane = 0; lane < VREG_LANES; lane++)
            half.lane[lane] = pair.lane[lane] >> 16 * i & UINT16_MAX;
        vreg_write(vreg_at(files, op->results[i].low), &half, lanes);
    }
}

/* Lists the vector registers of `count` values of `bits` bits, in order, and returns how many there
 * are. Returns 0 if a result's register is wider or narrower than `bits`. */
static int list_vregs(const VregPair *values, int count, int bits, bool are_results,
                      VregRef *vregs) {
    int used = 0;
    for (int i = 0; i < count; i++) {
        if (are_results && vreg_is_wide(values[i]) != (bits == 64))
            return 0;
        vregs[used++] = values[i].low;
        if (bits == 64)
            vregs[used++] = values[i].high;
    }
    return used;
}

/* Runs a mov of several words. All sources are read before any result is written. */
VECTORIZED static void move_words(const LoweredOp *op, const RegisterFiles *files, uint32_t lanes) {
    VectorRegister words[MAX_MOVED_VREGS];
    for (int i = 0; i < op->moves->count; i++)
        vreg_write(&words[i], vreg_at(files, op->moves->from[i]), UINT32_MAX);
    for (int i = 0; i < op->moves->count; i++)
        vreg_write(vreg_at(files, op->moves->to[i]), &words[i], lanes);
}

static ComputeFunction *plan_move(Arena *arena, LoweredOp *op) {
    const Instruction *instruction = op->instruction;
    int results = instruction->results.count, sources = instruction->sources.count,
        bits = type_bits(instruction->modifiers.type),
        source_bits = instruction->packs ? bits / sources : bits,
        result_bits = instruction->packs ? bits / results : bits;
    if (bits == 32 && instruction->packs && results + sources == 3 &&
        !vreg_is_wide(op->results[0]) && !vreg_is_wide(op->results[results - 1]))
        return results == 1 ? pack_halves : unpack_halves;
    VregMoves *moves = NEW(arena, VregMoves, 1);
    if (MIN(source_bits, result_bits) < 32 || sources * source_bits > 32 * MAX_MOVED_VREGS)
        return compute_each_lane;
    moves->count = list_vregs(op->sources, sources, source_bits, false, moves->from);
    op->moves = moves;
    return list_vregs(op->results, results, result_bits, true, moves->to) == moves->count
               ? move_words
               : compute_each_lane;
}

void compute_plan(Arena *arena, LoweredOp *op) {
    const Instruction *instruction = op->instruction;
    if (instruction->packs || instruction->modifiers.vector) {
        op->compute = plan_move(arena, op);
        return;
    }
    op->compute = op->loop = vector_loop_find(op, instruction->modifiers);
    if (!op->loop) {
        op->loop = vector_loop_find(op, modifiers_for_host(instruction));
        op->compute = op->loop ? compute_directed : compute_each_lane;
    }
}
