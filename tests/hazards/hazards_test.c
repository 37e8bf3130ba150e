/* The hazard checker: small cases of each rule, and random kernels against plain vector clocks. */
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

/* The plain checker has a whole clock for each thread, and keeps every access. */

enum { LANES = 4, BLOCK = 12, THREADS = 2 * BLOCK, CELLS = 2 * THREADS, LINES = 64 };

typedef struct {
    int of[THREADS];
} Vector;

typedef struct {
    int thread, time, pc;
    uint64_t address;
    StateSpace space;
    bool writes, is_atomic;
} Touched;

typedef struct {
    Vector known[THREADS], fenced[THREADS], posted[3][CELLS];
    LIST(Touched) touched;
    bool races[LINES][LINES], has_race, is_open;
    uint64_t global_base;
} Plain;

static void join(Vector *to, const Vector *from) {
    for (int i = 0; i < THREADS; i++)
        to->of[i] = MAX(to->of[i], from->of[i]);
}

static void meet(Plain *plain, Bitmask threads) {
    EACH_BIT (one, threads) {
        EACH_BIT (other, threads) {
            join(&plain->known[one], &plain->known[other]);
            join(&plain->fenced[one], &plain->fenced[other]);
        }
    }
    EACH_BIT (one, threads)
        plain->known[one].of[one]++;
}

static void plain_step(void *context, const Warp *warp, const LoweredOp *op) {
    Plain *plain = context;
    Bitmask threads = warp_enabled_lanes(warp, op, warp->top.lanes)
                      << (warp->block->index * BLOCK + (int64_t)warp->index * LANES);
    if (op->instruction->opcode == OP_bar_warp)
        meet(plain, threads);
    EACH_BIT (thread, op->instruction->opcode == OP_membar ? threads : 0) {
        join(&plain->fenced[thread], &plain->known[thread]);
        plain->known[thread].of[thread]++;
    }
}

static void plain_barrier(void *context, const BarrierEvent *event) {
    Plain *plain = context;
    if (event->kind == BARRIER_RELEASE && !plain->is_open)
        meet(plain, first_bits(BLOCK) << event->block * BLOCK);
    plain->is_open = event->kind == BARRIER_RELEASE;
}

static void plain_access(void *context, const AccessEvent *event) {
    Plain *plain = context;
    const Access *access = event->access;
    bool is_shared = access->space == SPACE_SHARED;
    EACH_BIT (lane, access->lanes) {
        int thread = (int)event->block * BLOCK + event->warp * LANES + lane;
        Touched now = {thread,
                       plain->known[thread].of[thread],
                       event->pc,
                       access->address[lane],
                       access->space,
                       access->stores,
                       access->loads && access->stores};
        Vector *posted = &plain->posted[is_shared ? event->block : 2]
                                       [(now.address - (is_shared ? 0 : plain->global_base)) / 4];
        if (now.is_atomic) {
            join(&plain->known[thread], posted);
            join(posted, &plain->fenced[thread]);
        }
        EACH (const Touched, old, plain->touched)
            if (old->address == now.address &&
                (!is_shared || old->thread / BLOCK == event->block) &&
                (old->writes || now.writes) && !(old->is_atomic && now.is_atomic) &&
                old->time > plain->known[thread].of[old->thread])
                plain->has_race = plain->races[old->pc][now.pc] = plain->races[now.pc][old->pc] =
                    true;
        *APPEND(&scratch, plain->touched) = now;
    }
}

/* Few threads take part in most accesses, or nearly every kernel would race. Each store has values
 * of its own, so that none is excused as a flag. */
static char *random_kernel(Random *random) {
    static const char *const syncs[] = {"bar",
                                        "bar",
                                        "bar.warp",
                                        "@half bar.warp",
                                        "@odd bar.warp",
                                        "@half membar.gl",
                                        "membar.gl",
                                        "membar.gl\n red.add.s32 g[47], 1",
                                        "red.add.s32 g[47], 1"};
    char *text = text_of("[gpu]\nwarp_size = %d\ndivergence = independent\n[array.g]\ntype = "
                         "s32\nlength = %d\n[array.s]\ntype = s32\n"
                         "space = shared\nlength = %d\n[kernel]\nthreads = %d\nblocks = 2\ncode "
                         "=\n mad.s32 me, %%ctaid.x, %d, %%tid.x\n"
                         " setp.lt.s32 half, %%laneid, 2\n and.b32 odd_bit, %%laneid, 1\n "
                         "setp.eq.s32 odd, odd_bit, 1\n",
                         LANES, CELLS, CELLS, BLOCK, BLOCK);
    for (int step = 0, steps = random_between(random, 2, 6); step < steps; step++) {
        const char *array = random_below(random, 2) ? "g" : "s",
                   *guard = random_below(random, 4) ? "@p " : "";
        int kind = random_below(random, 4),
            thread = random_below(random, random_below(random, 2) ? LANES : THREADS),
            flipped = random_below(random, 3),
            spreads = !*guard && kind == 0 ? 1 : random_below(random, 2);
        text = text_of("%s setp.eq.s32 p, me, %d\n xor.b32 i, me, %d\n mul.s32 i, i, %d\n mad.s32 "
                       "v, me, 8, %d\n ",
                       text, thread, flipped, spreads, 1000 + step);
        text = text_of(kind == 0   ? "%s%sst.s32 %s[i], v\n"
                       : kind == 1 ? "%s%sred.xor.b32 %s[i], 1 << 20\n"
                                   : "%s%sld.s32 a, %s[i]\n",
                       text, guard, array);
        for (int count = random_below(random, 3); count > 0; count--)
            text = text_of("%s %s\n", text, syncs[random_below(random, COUNT(syncs))]);
    }
    return text;
}

