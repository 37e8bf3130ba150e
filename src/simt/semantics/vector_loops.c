/* A vectorized loop for each common variant of an opcode.
 *
 * A semantics function tests the instruction's modifiers: the type, .ftz, .sat and so on. Done in
 * each lane, those tests cost far more than the arithmetic. So each entry of the table below
 * compiles the function once more, in a loop over 32 lanes with the modifiers as constants. The
 * tests then fold away, and the loop vectorizes. X(add, F32, 0, FTZ, F32) is the loop of
 * add.ftz.f32 and of add.rn.ftz.f32. */
#include "simt/semantics/vector_loops.h"

#include "simt/semantics/arithmetic_inline.h"

/* clang-format off */
#define AS_PLAIN .part = 0
#define AS_WIDE .part = PART_WIDE
#define AS_HIGH .part = PART_HIGH
#define AS_CARRY .carry = true
#define AS_HIGH_CARRY AS_HIGH, AS_CARRY
#define AS_FTZ .ftz = true
#define AS_SAT .saturate = true
#define AS_FTZ_SAT AS_FTZ, AS_SAT
#define AS_APPROX .approximate = true
#define AS_APPROX_FTZ AS_APPROX, AS_FTZ
#define AS_DIRECTED .round = ROUND_ZERO /* stands for .rz, .rm and .rp, which share a loop */
#define AS_DIRECTED_FTZ AS_DIRECTED, AS_FTZ
#define AS_RNA .round = ROUND_NEAREST_AWAY
#define AS_RNI .rounds_to_integer = true, .round = ROUND_NEAREST
#define AS_RZI .rounds_to_integer = true, .round = ROUND_ZERO
#define AS_RMI .rounds_to_integer = true, .round = ROUND_DOWN
#define AS_RPI .rounds_to_integer = true, .round = ROUND_UP
#define AS_RNI_FTZ AS_RNI, AS_FTZ
#define AS_RZI_FTZ AS_RZI, AS_FTZ
#define AS_RMI_FTZ AS_RMI, AS_FTZ
#define AS_RPI_FTZ AS_RPI, AS_FTZ
#define AS_LEFT .mode = SHIFT_LEFT
#define AS_RIGHT .mode = SHIFT_RIGHT
#define AS_LEFT_CLAMP AS_LEFT, .clamp = true
#define AS_RIGHT_CLAMP AS_RIGHT, .clamp = true
#define AS_SHIFT_AMOUNT .shift_amount = true
#define AS_AND .combine = REDUCE_AND
#define AS_OR .combine = REDUCE_OR
#define AS_SHARED .space = SPACE_SHARED
#define AS_LOCAL .space = SPACE_LOCAL
#define AS_TO_WINDOW .space = SPACE_SHARED, .to_space = true

/* X(opcode, type, second type, modifiers, type of the result) */
#define ON(X, name, type, variant) X(name, type, 0, variant, type)
#define ON_BITS(X, name) ON(X, name, U32, PLAIN) ON(X, name, U64, PLAIN)
#define ON_SHORTS(X, name) ON(X, name, U16, PLAIN) ON(X, name, S16, PLAIN)
#define ON_WORDS(X, name, variant) ON(X, name, U32, variant) ON(X, name, S32, variant)
#define ON_INTEGERS(X, name) ON_WORDS(X, name, PLAIN) ON(X, name, U64, PLAIN) ON(X, name, S64, PLAIN)
#define ON_FLOATS(X, name) ON(X, name, F32, PLAIN) ON(X, name, F32, FTZ) ON(X, name, F64, PLAIN)
#define ON_HALVES(X, name) \
    ON(X, name, F16, PLAIN) ON(X, name, F16X2, PLAIN) ON(X, name, BF16, PLAIN) ON(X, name, BF16X2, PLAIN)
