/* The tensor cores. Where each lane's elements lie is written here as the PTX ISA gives it, shape
 * by shape, and the products are worked out with plain loops. */
#include "support.h"

typedef struct {
    const char *type;
    int count;             /* of a lane's elements */
    const char *row, *col; /* of element e, with g = lane / 4 and t = lane % 4 */
} FragmentLayout;

#define C_16_8(type)                                                                               \
    { type, 4, "g + 8 * (e / 2)", "2 * t + e % 2" }
#define C_8_8(type)                                                                                \
    { type, 2, "g", "2 * t + e" }
/* Volta's four products lie one below the other. */
#define QUAD "8 * (g % 4) + 4 * (g / 4) + "

/* clang-format off */
static const struct {
    const char *mnemonic;
    int k;
    FragmentLayout a, b, c; /* B's row is its column here */
} PRODUCTS[] = {
    {"m16n8k16.row.col.f32.f16.f16.f32", 16,
     {"f16", 8, "g + 8 * (e / 2 % 2)", "2 * t + e % 2 + 8 * (e / 4)"},
     {"f16", 4, "g", "2 * t + e % 2 + 8 * (e / 2)"}, C_16_8("f32")},
    {"m16n8k16.row.col.f32.bf16.bf16.f32", 16,
     {"bf16", 8, "g + 8 * (e / 2 % 2)", "2 * t + e % 2 + 8 * (e / 4)"},
     {"bf16", 4, "g", "2 * t + e % 2 + 8 * (e / 2)"}, C_16_8("f32")},
    {"m16n8k8.row.col.f16.f16.f16.f16", 8,
     {"f16", 4, "g + 8 * (e / 2)", "2 * t + e % 2"}, {"f16", 2, "g", "2 * t + e"}, C_16_8("f16")},
    {"m16n8k4.row.col.f32.tf32.tf32.f32", 4,
     {"f32", 2, "g + 8 * e", "t"}, {"f32", 1, "g", "t"}, C_16_8("f32")},
    {"m16n8k8.row.col.f32.tf32.tf32.f32", 8,
     {"f32", 4, "g + 8 * (e % 2)", "t + 4 * (e / 2)"}, {"f32", 2, "g", "t + 4 * e"}, C_16_8("f32")},
    {"m8n8k4.row.col.f64.f64.f64.f64", 4, {"f64", 1, "g", "t"}, {"f64", 1, "g", "t"}, C_8_8("f64")},
    {"m8n8k16.row.col.s32.s8.s8.s32", 16,
     {"s8", 4, "g", "4 * t + e"}, {"s8", 4, "g", "4 * t + e"}, C_8_8("s32")},
    {"m16n8k16.row.col.s32.s8.s8.s32", 16,
     {"s8", 8, "g + 8 * (e / 4)", "4 * t + e % 4"}, {"s8", 4, "g", "4 * t + e"}, C_16_8("s32")},
    {"m16n8k32.row.col.satfinite.s32.s8.s8.s32", 32,
     {"s8", 16, "g + 8 * (e / 4 % 2)", "4 * t + e % 4 + 16 * (e / 8)"},
     {"s8", 8, "g", "4 * t + e % 4 + 16 * (e / 4)"}, C_16_8("s32")},
    {"m8n8k4.row.col.f16.f16.f16.f16", 4,
     {"f16", 4, QUAD "t", "e"}, {"f16", 4, QUAD "t", "e"}, {"f16", 8, QUAD "t", "e"}},
    {"m8n8k4.col.row.f32.f16.f16.f32", 4,
     {"f16", 4, QUAD "e", "t"}, {"f16", 4, QUAD "e", "t"},
     {"f32", 8, QUAD "(t & 1) + (e & 2)", "(e & 4) + (t & 2) + (e & 1)"}},
};
/* clang-format on */

