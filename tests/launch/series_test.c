/* Which of a kernel's repeated launches are timed, which borrow times, and which are skipped. */
#include "gpu/hierarchy.h"
#include "gpu/written.h"
#include "launch/repeats.h"
#include "support.h"

/* Launches of one scenario on one device. */
typedef struct {
    Trial trial;
    LaunchSeries *series;
    Repeats repeats;
    int64_t budget;
    bool checks_hazards;
    int progress_reports; /* the functional engine makes at least one if it runs */
    Results results;
} Launches;

static bool count_report(void *context, __attribute__((unused)) double share,
                         __attribute__((unused)) Cycle cycle) {
    ++*(int *)context;
    return true;
}

static void run_step(ErrorContext *errors, void *context) {
    Launches *launches = context;
    Scenario *scenario = launches->trial.scenario;
    launches->progress_reports = 0;
    launches->results =
        repeats_run(errors, &launches->repeats,
                    &(LaunchRequest){.device = scenario->device,
                                     .code = &scenario->lowered,
                                     .launch = &scenario->launch,
                                     .series = launches->series,
                                     .budget = launches->budget,
                                     .threads = 1,
                                     .checks_hazards = launches->checks_hazards,
                                     .progress = {count_report, &launches->progress_reports}});
}

static Results launch_again(Launches *launches) {
    Error error;
    ck_assert_msg(error_try(&scratch, &error, run_step, launches), "%s", error.message);
    return launches->results;
}

#define SMALL_GPU "[gpu]\npreset = t4\nsms = 2\n[l2]\nbytes = 65536\n"

/* The series has been timed for long enough to borrow. */
static LaunchSeries *old_series(void) {
    LaunchSeries *series = NEW(&scratch, LaunchSeries, 1);
    *series = (LaunchSeries){.arena = &scratch, .timed_instructions = ESTIMATE_BUDGET / 2};
    return series;
}

static Launches launches_of(LaunchSeries *series, const char *text, const char *settings) {
    return (Launches){
        .trial = load_text(text, settings), .series = series, .budget = ESTIMATE_BUDGET};
}

static void launches_free(Launches *launches) {
    repeats_free(&launches->repeats);
    trial_free(&launches->trial);
}

/* Each launch has a device of its own, so all find L2 cold. */
static Results launch_cold(LaunchSeries *series, const char *settings) {
    Launches launches = launches_of(
        series,
        SMALL_GPU "[params]\nshared_stride = 1\nstride = 1\nspread = 31\ntrips = 100\nreach = 1\n"
                  "[array.x]\nlength = 65536\n[array.bins]\ntype = u32\nlength = 32\n"
                  "[array.tile]\nspace = shared\nlength = 1024\n"
                  "[kernel]\nblocks = 8\nthreads = 32\ncode =\n"
                  "  mul.u32 i, %tid.x, shared_stride\n  ld.f32 a, tile[i]\n"
                  "  mul.u32 j, %ctaid.x, 1024 * reach\n  mad.u32 j, %tid.x, stride, j\n"
                  "  ld.f32 b, x[j]\n"
                  "  and.b32 k, %tid.x, spread\n  red.add.u32 bins[k], 1\n  mov.u32 n, trips\n"
                  " trip:\n  sub.u32 n, n, 1\n  setp.ne.u32 p, n, 0\n  @p bra trip\n",
        settings);
    Results results = launch_again(&launches);
    launches_free(&launches);
    return results;
}

static const struct {
    const char *settings;
    bool borrows;
} CHANGES[] = {{"", true},
               {"params.trips=101", true},
               {"params.trips=104", false},
               /* An odd stride has no bank conflicts either. */
               {"params.shared_stride=31", true},
               {"params.shared_stride=2", false},
               {"params.stride=2", false},
               /* The atomics have the same four sectors, but eight lanes on each address. */
               {"params.spread=24", false},
               /* All blocks read the same line, so only one of them goes to DRAM. */
               {"params.reach=0", false}};

START_TEST(a_launch_borrows_only_from_a_like_one) {
    LaunchSeries *series = old_series();
    Results timed = launch_cold(series, ""), later = launch_cold(series, CHANGES[_i].settings);
    ck_assert(!timed.is_estimated);
    ck_assert(later.is_estimated == CHANGES[_i].borrows);
    Results again = launch_cold(series, "");
    ck_assert(again.is_estimated);
    if (!CHANGES[_i].borrows)
        ck_assert_int_eq(again.totals.cycles, timed.totals.cycles);
}
END_TEST

