/* Instructions that work on a whole warp at once must give each lane what it would get alone. */
#include "support.h"

/* Word i of x and of tile holds i. Each kernel leaves a lane's result in r. */
#define KERNEL(code)                                                                               \
    "[array.x]\ntype = s32\nlength = 256\nfill = i\n[array.tile]\nspace = shared\ntype = s32\n"    \
    "length = 256\n[array.out]\ntype = s32\nlength = 64\n[kernel]\nthreads = 64\ncode =\n"         \
    " mov.u32 t, %tid.x\n st.s32 tile[t], t\n add.s32 r, t, 64\n st.s32 tile[r], r\n bar\n"        \
    " mov.s32 r, 0\n" code " st.s32 out[t], r\n"
#define HALF_MASK " setp.lt.u32 low, %laneid, 16\n selp.b32 mask, 0xffff, 0xffff0000, low\n"

static const int THREADS[] = {0, 5, 17, 63};

static const struct {
    const char *text;
    int results[COUNT(THREADS)];
} CASES[] = {
    /* Each half of a warp has its own member mask. */
    {KERNEL(HALF_MASK " redux.sync.add.s32 r, t, mask\n"), {120, 120, 376, 888}},
    {KERNEL(HALF_MASK " setp.ge.u32 p, %laneid, 12\n vote.sync.ballot.b32 r, p, mask\n"),
     {0xf000, 0xf000, -0x10000, -0x10000}},
    {KERNEL(HALF_MASK " and.b32 a, t, 3\n match.any.sync.b32 r, a, mask\n"),
     {0x1111, 0x2222, 0x22220000, -0x77780000}},
    /* The values differ only in their upper halves. */
    {KERNEL(" and.b32 a, t, 1\n cvt.u64.u32 w, a\n shl.b64 w, w, 32\n"
            " match.any.sync.b64 r, w, -1\n"),
     {0x55555555, -0x55555556, -0x55555556, -0x55555556}},
    /* A shuffle overwrites the register that names its lanes. */
    {KERNEL(" sub.s32 r, 31, %laneid\n shfl.sync.idx.b32 r, t, r, 31, -1\n"), {31, 26, 14, 32}},
    /* The lowest byte of word 128 + t is negative. */
    {KERNEL(" mad.wide.u32 a, t, 4, x\n ld.global.s8 r, [a + 512]\n"), {-128, -123, -111, -65}},
    {KERNEL(" mad.wide.u32 a, t, 4, x\n st.global.u8 [a + 1], t\n ld.global.u16 r, [a]\n"),
     {0, 0x505, 0x1111, 0x3f3f}},
    /* Eight lanes add to each word, the lowest lane first. */
    {KERNEL(" shr.u32 a, t, 3\n atom.add.s32 r, tile[a], 10\n"), {0, 50, 12, 77}},
    /* Loads from one register, which changes its pattern between them. */
    {KERNEL(" mad.lo.u32 a, t, 4, tile\n ld.shared.s32 b, [a]\n ld.shared.s32 c, [a + 4]\n"
            " mad.lo.u32 a, t, 8, tile\n ld.shared.s32 d, [a + 4]\n add.s32 r, b, c\n"
            " add.s32 r, r, d\n"),
     {2, 22, 70, 254}},
    /* The first load overwrites the address of the second. */
    {KERNEL(" mad.lo.u32 a, t, 4, tile\n shl.b32 b, t, 3\n st.shared.u32 [a + 512], b\n"
            " ld.shared.u32 a, [a + 512]\n ld.shared.s32 r, [a]\n"),
     {0, 10, 34, 126}},
    /* A loop goes back to the second load, with a new pattern in the register. */
    {KERNEL(" mad.lo.u32 a, t, 4, tile\n ld.shared.s32 b, [a]\n again: ld.shared.s32 c, [a + 4]\n"
            " add.s32 r, r, c\n mad.lo.u32 a, t, 8, tile\n add.s32 n, n, 1\n setp.lt.s32 p, n, 2\n"
            " @p bra again\n"),
     {2, 17, 53, 191}},
};

START_TEST(each_lane_gets_its_own_result) {
    Trial trial = run_text(CASES[_i].text, "");
    for (size_t i = 0; i < COUNT(THREADS); i++)
        ck_assert_int_eq((int32_t)element(&trial, "out", THREADS[i]), CASES[_i].results[i]);
    trial_free(&trial);
}
END_TEST

SUITE("lanes") {
    TEST_EACH(each_lane_gets_its_own_result, CASES);
}
