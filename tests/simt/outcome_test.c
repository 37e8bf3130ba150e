/* Runs that must end as a fault, a deadlock or at the limit, and runs that must finish. */
#include "support.h"

#define ARRAYS                                                                                     \
    "[array.x]\ntype = s32\nlength = 40\n[array.flag]\ntype = s32\nlength = "                      \
    "4\n[array.tile]\nspace = shared\nlength = 8\n"
/* The code starts on line 13. */
#define KERNEL(threads, code) ARRAYS "[kernel]\nthreads = " #threads "\ncode =\n" code
#define LOCK                                                                                       \
    " spin: atom.cas.b32 old, flag[0], 0, 1\n setp.ne.s32 p, old, 0\n @p bra spin\n ld.s32 n, "    \
    "x[0]\n add.s32 n, n, 1\n st.s32 x[0], n\n atom.exch.b32 old, flag[0], 0\n"
#define INDEPENDENT "gpu.divergence=independent"

static const struct {
    const char *text, *settings;
    Outcome outcome;
    const char *message;
} STOPS[] = {
    {KERNEL(64, " ld.s32 a, x[%tid.x]\n"), "", OUTCOME_FAULT,
     "thread 40 of block 0, line 13: x[40] is outside"},
    {KERNEL(32, " mov.s32 a, 0\n st.s32 x[%tid.x - 1], a\n"), "", OUTCOME_FAULT,
     "thread 0 of block 0, line 14: x[-1]"},
    {KERNEL(32, " ld.f32 a, tile[%tid.x]\n"), "", OUTCOME_FAULT, "thread 8 of block 0"},
    {KERNEL(1, " ld.global.s32 a, [x + 160]\n"), "", OUTCOME_FAULT,
     "the nearest array is x, with 40 elements, and this would be x[40]"},
    {KERNEL(1, " ld.global.s32 a, [x + 2]\n"), "", OUTCOME_FAULT, "misaligned"},
    {KERNEL(32, " mad.wide.u32 p, %tid.x, 1, x\n ld.global.s32 a, [p]\n"), "", OUTCOME_FAULT,
     "thread 1 of block 0"},
    {KERNEL(1, " mov.u64 p, 0\n ld.s32 a, [p]\n"), "", OUTCOME_FAULT,
     "address 0x0 is outside every array"},
    {KERNEL(1, " ld.shared.f32 a, [tile + 32]\n"), "", OUTCOME_FAULT,
     "byte 32 is outside the block's 32 bytes of shared memory"},
    {KERNEL(1, " .local .b32 t[4]\n ld.local.f32 a, [t + 16]\n"), "", OUTCOME_FAULT,
     "local memory"},
    /* The load starts in the last element of x, and ends past it. */
    {KERNEL(1, " ld.global.u64 a, [x + 152]\n"), "array.x.length=39", OUTCOME_FAULT,
     "is outside every array"},
    /* Each lane's mask names the other lane, but the two masks differ. */
    {KERNEL(2, " setp.eq.s32 p, %laneid, 0\n @p bra other\n vote.sync.any.pred q, p, 3\n exit\n "
               "other: vote.sync.any.pred q, p, 7\n"),
     INDEPENDENT, OUTCOME_DEADLOCK, "a .sync instruction of another kind or mask"},
    {KERNEL(1, " trap\n"), "", OUTCOME_FAULT, "trap"},
    {KERNEL(64, " again: add.s32 a, a, 1\n bra again\n"), "kernel.max_instructions=5000",
     OUTCOME_LIMIT, "limit of 5,000"},
    {KERNEL(1, " again: ld.s32 a, x[0]\n xor.b32 a, a, 1\n st.s32 x[0], a\n bra again\n"),
     "kernel.max_instructions=5000", OUTCOME_LIMIT, "line"},
    {KERNEL(64, " again: bra again\n"), "kernel.blocks=100", OUTCOME_DEADLOCK, "line 13"},
    {KERNEL(64, " again: bar\n xor.b32 a, a, 1\n bra again\n"), "", OUTCOME_DEADLOCK,
     "nothing changes"},
    {KERNEL(64, " setp.eq.s32 p, %warpid, 0\n again: @p bra again\n bar\n"), "", OUTCOME_DEADLOCK,
     "thread 0 of block 0, line 14"},
    {KERNEL(32, LOCK), "", OUTCOME_DEADLOCK,
     "thread 0 of its warp waits at line 16 until the loop ends, because divergence = stack"},
    {KERNEL(256, LOCK), "kernel.blocks=9 gpu.preset=gtx480", OUTCOME_DEADLOCK,
     "because divergence = stack"},
    {KERNEL(32, " setp.eq.s32 p, %laneid, 0\n @p bra b\n a: bra a\n b: bra b\n"), INDEPENDENT,
     OUTCOME_DEADLOCK, "nothing changes"},
};

START_TEST(run_stops_and_says_why) {
    Trial trial = run_text(STOPS[_i].text, STOPS[_i].settings);
    ck_assert_str_eq(OUTCOME_NAMES[sim_outcome(trial.sim)], OUTCOME_NAMES[STOPS[_i].outcome]);
    ASSERT_CONTAINS(sim_message(trial.sim), STOPS[_i].message);
    if (STOPS[_i].outcome == OUTCOME_LIMIT)
        ck_assert_int_eq(sim_instructions(trial.sim), 5000);
    trial_free(&trial);
}
END_TEST

#define WAIT_FOR_LANE_0(poll)                                                                      \
    " setp.eq.s32 first, %tid.x, 0\n @first bra set\n spin: " poll                                 \
    "\n setp.eq.s32 p, v, 0\n @p bra spin\n bra done\n set: st.s32 flag[0], 1\n done: "            \
    "red.add.s32 x[0], 1\n"