START_TEST(the_first_launches_of_a_series_are_timed) {
    LaunchSeries series = {.arena = &scratch};
    ck_assert(!launch_cold(&series, "").is_estimated && !launch_cold(&series, "").is_estimated);
}
END_TEST

/* The loop makes the launch long enough to be worth hashing memory for. */
#define ADD_ONE(to)                                                                                \
    SMALL_GPU "[array.x]\ntype = u32\nlength = 256\n[array.y]\ntype = u32\nlength = 256\n"         \
              "[kernel]\nblocks = 8\nthreads = 32\ncode =\n  mad.u32 i, %ctaid.x, 32, %tid.x\n"    \
              "  ld.u32 a, x[i]\n  add.u32 a, a, 1\n  st.u32 " to "[i], a\n  mov.u32 n, 20\n"      \
              " trip:\n  sub.u32 n, n, 1\n  setp.ne.u32 p, n, 0\n  @p bra trip\n"

static uint32_t *words_of(const Launches *launches, int array) {
    Memory *memory = &launches->trial.scenario->device->memory;
    return (uint32_t *)memory_writable(memory, memory->allocations[array], 0, sizeof(uint32_t));
}

START_TEST(a_warm_launch_does_not_borrow_from_a_cold_one) {
    Launches launches = launches_of(old_series(), ADD_ONE("x"), "");
    Results cold = launch_again(&launches), warm = launch_again(&launches),
            third = launch_again(&launches);
    ck_assert(!warm.is_estimated && third.is_estimated);
    ck_assert_int_lt(warm.totals.cycles, cold.totals.cycles);
    ck_assert_int_eq(third.totals.cycles, warm.totals.cycles);
    launches.budget = NEVER;
    ck_assert(!launch_again(&launches).is_estimated);
    launches_free(&launches);
}
END_TEST

/* L2 is one set of eight lines, and each launch reads nine. Both launches find eight of them there.
 * But the second lacks the first line, so it evicts each line just before it needs it. */
START_TEST(a_launch_that_evicts_its_own_data_does_not_borrow) {
    Launches launches = launches_of(
        old_series(),
        SMALL_GPU "[array.x]\nlength = 9 * 32\n[kernel]\nthreads = 32\ncode =\n"
                  "  mov.u32 i, %tid.x\n  .rept 9\n  ld.f32 a, x[i]\n  add.u32 i, i, 32\n  .endr\n",
        "l2.bytes=1024");
    const Scenario *scenario = launches.trial.scenario;
    hierarchy_copy(scenario->device,
                   (AddressRange){.address = scenario->launch.addresses[0], .size = 1024}, false);
    ck_assert_int_eq(launch_again(&launches).totals.counters.traffic.moved[LEVEL_DRAM], 4);
    ck_assert_int_eq(launch_again(&launches).totals.counters.traffic.moved[LEVEL_DRAM], 9 * 4);
    launches_free(&launches);
}
END_TEST

/* The launch reads 64 lines in order, and L2 has every `step`th line of them until it has 32. */
static bool borrows_with_half_in_l2(LaunchSeries *series, uint64_t step) {
    Launches launches = launches_of(
        series,
        SMALL_GPU
        "[array.x]\nlength = 64 * 32\n[kernel]\nthreads = 32\ncode =\n"
        "  mov.u32 i, %tid.x\n  .rept 64\n  ld.f32 a, x[i]\n  add.u32 i, i, 32\n  .endr\n",
        "");
    const Scenario *scenario = launches.trial.scenario;
    for (uint64_t line = 0; line < 32 * step; line += step)
        hierarchy_copy(
            scenario->device,
            (AddressRange){.address = scenario->launch.addresses[0] + line * 128, .size = 128},
            false);
    bool borrows = launch_again(&launches).is_estimated;
    launches_free(&launches);
    return borrows;
}

START_TEST(misses_in_a_burst_are_unlike_as_many_that_are_spread_out) {
    LaunchSeries *series = old_series();
    ck_assert(!borrows_with_half_in_l2(series, 2) && !borrows_with_half_in_l2(series, 1));
    ck_assert(borrows_with_half_in_l2(series, 1));
}
END_TEST