typedef struct {
    Scenario *scenario;
    Plain *plain;
} Comparison;

static void run_plainly(ErrorContext *errors, void *context) {
    const Comparison *job = context;
    functional_run(errors, &(FunctionalJob){.memory = &job->scenario->device->memory,
                                            .code = &job->scenario->lowered,
                                            .launch = &job->scenario->launch,
                                            .observers = &(Observer){.context = job->plain,
                                                                     .step = plain_step,
                                                                     .access = plain_access,
                                                                     .barrier = plain_barrier},
                                            .threads = 1});
}

START_TEST(random_kernels_race_just_when_plain_clocks_say_so) {
    enum { ROUNDS = 400 };
    Random random = {(uint64_t)_i + 1};
    int racing = 0, missed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const char *text = random_kernel(&random);
        Trial trial = load_text(text, "");
        Error error;
        Plain *plain = NEW(&scratch, Plain, 1);
        plain->global_base = trial.scenario->launch.addresses[0];
        for (int thread = 0; thread < THREADS; thread++)
            plain->known[thread].of[thread] = 1;
        REQUIRE(scenario_check(trial.scenario, INT64_MAX, (ProgressHook){0}, &error) &&
                    error_try(&scratch, &error, run_plainly, &(Comparison){trial.scenario, plain}),
                "%s", error.message);
        const Findings *findings = trial.scenario->findings;
        /* Two epochs are enough only for barriers of whole blocks and warps. */
        bool is_missed = plain->has_race && findings->counts[HAZARD_RACE] == 0;
        REQUIRE(!is_missed || strstr(text, "membar") || strstr(text, "@half") ||
                    strstr(text, "@odd"),
                "missed in\n%s", text);
        missed += is_missed;
        EACH (const Finding, finding, findings->list)
            REQUIRE(finding->kind != HAZARD_RACE ||
                        plain->races[finding->pcs[0]][finding->pcs[finding->pcs[1] >= 0]],
                    "%s in\n%s", finding->message, text);
        racing += plain->has_race;
        trial_free(&trial);
    }
    ck_assert_int_le(missed, racing / 50);
    ck_assert_msg(racing > ROUNDS / 8 && racing < ROUNDS * 7 / 8, "%d race", racing);
}
END_TEST

/* Whole warps of 32, whose accesses have one epoch, and whose reads of shared memory are put off.
 */
enum { ROW_THREADS = 96, ROW_STEPS = 6 };
typedef struct {
    bool stores;
    int flipped, moved, divisor, stride;
    int sync; /* after it: 1 for the warp, 2 for the block */
} RowStep;

static int row_element(RowStep step, int thread) {
    return (thread ^ step.flipped) / step.divisor * step.stride + step.moved;
}

static bool rows_race(const RowStep *steps) {
    bool races = false;
    for (int first = 0; first < ROW_STEPS; first++)
        for (int second = first + 1, sync = steps[first].sync; second < ROW_STEPS && sync < 2;
             sync = MAX(sync, steps[second].sync), second++)
            for (int a = 0; a < ROW_THREADS && (steps[first].stores || steps[second].stores); a++)
                for (int b = 0; b < ROW_THREADS; b++)
                    races |= a != b && (!sync || a / 32 != b / 32) &&
                             row_element(steps[first], a) == row_element(steps[second], b);
    return races;
}

START_TEST(whole_rows_race_just_when_two_threads_meet_unordered) {
    enum { ROUNDS = 400 };
    Random random = {5};
    int racing = 0;
    for (int round = 0; round < ROUNDS; round++) {
        RowStep steps[ROW_STEPS];
        char *text =
            text_of("[gpu]\ndivergence = independent\n[array.x]\ntype = s32\nspace = %s\nfill = 0\n"
                    "length = 1024\n[kernel]\nthreads = %d\ncode =\n",
                    _i ? "shared" : "global", ROW_THREADS);
        int stride = (int[]){1, 1, 2, 4}[random_below(&random, 4)];
        for (int i = 0; i < ROW_STEPS; i++) {
            bool stores = random_below(&random, 3) == 0;
            steps[i] = (RowStep){stores,
                                 (int[]){0, 0, 0, 1, 32}[random_below(&random, 5)],
                                 (int[]){0, 0, 0, 1, 32, 256, 257}[random_below(&random, 7)],
                                 stores || random_below(&random, 3) ? 1 : 16,
                                 random_below(&random, 8) ? stride : 1,
                                 random_below(&random, 3)};
            text = text_of(
                "%s xor.b32 i, %%tid.x, %d\n div.s32 i, i, %d\n mul.s32 i, i, %d\n add.s32 v, "
                "%%tid.x, %d\n %s\n %s\n",
                text, steps[i].flipped, steps[i].divisor, steps[i].stride, 1000 * i + 1,
                text_of(stores ? "st.s32 x[i + %d], v" : "ld.s32 a, x[i + %d]", steps[i].moved),
                (const char *[]){"mov.s32 a, 0", "bar.warp", "bar"}[steps[i].sync]);
        }
        Trial trial = load_text(text, "");
        Error error;
        REQUIRE(scenario_check(trial.scenario, INT64_MAX, (ProgressHook){0}, &error), "%s",
                error.message);
        REQUIRE((trial.scenario->findings->counts[HAZARD_RACE] > 0) == rows_race(steps), "%s",
                text);
        racing += rows_race(steps);
        trial_free(&trial);
    }
    ck_assert_msg(racing > ROUNDS / 8 && racing < ROUNDS * 7 / 8, "%d race", racing);
}
END_TEST

