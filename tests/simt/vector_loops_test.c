/* Each vectorized loop gives the results that its opcode's semantics gives one lane at a time. */
#include "simt/semantics/compute.h"
#include "simt/semantics/vector_loops.h"
#include "support.h"

/* clang-format off */
static const char *const MODIFIERS[] = {
    "", ".lo", ".hi", ".wide", ".cc", ".lo.cc", ".hi.cc", ".sat", ".ftz", ".rn", ".rz", ".rm", ".rp.ftz", ".approx",
    ".approx.ftz", ".full", ".lt", ".hs", ".neu.ftz", ".ge.and", ".eq.or", ".l.wrap", ".r.wrap", ".l.clamp", ".r.clamp",
    ".shared", ".local", ".to.shared", ".to.local", ".global"};
static const char *const ROUNDINGS[] = {
    "", ".rn", ".rz", ".rp", ".sat", ".ftz", ".ftz.sat", ".rn.ftz", ".rni", ".rzi", ".rmi", ".rpi", ".rni.ftz", ".rzi.ftz",
    ".rmi.ftz", ".rpi.ftz", ".rna"};
static const uint32_t EDGES[] = {
    0, 1, 2, 7, 31, 32, 33, 64, 0x7fff, 0x8000, 0xffff, 0x7fffff, 0x800000, 0x3f000000, 0x3fc00000, 0x40200000,
    0x4effffff, 0x4f000000, 0x4f800000, 0x41dfffff, 0x41e00000, 0x7f800000, 0x7ff00000, 0x7fffffff,
    0x3f800000, 0x7f7fffff};
/* clang-format on */

enum { VREGS = 64, ROUNDS = 6 };

static uint32_t random_word(Random *random) {
    uint32_t word = random_below(random, 2) ? EDGES[random_below(random, COUNT(EDGES))]
                                            : (uint32_t)random_below(random, INT32_MAX);
    return word | (random_below(random, 3) ? 0 : 1U << 31);
}

static bool is_flag(const Instruction *instruction, int source) {
    return instruction->sources.items[source].type == PRED ||
           OPCODES[instruction->opcode].operands[1 + source] == 'c';
}

static void compare(const LoweredOp *op, Random *random, uint32_t lanes) {
    static VectorRegister before[VREGS], after[VREGS], zeros[VREGS];
    const Instruction *instruction = op->instruction;
    RegisterFiles old = {{before, zeros}}, new = {{after, zeros}};
    for (int i = 0; i < instruction->sources.count; i++)
        for (int lane = 0; lane < VREG_LANES; lane++)
            if (op->sources[i].low % RF_COUNT == RF_GENERAL)
                vreg_write_lane(&old, op->sources[i], lane,
                                is_flag(instruction, i)
                                    ? (uint64_t)random_below(random, 2)
                                    : (uint64_t)random_word(random) << 32 | random_word(random));
    memcpy(after, before, sizeof after);
    op->compute(op, &new, lanes);
    for (int lane = 0; lane < VREG_LANES; lane++) {
        uint64_t sources[LANE_OPERANDS], results[LANE_OPERANDS];
        for (int i = 0; i < LANE_OPERANDS; i++)
            sources[i] = vreg_read_lane(&old, op->sources[i], lane);
        compute_one_lane(instruction, sources, results);
        for (int i = 0; i < instruction->results.count && has_bit(lanes, lane); i++)
            vreg_write_lane(&old, op->results[i], lane, results[i]);
    }
    ck_assert_msg(memcmp(before, after, sizeof after) == 0, "%.*s", QUOTE(instruction->text));
}

/* Returns whether the mnemonic is valid and has a vectorized loop. */
static bool try_variant(const char *mnemonic, int sources, int rounds, Random *random) {
    Arena arena = {0};
    const LoweredOp *op = last_op_of(
        text_of("ld.v4.u64 {a, b, c, e}, [0]\nsetp.eq.u64 p, a, b\n%s d%.*s\n", mnemonic,
                3 * sources, strncmp(mnemonic, "se", 2) == 0 ? ", a, b, p" : ", a, b, c, e"),
        &arena);
    bool has_loop = op && op->action == DO_COMPUTE && vector_loop_find(op);
    for (int round = 0; has_loop && round < rounds; round++)
        compare(op, random, round ? UINT32_MAX : 0x5a5a1234);
    arena_free(&arena);
    return has_loop;
}

START_TEST(loops_agree_with_single_lanes) {
    Random random = {1};
    int found = 0;
    for (Opcode opcode = 0; is_arithmetic(opcode); opcode++) {
        const OpcodeInfo *info = &OPCODES[opcode];
        int most = (int)strlen(info->operands) - 1;
        for (Type type = PRED; type < TYPE_COUNT && opcode != OP_cvt; type++)
            for (size_t i = 0; i < COUNT(MODIFIERS) && has_bit((Bitmask)info->types, type); i++)
                for (int sources = MAX(most - 3, 1); sources <= MIN(most, LANE_OPERANDS); sources++)
                    found += try_variant(
                        text_of("%s%s.%s", opcode_name(opcode).text, MODIFIERS[i], type_name(type)),
                        sources, ROUNDS, &random);
    }
    ck_assert_int_gt(found, 500);
}
END_TEST

START_TEST(conversions_agree_with_single_lanes) {
    Random random = {2};
    int found = 0;
    for (int to = U8; to <= BF16X2; to++)
        for (int from = U8; from <= BF16; from++)
            for (size_t i = 0; i < COUNT(ROUNDINGS); i++)
                found += try_variant(
                    text_of("cvt%s.%s.%s", ROUNDINGS[i], type_name(to), type_name(from)),
                    1 + is_pair(to), ROUNDS, &random);
    ck_assert_int_gt(found, 80);
}
END_TEST

static const struct {
    const char *mnemonic;
    int sources;
} NAMED[] = {{"fma.rz.f64", 3},
             {"fma.rm.f64", 3},
             {"fma.rp.f64", 3},
             {"cvt.pack.sat.s16.s32", 2},
             {"cvt.pack.sat.u16.s32", 2},
             {"cvt.pack.sat.s8.s32.b32", 3},
             {"cvt.pack.sat.u8.s32.b32", 3}};

START_TEST(named_variant_agrees_on_many_values) {
    ck_assert(try_variant(NAMED[_i].mnemonic, NAMED[_i].sources, 500 * ROUNDS, &(Random){3}));
}
END_TEST

SUITE("forms") {
    TEST(loops_agree_with_single_lanes);
    TEST(conversions_agree_with_single_lanes);
    TEST_EACH(named_variant_agrees_on_many_values, NAMED);
}