#define ARITHMETIC(X, name) ON_BITS(X, name) ON_SHORTS(X, name) ON_FLOATS(X, name)
#define LOGICAL(X, name) ON_BITS(X, name) ON(X, name, U16, PLAIN) ON(X, name, PRED, PLAIN)
#define PRODUCTS(X, name) \
    ON_WORDS(X, name, HIGH) X(name, S32, 0, WIDE, S64) X(name, U32, 0, WIDE, U64) \
    X(name, S16, 0, WIDE, S32) X(name, U16, 0, WIDE, U32)
#define CARRIES(X, name) ON(X, name, U32, CARRY) ON(X, name, U64, CARRY)
#define FUNCTION(X, name) ON(X, name, F32, PLAIN) ON(X, name, F32, FTZ)
#define TEST(X, type, variant) X(setp, type, 0, variant, PRED)
#define CVT(X, to, from, variant) X(cvt, to, from, variant, to)
#define TO_INTEGER(X, to, from) CVT(X, to, from, RNI) CVT(X, to, from, RZI) CVT(X, to, from, RMI) CVT(X, to, from, RPI)
#define TO_INTEGER_FTZ(X, to) \
    CVT(X, to, F32, RNI_FTZ) CVT(X, to, F32, RZI_FTZ) CVT(X, to, F32, RMI_FTZ) CVT(X, to, F32, RPI_FTZ)
#define FROM_INTEGERS(X, to) \
    CVT(X, to, U8, PLAIN) CVT(X, to, S8, PLAIN) CVT(X, to, U16, PLAIN) CVT(X, to, S16, PLAIN) \
    CVT(X, to, U32, PLAIN) CVT(X, to, S32, PLAIN) CVT(X, to, U64, PLAIN) CVT(X, to, S64, PLAIN)
#define ROUNDED(X, type, variant) \
    ON(X, add, type, variant) ON(X, sub, type, variant) ON(X, mul, type, variant) ON(X, fma, type, variant) \
    ON(X, div, type, variant) ON(X, rcp, type, variant) ON(X, sqrt, type, variant)

