/* Each kernel has one flaw, which the parameter `fixed` repairs. The advice must name the flaw and
 * its line, and promise about what the repair gives. */
#include "report/saved_profile.h"
#include "report/summary.h"
#include "timing/reference.h"

#include <jansson.h>
#include <math.h>

/* A ninth of an A100. */
static const char PRELUDE[] =
    "[gpu]\npreset = a100\nsms = 12\nstart_rate = 11\nlaunch_ns = 0\n[l2]\nbytes = 4 << 20\n"
    "bandwidth = 456\n[memory]\nbandwidth = 150\n[dram]\nbanks = 200\n[params]\nfixed = 0\n"
    "[array.x]\nlength = 1 << 20\n[array.y]\nlength = 1 << 16\n[array.counts]\ntype = u32\n"
    "length = 1 << 16\n[kernel]\n";

#define FULL_GRID "blocks = 192\nthreads = 256\n"
#define CODE "code =\n  mad.u32 id, %ctaid.x, %ntid.x, %tid.x\n  mov.f32 v, 1.0\n"
#define STORE "  st.f32 y[id], v\n"
#define LOOP(name, times)                                                                          \
    "  mov.u32 k, 0\n  " name ":\n  .rept 4\n  fma.f32 v, v, v, v\n  .endr\n  add.u32 k, k, 1\n"   \
    "  setp.lt.u32 more, k, " times "\n  @more bra " name "\n"

/* Each block works for a while, and then adds one to a count under a lock. */
#define LOCKED(take)                                                                               \
    "blocks = 24\nthreads = 256\n" CODE LOOP("work", "50") STORE                                   \
        "  setp.ne.u32 p, %tid.x, 0\n  @p bra done\n  setp.eq.u32 p, fixed, 1\n  @p bra plain\n"   \
        "  spin:\n  " take "\n  setp.ne.u32 held, old, 0\n  @held bra spin\n  membar.gl\n"         \
        "  ld.volatile.u32 n, counts[64]\n  add.u32 n, n, 1\n  st.volatile.u32 counts[64], n\n"    \
        "  membar.gl\n  atom.exch.b32 n, counts[0], 0\n  bra done\n  plain:\n"                     \
        "  red.add.u32 counts[64], 1\n  done:\n  exit\n"

