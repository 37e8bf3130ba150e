/* Estimates against exact runs, what an estimated launch leaves in L2, and kernels that read the
 * clock. */
#include "launch/clock_reads.h"
#include "support.h"

#include <math.h>

static Results run_with_budget(const Trial *trial, int64_t budget) {
    return trial_launch(trial, (LaunchRequest){.budget = budget});
}

/* Runs the scenario `launches` times on one device, exactly and with a budget of a twelfth of its
 * work. Returns the relative error in the cycles of the last launch. */
static double error_of_estimate(const char *text, const char *settings, int launches,
                                bool *is_estimated) {
    Trial exact = load_text(text, settings), sampled = load_text(text, settings);
    Results truth = {0}, estimate = {0};
    for (int i = 0; i < launches; i++) {
        truth = run_with_budget(&exact, NEVER);
        estimate = run_with_budget(&sampled, truth.totals.counters.instructions / 12);
    }
    ck_assert_int_eq(estimate.totals.counters.instructions, truth.totals.counters.instructions);
    *is_estimated = estimate.is_estimated;
    trial_free(&exact);
    trial_free(&sampled);
    return fabs((double)estimate.totals.cycles / (double)truth.totals.cycles - 1);
}

static const char *const SHRUNK[] = {
    "params.blocks=600 l2.bytes=65536",    /* the loads always miss */
    "params.blocks=600 params.span=1<<19", /* the loads miss until L2 has filled */
    "params.blocks=600 params.fetches=0", "params.blocks=33 params.least=200 params.slope=0"};

START_TEST(uneven_grids_are_estimated_within_a_tenth) {
    bool is_estimated = false;
    ck_assert_double_le(
        error_of_estimate(read_text(source_path("tests/hardware/estimates/uneven.ini")),
                          text_of("gpu.sms=4 %s", SHRUNK[_i]), 1, &is_estimated),
        0.1);
}
END_TEST

/* One block makes 32 x 32 outputs of a product. Its old warps run ahead, and its young ones end
 * alone, with nothing to hide their loads behind. */
START_TEST(a_wave_with_stragglers_is_estimated_within_a_tenth) {
    const char *loads = "", *sums = "";
    for (int k = 0; k < 16; k++) {
        loads = text_of("%s  ld.f32 a%d, left[i + %d]\n  ld.f32 b%d, right[j + %d]\n", loads, k, k,
                        k, 32 * k);
        sums = text_of("%s  fma.f32 sum, a%d, b%d, sum\n", sums, k, k);
    }
    const char *text = text_of("[gpu]\npreset = rtx4090\nsms = 1\n[array.left]\nlength = 32 * "
                               "4096\n[array.right]\nlength = 32 * 4096\n"
                               "[kernel]\nthreads = 32, 32\ncode =\n  mul.u32 i, %%tid.y, 4096\n  "
                               "mov.u32 j, %%tid.x\n  mov.f32 sum, 0.0\n again:\n"
                               "%s%s  add.u32 i, i, 16\n  add.u32 j, j, 16 * 32\n  setp.lt.u32 "
                               "more, j, 32 * 4096\n  @more bra again\n",
                               loads, sums);
    bool is_estimated = false;
    ck_assert_double_le(error_of_estimate(text, "l2.bytes=0", 1, &is_estimated), 0.1);
}
END_TEST

/* From block `turn` on, the kernel has the late strides and the late spread of its atomics. */
static const char SKEWED[] =
    "[gpu]\npreset = a100\nsms = 4\n[l2]\nbytes = 262144\n[memory]\nbandwidth = 48\n"
    "[params]\nturn = 0\nstride = 1\nlate_stride = 1\nlate_banks = 1\nlate_spread = 1023\n"
    "span = 1 << 18\nfmas = 2\n"
    "[array.x]\nlength = span\n[array.bins]\ntype = u32\nlength = 1024\n"
    "[array.tile]\nspace = shared\nlength = 1024\n"
    "[kernel]\nblocks = 1200\nthreads = 128\ncode =\n"
    "  mad.u32 id, %ctaid.x, 128, %tid.x\n  setp.ge.u32 late, %ctaid.x, turn\n"
    "  selp.u32 step, late_stride, stride, late\n  mul.u32 i, id, step\n"
    "  and.b32 i, i, span - 1\n  ld.f32 a, x[i]\n"
    "  selp.u32 banks, late_banks, 1, late\n  mul.u32 j, %laneid, banks\n  ld.f32 b, tile[j]\n"
    "  .rept fmas\n  fma.f32 a, a, b, 1.0\n  .endr\n"
    "  selp.u32 spread, late_spread, 1023, late\n  and.b32 k, id, spread\n"
    "  cvt.rzi.u32.f32 n, a\n  red.add.u32 bins[k], n\n";