/* Small, so that every type holds the sums exactly, and with no symmetry. */
static int value_at(int matrix, int row, int column) {
    return (row * 7 + column * (3 + 2 * matrix) + row * column + matrix) % 9 - 4;
}

typedef struct {
    const char *formula;
    int lane, element, value;
} Placing;

static void evaluate(ErrorContext *errors, void *context) {
    Placing *at = context;
    Names names = {0};
    names_set(&names, &scratch, span_literal("g"), at->lane / 4);
    names_set(&names, &scratch, span_literal("t"), at->lane % 4);
    names_set(&names, &scratch, span_literal("e"), at->element);
    at->value = (int)expr_integer(errors, span_literal(at->formula), &names);
}

static int place(const char *formula, const FragmentLayout *layout, int index) {
    Placing at = {formula, index / layout->count, index % layout->count, 0};
    Error error;
    REQUIRE(error_try(&scratch, &error, evaluate, &at), "%s", error.message);
    return at.value;
}

/* An array that holds each lane's fragment, code to move it, and its list of registers. */
typedef struct {
    char *array, *code, *list;
} Pieces;

static Pieces pieces_of(char name, const FragmentLayout *layout, int matrix, bool stores) {
    int bytes = type_bytes(type_named(span_literal(layout->type))), size = MAX(bytes, 4);
    Pieces made = {text_of("[array.%c]\ntype = %s\nvalues = ", name, layout->type),
                   text_of(" mad.wide.u32 p, %%laneid, %d, %c\n", layout->count * bytes, name),
                   "{"};
    for (int i = 0; i < 32 * layout->count; i++)
        made.array =
            text_of("%s%d%s", made.array,
                    value_at(matrix, place(layout->row, layout, i), place(layout->col, layout, i)),
                    i + 1 < 32 * layout->count ? ", " : "\n");
    for (int i = 0; i * size < layout->count * bytes; i++) {
        made.code = text_of(stores ? "%1$s st.global.b%2$d [p + %5$d], %3$c%4$d\n"
                                   : "%s ld.global.b%d %c%d, [p + %d]\n",
                            made.code, 8 * size, name, i, i * size);
        made.list = text_of("%s%s%c%d", made.list, i ? ", " : "", name, i);
    }
    made.list = text_of("%s}", made.list);
    return made;
}

static double number_in(const Trial *trial, const char *array, int index) {
    return metric(trial, text_of("array.%s[%d]", array, index));
}

START_TEST(mma_multiplies_as_the_isa_lays_out) {
    const FragmentLayout *sums = &PRODUCTS[_i].c;
    Pieces a = pieces_of('a', &PRODUCTS[_i].a, 0, false),
           b = pieces_of('b', &PRODUCTS[_i].b, 1, false), c = pieces_of('c', sums, 2, false),
           d = pieces_of('d', sums, 3, true);
    Trial trial = run_text(
        text_of(
            "%s%s%s%s[kernel]\nthreads = 32\ncode =\n%s%s%s mma.sync.aligned.%s %s, %s, %s, %s\n%s",
            a.array, b.array, c.array, d.array, a.code, b.code, c.code, PRODUCTS[_i].mnemonic,
            d.list, a.list, b.list, c.list, d.code),
        "");
    for (int i = 0; i < 32 * sums->count; i++) {
        int row = place(sums->row, sums, i), column = place(sums->col, sums, i);
        int sum = value_at(2, row, column), first_of_b = sums->count == 8 ? row / 8 * 8 : 0;
        for (int k = 0; k < PRODUCTS[_i].k; k++)
            sum += value_at(0, row, k) * value_at(1, first_of_b + column, k);
        REQUIRE(number_in(&trial, "d", i) == sum, "%s: element %d", PRODUCTS[_i].mnemonic, i);
    }
    trial_free(&trial);
}
END_TEST