static const struct {
    AdviceKind kind;
    const char *kernel;
    const char *blamed; /* a part of the line that is to blame, or null for none */
    const char *array;
} FLAWS[] = {
    {ADVICE_UNCOALESCED,
     FULL_GRID CODE "  mul.u32 i, id, 16 - 15 * fixed\n  ld.f32 v, x[i]\n" STORE, "x[i]", "x"},
    {ADVICE_BANK_CONFLICT,
     FULL_GRID CODE "  mul.u32 i, %laneid, 32 + fixed\n  .rept 8\n  ld.f32 w, tile[i]\n"
                    "  add.f32 v, v, w\n  .endr\n" STORE
                    "[array.tile]\nspace = shared\nlength = 33 * 32\nfill = 0\n",
     "tile[i]", "tile"},
    {ADVICE_ATOMIC_CONTENTION,
     FULL_GRID CODE "  ld.f32 v, x[id]\n  setp.lt.u32 p, %tid.x, 256 - 255 * fixed\n"
                    "  @p red.add.u32 counts[0], 1\n" STORE,
     "red.add", "counts"},
    {ADVICE_ATOMIC_CONTENTION, LOCKED("atom.cas.b32 old, counts[0], 0, 1"), "old", "counts"},
    {ADVICE_ATOMIC_CONTENTION, LOCKED("atom.exch.b32 old, counts[0], 1"), "old", "counts"},
    {ADVICE_LOCAL_MEMORY,
     FULL_GRID CODE "  .local .f32 t[16]\n  and.b32 i, %tid.x, 15\n  mad.u32 at, i, 4, t\n"
                    "  setp.eq.u32 p, fixed, 1\n  @p bra shared\n  .rept 8\n"
                    "  st.local.f32 [at], v\n  ld.local.f32 v, [at]\n  .endr\n  bra done\n"
                    "  shared:\n  .rept 8\n  st.f32 tile[%tid.x], v\n  ld.f32 v, tile[%tid.x]\n"
                    "  .endr\n  done:\n" STORE
                    "[array.tile]\nspace = shared\nlength = 16 * 256 * fixed + 1\n",
     "[at]", ""},
    {ADVICE_DIVERGENCE,
     FULL_GRID CODE "  and.b32 side, %tid.x, 1 + 127 * fixed\n  setp.eq.u32 p, side, 0\n"
                    "  @p bra even\n" LOOP("odd", "12") "  bra done\n  even:\n" LOOP(
                        "again", "12") "  done:\n" STORE,
     "bra even", ""},
    {ADVICE_OCCUPANCY,
     FULL_GRID "shared_bytes = 100000 - 99000 * fixed\n" CODE "  ld.f32 v, x[id]\n" STORE, NULL,
     ""},
    {ADVICE_PARTIAL_WARPS,
     "blocks = 1536 - 1440 * fixed\nthreads = 8 + 120 * fixed\n" CODE LOOP("again", "32") STORE,
     NULL, ""},
    {ADVICE_DIVISION,
     FULL_GRID CODE "  add.u32 m, id, 3\n  setp.eq.u32 p, fixed, 1\n  @p bra cheap\n  .rept 8\n"
                    "  rem.u32 k, id, m\n  .endr\n  bra done\n  cheap:\n  .rept 8\n"
                    "  mul.u32 k, id, m\n  .endr\n  done:\n" STORE,
     "rem.u32", ""},
    {ADVICE_IMBALANCE,
     FULL_GRID CODE
     "  setp.lt.u32 p, %tid.x, 32\n  selp.u32 n, 128 - 112 * fixed, 1 + 15 * fixed, p\n" LOOP(
         "again", "n") STORE,
     "fma", ""},
    {ADVICE_IMBALANCE,
     FULL_GRID CODE
     "  setp.eq.u32 p, %ctaid.x, 150\n  selp.u32 n, 400 - 394 * fixed, 4 + 2 * fixed, p\n" LOOP(
         "again", "n") STORE,
     "fma", ""},
    {ADVICE_FEW_BLOCKS,
     "blocks = 2 + 46 * fixed\nthreads = 256\n" CODE LOOP("again", "480 - 460 * fixed") STORE, NULL,
     ""},
    {ADVICE_LAST_WAVE,
     "blocks = 13 - fixed\nthreads = 1024\n" CODE LOOP("again", "48 + 4 * fixed") STORE, NULL, ""},
};

static Results advised(const char *kernel, const char *settings, Trial *trial) {
    Error error;
    Results results;
    write_text("a.ini", text_of("%s%s", PRELUDE, kernel));
    *trial = (Trial){.document = document_open("a.ini", &error)};
    trial->scenario =
        trial->document ? scenario_build(trial->document, 0, settings_of(settings), &error) : NULL;
    ck_assert_msg(trial->scenario &&
                      scenario_run(trial->scenario,
                                   (LaunchRequest){.budget = NEVER, .gives_advice = true}, &results,
                                   &error),
                  "%s", error_summary(&error).text);
    return results;
}

static const char *flawed_text(int index) {
    return text_of("%s%s", PRELUDE, FLAWS[index].kernel);
}

