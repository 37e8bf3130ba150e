/* Runs random kernels on random GPUs, and holds the engine against the reference simulator, and its
 * fast path against its general path. */
#include "timing/fast/decode.h"
#include "timing/inspect.h"
#include "timing/reference.h"

enum { BATCHES = 8, CASES_IN_BATCH = 60 };

typedef struct {
    const Reference *expected;
    int seen, seed;
} Comparison;

static void compare_issue(void *context, const IssueEvent *issue) {
    Comparison *comparison = context;
    REQUIRE(comparison->seen < comparison->expected->trace.count, "seed %d: too many issues",
            comparison->seed);
    const Issued *want = &comparison->expected->trace.items[comparison->seen++];
    REQUIRE(
        want->cycle == issue->cycle && want->sm == issue->sm &&
            want->scheduler == issue->scheduler && want->block == issue->block &&
            want->warp == issue->warp && want->pc == issue->pc && want->lanes == issue->lanes,
        "seed %d: issue %d should be warp %d at %d in cycle %ld, not warp %d at %d in cycle %ld",
        comparison->seed, comparison->seen, want->warp, want->pc, (long)want->cycle, issue->warp,
        issue->pc, (long)issue->cycle);
}

static void compare_totals(const Trial *trial, const Reference *want, int seed) {
    Totals got = sim_totals(trial->sim);
    const int64_t pairs[][2] = {
        {want->cycles, got.cycles},
        {want->trace.count, got.counters.instructions},
        {want->threads, got.thread_instructions},
        {want->divergent, got.divergent_branches},
        {want->resident_warp_cycles, got.warp_cycles},
        {want->sm_cycles, got.counters.sm_cycles},
        {want->global_requests, got.counters.global_requests},
        {want->sectors, got.counters.global_sectors},
        {want->shared_requests, got.counters.shared_requests},
        {want->passes, got.counters.shared_passes},
        {want->hits[LEVEL_L1], got.counters.traffic.hits[LEVEL_L1]},
        {want->hits[LEVEL_L2], got.counters.traffic.hits[LEVEL_L2]},
        {want->moved[LEVEL_L2], got.counters.traffic.moved[LEVEL_L2]},
        {want->moved[LEVEL_DRAM], got.counters.traffic.moved[LEVEL_DRAM]},
    };
    for (size_t i = 0; i < COUNT(pairs); i++)
        REQUIRE(pairs[i][0] == pairs[i][1], "seed %d: count %zu should be %ld, not %ld", seed, i,
                (long)pairs[i][0], (long)pairs[i][1]);
    for (int state = 0; state < STATE_COUNT; state++)
        REQUIRE(want->states[state] == got.states[state], "seed %d: state %s", seed,
                STATE_NAMES[state]);
    for (int pipe = 0; pipe < MAX_PIPES; pipe++)
        REQUIRE(want->pipe_busy[pipe] == got.counters.pipe_busy_cycles[pipe], "seed %d: unit %d",
                seed, pipe);
    const Memory *memory = &trial->scenario->device->memory;
    for (int i = 0; i < memory->count; i++) {
        const Allocation *array = memory->allocations[i];
        REQUIRE(memcmp(want->memory + (array->address - GLOBAL_BASE) / 4, array->bytes,
                       array->size) == 0,
                "seed %d: array %.*s", seed, QUOTE(array->name));
    }
}

START_TEST(engine_equals_reference) {
    for (int seed = _i * CASES_IN_BATCH; seed < (_i + 1) * CASES_IN_BATCH; seed++) {
        Trial trial = load_text(random_case(&(Random){seed}, true), "");
        Reference reference = reference_run(trial.scenario);
        sim_observe(trial.sim,
                    &(Observer){&(Comparison){&reference, 0, seed}, .issue = compare_issue});
        sim_run(trial.sim, NEVER, INT64_MAX);
        compare_totals(&trial, &reference, seed);
        trial_free(&trial);
    }
}
END_TEST

#define FAST_PATH_GPU                                                                              \
    "gpu.schedulers=4 gpu.dispatch=1 gpu.issue_interval=1 gpu.warp_pool=partitioned "              \
    "unit.alu.count=1 "                                                                            \
    "unit.extra.count=1 "                                                                          \
    "unit.lsu.count=1 op.int.unit=alu op.imul.unit=extra op.divide.unit=extra op.shared.unit=lsu " \
    "op.global.unit=lsu op.branch.unit=none op.barrier.unit=alu"