#define FUSED_VARIANTS(X) ON_FLOATS(X, fma) ON_FLOATS(X, mad) ON(X, fma, F32, SAT) ROUNDED(X, F64, DIRECTED)
#define COMMON_VARIANTS(X) \
    ARITHMETIC(X, add) ARITHMETIC(X, sub) ARITHMETIC(X, mul) ON_BITS(X, mad) ON_SHORTS(X, mad) ARITHMETIC(X, neg) \
    ON_HALVES(X, add) ON_HALVES(X, sub) ON_HALVES(X, mul) ON_HALVES(X, fma) \
    ROUNDED(X, F32, DIRECTED) ROUNDED(X, F32, DIRECTED_FTZ) \
    CVT(X, F32, U32, DIRECTED) CVT(X, F32, S32, DIRECTED) CVT(X, F32, F64, DIRECTED) \
    ON(X, add, F32, SAT) PRODUCTS(X, mul) PRODUCTS(X, mad) ON(X, mul, U64, HIGH) \
    CARRIES(X, add) CARRIES(X, sub) CARRIES(X, addc) CARRIES(X, subc) ON_BITS(X, addc) ON_BITS(X, subc) \
    ON(X, mad, U32, CARRY) ON(X, mad, U32, HIGH_CARRY) ON(X, madc, U32, PLAIN) ON(X, madc, U32, CARRY) \
    ON(X, madc, U32, HIGH) ON(X, madc, U32, HIGH_CARRY) ON_WORDS(X, mul24, PLAIN) \
    ON_INTEGERS(X, div) ON_INTEGERS(X, rem) ON_FLOATS(X, div) ON(X, div, F32, APPROX) ON(X, div, F32, APPROX_FTZ) \
    ON_FLOATS(X, sqrt) ON_FLOATS(X, rsqrt) ON_FLOATS(X, rcp) ON(X, rcp, F64, APPROX_FTZ) ON(X, rsqrt, F64, APPROX_FTZ) \
    FUNCTION(X, ex2) FUNCTION(X, lg2) FUNCTION(X, sin) FUNCTION(X, cos) ON(X, tanh, F32, PLAIN) X(fchk, F32, 0, PLAIN, PRED) \
    ON(X, ex2, F16, PLAIN) ON(X, ex2, F16X2, PLAIN) ON(X, ex2, BF16, FTZ) ON(X, ex2, BF16X2, FTZ) ON_HALVES(X, tanh) \
    ON_INTEGERS(X, min) ON_INTEGERS(X, max) ON_FLOATS(X, min) ON_FLOATS(X, max) \
    ON(X, abs, S32, PLAIN) ON_FLOATS(X, abs) ON(X, copysign, F32, PLAIN) ON(X, copysign, F64, PLAIN) \
    LOGICAL(X, mov) LOGICAL(X, selp) LOGICAL(X, and) LOGICAL(X, or) LOGICAL(X, xor) LOGICAL(X, not) \
    ON_BITS(X, shl) ON_SHORTS(X, shl) ON_INTEGERS(X, shr) ON_SHORTS(X, shr) ON(X, lop3, U32, PLAIN) \
    ON(X, shf, U32, LEFT) ON(X, shf, U32, RIGHT) ON(X, shf, U32, LEFT_CLAMP) ON(X, shf, U32, RIGHT_CLAMP) \
    ON_WORDS(X, bfe, PLAIN) ON(X, bfe, U64, PLAIN) ON_BITS(X, bfi) ON(X, prmt, U32, PLAIN) ON_WORDS(X, bfind, PLAIN) \
    ON(X, brev, U32, PLAIN) ON(X, bfind, U32, SHIFT_AMOUNT) \
    ON(X, popc, U32, PLAIN) ON(X, clz, U32, PLAIN) X(popc, U64, 0, PLAIN, U32) X(clz, U64, 0, PLAIN, U32) \
    TEST(X, U16, PLAIN) TEST(X, S16, PLAIN) TEST(X, U32, PLAIN) TEST(X, S32, PLAIN) TEST(X, U64, PLAIN) \
    TEST(X, S64, PLAIN) TEST(X, F16, PLAIN) TEST(X, F32, PLAIN) TEST(X, F32, FTZ) TEST(X, F64, PLAIN) \
    TEST(X, U32, AND) TEST(X, S32, AND) TEST(X, F32, AND) TEST(X, U32, OR) TEST(X, S32, OR) TEST(X, F32, OR) \
    FROM_INTEGERS(X, U32) FROM_INTEGERS(X, U64) FROM_INTEGERS(X, F32) FROM_INTEGERS(X, F64) \
    CVT(X, U16, U32, PLAIN) CVT(X, U16, U64, PLAIN) \
    TO_INTEGER(X, S32, F32) TO_INTEGER(X, F32, F32) TO_INTEGER(X, S32, F64) TO_INTEGER(X, F64, F64) \
    TO_INTEGER_FTZ(X, S32) TO_INTEGER_FTZ(X, F32) CVT(X, U32, F32, RZI) CVT(X, U32, F32, RZI_FTZ) CVT(X, U32, F32, RNI) \
    CVT(X, F32, F32, SAT) CVT(X, F32, F32, FTZ_SAT) \
    CVT(X, F64, F32, PLAIN) CVT(X, F64, F32, FTZ) CVT(X, F32, F64, PLAIN) CVT(X, F32, F64, FTZ) \
    CVT(X, F32, F16, PLAIN) CVT(X, F16, F32, PLAIN) CVT(X, F16X2, F32, PLAIN) \
    CVT(X, F32, BF16, PLAIN) CVT(X, BF16, F32, PLAIN) CVT(X, BF16X2, F32, PLAIN) CVT(X, TF32, F32, RNA) \
    X(cvt_pack, S16, S32, SAT, U32) X(cvt_pack, U16, S32, SAT, U32) \
    X(cvt_pack, S8, S32, SAT, U32) X(cvt_pack, U8, S32, SAT, U32) \
    ON(X, cvta, U64, PLAIN) ON(X, cvta, U64, SHARED) ON(X, cvta, U64, LOCAL) ON(X, cvta, U64, TO_WINDOW)