/* A bound may be far above the gain, but not below it. */
START_TEST(flaw_is_named_with_its_line_and_its_gain) {
    Trial slow, fast;
    Results before = advised(FLAWS[_i].kernel, "", &slow),
            after = advised(FLAWS[_i].kernel, "params.fixed=1", &fast);
    const Advice *advice = before.advice.items;
    ck_assert_int_gt(before.advice.count, 0);
    ck_assert_str_eq(ADVICE_NAMES[advice->kind], ADVICE_NAMES[FLAWS[_i].kind]);
    ck_assert_str_eq(advice->array, FLAWS[_i].array);
    ck_assert_int_eq(advice->place_count > 0, FLAWS[_i].blamed != NULL);
    if (FLAWS[_i].blamed)
        ASSERT_CONTAINS(
            instruction_text(&before.launch->kernel->code.items[advice->places->pc], 0).text,
            FLAWS[_i].blamed);
    ck_assert_ptr_eq(summary_main_advice(&before), advice);
    double gain = (double)before.totals.cycles / (double)after.totals.cycles;
    ck_assert_double_ge(gain, 1.4);
    ck_assert_double_le(gain, 1.25 * advice->speedup);
    ck_assert_double_ge(gain, (advice->is_bound ? 0.33 : 0.75) * advice->speedup);
    for (int i = 0; i < after.advice.count; i++)
        ck_assert_int_ne(after.advice.items[i].kind, advice->kind);
    trial_free(&slow);
    trial_free(&fast);
}
END_TEST

/* In each round the block writes a tile, and each of its eight warps then loads all of it. */
START_TEST(reuse_is_counted_for_each_filling_of_a_tile) {
    Trial trial;
    Results results = advised(
        FULL_GRID CODE "  mov.u32 k, 0\n  again:\n  st.f32 tile[%tid.x], v\n  bar.sync 0\n"
                       "  mov.u32 i, %laneid\n  .rept 8\n  ld.f32 w, tile[i]\n"
                       "  add.u32 i, i, 32\n  add.f32 v, v, w\n  .endr\n  bar.sync 0\n"
                       "  add.u32 k, k, 1\n  setp.lt.u32 more, k, 4\n  @more bra again\n" STORE
                       "[array.tile]\nspace = shared\nlength = 256\n",
        "", &trial);
    ck_assert_int_eq(results.advice.items->kind, ADVICE_DATA_REUSE);
    ASSERT_CONTAINS(results.advice.items->cause, "`tile` from shared memory 8 times");
    trial_free(&trial);
}
END_TEST

/* A block's 256 threads make nine loads each, from 264 elements in all. */
START_TEST(reuse_counts_the_load_that_comes_first) {
    Trial trial;
    Results results =
        advised(FULL_GRID CODE "  mov.u32 i, id\n  .rept 9\n  ld.f32 w, x[i]\n  add.u32 i, i, 1\n"
                               "  add.f32 v, v, w\n  .endr\n" STORE,
                "", &trial);
    ASSERT_CONTAINS(results.advice.items->cause, "`x` from global memory 8.73 times");
    trial_free(&trial);
}
END_TEST

/* The strided store runs once, beside a long loop that keeps the multipliers busy. */
START_TEST(flaw_that_gains_nothing_is_not_mentioned) {
    Trial trial;
    Results results = advised(
        "blocks = 96\nthreads = 256\n" CODE
        "  mul.u32 i, id, 2\n  st.f32 y[i], v\n  .rept 400\n  fma.f32 v, v, v, v\n  .endr\n",
        "", &trial);
    ck_assert_int_eq(results.advice.count, 1);
    ck_assert_int_eq(results.advice.items->kind, ADVICE_AT_LIMIT);
    ASSERT_CONTAINS(results.advice.items->cause, "fma unit");
    trial_free(&trial);
}
END_TEST

/* The GPU starts 11 blocks in 100 cycles, and each of these needs far less than its share. */
START_TEST(verdict_and_advice_agree_on_short_blocks) {
    Trial trial;
    Results results = advised("blocks = 256\nthreads = 128\n" CODE, "", &trial);
    ASSERT_CONTAINS(summary_verdict(&results).text, "Starting blocks is the limit");
    ASSERT_CONTAINS(results.advice.items->cause, "as fast as the GPU can start them");
    trial_free(&trial);
}
END_TEST

/* Both launches read with a large stride, and neither would gain by a swap of x and y. */
START_TEST(repair_of_a_stride_fits_the_shape_of_the_launch) {
    Trial trial;
    Results results = advised(
        text_of("blocks = 64\nthreads = %s\n%s", _i ? "1, 256" : "256",
                CODE "  mad.u32 id, %tid.y, 64, id\n  mul.u32 i, id, 64\n  ld.f32 v, x[i]\n" STORE),
        "", &trial);
    ASSERT_CONTAINS(results.advice.items->repair, _i ? "Make the block 32 threads wide"
                                                     : "Store the array in the order in which");
    trial_free(&trial);
}
END_TEST