/* With no observer, the fast path reorders the issues within a cycle, and defers arithmetic. */
START_TEST(fast_path_equals_reference) {
    for (int seed = 5000; seed < 5000 + 2 * CASES_IN_BATCH; seed++) {
        Trial trial = load_text(random_case(&(Random){seed}, true), FAST_PATH_GPU);
        Reference reference = reference_run(trial.scenario);
        REQUIRE(trial.sim->fast.is_enabled, "seed %d", seed);
        while (sim_outcome(trial.sim) == OUTCOME_RUNNING)
            sim_run(trial.sim, NEVER, 1 + seed % 7 * 100);
        compare_totals(&trial, &reference, seed);
        trial_free(&trial);
    }
}
END_TEST

/* The fast path keeps no record of when a scheduler may issue again, but the screen asks. */
START_TEST(fast_path_knows_which_schedulers_have_issued) {
    for (int seed = 5500; seed < 5510; seed++) {
        Trial trial = load_text(random_case(&(Random){seed}, true), FAST_PATH_GPU);
        Reference reference = reference_run(trial.scenario);
        const Issued *next = reference.trace.items, *end = next + reference.trace.count;
        for (Cycle now = 0; next < end; now++) {
            sim_run(trial.sim, now + 1, INT64_MAX);
            for (int sm = 0; sm < trial.sim->gpu.sms; sm++) {
                Bitmask issued = 0, resting = 0;
                for (; next < end && next->cycle == now && next->sm == sm; next++)
                    issued |= bit(next->scheduler);
                for (int scheduler = 0; scheduler < FAST_SCHEDULERS; scheduler++)
                    resting |= sim_next_issue(trial.sim, sm, scheduler) > now ? bit(scheduler) : 0;
                REQUIRE(issued == resting, "seed %d: cycle %ld", seed, (long)now);
            }
        }
        trial_free(&trial);
    }
}
END_TEST

static void compare_runs(const Trial *one, const Trial *other, int seed) {
    Totals a = sim_totals(one->sim), b = sim_totals(other->sim);
    int length = one->sim->grid.code.length;
    LineCounts *lines = NEW(&scratch, LineCounts, 2 * length);
    sim_line_counts(one->sim, lines);
    sim_line_counts(other->sim, lines + length);
    REQUIRE(a.cycles == b.cycles && memcmp(&a.counters, &b.counters, sizeof a.counters) == 0 &&
                memcmp(a.states, b.states, sizeof a.states) == 0 &&
                memcmp(lines, lines + length, length * sizeof *lines) == 0 &&
                strcmp(sim_message(one->sim), sim_message(other->sim)) == 0,
            "seed %d", seed);
    const Memory *ours = &one->scenario->device->memory, *theirs = &other->scenario->device->memory;
    for (int i = 0; i < ours->count; i++)
        REQUIRE(memcmp(ours->allocations[i]->bytes, theirs->allocations[i]->bytes,
                       ours->allocations[i]->size) == 0,
                "seed %d: array %d", seed, i);
}

/* The reference knows no faults and no control bits, so the general schedulers stand in for it. */
static Outcome compare_with_general(const char *text, const char *settings, int seed) {
    Trial plain = run_text(text, settings), general = load_text(text, settings);
    REQUIRE(plain.sim->fast.is_enabled, "seed %d", seed);
    general.sim->fast.is_enabled = false;
    sim_run(general.sim, NEVER, INT64_MAX);
    compare_runs(&plain, &general, seed);
    Outcome outcome = sim_outcome(plain.sim);
    trial_free(&plain);
    trial_free(&general);
    return outcome;
}

