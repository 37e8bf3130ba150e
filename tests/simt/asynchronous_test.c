/* cp.async, mbarrier and named barriers. On the toy a load takes 20 cycles, and a shared one 8. */
#include "support.h"

#define KERNEL(threads, code)                                                                      \
    "[array.x]\ntype = u32\nlength = 64\nfill = i + 100\n[array.out]\ntype = u32\nlength = 64\n"   \
    "[array.tile]\ntype = u32\nspace = shared\nlength = 64\nfill = 7\n"                            \
    "[array.gate]\ntype = u64\nspace = shared\nlength = 1\n[kernel]\nthreads = " #threads          \
    "\ncode =\n " code "\n st.u32 out[%tid.x], d\n"
#define COPY(to, from) "cp.async.ca.shared.global [tile + " #to "], [x + " #from "], 4\n "
#define COMMIT "cp.async.commit_group\n "
#define INIT(count)                                                                                \
    "setp.eq.u32 first, %tid.x, 0\n @first mbarrier.init.shared.b64 [gate], " #count "\n bar\n "
#define BULK(bytes)                                                                                \
    "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile + 16], [x + "         \
    "32], " #bytes ", [gate]\n "
#define EXPECT(bytes) "mbarrier.arrive.expect_tx.shared.b64 _, [gate], " #bytes "\n "
#define FIRST_PHASE "mbarrier.test_wait.parity.shared.b64 p, [gate], 0"
#define FLAG "\n selp.u32 d, 1, 0, p"

static const struct {
    const char *text;
    uint32_t value; /* in thread 0 */
} VALUES[] = {
    {KERNEL(1, "cp.async.cg.shared.global [tile + 16], [x + 32], 16\n cp.async.wait_all\n ld.u32 "
               "d, tile[7]"),
     111},
    {KERNEL(1,
            "cp.async.ca.shared.global [tile], [x], 8, 4\n cp.async.wait_all\n ld.u32 d, tile[1]"),
     0},
    {KERNEL(1,
            "cp.async.ca.shared.global [tile], [x], 8, 5\n cp.async.wait_all\n ld.u32 d, tile[1]"),
     101},
    /* What is not read need not exist. */
    {KERNEL(1, "cp.async.cg.shared.global [tile], [x + 4096], 16, 0\n cp.async.wait_all\n ld.u32 "
               "d, tile[3]"),
     0},
    {KERNEL(
         1,
         "setp.eq.u32 p, 0, 0\n cp.async.ca.shared.global [tile], [x], 4, p\n ld.u32 d, tile[0]"),
     0},
    {KERNEL(1, "cp.async.ca.shared.global.L2::cache_hint [tile], [x], 4, 0\n ld.u32 d, tile[0]"),
     100},
    {KERNEL(1, INIT(2) "mbarrier.arrive.shared.b64 s, [gate]\n mbarrier.test_wait.shared.b64 p, "
                       "[gate], s" FLAG),
     0},
    {KERNEL(2, INIT(2) "mbarrier.arrive.shared.b64 s, [gate]\n mbarrier.test_wait.shared.b64 p, "
                       "[gate], s" FLAG),
     1},
    {KERNEL(1, INIT(5) "mbarrier.arrive.noComplete.shared.b64 s, [gate], 2\n "
                       "mbarrier.arrive.noComplete.shared.b64 s, [gate], 1\n "
                       "mbarrier.pending_count.b64 d, s"),
     3},
    /* Before the first phase ends, the one before it counts as complete. */
    {KERNEL(1, INIT(1) "mbarrier.test_wait.parity.shared.b64 p, [gate], 1" FLAG), 1},
    {KERNEL(1, INIT(1) "mbarrier.try_wait.parity.shared.b64 p, [gate], 0" FLAG), 0},
    /* After one of two has dropped out, one arrival ends a phase. */
    {KERNEL(
         1,
         INIT(
             2) "mbarrier.arrive_drop.shared.b64 _, [gate]\n mbarrier.arrive.shared.b64 _, [gate]\n"
                " mbarrier.arrive.shared.b64 s, [gate]\n mbarrier.test_wait.shared.b64 p, [gate], "
                "s" FLAG),
     1},
    {KERNEL(1, INIT(1) "cp.async.mbarrier.arrive.shared.b64 [gate]\n "
                       "mbarrier.test_wait.parity.shared.b64 p, [gate], 0" FLAG),
     0},
    {KERNEL(1, INIT(1) "cp.async.mbarrier.arrive.noinc.shared.b64 [gate]\n "
                       "mbarrier.test_wait.parity.shared.b64 p, [gate], 0" FLAG),
     1},
    /* Its last word goes from x[8 + 15] to tile[4 + 15]. */
    {KERNEL(1, INIT(1) BULK(64) "ld.u32 a, tile[19]\n ld.u32 b, tile[20]\n add.u32 d, a, b"),
     123 + 7},
    {KERNEL(1,
            "cp.async.bulk.global.shared::cta.bulk_group [x + 16], [tile], 32\n ld.u32 d, x[11]"),
     7},
    /* A phase ends when all have arrived and all the expected bytes are in, in either order. */
    {KERNEL(1, INIT(1) EXPECT(64) BULK(48) FIRST_PHASE FLAG), 0},
    {KERNEL(1, INIT(1) EXPECT(64) BULK(48) BULK(16) FIRST_PHASE FLAG), 1},
    {KERNEL(1, INIT(1) BULK(64) EXPECT(64) FIRST_PHASE FLAG), 1},
    {KERNEL(1, INIT(1) BULK(64) "mbarrier.expect_tx.shared.b64 [gate], 64\n " FIRST_PHASE FLAG), 0},
    /* Each half of the warp elects one lane, and tells all its lanes which. */
    {KERNEL(
         32,
         "setp.lt.u32 low, %laneid, 16\n selp.u32 half, 0xffff, 0xffff0000, low\n elect.sync l|p, "
         "half\n"
         " vote.sync.ballot.b32 v, p, -1\n shfl.sync.idx.b32 l, l, 31, 31, -1\n add.u32 d, v, l"),
     0x10001 + 16},
    /* The second warp stores before it arrives, and the first waits for that. */
    {KERNEL(
         64,
         INIT(64) "setp.eq.u32 last, %tid.x, 63\n @last ld.u32 v, x[9]\n @last st.u32 tile[0], v\n"
                  " mbarrier.arrive.shared.b64 s, [gate]\n wait: mbarrier.test_wait.shared.b64 p, "
                  "[gate], s\n"
                  " @!p bra wait\n ld.u32 d, tile[0]"),
     109},
};