/* Random arithmetic on four registers, of which some start undefined in some threads. */
static char *random_arithmetic(Random *random) {
    static const char *const forms[] = {"add.s32 r%d, r%d, r%d",
                                        "mul.f32 r%d, r%d, r%d",
                                        "and.b32 r%d, r%d, r%d",
                                        "or.b32 r%d, r%d, r%d",
                                        "and.b32 r%d, r%d, 0xff << %d",
                                        "shl.b32 r%d, r%d, 24 + %d",
                                        "shr.u32 r%d, r%d, r%d",
                                        "mov.b32 r%d, r%d",
                                        "mov.b32 r%d, %%tid.x",
                                        "selp.b32 r%d, r%d, r%d, p",
                                        "setp.eq.s32 p, r%d, r%d",
                                        "@low xor.b32 r%d, r%d, r%d",
                                        "st.s32 s[%%tid.x], r%d\n ld.s32 r%d, s[%%tid.x]"};
    char *text = text_of(
        "[array.x]\ntype = s32\nlength = 256\nwritten = no\n[array.out]\ntype = s32\nlength = 256\n"
        "[array.s]\ntype = s32\nspace = shared\nlength = 64\n[kernel]\nthreads = 64\ncode =\n"
        " setp.lt.s32 low, %%tid.x, %d\n setp.lt.s32 p, %%tid.x, 50\n",
        random_below(random, 64));
    for (int i = 0; i < 4; i++)
        text = text_of("%s mov.b32 r%d, %%tid.x\n %s ld.s32 r%d, x[%%tid.x + %d]\n", text, i,
                       (const char *[]){"", "@low", "@!low"}[random_below(random, 3)],
                       random_below(random, i + 1), 64 * i);
    for (int steps = random_between(random, 2, 12); steps > 0; steps--) {
        const char *form = forms[random_below(random, COUNT(forms))];
        int result = random_below(random, 4), first = random_below(random, 4),
            second = random_below(random, 4);
        text = text_of("%s %s\n", text, text_of(form, result, first, second));
    }
    for (int i = 0; i < 4; i++)
        text = text_of("%s st.s32 out[%%tid.x + %d], r%d\n", text, 64 * i, i);
    return text;
}

/* A sum over the findings, which is the same in whatever order they were made. */
static uint64_t digest_of_uses(const char *text, const char *settings) {
    Trial trial = load_text(text, settings);
    Error error;
    REQUIRE(scenario_check(trial.scenario, INT64_MAX, (ProgressHook){0}, &error), "%s",
            error.message);
    uint64_t digest = 0;
    EACH (const Finding, finding, trial.scenario->findings->list)
        digest += hash_mix(hash_mix(finding->kind, finding->pcs[0]), finding->count);
    trial_free(&trial);
    return digest;
}

/* In a warp of one lane, no lane can stand for another. */
START_TEST(whole_warps_pass_on_taints_as_single_lanes_do) {
    enum { ROUNDS = 200 };
    Random random = {9};
    int with_findings = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const char *text = random_arithmetic(&random);
        uint64_t digest = digest_of_uses(text, "gpu.warp_size=1 limits.warps=64");
        /* A warp of 64 lanes gets no summaries of its arithmetic. */
        REQUIRE(digest_of_uses(text, "gpu.warp_size=32") == digest &&
                    digest_of_uses(text, "gpu.warp_size=64") == digest,
                "%s", text);
        with_findings += digest != 0;
    }
    ck_assert_int_gt(with_findings, ROUNDS / 2);
}
END_TEST

SUITE("hazards") {
    TEST(whole_warps_pass_on_taints_as_single_lanes_do);
    tcase_add_loop_test(tests, whole_rows_race_just_when_two_threads_meet_unordered, 0, 2);
    TEST_EACH(each_rule_holds, CASES);
    TEST(run_and_check_look_unless_told_not_to);
    TEST(real_kernels_are_clean);
    TEST_EACH(a_missing_barrier_is_found, GUARDED);
    tcase_add_loop_test(tests, random_kernels_race_just_when_plain_clocks_say_so, 0, 4);
}
