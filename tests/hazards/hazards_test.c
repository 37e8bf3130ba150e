/* The hazard checker: small cases of each rule, and real kernels with and without their barriers.
 */
#include "support.h"

#include <jansson.h>

#define ARRAYS                                                                                     \
    "[gpu]\ndivergence = independent\n[array.g]\ntype = s32\nlength = 256\n[array.flag]\ntype = "  \
    "s32\nlength = 4\n"                                                                            \
    "[array.s]\ntype = s32\nspace = shared\nlength = 128\n[array.c]\ntype = u8\nlength = 256\n"    \
    "[kernel]\nthreads = 64\ncode =\n setp.eq.s32 first, %tid.x, 0\n setp.eq.s32 low, %warpid, "   \
    "0\n setp.eq.s32 early, %ctaid.x, 0\n"
#define SWAP(sync, distance)                                                                       \
    " st.s32 s[%tid.x], %tid.x\n " sync "\n xor.b32 i, %tid.x, " #distance "\n ld.s32 a, s[i]\n"
#define PASS_ON(fence, signal)                                                                     \
    " @!first exit\n @!early bra wait\n st.s32 g[0], 5\n " fence "\n " signal "\n exit\n"          \
    " wait: ld.volatile.s32 f, flag[0]\n setp.eq.s32 p, f, 0\n @p bra wait\n ld.s32 a, g[0]\n"
#define LOCKED(fence)                                                                              \
    " spin: atom.cas.b32 o, flag[0], 0, 1\n setp.ne.s32 p, o, 0\n @p bra spin\n ld.s32 n, g[0]\n " \
    "add.s32 n, n, 1\n"                                                                            \
    " st.s32 g[0], n\n " fence "\n atom.exch.b32 o, flag[0], 0\n"
#define COPY(wait)                                                                                 \
    " mad.wide.u32 from, %tid.x, 4, g\n mad.u32 to, %tid.x, 4, s\n cp.async.ca.shared.global "     \
    "[to], [from], 4\n"                                                                            \
    " cp.async.commit_group\n " wait "\n bar\n xor.b32 i, %tid.x, 32\n ld.s32 a, s[i]\n"
/* The threads that `arrives` selects meet at an mbarrier in the last words of s. */
#define MEET(count, arrives)                                                                       \
    " add.u32 m, s, 504\n @first mbarrier.init.shared.b64 [m], " #count "\n bar\n"                 \
    " setp.ne.s32 most, %tid.x, 40\n st.s32 s[%tid.x], %tid.x\n " arrives                          \
    " mbarrier.arrive.shared.b64 t, [m]\n"                                                         \
    " wait: mbarrier.test_wait.parity.shared.b64 p, [m], 0\n @!p bra wait\n xor.b32 i, %tid.x, "   \
    "32\n ld.s32 a, s[i]\n"
/* Each thread writes its element and then counts itself. Then it reads its neighbour's. */
#define COUNT_AND_READ(wait)                                                                       \
    " st.s32 s[%tid.x], %tid.x\n atom.acq_rel.gpu.add.s32 n, flag[0], 1\n " wait                   \
    "\n xor.b32 i, %tid.x, 1\n ld.s32 a, s[i]\n"
/* The lanes of the first warp write, and then take turns at a counter. */
#define TAKE_TURNS(rest)                                                                           \
    " @low st.s32 s[%tid.x], %tid.x\n @low atom.acq_rel.gpu.add.s32 n, flag[0], 1\n" rest