/* The counts of these kernels look like a flaw, but its repair would do nothing for them. */
static const struct {
    AdviceKind kind;
    const char *kernel;
} LOOKALIKES[] = {
    /* Every eighth thread loads its own element. */
    {ADVICE_UNCOALESCED, FULL_GRID CODE
     "  and.b32 k, id, 7\n  setp.eq.u32 p, k, 0\n  mov.u32 i, id\n  .rept 16\n"
     "  @p ld.f32 w, x[i]\n  add.f32 v, v, w\n  add.u32 i, i, 49152\n  .endr\n" STORE},
    /* The blocks meet eight times, and the first thread of each polls a count, as in grid.sync. */
    {ADVICE_IMBALANCE,
     "blocks = 96\nthreads = 256\ncooperative = yes\n" CODE
     "  mov.u32 k, 0\n  again:\n  add.u32 k, k, 96\n  setp.ne.u32 p, %tid.x, 0\n  @p bra met\n"
     "  red.add.u32 counts[0], 1\n  poll:\n  ld.volatile.u32 i, counts[0]\n  .rept 16\n"
     "  max.u32 i, i, 1\n  .endr\n  setp.lt.u32 p, i, k\n  @p bra poll\n  met:\n  bar.sync 0\n"
     "  setp.lt.u32 p, k, 8 * 96\n  @p bra again\n"},
    /* Each thread finds three slots of a hash table taken, all of them its own. */
    {ADVICE_ATOMIC_CONTENTION,
     "blocks = 64\nthreads = 256\n" CODE "  mov.u32 i, id\n  probe:\n"
     "  atom.cas.b32 old, counts[i], 1, 2\n  add.u32 i, i, 16384\n  setp.lt.u32 p, i, 65536\n"
     "  @p bra probe\n" STORE},
    /* The SMs are long empty when the last atomic is done. */
    {ADVICE_LAST_WAVE,
     "blocks = 30\nthreads = 1024\n" CODE "  and.b32 i, id, 1\n  red.add.f32 y[i], v\n"},
    /* Each block waits for the one before it. */
    {ADVICE_LAST_WAVE,
     "blocks = 37\nthreads = 32\n" CODE "  poll:\n  ld.volatile.u32 k, counts[0]\n"
     "  setp.lt.u32 p, k, %ctaid.x\n  @p bra poll\n  add.u32 k, k, 1\n"
     "  st.volatile.u32 counts[0], k\n"},
    /* One warp waits for the clock. */
    {ADVICE_FEW_BLOCKS,
     "threads = 32\n" CODE "  mov.u32 start, %clock\n  wait:\n  mov.u32 now, %clock\n"
     "  sub.u32 k, now, start\n  setp.lt.u32 p, k, 900\n  @p bra wait\n"},
};

START_TEST(lookalike_is_not_taken_for_the_flaw) {
    Trial trial;
    Results results = advised(LOOKALIKES[_i].kernel, "", &trial);
    ck_assert_int_eq(results.totals.outcome, OUTCOME_FINISHED);
    for (int i = 0; i < results.advice.count; i++)
        ck_assert_int_ne(results.advice.items[i].kind, LOOKALIKES[_i].kind);
    trial_free(&trial);
}
END_TEST

/* The loop tests at its top, so the branch that ends it goes forward. */
START_TEST(loop_that_threads_leave_one_by_one_is_called_a_loop) {
    Trial trial;
    Results results = advised(FULL_GRID CODE
                              "  mov.u32 k, 0\n  top:\n  setp.gt.u32 p, k, %laneid\n  @p bra done\n"
                              "  .rept 8\n  fma.f32 v, v, v, v\n  .endr\n  add.u32 k, k, 1\n"
                              "  bra top\n  done:\n" STORE,
                              "", &trial);
    ASSERT_CONTAINS(results.advice.items->cause, "leave the loop at different times");
    trial_free(&trial);
}
END_TEST