START_TEST(an_exact_repeat_is_skipped_until_memory_changes) {
    Launches launches = launches_of(old_series(), ADD_ONE("y"), "");
    launch_again(&launches);
    Cycle warm = launch_again(&launches).totals.cycles;
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(launch_again(&launches).totals.cycles, warm);
    ck_assert_int_eq(launches.progress_reports, 0);
    *words_of(&launches, 0) = 41;
    launch_again(&launches);
    ck_assert_int_eq(*words_of(&launches, 1), 42);
    launches_free(&launches);
}
END_TEST

/* Between the launches, L2 is emptied as another kernel of the loop might do. */
START_TEST(a_skipped_launch_leaves_l2_as_it_would) {
    Launches launches = launches_of(old_series(), ADD_ONE("y"), "l2.bytes=8192");
    Device *device = launches.trial.scenario->device;
    const size_t bytes = device_l2_bytes(device);
    void *last_run = NEW(&scratch, char, bytes);
    for (int i = 0; i < 6; i++) {
        memset(device->l2_lines, 0, bytes);
        launch_again(&launches);
        if (launches.progress_reports)
            memcpy(last_run, device->l2_lines, bytes);
    }
    ck_assert_int_eq(launches.progress_reports, 0);
    ck_assert(device->l2_lines->valid);
    ck_assert_mem_eq(device->l2_lines, last_run, bytes);
    launches_free(&launches);
}
END_TEST

/* The values need no new run when L2 has been emptied, but the time does. */
START_TEST(a_repeat_on_a_cold_l2_takes_the_cold_time) {
    Launches launches = launches_of(old_series(), ADD_ONE("y"), "");
    Device *device = launches.trial.scenario->device;
    Cycle cold = launch_again(&launches).totals.cycles;
    for (int i = 0; i < 4; i++)
        ck_assert_int_lt(launch_again(&launches).totals.cycles, cold);
    memset(device->l2_lines, 0, device_l2_bytes(device));
    ck_assert_int_eq(launch_again(&launches).totals.cycles, cold);
    ck_assert_int_eq(launches.progress_reports, 0);
    launches_free(&launches);
}
END_TEST

START_TEST(a_launch_that_changes_memory_always_runs) {
    Launches launches = launches_of(old_series(), ADD_ONE("x"), "");
    uint32_t first = *words_of(&launches, 0);
    for (int i = 0; i < 20; i++)
        launch_again(&launches);
    ck_assert_int_eq(*words_of(&launches, 0), first + 20);
    launches_free(&launches);
}
END_TEST

/* The host puts the same data back before each launch, as a loop around a sort does. */
START_TEST(a_repeat_that_changes_memory_has_its_stores_copied_in) {
    Launches launches = launches_of(old_series(), ADD_ONE("x"), "");
    Memory *memory = &launches.trial.scenario->device->memory;
    MemorySnapshot *start = memory_snapshot(memory);
    uint32_t first = *words_of(&launches, 0);
    for (int i = 0; i < 8; i++) {
        ck_assert(memory_restore(memory, start));
        launch_again(&launches);
        ck_assert_int_eq(*(uint32_t *)memory->allocations[0]->bytes, first + 1);
    }
    ck_assert_int_eq(launches.progress_reports, 0);
    launch_again(&launches);
    ck_assert_int_eq(*words_of(&launches, 0), first + 2);
    memory_snapshot_free(memory, start);
    launches_free(&launches);
}
END_TEST

/* Each launch adds to y, and so is no exact repeat. The words of `steer` pick the element that a
 * thread reads, the lanes that it shuffles with, and whether it skips a barrier. */