/* An observer keeps the fast path from deferring anything. Returns the outcome. */
static Outcome compare_with_observed(const char *text, const char *settings, int seed,
                                     int *chained) {
    Trial alone = run_text(text, settings), observed = load_text(text, settings);
    sim_observe(observed.sim, &(Observer){0});
    sim_run(observed.sim, NEVER, INT64_MAX);
    compare_runs(&alone, &observed, seed);
    for (int pc = 0; pc < alone.sim->grid.code.length; pc++)
        *chained += alone.sim->fast.ops[pc].continues_chain != 0;
    Outcome outcome = sim_outcome(alone.sim);
    trial_free(&alone);
    trial_free(&observed);
    return outcome;
}

START_TEST(fast_path_stops_where_a_watched_one_does) {
    int stops[OUTCOME_LIMIT + 1] = {0}, chained = 0;
    for (int seed = 6000; seed < 6000 + 2 * CASES_IN_BATCH; seed++) {
        const char *text = text_of("%s add.s32 at, id, 20\n ld.s32 r0, data[at]\n",
                                   random_case(&(Random){seed}, true)),
                   *settings = text_of(FAST_PATH_GPU " kernel.max_instructions=%d",
                                       seed % 3 ? 1000000 : 150);
        stops[compare_with_observed(text, settings, seed, &chained)]++;
        compare_with_general(text, settings, seed);
    }
    ck_assert(stops[OUTCOME_FAULT] > 10 && stops[OUTCOME_LIMIT] > 10);
}
END_TEST

/* On 80 SMs a cycle has several batches, and one thread faults in the midst of them. */
START_TEST(large_fast_path_stops_where_any_does) {
    for (int seed = 6500; seed < 6520; seed++) {
        Random random = {seed};
        const char *text = text_of(
            "[gpu]\npreset = v100\nstart_rate = %d\n[array.data]\ntype = s32\nlength = 256\n"
            "[kernel]\nblocks = 160\nthreads = 256\ncode =\n mad.lo.s32 id, %%ctaid.x, 256, "
            "%%tid.x\n"
            " setp.eq.s32 p, id, %d\n selp.s32 at, 256, %%tid.x, p\n ld.s32 a, data[at]\n"
            " .rept 8\n add.s32 b, id, 1\n mul.lo.s32 c, id, 3\n .endr\n",
            seed % 2 * 2000, random_below(&random, 160 * 256));
        ck_assert(compare_with_general(text, "", seed) == OUTCOME_FAULT);
        const char *limit = text_of("kernel.max_instructions=%d", random_between(&random, 1, 900));
        ck_assert(compare_with_general(text, limit, seed) == OUTCOME_LIMIT);
    }
}
END_TEST

/* Loads off six registers, between stores that race with them, changes of those registers, and
 * branches into their midst. Some offsets lie past the end, or are misaligned. The lanes of a group
 * may have one address, words in a row, or neither. */
static char *random_chains(Random *random) {
    char *text = text_of("[gpu]\npreset = v100\nsms = 2\n[array.out]\ntype = s32\nlength = 512\n"
                         "[array.tile]\ntype = s32\nspace = shared\nlength = 1024\nfill = i * i\n"
                         "[kernel]\nblocks = 4\nthreads = %d\ncode =\n mov.s32 sum, %%tid.x\n",
                         random_between(random, 40, 128));
    bool has_wide_loads = random_below(random, 3);
    for (int base = 0; base < 6; base++)
        text = text_of("%s and.b32 p%d, %%tid.x, %d\n shl.b32 p%d, p%d, %d\n", text, base,
                       8 * random_below(random, 4) + (int[]){0, 5, 7}[random_below(random, 3)],
                       base, base, has_wide_loads ? random_between(random, 4, 6) : 2);
    for (int line = 0, bases = random_between(random, 1, 6); line < 40; line++) {
        int base = random_below(random, bases), rare = random_below(random, 400),
            offset = 16 * random_below(random, 64) +
                     (rare == 0   ? 3000
                      : rare == 1 ? 2
                                  : 0) -
                     (rare == 2 ? 1024 : 0);
        const char *at = text_of("[p%d%+d]", base, offset), *more = NULL;
        int kind = random_below(random, 24);
        switch (has_wide_loads || kind < 5 ? kind : -1) {
        case 0: more = text_of("st.shared.s32 %s, sum", at); break;
        case 1: more = text_of("red.shared.add.s32 %s, sum", at); break;
        case 2: more = text_of("xor.b32 p%d, p%d, 48", base, base); break;
        case 3:
            more = text_of("ld.shared.s32 p%d, %s\n and.b32 p%d, p%d, 2032", base, at, base, base);
            break;
        case 4:
            more = text_of("setp.lt.s32 q, %%tid.x, %d\n @q bra l%d", 16 * random_below(random, 6),
                           MIN(line + 4, 40));
            break;
        case 5:
            more = text_of("ld.shared.v4.s32 {a, b, c, d}, %s\n add.s32 sum, sum, d", at);
            break;
        case 6:
            more =
                text_of("ld.shared.v2.s64 {u, v}, %s\n mad.lo.s64 u, u, 3, v\n mov.b64 {a, b}, u\n"
                        " mad.lo.s32 a, a, 5, b\n add.s32 sum, sum, a",
                        at);
            break;
        default: more = text_of("ld.shared.s32 a, %s\n mad.lo.s32 sum, sum, 3, a", at); break;
        }
        text = text_of("%s l%d: %s\n", text, line, more);
    }
    return text_of("%s l40: mad.lo.s32 i, %%ctaid.x, 128, %%tid.x\n st.s32 out[i], sum\n", text);
}