static uint64_t device_hash(const Device *device) {
    uint64_t hash = bytes_hash(0, device->persistent, device->persistent_bytes);
    for (int i = 0; i < device->memory.count; i++)
        hash = bytes_hash(hash, device->memory.allocations[i]->bytes,
                          device->memory.allocations[i]->size);
    return hash;
}

/* The kernels and the GPUs are random. */
START_TEST(experiments_leave_memory_l2_and_the_clock_alone) {
    int items = 0;
    for (int seed = 0; seed < 80; seed++) {
        Trial trial = load_text(random_case(&(Random){seed}, true), "");
        Device *device = trial.scenario->device;
        MemorySnapshot *before = memory_snapshot(&device->memory);
        sim_run(trial.sim, NEVER, INT64_MAX);
        Results results = scenario_results(trial.scenario);
        uint64_t hash = device_hash(device);
        Error error;
        REQUIRE(scenario_advise(trial.scenario, before, 1, &results, &error) &&
                    device_hash(device) == hash,
                "seed %d", seed);
        for (int i = 0; i < results.advice.count; i++, items++) {
            const Advice *advice = &results.advice.items[i];
            REQUIRE(*advice->cause && *advice->repair && isfinite(advice->speedup) &&
                        (advice->speedup >= ADVICE_LEAST_SPEEDUP) ==
                            (advice->kind != ADVICE_AT_LIMIT) &&
                        (i == 0 || advice->speedup <= advice[-1].speedup),
                    "seed %d: %s", seed, advice->cause);
        }
        memory_snapshot_free(&device->memory, before);
        trial_free(&trial);
    }
    ck_assert_int_gt(items, 40);
}
END_TEST

START_TEST(like_launch_has_no_experiments_of_its_own) {
    Trial trial = load_text(flawed_text(1), "");
    AdviceMemo memo = {.arena = &scratch};
    LaunchRequest request = {.budget = NEVER, .gives_advice = true, .advice_memo = &memo};
    for (int i = 0; i < 3; i++) {
        trial.scenario->launch.blocks[0] = i < 2 ? 192 - i : 96;
        ck_assert_int_eq(trial_launch(&trial, request).advice.items->kind, ADVICE_BANK_CONFLICT);
        ck_assert_int_eq(memo.count, i < 2 ? 1 : 2);
    }
    trial_free(&trial);
}
END_TEST

START_TEST(saved_profile_gives_the_results_back) {
    Trial trial, other = load_text(flawed_text(1), "");
    Results results = advised(FLAWS[0].kernel, "", &trial), read;
    write_text("profile.json", saved_profile_text(&scratch, &results));
    ck_assert(saved_profile_read(&scratch, "profile.json", results.launch, &read));
    ck_assert_int_eq(read.totals.cycles, results.totals.cycles);
    ck_assert_mem_eq(read.lines, results.lines,
                     results.launch->kernel->code.count * sizeof *read.lines);
    ck_assert_str_eq(summary_verdict(&read).text, summary_verdict(&results).text);
    ck_assert_int_eq(read.advice.items->places->pc, results.advice.items->places->pc);
    ck_assert(!saved_profile_read(&scratch, "profile.json", &other.scenario->launch, &read));
    ck_assert(!saved_profile_read(&scratch, "a.ini", results.launch, &read));
    trial_free(&trial);
    trial_free(&other);
}
END_TEST