/* Thread 9 passes on what it knows after its turn, and the second warp reads an element. */
#define TURN_PASSED_ON(element)                                                                    \
    TAKE_TURNS(" setp.eq.s32 p, %tid.x, 9\n @p st.release.gpu.s32 flag[1], 1\n @low exit\n"        \
               " wait: ld.acquire.gpu.s32 n, flag[1]\n setp.eq.s32 p, n, 0\n @p bra wait\n"        \
               " ld.s32 a, s[" #element "]\n")
/* Every thread of block 0 writes and counts itself, and block 1 reads when all have done so. */
#define ALL_SIGNAL(fence)                                                                          \
    " @!early bra wait\n st.s32 g[%tid.x], 5\n " fence "\n red.add.s32 flag[0], 1\n exit\n"        \
    " wait: ld.volatile.s32 f, flag[0]\n setp.lt.s32 p, f, 64\n @p bra wait\n ld.s32 a, "          \
    "g[%tid.x]\n"
/* One thread copies 64 bytes into s in bulk, with an mbarrier in the last words of s. */
#define BULK_IN(wait)                                                                              \
    " @!first exit\n add.u32 m, s, 504\n mbarrier.init.shared.b64 [m], 1\n"                        \
    " mbarrier.arrive.expect_tx.shared.b64 t, [m], 64\n"                                           \
    " cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [g], 64, [m]\n " wait \
    "\n ld.s32 a, s[9]\n"
#define BULK_OUT(wait)                                                                             \
    " @!first exit\n cp.async.bulk.global.shared::cta.bulk_group [g], [s], 64\n"                   \
    " cp.async.bulk.commit_group\n " wait "\n st.s32 s[9], 1\n"
/* One thread of each block waits until the flag is 0, sets it, and later stores `last` there. */
#define TEST_AND_SET(last)                                                                         \
    " @!first exit\n wait: ld.volatile.s32 f, flag[0]\n setp.ne.s32 p, f, 0\n @p bra wait\n"       \
    " st.volatile.s32 flag[0], 1\n membar.gl\n " last "\n"
#define NOTHING "mov.s32 nothing, 0"
#define TWO "kernel.blocks=2"

static const struct {
    const char *code, *settings, *kind, *words; /* no kind for a clean kernel */
} CASES[] = {
    {SWAP("bar", 32), "", NULL, NULL},
    {SWAP("bar.warp.sync -1", 1), "", NULL, NULL},
    {SWAP("bar.warp.sync -1", 32), "", "race", "no __syncthreads() between"},
    {SWAP(NOTHING, 1), "", "race", "no __syncwarp() between"},
    {SWAP(NOTHING, 1), "gpu.divergence=stack", NULL, NULL},
    {SWAP("bar.sync 1, 64", 32), "", NULL, NULL},
    {SWAP("add.s32 b, %warpid, 1\n bar.sync b, 32", 32), "", "race", "s["},
    {SWAP("and.b32 h, %laneid, 16\n shl.b32 m, 0xffff, h\n bar.warp.sync m", 8), "", NULL, NULL},
    {SWAP("and.b32 h, %laneid, 16\n shl.b32 m, 0xffff, h\n bar.warp.sync m", 16), "", "race", "s["},
    {" @low st.s32 s[%laneid], 1\n @low bar.arrive 1, 64\n @!low bar.sync 1, 64\n @!low ld.s32 a, "
     "s[%laneid]\n",
     "", NULL, NULL},
    {" @!low st.s32 s[%laneid], 1\n @low bar.arrive 1, 64\n @!low bar.sync 1, 64\n @low ld.s32 a, "
     "s[%laneid]\n",
     "", "race", "s["},
    {" st.volatile.s32 s[0], %tid.x\n", "", "race", "s[0]"},
    {" st.volatile.s32 g[0], %tid.x\n red.add.s32 g[0], 1\n", TWO, NULL, NULL},
    {" st.u8 c[%tid.x], %tid.x\n", "", NULL, NULL},
    {" st.s32 g[0], 1\n", TWO, "note", "same value"},
    {" @first st.s32 g[0], %ctaid.x\n", TWO, "race", "two blocks"},
    {" red.add.s32 g[0], 1\n @first ld.s32 a, g[0]\n", "", "race", "atomically updates"},
    {PASS_ON("membar.gl", "st.volatile.s32 flag[0], 1"), TWO, NULL, NULL},
    {PASS_ON(NOTHING, "st.release.gpu.s32 flag[0], 1"), TWO, NULL, NULL},
    {PASS_ON(NOTHING, "st.volatile.s32 flag[0], 1"), TWO, "race", "__threadfence()"},
    {PASS_ON("membar.cta", "st.volatile.s32 flag[0], 1"), TWO, "race", "g[0]"},
    {LOCKED("membar.gl"), TWO, NULL, NULL},
    {LOCKED(NOTHING), TWO, "race", "before the lock is released"},
    {" ld.s32 a, s[0]\n and.b32 h, %laneid, 16\n shl.b32 m, 0xffff, h\n bar.warp.sync m\n @first "
     "st.s32 s[0], 1\n",
     "kernel.threads=32", "race", "s[0]"},
    {" red.cta.add.s32 g[0], 1\n", "", NULL, NULL},
    {" red.cta.add.s32 g[0], 1\n", TWO, "race", "scope of a block"},
    {" ld.volatile.s32 a, g[0]\n add.s32 a, a, 1\n st.volatile.s32 g[0], a\n", "", "race",
     "updates get lost"},
    {" @low bra other\n barrier.sync 0\n exit\n other: barrier.sync 0\n", "", NULL, NULL},
    {" ld.volatile.s32 a, g[0]\n setp.lt.s32 p, a, 5\n @p st.volatile.s32 g[0], 5\n", "", NULL,
     NULL},
    {COUNT_AND_READ(NOTHING), "", "race", "s[1]"},
    {COUNT_AND_READ("wait: ld.acquire.gpu.s32 n, flag[0]\n setp.lt.s32 p, n, 64\n @p bra wait"), "",
     NULL, NULL},
    {TAKE_TURNS(" shr.s32 i, %tid.x, 1\n @low ld.s32 a, s[i]\n"), "", NULL, NULL},
    {" membar.gl\n @first st.s32 s[0], 1\n @first membar.gl\n red.add.s32 flag[0], 1\n ld.s32 a, "
     "s[0]\n",
     "", NULL, NULL},
    {" membar.gl\n @first st.s32 s[0], 1\n red.add.s32 flag[0], 1\n ld.s32 a, s[0]\n", "", "race",
     "s[0]"},
    {" st.s32 s[%tid.x], 1\n membar.gl\n @first red.add.s32 flag[0], 1\n @low exit\n red.add.s32 "
     "flag[0], 1\n ld.s32 a, s[1]\n",
     "", "race", "s[1]"},
    {ALL_SIGNAL("membar.gl"), TWO, NULL, NULL},
    {ALL_SIGNAL("membar.cta"), TWO, "race", "g[0]"},
    {TURN_PASSED_ON(8), "", NULL, NULL},
    {TURN_PASSED_ON(10), "", "race", "s[10]"},
    {MEET(64, ""), "", NULL, NULL},
    {MEET(63, "@most"), "", "race", "s[40]"},
    {MEET(64, "") " st.s32 s[%tid.x], 0\n", "", "race", "s["},
    {COPY("cp.async.wait_all"), "", NULL, NULL},
    {COPY("cp.async.wait_group 0"), "", NULL, NULL},
    {COPY("cp.async.wait_group 1"), "", "race", "Wait for the copy"},
    {COPY(
         "@first cp.async.commit_group\n @first cp.async.wait_group 1\n @!first cp.async.wait_all"),
     "", NULL, NULL},
    {COPY("@first cp.async.commit_group\n @low cp.async.wait_group 1\n @!low cp.async.wait_all"),
     "", "race", "Wait for the copy"},
    {BULK_IN("wait: mbarrier.try_wait.shared.b64 p, [m], t\n @!p bra wait"), "", NULL, NULL},
    {BULK_IN(NOTHING), "", "race", "Wait at the copy's mbarrier"},
    {BULK_OUT("cp.async.bulk.wait_group.read 0"), "array.s.fill=0", NULL, NULL},
    {BULK_OUT("cp.async.bulk.wait_group.read 1"), "array.s.fill=0", "race", "changing its source"},
    {TEST_AND_SET("st.volatile.s32 flag[0], 0"), "", NULL, NULL},
    {TEST_AND_SET("st.volatile.s32 flag[0], 0"), TWO, "race", "take it with atomicCAS"},
    {TEST_AND_SET("atom.exch.b32 o, flag[0], 0"), TWO, "race", "take it with atomicCAS"},

    {" ld.s32 a, s[%tid.x]\n add.s32 a, a, 1\n", "", NULL, NULL},
    {" st.s32 s[%tid.x], 1\n ld.s32 a, s[%tid.x]\n ld.s32 a, s[%tid.x + 64]\n st.s32 s[%tid.x], a\n"
     " ld.s32 b, s[%tid.x]\n st.s32 g[%tid.x], b\n",
     "", "uninitialized", "s[64]"},
    {" ld.s32 a, s[%tid.x]\n st.s32 g[%tid.x], a\n", "", "uninitialized", "s[0]"},
    {" setp.lt.s32 w, %laneid, 16\n @w st.s32 s[%tid.x], 1\n ld.s32 a, s[%tid.x]\n setp.eq.s32 p, "
     "a, 1\n"
     " vote.sync.ballot.b32 b, p, -1\n and.b32 b, b, 0xffff\n st.s32 g[%tid.x], b\n",
     "", NULL, NULL},
    {" ld.s32 a, s[%tid.x]\n shl.b32 a, a, 16\n add.s32 a, a, 1\n and.b32 a, a, 0xffff\n"
     " st.s32 g[%tid.x], a\n",
     "", NULL, NULL},
    {" atom.exch.b32 a, g[%tid.x], 1\n", "array.g.written=no", NULL, NULL},
    {" red.add.s32 g[1], 1\n", "array.g.written=no", "uninitialized", "g[1]"},
    {" ld.s32 a, s[%tid.x]\n st.s32 g[%tid.x], a\n", "array.s.fill=0", NULL, NULL},
    {" @low st.s32 s[%tid.x], 1\n ld.s32 a, s[%tid.x]\n selp.b32 a, a, 0, low\n st.s32 g[%tid.x], "
     "a\n",
     "", NULL, NULL},
    {" ld.s32 a, s[%tid.x]\n setp.eq.s32 p, a, 0\n @p exit\n " NOTHING "\n", "", "uninitialized",
     "branches"},
    {" red.add.s32 s[0], 1\n bar\n ld.s32 a, s[0]\n ld.s32 b, g[a]\n", "", "uninitialized",
     "address"},

    {" @!low exit\n bar\n st.s32 g[%tid.x], 1\n", "", NULL, NULL},
    {" @low bra on\n st.s32 g[%tid.x], 0\n exit\n on: bar\n st.s32 g[%tid.x], 1\n", "", NULL, NULL},
    {" @!low bra past\n bar\n past: st.s32 g[%tid.x], 1\n", "", "barrier",
     "thread 32 of block 0 skips"},
    {" @!first bra past\n bar\n past: st.s32 g[%tid.x], 1\n", "gpu.divergence=stack", "barrier",
     "skips"},
    {" @low bra other\n bar\n exit\n other: bar\n", "", "barrier", "the same one"},
    {" vote.sync.any.pred p, low, 0xffff\n", "", "barrier", "its own lane, 16"},
    {" shfl.sync.down.b32 a, %tid.x, 4, 31, -1\n @first st.s32 g[0], a\n", "kernel.threads=20",
     NULL, NULL},
    {" shfl.sync.down.b32 a, %tid.x, 4, 31, -1\n st.s32 g[%tid.x], a\n", "kernel.threads=20",
     "barrier", "lane 20, which takes no part"},

    {" mad.u32 at, %tid.x, 4, s\n mov.s32 k, 0\n again: ld.shared.s32 a, [at]\n add.u32 at, at, "
     "256\n"
     " add.s32 k, k, 1\n setp.lt.s32 p, k, 3\n @p bra again\n",
     "array.s.fill=0 array.t.space=shared array.t.length=128 array.t.fill=0", "bounds", "s[128]"},
    {" st.s32 g[256], 1\n", "", "bounds", "g[256]"},
    {" mad.u32 at, %tid.x, 12, s\n st.shared.s32 [at], 1\n",
     "array.t.space=shared array.t.length=128", "bounds", "s[129]"},
};

START_TEST(each_rule_holds) {
    write_text("a.ini", text_of("%s%s", ARRAYS, CASES[_i].code));
    Output output = shell("warploom run a.ini --json $(for s in %s; do echo --set $s; done)",
                          CASES[_i].settings);
    json_t *report = json_loads(output.out, 0, NULL);
    ck_assert_msg(report, "%s", output.err);
    const char *kind = CASES[_i].kind;
    bool is_note = kind && strcmp(kind, "note") == 0;
    json_t *findings = json_object_get(report, "findings"),
           *hazards = json_object_get(report, "hazards");
    const char *said = json_string_value(json_object_get(
        json_array_get(is_note ? json_object_get(report, "notes") : findings, 0), "message"));
    ck_assert_msg((json_array_size(findings) > 0) == (kind && !is_note), "%s",
                  said ? said : "no finding");
    ck_assert_int_eq(json_integer_value(json_object_get(hazards, "total")),
                     json_array_size(findings));
    if (kind && !is_note)
        ck_assert_int_eq(json_integer_value(json_object_get(hazards, kind)),
                         json_array_size(findings));
    if (kind)
        ASSERT_CONTAINS(said, CASES[_i].words);
    json_decref(report);
}
END_TEST

START_TEST(run_and_check_look_unless_told_not_to) {
    write_text("a.ini", ARRAYS SWAP(NOTHING, 32));
    ASSERT_LACKS(shell("warploom run a.ini --json --no-hazards").out, "findings");
    ck_assert_int_eq(shell("warploom check a.ini --no-hazards").status, 0);
    ck_assert_int_eq(shell("warploom check a.ini").status, 1);
    ck_assert_int_eq(shell("warploom check a.ini --hazards --no-hazards").status, 2);
    Output run = shell("warploom run a.ini");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "a.ini:22: race: ");
    ASSERT_CONTAINS(shell("warploom run a.ini --dump g").err, "a.ini:22: race: ");
    ck_assert_int_eq(shell("warploom check a.ini --set expect.hazards.race=0").status, 1);
    ck_assert_int_eq(shell("warploom check a.ini --hazards --set expect.hazards.race=1").status, 0);
    Output output =
        shell("warploom check a.ini --hazards --values-only --set expect.hazards.bounds=0");
    ck_assert_int_eq(output.status, 1);
    ASSERT_CONTAINS(output.out, "a.ini:22: race: ");
    ASSERT_CONTAINS(output.out, "    25 | ld.s32 a, s[i]");
}
END_TEST