START_TEST(loads_when_deferred_change_nothing) {
    int stops[OUTCOME_LIMIT + 1] = {0}, chained = 0;
    for (int seed = 7000; seed < 7000 + 4 * CASES_IN_BATCH; seed++)
        stops[compare_with_observed(random_chains(&(Random){seed}),
                                    seed % 8 ? "" : "unit.lsu.per=scheduler", seed, &chained)]++;
    ck_assert(stops[OUTCOME_FAULT] > 10 && stops[OUTCOME_FINISHED] > 100 && chained > 1000);
}
END_TEST

/* The lanes that the second warp lacks have 0 for a register, which is far from any address. */
START_TEST(loads_when_deferred_leave_missing_lanes_alone) {
    Trial trial = run_text(
        "[gpu]\npreset = v100\n[array.out]\ntype = s32\nlength = 40\n[array.tile]\ntype = s32\n"
        "space = shared\nlength = 8\nfill = i + 1\n[kernel]\nthreads = 40\ncode =\n"
        " shr.u32 p, %tid.x, 5\n mad.lo.s32 p, p, 4, 16\n ld.shared.s32 a, [p-16]\n"
        " ld.shared.s32 b, [p-8]\n mad.lo.s32 a, a, 10, b\n st.s32 out[%tid.x], a\n",
        "");
    ck_assert(trial.sim->fast.ops[3].continues_chain);
    ck_assert_int_eq(element(&trial, "out", 0), 13);
    ck_assert_int_eq(element(&trial, "out", 39), 24);
    trial_free(&trial);
}
END_TEST

/* The SASS of matmul has shared loads that scale their register, and are up to four words wide. */
START_TEST(machine_code_when_deferred_changes_nothing) {
    int chained = 0;
    const char *settings =
        text_of("gpu.preset=a100 gpu.sms=5 kernel.machine_code=yes kernel.file=%s",
                source_path("tests/bench/matmul.ptx"));
    ck_assert(compare_with_observed(read_text(source_path("tests/bench/matmul.ini")), settings, 0,
                                    &chained) == OUTCOME_FINISHED);
    ck_assert_int_ge(chained, 15 + 3);
}
END_TEST

START_TEST(fast_path_follows_control_bits_as_any_does) {
    const char *text = read_text(source_path("tests/bench/matmul.ini"));
    for (int policy = 0; POLICY_NAMES[policy]; policy++) {
        const char *settings = text_of("gpu.preset=a100 gpu.sms=3 gpu.policy=%s "
                                       "kernel.machine_code=yes kernel.file=%s",
                                       POLICY_NAMES[policy], source_path("tests/bench/matmul.ptx"));
        ck_assert(compare_with_general(text, settings, policy) == OUTCOME_FINISHED);
    }
}
END_TEST

