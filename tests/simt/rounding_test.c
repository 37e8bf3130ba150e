/* Rounding in software against the host's own rounding modes, both in the vectorized loops and one
 * lane at a time. */
#include "simt/semantics/compute.h"
#include "support.h"

#include <fenv.h>
#include <inttypes.h>

enum { VREGS = 64, WARPS = 400 };

static const struct {
    const char *name;
    int of_host;
} MODES[] = {{"rn", FE_TONEAREST}, {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}};

/* Some C libraries round a fused multiply-add wrongly, so this asks the processor. */
#ifdef __x86_64__
#define WITH_FMA __attribute__((target("fma")))
#define HAS_FMA __builtin_cpu_supports("fma")
#else
#define WITH_FMA
#define HAS_FMA true
#endif

/* X(opcode, type, type of the sources, count of sources, the host's result) */
#define FORMS_OF(X, type, as, f)                                                                   \
    X(add, type, type, 2, as(a) + as(b))                                                           \
    X(sub, type, type, 2, as(a) - as(b))                                                           \
    X(mul, type, type, 2, as(a) * as(b))                                                           \
    X(div, type, type, 2, as(a) / as(b))                                                           \
    X(rcp, type, type, 1, 1 / as(a))                                                               \
    X(sqrt, type, type, 1, sqrt##f(as(a)))                                                         \
    X(fma, type, type, 3, __builtin_fma##f(as(a), as(b), as(c)))                                   \
    X(cvt, type, S32, 1, (int32_t)a)                                                               \
    X(cvt, type, U32, 1, (uint32_t)a)                                                              \
    X(cvt, type, S64, 1, (int64_t)a)                                                               \
    X(cvt, type, U64, 1, a)
#define FORMS(X)                                                                                   \
    FORMS_OF(X, F32, as_f32, f) FORMS_OF(X, F64, as_f64, ) X(cvt, F32, F64, 1, as_f64(a))

#define BITS_OF_F32(value) f32_bits((float)(value))
#define BITS_OF_F64(value) f64_bits((double)(value))
#define X(name, type, from, count, result)                                                         \
    WITH_FMA static uint64_t name##_##type##_##from(const volatile uint64_t *in) {                 \
        __attribute__((unused)) uint64_t a = in[0], b = in[1], c = in[2];                          \
        return BITS_OF_##type(result);                                                             \
    }
FORMS(X)
#undef X

typedef struct {
    Opcode opcode;
    Type type, from;
    int sources;
    /* A call through a pointer keeps the arithmetic between the changes of mode. */
    uint64_t (*volatile on_host)(const volatile uint64_t *in);
} Form;

#define X(name, type, from, count, result) {OP_##name, type, from, count, name##_##type##_##from},
static Form forms[] = {FORMS(X)};
#undef X

/* Bits that are random, or else in a few long runs, which lead to ties and to exact results. */
static uint64_t random_bits(Random *random) {
    uint64_t bits = 0;
    bool has_runs = random_below(random, 2);
    for (int i = random_below(random, 4); has_runs && i > 0; i--)
        bits ^= first_bits(random_below(random, 65));
    for (int i = 0; !has_runs && i < 4; i++)
        bits = bits << 16 | (uint64_t)random_below(random, 1 << 16);
    return bits;
}

/* Most exponents lie near an end of the range, near 1, or where a product reaches an end. */
static uint64_t random_operand(Random *random, Type type, Type result) {
    uint64_t bits = random_bits(random);
    if (!is_float(type))
        return extend(type, bits);
    int fraction = type == F32 ? 23 : 52, top = type == F32 ? 255 : 2047,
        reach = result == F32 ? 127 : 1023, exponent = top / 2;
    exponent += random_between(random, -2, 2) * reach / 2;
    int spread = (const int[]){2, 2, fraction + 3, reach}[random_below(random, 4)];
    exponent += random_between(random, -spread, spread);
    return (bits & first_bits(fraction)) | (uint64_t)CLAMP(exponent, 0, top) << fraction |
           (uint64_t)random_below(random, 2) << (type_bits(type) - 1);
}

/* The last term of a sum often cancels the first, wholly or nearly. */
static void random_sources(Random *random, const Form *form, uint64_t *in) {
    for (int i = 0; i < 3; i++)
        in[i] = random_operand(random, form->from, form->type);
    if (form->sources == 1 || random_below(random, 3))
        return;
    uint64_t first = form->sources == 2  ? in[0]
                     : form->type == F32 ? mul_F32_F32(in)
                                         : mul_F64_F64(in);
    first += (uint64_t)random_between(random, -1, 1);
    in[form->sources - 1] = first ^ (uint64_t)random_below(random, 2)
                                        << (type_bits(form->type) - 1);
}

/* The host's NaNs are its own, and clang makes -0 of an unsigned 0 when rounding down. */
static bool agree(const Form *form, uint64_t expected, uint64_t actual) {
    double value = type_bits_to_double(form->type, expected);
    return isnan(value)                          ? isnan(type_bits_to_double(form->type, actual))
           : value == 0 && !is_float(form->from) ? actual == 0
                                                 : actual == expected;
}

static void compare_warp(const Form *form, const LoweredOp *op, int host_mode, Random *random) {
    static VectorRegister vregs[VREGS], zeros[VREGS];
    RegisterFiles files = {{vregs, zeros}};
    uint64_t in[VREG_LANES][LANE_OPERANDS], expected[VREG_LANES], alone[LANE_OPERANDS];
    for (int lane = 0; lane < VREG_LANES; lane++) {
        random_sources(random, form, in[lane]);
        for (int i = 0; i < form->sources; i++)
            vreg_write_lane(&files, op->sources[i], lane, in[lane][i]);
    }
    fesetround(host_mode);
    for (int lane = 0; lane < VREG_LANES; lane++)
        expected[lane] = form->on_host(in[lane]);
    fesetround(FE_TONEAREST);
    op->compute(op, &files, UINT32_MAX);
    for (int lane = 0; lane < VREG_LANES; lane++) {
        uint64_t in_loop = extend(form->type, vreg_read_lane(&files, op->results[0], lane));
        compute_one_lane(op->instruction, in[lane], alone);
        REQUIRE(agree(form, expected[lane], in_loop) && alone[0] == in_loop,
                "%.*s of %" PRIx64 ", %" PRIx64 ", %" PRIx64 " is %" PRIx64
                " in the loop and %" PRIx64 " alone, not %" PRIx64,
                QUOTE(op->instruction->text), in[lane][0], in[lane][1], in[lane][2], in_loop,
                alone[0], expected[lane]);
    }
}

START_TEST(each_mode_agrees_with_the_host) {
    const Form *form = &forms[_i];
    Random random = {1};
    for (size_t mode = 0; mode < COUNT(MODES); mode++) {
        const LoweredOp *op = last_op_of(
            text_of("ld.v4.u64 {a, b, c, e}, [0]\n%s.%s.%s%s d%.*s\n",
                    opcode_name(form->opcode).text, MODES[mode].name, type_name(form->type),
                    form->opcode == OP_cvt ? text_of(".%s", type_name(form->from)) : "",
                    3 * form->sources, ", a, b, c"),
            &scratch);
        ck_assert_ptr_nonnull(op);
        for (int warp = 0; warp < WARPS; warp++)
            compare_warp(form, op, MODES[mode].of_host, &random);
    }
}
END_TEST

SUITE("rounding") {
    if (can_run(HAS_FMA ? "true" : "false", "rounding, as the processor has no fused multiply-add"))
        TEST_EACH(each_mode_agrees_with_the_host, forms);
}