START_TEST(instruction_gives_the_defined_value) {
    Trial trial = run_text(VALUES[_i].text, "");
    ck_assert_msg(sim_outcome(trial.sim) == OUTCOME_FINISHED, "%s", sim_message(trial.sim));
    ck_assert_uint_eq(element(&trial, "out", 0), VALUES[_i].value);
    trial_free(&trial);
}
END_TEST

/* A copy holds the lsu for two cycles, one for each memory. The groups here leave in cycles 0
 * and 2. `issues` is the cycle of the mov. */
#define TWO_GROUPS COPY(0, 0) COMMIT COPY(4, 128) COMMIT
static const struct {
    const char *text;
    int issues;
} WAITS[] = {
    {KERNEL(1, TWO_GROUPS "cp.async.wait_group 2\n mov.u32 d, %clock"), 5},
    {KERNEL(1, TWO_GROUPS "cp.async.wait_group 1\n mov.u32 d, %clock"), 0 + 20 + 1},
    {KERNEL(1, TWO_GROUPS "cp.async.wait_group 0\n mov.u32 d, %clock"), 2 + 20 + 1},
    {KERNEL(1, TWO_GROUPS COMMIT "cp.async.wait_group 1\n mov.u32 d, %clock"), 2 + 20 + 1},
    {KERNEL(1, COPY(0, 0) "cp.async.wait_group 0\n mov.u32 d, %clock"), 2},
    {KERNEL(1, COPY(0, 0) "cp.async.wait_all\n mov.u32 d, %clock"), 20 + 1},
    {KERNEL(1,
            "mbarrier.init.shared.b64 [gate], 1\n " COPY(
                0, 0) "cp.async.mbarrier.arrive.noinc.shared.b64 [gate]\n"
                      " mbarrier.test_wait.parity.shared.b64 p, [gate], 0\n @p mov.u32 d, %clock"),
     1 + 20},
    {KERNEL(1, "mbarrier.init.shared.b64 [gate], 1\n " BULK(64) EXPECT(64) FIRST_PHASE
            "\n @p mov.u32 d, %clock"),
     1 + 20},
};

START_TEST(wait_lasts_until_its_copies_arrive) {
    Trial trial = run_text(WAITS[_i].text, "");
    ck_assert_uint_eq(element(&trial, "out", 0), WAITS[_i].issues);
    trial_free(&trial);
}
END_TEST

static const struct {
    const char *text, *settings, *message;
} STOPS[] = {
    {KERNEL(1, "cp.async.cg.shared.global [tile], [x + 8], 16\n mov.u32 d, 0"), "",
     "not a multiple of 16"},
    {KERNEL(1, COPY(0, 256) "mov.u32 d, 0"), "", "this would be x[64]"},
    {KERNEL(1, INIT(1) BULK(240) "mov.u32 d, 0"), "", "this would be x[64]"},
    {KERNEL(1, INIT(1) BULK(24) "mov.u32 d, 0"), "", "a multiple of 16 bytes, not 24"},
    {"[kernel]\ncode = .entry k() { bra on; on: barrier.cluster.arrive; }", "",
     "does not model block clusters"},
    {KERNEL(1, "mbarrier.arrive.shared.b64 s, [gate]\n mov.u32 d, 0"), "", "no mbarrier.init"},
    {KERNEL(1, INIT(2) "mbarrier.arrive.shared.b64 s, [gate]\n wait: mbarrier.test_wait.shared.b64 "
                       "p, [gate], s\n @!p bra wait" FLAG),
     "", "nothing changes"},
    {KERNEL(64, "bar.sync 1, 96\n mov.u32 d, 0"), "", "for 96 threads, of which 64 have come"},
    {KERNEL(64, "setp.eq.u32 first, %tid.x, 0\n @!first bra skip\n red.add.u32 out[1], 1\n"
                " wait: ld.volatile.u32 d, out[1]\n setp.lt.u32 p, d, %nctaid.x\n @p bra wait\n "
                "skip: bar"),
     "kernel.blocks=5 limits.blocks=4", "1 of the grid's 5 blocks cannot start"},
};

START_TEST(run_stops_and_says_why) {
    Trial trial = run_text(STOPS[_i].text, STOPS[_i].settings);
    ASSERT_CONTAINS(sim_message(trial.sim), STOPS[_i].message);
    trial_free(&trial);
}
END_TEST

SUITE("asynchronous") {
    TEST_EACH(instruction_gives_the_defined_value, VALUES);
    TEST_EACH(wait_lasts_until_its_copies_arrive, WAITS);
    TEST_EACH(run_stops_and_says_why, STOPS);
}