/* The screen asks for each warp's state cycle by cycle; the report adds up intervals. */
START_TEST(states_on_screen_add_up_to_the_counts_at_every_cycle) {
    for (int seed = 1000; seed < 1000 + CASES_IN_BATCH; seed++) {
        Trial trial = load_text(random_case(&(Random){seed}, true), "");
        int64_t seen[STATE_COUNT + 1] = {0};
        for (Cycle cycle = 0; sim_outcome(trial.sim) == OUTCOME_RUNNING; cycle++) {
            sim_run(trial.sim, cycle + 1, INT64_MAX);
            for (int sm = 0; sm < trial.scenario->launch.gpu->sms; sm++)
                for (int slot = 0; slot < sim_warp_slots(trial.sim); slot++)
                    seen[sim_warp(trial.sim, sm, slot).status.state]++;
            Totals totals = sim_totals(trial.sim);
            REQUIRE(memcmp(seen, totals.states, sizeof totals.states) == 0, "seed %d, cycle %ld",
                    seed, (long)cycle);
        }
        REQUIRE(sim_outcome(trial.sim) == OUTCOME_FINISHED, "seed %d: %s", seed,
                sim_message(trial.sim));
        trial_free(&trial);
    }
}
END_TEST

/* Past 32 registers the engine lets registers share storage. Unused registers force that, and
 * change nothing else. */
static char *with_shared_storage(const char *text) {
    char *padded = text_of("%s .rept 0\n", text);
    for (int i = 0; i < 32; i++)
        padded = text_of("%s mov.s32 spare%d, 0\n", padded, i);
    return text_of("%s .endr\n", padded);
}

START_TEST(race_free_results_do_not_depend_on_the_machine) {
    static const char *const gpus[] = {
        "gpu.policy=round-robin",
        "gpu.policy=oldest",
        "gpu.policy=greedy-oldest",
        "gpu.policy=greedy-youngest",
        "gpu.divergence=independent",
        "l1.bytes=512 l2.bytes=2048 l2.partitions=2 dram.banks=3 dram.busy=9"};
    for (int seed = 2000; seed < 2000 + 2 * CASES_IN_BATCH; seed++) {
        char *text = random_case(&(Random){seed}, false);
        Trial first = run_text(text, "");
        for (size_t gpu = 0; gpu < COUNT(gpus); gpu++) {
            Trial other = run_text(text, gpus[gpu]);
            for (int i = 0; i < 7 * 320; i++)
                REQUIRE(element(&first, "out", i) == element(&other, "out", i), "seed %d, %s", seed,
                        gpus[gpu]);
            REQUIRE(strstr(text, " bar\n") ||
                        sim_instructions(first.sim) == sim_instructions(other.sim),
                    "seed %d, %s: other instructions", seed, gpus[gpu]);
            trial_free(&other);
        }
        trial_free(&first);
    }
}
END_TEST

START_TEST(sharing_storage_changes_no_result) {
    for (int seed = 3000; seed < 3000 + 4 * CASES_IN_BATCH; seed++) {
        char *text = random_case(&(Random){seed}, true);
        Trial plain = run_text(text, ""), shared = run_text(with_shared_storage(text), "");
        Totals a = sim_totals(plain.sim), b = sim_totals(shared.sim);
        REQUIRE(a.cycles == b.cycles && memcmp(a.states, b.states, sizeof a.states) == 0 &&
                    metric(&plain, "array.data.sum") == metric(&shared, "array.data.sum"),
                "seed %d", seed);
        trial_free(&plain);
        trial_free(&shared);
    }
}
END_TEST

SUITE("properties") {
    tcase_add_loop_test(tests, engine_equals_reference, 0, BATCHES);
    TEST(fast_path_equals_reference);
    TEST(fast_path_knows_which_schedulers_have_issued);
    TEST(fast_path_stops_where_a_watched_one_does);
    TEST(large_fast_path_stops_where_any_does);
    TEST(loads_when_deferred_change_nothing);
    TEST(loads_when_deferred_leave_missing_lanes_alone);
    if (can_run("ptxas --version && nvdisasm --version",
                "the short routes of machine code, as there is no ptxas or no nvdisasm")) {
        TEST(machine_code_when_deferred_changes_nothing);
        TEST(fast_path_follows_control_bits_as_any_does);
    }
    TEST(states_on_screen_add_up_to_the_counts_at_every_cycle);
    TEST(race_free_results_do_not_depend_on_the_machine);
    TEST(sharing_storage_changes_no_result);
}