static const struct {
    int m, n, k;
    const char *factor, *stored, *sum, *types;
    int a, b, c; /* registers */
} WMMA[] = {
    {16, 16, 16, "f16", "f16", "f32", "f32.f32", 8, 8, 8},
    {32, 8, 16, "f16", "f16", "f16", "f16.f16", 8, 8, 4},
    {8, 32, 16, "bf16", "bf16", "f32", "f32.bf16.bf16.f32", 2, 8, 8},
    {16, 16, 8, "tf32", "f32", "f32", "f32.tf32.tf32.f32", 4, 4, 8},
    {8, 32, 16, "s8", "s8", "s32", "s32.s8.s8.s32", 1, 4, 8},
    {8, 8, 4, "f64", "f64", "f64", "f64.f64.f64.f64", 1, 1, 2},
};

static char *registers(char name, int count) {
    char *list = text_of("{%c0", name);
    for (int i = 1; i < count; i++)
        list = text_of("%s, %c%d", list, name, i);
    return text_of("%s}", list);
}

/* Each matrix is a corner of one with lines of 48 elements. */
START_TEST(wmma_multiplies_matrices_of_either_layout) {
    enum { STRIDE = 48 };
    for (int by_columns = 0; by_columns < 4; by_columns++) {
        const char *first = by_columns & 1 ? "col" : "row",
                   *second = by_columns & 2 ? "col" : "row",
                   *shape = text_of("m%dn%dk%d", WMMA[_i].m, WMMA[_i].n, WMMA[_i].k);
        char *a = registers('a', WMMA[_i].a), *b = registers('b', WMMA[_i].b),
             *c = registers('c', WMMA[_i].c);
        const char *arrays =
            text_of("[array.x]\ntype = %1$s\nlength = 1536\nfill = i * i %% 7 - 3\n"
                    "[array.y]\ntype = %1$s\nlength = 1536\nfill = i * i %% 11 - 5\n"
                    "[array.z]\ntype = %2$s\nlength = 1536\nfill = i %% 13\n",
                    WMMA[_i].stored, WMMA[_i].sum);
        const char *code =
            text_of(" wmma.load.a.sync.aligned.%4$s.%6$s.global.%3$s %7$s, [x], 48\n"
                    " wmma.load.b.sync.aligned.%5$s.%6$s.%3$s %8$s, [y], 48\n"
                    " wmma.load.c.sync.aligned.%4$s.%6$s.%2$s %9$s, [z], 48\n"
                    " wmma.mma.sync.aligned.%4$s.%5$s.%6$s.%1$s %9$s, %7$s, %8$s, %9$s\n"
                    " wmma.store.d.sync.aligned.%5$s.%6$s.%2$s [z], %9$s, 48\n",
                    WMMA[_i].types, WMMA[_i].sum, WMMA[_i].factor, first, second, shape, a, b, c);
        Trial trial = run_text(text_of("%s[kernel]\nthreads = 32\ncode =\n%s", arrays, code), "");
        REQUIRE(sim_outcome(trial.sim) == OUTCOME_FINISHED, "%s", sim_message(trial.sim));
        for (int i = 0; i < WMMA[_i].m * WMMA[_i].n; i++) {
#define AT(flag, row, column)                                                                      \
    (by_columns & (flag) ? (column)*STRIDE + (row) : (row)*STRIDE + (column))
            int row = i / WMMA[_i].n, column = i % WMMA[_i].n, sum = AT(1, row, column) % 13;
            for (int k = 0; k < WMMA[_i].k; k++)
                sum += (AT(1, row, k) * AT(1, row, k) % 7 - 3) *
                       (AT(2, k, column) * AT(2, k, column) % 11 - 5);
            REQUIRE(number_in(&trial, "z", AT(2, row, column)) == sum, "%s %s %s: %d", shape, first,
                    second, i);
        }
        trial_free(&trial);
    }
}
END_TEST

