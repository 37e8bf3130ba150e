/* The hazard checker on random kernels, against plainer ways to the same verdict. */
#include "support.h"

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

SUITE("random hazards") {
    TEST(whole_warps_pass_on_taints_as_single_lanes_do);
    tcase_add_loop_test(tests, whole_rows_race_just_when_two_threads_meet_unordered, 0, 2);
    tcase_add_loop_test(tests, random_kernels_race_just_when_plain_clocks_say_so, 0, 4);
}