/* These flaws need a module of PTX. */
static const struct {
    const char *target, *declaration, *body, *said;
} MODULES[] = {
    {"sm_80", ".const .b32 table[32];",
     "mov.u64 %a, table; mad.wide.u32 %a, %l, 4, %a;\n.rept 8\nld.const.f32 %w, [%a];\n"
     "add.f32 %v, %v, %w;\n.endr\n",
     "32 different elements of `table`"},
    {"sm_80", "",
     ".rept 8\ncvt.f64.f32 %d, %v; mul.f64 %d, %d, %d; cvt.rn.f32.f64 %v, %d;\n.endr\n",
     "Double precision is the limit"},
    {"sm_80", ".global .u8 gray[32];",
     "cvt.rn.f64.u32 %d, %l;\n.rept 64\nmul.f64 %d, %d, %d;\n.endr\ncvt.rzi.u32.f64 %l, %d;\n"
     "st.global.u8 [gray], %l;\n",
     "The data are small integers, but"},
    {"sm_80", ".file 1 \"k.cu\"\n.global .f32 weight; .shared .f32 copy;",
     ".loc 1 1 0\n.rept 64\nld.global.f32 %v, [weight]; st.shared.f32 [copy], %v;\n.endr\n",
     "Every thread copies the same elements"},
    {"sm_80, debug", "", "add.f32 %v, %v, %v;\n", "compiled with -G"},
};

START_TEST(flaw_of_a_module_is_reported) {
    write_text("k.ptx", text_of(".version 8.0\n.target %s\n.address_size 64\n%s\n.entry k() {\n"
                                ".reg .f32 %%v, %%w; .reg .f64 %%d; .reg .u64 %%a; .reg .u32 %%l;\n"
                                "mov.u32 %%l, %%laneid; cvt.rn.f32.u32 %%v, %%l;\n%sret;\n}\n",
                                MODULES[_i].target, MODULES[_i].declaration, MODULES[_i].body));
    write_text("a.ini", text_of("%sfile = k.ptx\nblocks = 96\nthreads = 256\n", PRELUDE));
    Output output = shell("warploom run a.ini | tr -s ' \\n' ' '");
    ASSERT_CONTAINS(text_of("%s%s", output.out, output.err), MODULES[_i].said);
}
END_TEST

START_TEST(local_memory_is_told_from_global_and_named) {
    const char *array = shell("warploom run local-memory").out,
               *spill = shell("warploom run local-memory --variant cramped | tr -s ' \\n' ' '").out;
    ASSERT_CONTAINS(array, "global      8 requests");
    ASSERT_CONTAINS(array, "local       272 requests");
    ASSERT_CONTAINS(array, "The array `last` lies in local memory");
    ASSERT_CONTAINS(spill, "so the compiler spills about");
}
END_TEST

/* Unrolling saves the arithmetic of the indices and of the loop, besides the accesses. */
START_TEST(constant_indices_gain_no_more_than_the_bound) {
    json_t *slow = json_loads(shell("warploom run local-memory --json").out, 0, NULL),
           *fast = json_loads(shell("warploom run local-memory --variant unrolled --json").out, 0,
                              NULL);
    double before = 0, after = 0, bound = 0;
    int is_bound = false;
    json_unpack(slow, "{s:F, s:[{s:F, s:b}]}", "cycles", &before, "advice", "speedup", &bound,
                "at_most", &is_bound);
    json_unpack(fast, "{s:F}", "cycles", &after);
    ck_assert(is_bound);
    ck_assert_double_le(before / after, bound);
    ck_assert_double_ge(before / after, 0.67 * bound);
    json_decref(slow);
    json_decref(fast);
}
END_TEST

SUITE("advice") {
    TEST_EACH(flaw_is_named_with_its_line_and_its_gain, FLAWS);
    TEST(reuse_is_counted_for_each_filling_of_a_tile);
    TEST(flaw_that_gains_nothing_is_not_mentioned);
    TEST(verdict_and_advice_agree_on_short_blocks);
    tcase_add_loop_test(tests, repair_of_a_stride_fits_the_shape_of_the_launch, 0, 2);
    TEST_EACH(lookalike_is_not_taken_for_the_flaw, LOOKALIKES);
    TEST(loop_that_threads_leave_one_by_one_is_called_a_loop);
    TEST(reuse_counts_the_load_that_comes_first);
    TEST(experiments_leave_memory_l2_and_the_clock_alone);
    TEST(like_launch_has_no_experiments_of_its_own);
    TEST(saved_profile_gives_the_results_back);
    TEST_EACH(flaw_of_a_module_is_reported, MODULES);
    TEST(constant_indices_gain_no_more_than_the_bound);
    TEST(local_memory_is_told_from_global_and_named);
}