/* Row r of the tiles starts at element 16 r of an array that counts up. */
#define TILES(code)                                                                                \
    "[array.tile]\ntype = u16\nspace = shared\nlength = 512\nfill = i\n[array.out]\ntype = u32\n"  \
    "length = 32\n[kernel]\nthreads = 32\ncode =\n mad.u32 p, %laneid, 32, tile\n " code           \
    "\n st.u32 out[%laneid], d\n"
#define PAIR(low, high) ((high) << 16 | (low))

/* In lane 9, which has row 2 and columns 2 and 3. */
static const struct {
    const char *text;
    uint32_t value;
} IN_LANE_9[] = {
    {TILES("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {d}, [p]"), PAIR(34, 35)},
    {TILES("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {a, b, c, d}, [p + 16]"), PAIR(426, 427)},
    {TILES("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {a, d}, [p]"), PAIR(162, 178)},
    {TILES("ldmatrix.sync.aligned.m8n8.x1.shared.b16 a, [p]\n "
           "movmatrix.sync.aligned.m8n8.trans.b16 d, a"),
     PAIR(34, 50)},
    {TILES("stmatrix.sync.aligned.m8n8.x2.shared.b16 [p], {0, %laneid}\n ld.shared.u32 d, [p + 8]"),
     6},
    /* 32 products of 15 and -8; of 255 and 255, past the largest sum; and 128 bits that differ. */
    {TILES("mma.sync.aligned.m8n8k32.row.col.s32.u4.s4.s32 {d, e}, {-1}, {0x88888888}, {0, 0}"),
     (uint32_t)-3840},
    {TILES("mma.sync.aligned.m8n8k16.row.col.satfinite.s32.u8.u8.s32 {d, e}, {-1}, {-1}, "
           "{0x7fffff00, 0}"),
     INT32_MAX},
    {TILES("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {d, e}, {-1}, {-1}, {0x7fffff00, 0}"),
     0x7fffff00U + 16 * 65025},
    {TILES("mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {d, e}, {-1}, {0xff}, {1, 0}"),
     97},
    /* tf32 drops the last 13 bits of 1 + 2^-11. */
    {TILES("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {d, e, f, g}, {0x3f801000, 0}, "
           "{0x3f800000}, {0, 0, 0, 0}"),
     0x40800000},
};

START_TEST(lane_holds_its_part) {
    Trial trial = run_text(IN_LANE_9[_i].text, "");
    ck_assert_uint_eq(element(&trial, "out", 9), IN_LANE_9[_i].value);
    trial_free(&trial);
}
END_TEST

#define MMA(d)                                                                                     \
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {" d "0, " d "1, " d "2, " d                \
    "3}, {0, 0, 0, 0}, {0, 0}, {0, 0, 0, 0}"

/* 2,048 multiply-adds hold one of the A100's tensor cores, which does 256 a cycle, for 8 cycles. */
START_TEST(product_holds_the_tensor_unit) {
    Trial trial = run_text(
        "[gpu]\npreset = a100\n[kernel]\nthreads = 32\ncode =\n " MMA("a") "\n " MMA("b") "\n", "");
    ck_assert_double_eq(metric(&trial, "cycles"), 8 + 26);
    ck_assert_double_eq(metric(&trial, "flops.tensor"), 2 * 2 * 2048);
    trial_free(&trial);
}
END_TEST

START_TEST(product_needs_the_whole_warp) {
    Trial trial = run_text("[kernel]\nthreads = 16\ncode = " MMA("a") "\n", "");
    ASSERT_CONTAINS(sim_message(trial.sim),
                    "all 32 lanes of a warp must run mma together, and here 16 do");
    trial_free(&trial);
}
END_TEST

SUITE("tensor") {
    TEST_EACH(mma_multiplies_as_the_isa_lays_out, PRODUCTS);
    TEST_EACH(wmma_multiplies_matrices_of_either_layout, WMMA);
    TEST_EACH(lane_holds_its_part, IN_LANE_9);
    TEST(product_holds_the_tensor_unit);
    TEST(product_needs_the_whole_warp);
}
