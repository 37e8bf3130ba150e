#include "simt/semantics/compute.h"

#include "simt/semantics/arithmetic_inline.h"
#include "simt/semantics/vector_loops.h"

typedef uint64_t Semantics(Modifiers modifiers, LaneOperands *lane);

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
    results[0] = extend(instruction->results.items[0].type,
                        EVALUATE(SEMANTICS_BY_OPCODE[instruction->opcode], instruction->opcode,
                                 instruction->modifiers, &lane));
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
    ComputeFunction *loop = vector_loop_find(op);
    op->compute = loop ? loop : compute_each_lane;
}