static const char STEERED[] =
    SMALL_GPU "[array.steer]\ntype = u32\nlength = 4\nvalues = 0, 31, 0, 0\n"
              "[array.y]\ntype = u32\nlength = 64\n[array.z]\ntype = u32\nlength = 64\n"
              "[array.tile]\ntype = u32\nspace = shared\nlength = 64\n"
              "[kernel]\nthreads = 64\ncode =\n  ld.u32 flip, steer[0]\n  ld.u32 source, steer[1]\n"
              "  ld.u32 skips, steer[2]\n  ld.u32 b, z[%tid.x]\n  st.u32 tile[%tid.x], b\n"
              "  setp.ne.u32 p, skips, 0\n  @!p bar\n  ld.u32 b, tile[0]\n"
              "  and.b32 lane, %tid.x, 31\n  setp.ne.u32 q, lane, 0\n"
              "  @q shfl.sync.idx.b32 b, b, source, 31, 0xfffffffe\n"
              "  xor.b32 i, %tid.x, flip\n  ld.u32 a, y[i]\n"
              "  add.u32 a, a, b\n  add.u32 a, a, 1\n  st.u32 y[%tid.x], a\n";

enum { UNWRITES_Z = -1 };

static const struct {
    int word; /* of `steer`, or UNWRITES_Z */
    uint32_t value;
    int finding; /* a HazardKind, or -1 */
} STEERINGS[] = {{3, 5, -1},
                 {0, 32, HAZARD_RACE},
                 {1, 0, HAZARD_BARRIER},
                 {2, 1, HAZARD_RACE},
                 {UNWRITES_Z, 0, HAZARD_UNINITIALIZED}};

START_TEST(a_launch_is_checked_again_once_its_accesses_change) {
    enum { CLEAN_LAUNCHES = 6 };
    Launches launches = launches_of(old_series(), STEERED, "");
    launches.checks_hazards = true;
    for (int i = 0; i < CLEAN_LAUNCHES; i++)
        ck_assert_int_eq(launch_again(&launches).findings->list.count, 0);
    ck_assert(launches.series->memo.expects_repeat);
    ck_assert_int_eq(*words_of(&launches, 1), CLEAN_LAUNCHES);
    if (STEERINGS[_i].word == UNWRITES_Z)
        ck_assert(written_start_tracking(launches.trial.scenario->device->memory.allocations[2]));
    else
        words_of(&launches, 0)[STEERINGS[_i].word] = STEERINGS[_i].value;
    const Findings *findings = launch_again(&launches).findings;
    ck_assert(launches.series->memo.expects_repeat == (STEERINGS[_i].finding < 0));
    ck_assert(STEERINGS[_i].finding < 0 ? !findings->total
                                        : findings->counts[STEERINGS[_i].finding]);
    /* The try that failed has left nothing behind. */
    ck_assert_int_eq(*words_of(&launches, 1), CLEAN_LAUNCHES + 1);
    launches_free(&launches);
}
END_TEST

/* The data decides whether an undefined value is used, and no address or branch shows that. */
START_TEST(a_launch_that_reads_undefined_values_is_always_checked) {
    Launches launches = launches_of(
        old_series(),
        SMALL_GPU
        "[array.y]\ntype = u32\nlength = 1\n[array.tile]\ntype = u32\nspace = shared\nlength = 1\n"
        "[kernel]\nthreads = 1\ncode =\n  ld.u32 n, y[0]\n  ld.u32 junk, tile[0]\n"
        "  setp.eq.u32 p, n, 7\n  add.u32 n, n, 1\n  selp.u32 n, junk, n, p\n  st.u32 y[0], n\n",
        "");
    launches.checks_hazards = true;
    for (int n = 0; n <= 7; n++)
        ck_assert_int_eq(launch_again(&launches).findings->counts[HAZARD_UNINITIALIZED], n == 7);
    launches_free(&launches);
}
END_TEST

SUITE("series") {
    TEST_EACH(a_launch_is_checked_again_once_its_accesses_change, STEERINGS);
    TEST(a_launch_that_reads_undefined_values_is_always_checked);
    TEST_EACH(a_launch_borrows_only_from_a_like_one, CHANGES);
    TEST(the_first_launches_of_a_series_are_timed);
    TEST(a_warm_launch_does_not_borrow_from_a_cold_one);
    TEST(a_launch_that_evicts_its_own_data_does_not_borrow);
    TEST(misses_in_a_burst_are_unlike_as_many_that_are_spread_out);
    TEST(an_exact_repeat_is_skipped_until_memory_changes);
    TEST(a_skipped_launch_leaves_l2_as_it_would);
    TEST(a_repeat_on_a_cold_l2_takes_the_cold_time);
    TEST(a_launch_that_changes_memory_always_runs);
    TEST(a_repeat_that_changes_memory_has_its_stores_copied_in);
}