/* clang-format on */

/* A lane group as 64-bit values. The lanes are in the order that costs the host least. That order
 * is the same for all operands, and `deinterleave` undoes it. */
typedef union {
    LaneGroup halves[2];
    uint64_t lane[GROUP_LANES];
} WideGroup;

INLINE void interleave(WideGroup *to, const VectorRegister *const vregs[2], bool has_high,
                       int first) {
    LaneGroup low = *(const LaneGroup *)&vregs[0]->lane[first],
              high = has_high ? *(const LaneGroup *)&vregs[1]->lane[first] : (LaneGroup){0};
    to->halves[0] = SHUFFLE(low, high, 0, 8, 1, 9, 4, 12, 5, 13);
    to->halves[1] = SHUFFLE(low, high, 2, 10, 3, 11, 6, 14, 7, 15);
}

INLINE void deinterleave(const WideGroup *from, VectorRegister *low, VectorRegister *high,
                         int first) {
    *(LaneGroup *)&low->lane[first] =
        SHUFFLE(from->halves[0], from->halves[1], 0, 2, 8, 10, 4, 6, 12, 14);
    if (high)
        *(LaneGroup *)&high->lane[first] =
            SHUFFLE(from->halves[0], from->halves[1], 1, 3, 9, 11, 5, 7, 13, 15);
}

INLINE bool has_nan(const WideGroup *group) {
    typedef double Doubles __attribute__((vector_size(sizeof(LaneGroup))));
    __auto_type are_numbers =
        ((Doubles)group->halves[0] <= INFINITY) & ((Doubles)group->halves[1] <= INFINITY);
    return !(are_numbers[0] & are_numbers[1] & are_numbers[2] & are_numbers[3]);
}

/* Runs the loop under a mask. A loop computes all 32 lanes, so the lanes outside the mask get their
 * old values back afterwards. */
VECTORIZED static void compute_masked(const LoweredOp *op, const RegisterFiles *files,
                                      uint32_t lanes) {
    VectorRegister old[3], *results[3] = {vreg_at(files, op->results[0].low)};
    int count = 1;
    if (vreg_is_wide(op->results[0]))
        results[count++] = vreg_at(files, op->results[0].high);
    if (op->instruction->results.count > 1)
        results[count++] = vreg_at(files, op->results[1].low);
    for (int i = 0; i < count; i++)
        vreg_write(&old[i], results[i], UINT32_MAX);
    op->compute(op, files, UINT32_MAX);
    for (int i = 0; i < count; i++)
        vreg_write(results[i], &old[i], ~lanes);
}

typedef struct {
    const VectorRegister *in[LANE_OPERANDS][2];
    VectorRegister *low, *high, *carry;
} LoopOperands;

INLINE LoopOperands loop_operands(const LoweredOp *op, const RegisterFiles *files, bool carries) {
#define SOURCE(i)                                                                                  \
    { vreg_at(files, op->sources[i].low), vreg_at(files, op->sources[i].high) }
    return (LoopOperands){.in = {SOURCE(0), SOURCE(1), SOURCE(2), SOURCE(3)},
                          .low = vreg_at(files, op->results[0].low),
                          .high = vreg_at(files, op->results[0].high),
                          .carry = carries ? vreg_at(files, op->results[1].low) : NULL};
}

/* The width of each type is an enum constant, so that the compiler drops the loop for the other
 * width at once. */
#define X(id, name, bits, kind, element) BITS_##id = (bits),
enum { BITS_0, TYPES(X) };
#undef X