START_TEST(real_kernels_are_clean) {
    ASSERT_CONTAINS(
        shell("warploom check \"$SOURCE\"/tests/hardware/kernels --hazards --variant small").out,
        " 0 failed");
}
END_TEST

/* The file with the barriers, and how to run it. The compiled loops are not unrolled. */
static const char *const GUARDED[][2] = {
    {"tests/hardware/kernels/matmul_tiled.ptx", "matmul_tiled.ini --variant small"},
    {"tests/hardware/kernels/reduce_conflicts.ptx", "reduce_conflicts.ini --variant small"},
    {"tests/hardware/kernels/reduce_divergent.ptx", "reduce_divergent.ini --variant small"},
    {"tests/hardware/kernels/reduce_sequential.ptx", "reduce_sequential.ini --variant small"},
    {"tests/hardware/kernels/transpose_tiled.ptx", "transpose_tiled.ini --variant small"},
    {"tests/hardware/kernels/transpose_padded.ptx", "transpose_padded.ini --variant small"},
    {"tests/hardware/kernels/histogram.ptx", "histogram.ini --variant small"},
    {"scenarios/cuda/transpose.ptx", "cuda-transpose.ini"},
    {"scenarios/23-reductions.ini", "23-reductions.ini"},
    {"scenarios/20-banks.ini", "20-banks.ini"},
};

START_TEST(a_missing_barrier_is_found) {
    const char *path = source_path(GUARDED[_i][0]), *name = strrchr(path, '/') + 1;
    Output output = shell("cp \"$(dirname '%s')\"/*.* . && chmod u+w *; for line in $(grep -nE "
                          "'^\\s*bar(\\.sync.*)?$' %s | cut -d: -f1); do "
                          "sed \"${line}d\" '%s' > %s; warploom check --hazards %s | grep -q ': "
                          "race: ' && echo found || echo missed $line; done",
                          path, name, path, name, GUARDED[_i][1]);
    ASSERT_CONTAINS(output.out, "found");
    ASSERT_LACKS(output.out, "missed");
}
END_TEST

SUITE("hazards") {
    TEST_EACH(each_rule_holds, CASES);
    TEST(run_and_check_look_unless_told_not_to);
    TEST(real_kernels_are_clean);
    TEST_EACH(a_missing_barrier_is_found, GUARDED);
}