/* Each kernel ends with `count` in x[0]. */
static const struct {
    const char *text, *settings;
    int count;
} FINISHES[] = {
    {KERNEL(32, LOCK), INDEPENDENT, 32},
    {KERNEL(96, LOCK), "gpu.preset=v100 kernel.blocks=2", 192},
    {KERNEL(32, LOCK), INDEPENDENT " gpu.warp_size=64 kernel.threads=64", 64},
    {KERNEL(32, WAIT_FOR_LANE_0("ld.s32 v, flag[0]")), INDEPENDENT, 32},
    {KERNEL(32, WAIT_FOR_LANE_0("add.s32 n, n, 1\n ld.volatile.s32 v, flag[0]")), INDEPENDENT, 32},
    {KERNEL(32, WAIT_FOR_LANE_0("add.s32 n, n, 1\n ld.s32 v, flag[0]")), INDEPENDENT, 32},
    /* Lane 1 yields after two iterations that poll the same value, and its third sees the flag. */
    {KERNEL(2, " setp.eq.s32 first, %tid.x, 0\n @first bra set\n spin: add.s32 n, n, 1\n "
               "ld.volatile.s32 v, flag[0]\n setp.eq.s32 p, v, 0\n @p bra spin\n st.s32 x[0], n\n "
               "exit\n set: st.s32 flag[0], 1\n"),
     INDEPENDENT, 3},
    /* A barrier that counts the whole block does not wait for a warp that has exited. */
    {KERNEL(64, " setp.eq.s32 p, %warpid, 1\n @p exit\n bar.sync 1, 64\n red.add.s32 x[0], 1\n"),
     "", 32},
    /* A ticket lock, which must wake the lanes in one particular order. */
    {KERNEL(32, " sub.s32 t, 31, %tid.x\n spin: ld.volatile.s32 v, x[0]\n setp.ne.s32 p, v, t\n @p "
                "bra spin\n red.add.s32 x[0], 1\n"),
     INDEPENDENT, 32},
    /* Barriers count threads: each side has its own bar, and must see the other's store. */
    {KERNEL(32, " setp.lt.s32 p, %tid.x, 16\n @p bra low\n st.s32 flag[0], 1\n bar\n ld.s32 v, "
                "flag[1]\n bra done\n low: st.s32 flag[1], 1\n bar\n ld.s32 v, flag[0]\n done: "
                "red.add.s32 x[0], v\n"),
     INDEPENDENT, 32},
    /* Lanes that a lock has scattered meet again at a .sync. */
    {KERNEL(32, LOCK " vote.sync.ballot.b32 m, 1, -1\n popc.b32 m, m\n st.s32 x[0], m\n"),
     INDEPENDENT, 32},
    /* One warp spins through barriers while another counts: no deadlock. */
    {KERNEL(64,
            " setp.eq.s32 w, %warpid, 0\n again: @w add.s32 n, n, 1\n setp.eq.s32 p, n, 500\n @p "
            "st.s32 x[0], n\n bar\n ld.s32 v, x[0]\n bar\n setp.eq.s32 q, v, 0\n @q bra again\n"),
     "", 500},
    /* The first blocks wait for one that starts only much later. */
    {KERNEL(1, " setp.eq.s32 last, %ctaid.x, 1\n @last st.s32 x[0], 7\n spin: ld.s32 v, x[0]\n "
               "setp.eq.s32 p, v, 0\n @p bra spin\n"),
     "kernel.blocks=2 gpu.block_interval=9000", 7},
    {KERNEL(1, " st.s32 x[0], 2\n add.s32 a, a, 1\n"), "kernel.max_instructions=2", 2},
};

START_TEST(run_finishes) {
    Trial trial = run_text(FINISHES[_i].text, FINISHES[_i].settings);
    ck_assert_msg(sim_outcome(trial.sim) == OUTCOME_FINISHED, "%s", sim_message(trial.sim));
    ck_assert_int_eq(element(&trial, "x", 0), FINISHES[_i].count);
    trial_free(&trial);
}
END_TEST

/* Lane 0 calls `one` and lane 1 calls `two`, and each function appends its digit to x[0]. */
#define APPENDS(name, digit)                                                                       \
    " .func " #name "() { .reg .u32 %n; ld.global.u32 %n, [x]; mad.lo.u32 %n, %n, 10, " #digit     \
    "; st.global.u32 [x], %n; ret; }\n"

START_TEST(function_of_the_lowest_lane_runs_first) {
    Trial trial = run_text(
        KERNEL(2,
               APPENDS(two, 2) APPENDS(
                   one,
                   1) " .entry k() { .reg .u64 %f, %g; .reg .pred %p; setp.eq.u32 %p, %tid.x, 0;\n"
                      " mov.u64 %f, one; mov.u64 %g, two; selp.u64 %f, %f, %g, %p;\n"
                      " any: .callprototype _ (); call %f, any; }\n"),
        "");
    ck_assert_int_eq(element(&trial, "x", 0), 12);
    trial_free(&trial);
}
END_TEST

/* A cycle-by-cycle engine would need a million million steps. */
START_TEST(idle_cycles_cost_nothing) {
    Trial trial = run_text(KERNEL(32, " .rept 1000\n ld.s32 a, x[a]\n .endr\n"),
                           "memory.latency=1000000000 gpu.sms=1024");
    ck_assert_double_eq(metric(&trial, "cycles"), 1e12);
    trial_free(&trial);
}
END_TEST

SUITE("outcomes") {
    TEST_EACH(run_stops_and_says_why, STOPS);
    TEST_EACH(run_finishes, FINISHES);
    TEST(function_of_the_lowest_lane_runs_first);
    TEST(idle_cycles_cost_nothing);
}