/* Four SMs are too few for a slice, so their launches get samples. */
static const char *const SKEWED_GPUS[] = {"gpu.sms=4", "gpu.sms=24 memory.bandwidth=288"};

START_TEST(random_skewed_launches_are_estimated_within_a_tenth) {
    enum { LAUNCHES = 16 };
    Random random = {24};
    double sum = 0;
    int estimated = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        int turn = random_between(&random, 300, 1100), stride = 1 << random_below(&random, 3),
            span = random_between(&random, 12, 20), fmas = random_between(&random, 1, 24);
        static const char *const SKEWS[] = {"params.late_stride=32", "params.late_banks=32",
                                            "params.late_spread=0", "params.turn=1200"};
        const char *settings =
            text_of("params.turn=%d params.stride=%d params.late_stride=%d params.span=1<<%d "
                    "params.fmas=%d %s %s",
                    turn, stride, stride, span, fmas, SKEWS[i % COUNT(SKEWS)], SKEWED_GPUS[_i]);
        bool is_estimated = false;
        double error = error_of_estimate(SKEWED, settings, 1 + i / (LAUNCHES / 2), &is_estimated);
        ck_assert_msg(error <= 0.1, "off by %.3f with %s", error, settings);
        sum += error;
        estimated += is_estimated;
    }
    ck_assert_double_le(sum / LAUNCHES, 0.03);
    ck_assert_int_ge(estimated, 3);
}
END_TEST

static bool l2_holds(const Trial *trial, int64_t index) {
    const Device *device = trial->scenario->device;
    uint64_t address = trial->scenario->launch.addresses[0] + index * sizeof(float);
    return !hierarchy_warm(device, 0, (LineRequest){address >> device->line_shift, 1}, false);
}

/* The launch reads 600 KiB of x in order, and L2 has 256 KiB. No sample comes to the end of x. */
START_TEST(an_estimated_launch_leaves_l2_as_the_whole_launch_would) {
    Trial trial = load_text(SKEWED, "params.turn=1200");
    Results results = run_with_budget(&trial, 6000);
    ck_assert(results.is_estimated);
    /* DRAM gives each sector of x once, and gives and takes each of the 128 sectors of the bins. */
    ck_assert_int_eq(results.totals.counters.traffic.moved[LEVEL_DRAM], 1200 * 128 / 8 + 2 * 128);
    ck_assert(l2_holds(&trial, 1200 * 128 - 1) && !l2_holds(&trial, 0));
    trial_free(&trial);
}
END_TEST

/* On the toy GPU the load issues one cycle after the first reading and takes 20 cycles. The add
 * that waits for it issues in cycle 21, and the second reading in cycle 22. */
START_TEST(the_clock_is_the_timed_engines) {
    Trial trial = load_text("[array.x]\ntype = u32\nlength = 1\n[kernel]\nthreads = 1\ncode =\n"
                            "  mov.u32 start, %clock\n  ld.u32 a, x[0]\n  add.u32 a, a, 1\n"
                            "  mov.u32 end, %clock\n  sub.u32 end, end, start\n"
                            "  st.u32 x[0], end\n",
                            "");
    ck_assert(!run_with_budget(&trial, 1).is_estimated);
    ck_assert_int_eq(element(&trial, "x", 0), 22);
    trial_free(&trial);
}
END_TEST

static const struct {
    const char *code;
    bool shows;
} TIMERS[] = {{"mov.u64 t, %globaltimer\n  cvt.u32.u64 n, t\n  nanosleep.u32 n", false},
              {"mov.u64 t, %globaltimer\n  cvt.u32.u64 n, t\n  st.u32 x[0], n", true},
              {"mov.u32 n, 0\n again:\n  st.u32 x[0], n\n  mov.u32 n, %globaltimer_lo\n"
               "  setp.eq.u32 p, n, 0\n  @p bra again",
               true},
              {"mov.u32 n, %clock", true}};

START_TEST(the_timer_counts_only_if_it_reaches_memory) {
    Trial trial = load_text(text_of("[gpu]\npreset = a100\n[array.x]\ntype = u32\nlength = 1\n"
                                    "[kernel]\nthreads = 1\ncode =\n  %s\n",
                                    TIMERS[_i].code),
                            "");
    ck_assert(clock_shows_in_results(&scratch, trial.scenario->launch.kernel) == TIMERS[_i].shows);
    trial_free(&trial);
}
END_TEST

SUITE("sampling") {
    TEST_EACH(uneven_grids_are_estimated_within_a_tenth, SHRUNK);
    TEST(a_wave_with_stragglers_is_estimated_within_a_tenth);
    TEST_EACH(random_skewed_launches_are_estimated_within_a_tenth, SKEWED_GPUS);
    TEST(an_estimated_launch_leaves_l2_as_the_whole_launch_would);
    TEST(the_clock_is_the_timed_engines);
    TEST_EACH(the_timer_counts_only_if_it_reaches_memory, TIMERS);
}