/* The loop for sources of up to 32 bits. */
#define NARROW_LOOP(semantics, opcode, result)                                                     \
    INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) {                              \
        LaneOperands x = {.a = vregs.in[0][0]->lane[lane],                                         \
                          .b = vregs.in[1][0]->lane[lane],                                         \
                          .c = vregs.in[2][0]->lane[lane],                                         \
                          .d = vregs.in[3][0]->lane[lane],                                         \
                          .second = 0};                                                            \
        uint64_t value = extend(result, EVALUATE(semantics, opcode, modifiers, &x));               \
        vregs.low->lane[lane] = (uint32_t)value;                                                   \
        if (BITS_##result == 64)                                                                   \
            vregs.high->lane[lane] = (uint32_t)(value >> 32);                                      \
        if (modifiers.carry)                                                                       \
            vregs.carry->lane[lane] = (uint32_t)x.second;                                          \
    }

#define WIDE_GROUP(semantics, modifiers, result)                                                   \
    for (int i = 0; i < GROUP_LANES; i++) {                                                        \
        LaneOperands x = {                                                                         \
            .a = a.lane[i], .b = b.lane[i], .c = c.lane[i], .d = d.lane[i], .second = 0};          \
        value.lane[i] = extend(result, semantics(modifiers, &x));                                  \
        carry.lane[i] = x.second;                                                                  \
    }

/* The loop for 64-bit values. Choosing a NaN's bits costs more than the arithmetic, so the first
 * try leaves that out, and only a group with a NaN is computed again. */
#define WIDE_LOOP(semantics, result, is_wide_in)                                                   \
    Modifiers first_try = modifiers;                                                               \
    first_try.is_first_try = true;                                                                 \
    _Pragma("GCC unroll 4") for (int group = 0; group < VREG_LANES; group += GROUP_LANES) {        \
        WideGroup a, b, c, d, value, carry;                                                        \
        interleave(&a, vregs.in[0], is_wide_in, group);                                            \
        interleave(&b, vregs.in[1], is_wide_in, group);                                            \
        interleave(&c, vregs.in[2], type_bytes(result) == 8, group);                               \
        interleave(&d, vregs.in[3], false, group);                                                 \
        WIDE_GROUP(semantics, first_try, result)                                                   \
        if ((result) == F64 && UNLIKELY(has_nan(&value)))                                          \
            WIDE_GROUP(semantics, modifiers, result)                                               \
        deinterleave(&value, vregs.low, type_bytes(result) == 8 ? vregs.high : NULL, group);       \
        if (modifiers.carry)                                                                       \
            deinterleave(&carry, vregs.carry, NULL, group);                                        \
    }

INLINE bool has_direction(Modifiers modifiers) {
    return is_directed(modifiers.round) && !modifiers.rounds_to_integer;
}

/* A comparison's relation and a rounding's direction are read from the instruction. MAX tells the
 * compiler that the rounding is directed. */
#define LOOP(name, first, second, variant, result)                                                 \
    static void name##_##first##_##second##_##variant(                                             \
        const LoweredOp *op, const RegisterFiles *files, uint32_t lanes) {                         \
        Modifiers modifiers = {.type = (first), .second_type = (second), AS_##variant};            \
        if (OP_##name == OP_setp)                                                                  \
            modifiers.mode = op->instruction->modifiers.mode & ~AS_UNSIGNED;                       \
        if (has_direction(modifiers))                                                              \
            modifiers.round = MAX(op->instruction->modifiers.round, ROUND_ZERO);                   \
        if (UNLIKELY(lanes != UINT32_MAX)) {                                                       \
            compute_masked(op, files, lanes);                                                      \
            return;                                                                                \
        }                                                                                          \
        const LoopOperands vregs = loop_operands(op, files, modifiers.carry);                      \
        enum { IS_WIDE_IN = BITS_##second == 64 || (BITS_##first == 64 && !BITS_##second) };       \
        if (!IS_WIDE_IN && (BITS_##result < 64 || (OP_##name != OP_mad && (result) != F64))) {     \
            NARROW_LOOP(semantics_##name, OP_##name, result)                                       \
        } else {                                                                                   \
            WIDE_LOOP(semantics_##name, result, IS_WIDE_IN)                                        \
        }                                                                                          \
    }

#define X(...) VECTORIZED LOOP(__VA_ARGS__)
COMMON_VARIANTS(X)
#undef X
#define X(...) VECTORIZED_FMA LOOP(__VA_ARGS__)
FUSED_VARIANTS(X)
#undef X

static const struct {
    Opcode opcode;
    Modifiers modifiers;
    Type result;
    ComputeFunction *compute;
} LOOPS[] = {
#define X(name, first, second, variant, result)                                                    \
    {OP_##name,                                                                                    \
     {.type = (first), .second_type = (second), AS_##variant},                                     \
     result,                                                                                       \
     name##_##first##_##second##_##variant},
    COMMON_VARIANTS(X) FUSED_VARIANTS(X)
#undef X
};

static Type unsigned_type(Type type) {
    return type_bits(type) == 16   ? U16
           : type_bits(type) == 32 ? U32
           : type_bits(type) == 64 ? U64
                                   : type;
}

/* Whether the result has the same bits for the instruction's type as for the unsigned type of that
 * size. */
static bool ignores_kind(Opcode opcode, const Modifiers *modifiers) {
    bool is_word = type_bytes(modifiers->type) >= 4;
    switch (opcode) {
    case OP_mov:
    case OP_selp: return is_word || !is_signed(modifiers->type);
    case OP_setp:
        return !is_float(modifiers->type) && !is_pair(modifiers->type) &&
               (modifiers->mode & AS_UNSIGNED);
    case OP_cvt:
        if (is_float(modifiers->second_type))
            return false;
        /* fall through */
    case OP_add:
    case OP_sub:
    case OP_addc:
    case OP_subc:
    case OP_mul:
    case OP_mad:
    case OP_madc:
    case OP_neg:
    case OP_and:
    case OP_or:
    case OP_xor:
    case OP_not:
    case OP_shl:
        return is_word && is_signed(modifiers->type) && !is_pair(modifiers->type) &&
               !modifiers->saturate && modifiers->part <= PART_LOW;
    default: return false;
    }
}

/* Of all the modifiers that compute the same result, returns those that the table lists. */
static Modifiers canonical_modifiers(Opcode opcode, Modifiers modifiers) {
    if (TYPE_INFO[modifiers.type].kind == 'b' || ignores_kind(opcode, &modifiers))
        modifiers.type = unsigned_type(modifiers.type);
    modifiers.part = modifiers.part == PART_LOW ? 0 : modifiers.part;
    if (!modifiers.rounds_to_integer && modifiers.round != ROUND_NEAREST_AWAY)
        modifiers.round = is_directed(modifiers.round) ? ROUND_ZERO : 0;
    modifiers.mode = opcode == OP_setp ? 0 : modifiers.mode;
    modifiers.approximate &= opcode == OP_div || is_coarse_f64(modifiers);
    modifiers.full_range = false;
    modifiers.third_type = opcode == OP_cvt_pack ? NO_TYPE : modifiers.third_type;
    modifiers.to_space &= space_window(modifiers.space) != 0;
    modifiers.space = modifiers.to_space              ? SPACE_SHARED
                      : space_window(modifiers.space) ? modifiers.space
                                                      : SPACE_GENERIC;
    return modifiers;
}

ComputeFunction *vector_loop_find(const LoweredOp *op) {
    const Instruction *instruction = op->instruction;
    Modifiers modifiers = canonical_modifiers(instruction->opcode, instruction->modifiers);
    EACH (const Operand, source, instruction->sources)
        if (source->negated)
            return NULL;
    for (size_t i = 0; i < COUNT(LOOPS) && instruction->results.count == 1 + modifiers.carry; i++)
        if (LOOPS[i].opcode == instruction->opcode &&
            memcmp(&LOOPS[i].modifiers, &modifiers, sizeof modifiers) == 0 &&
            (type_bytes(LOOPS[i].result) == 8) == vreg_is_wide(op->results[0]))
            return LOOPS[i].compute;
    return NULL;
}
