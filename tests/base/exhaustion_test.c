/* The core reports a lack of memory, wherever that strikes, and leaves the program running.
 * The linker sends the project's own allocations through the functions here. */
#include "support.h"
#include "timing/sim_snapshot.h"

/* Allocations fail once this has counted down to 0; never while it is negative. */
static long allowed = -1;

static bool may_allocate(void) {
    return allowed < 0 || (allowed > 0 && allowed-- > 0);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}
void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}
void *__wrap_realloc(void *memory, size_t size) {
    return may_allocate() ? __real_realloc(memory, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool run_with_snapshot(Sim *sim, Error *error) {
    SimSnapshot snapshot;
    sim_run(sim, NEVER, 50);
    bool taken = sim_snapshot_take(&snapshot, sim);
    sim_run(sim, NEVER, 500);
    bool restored = taken && sim_snapshot_restore(&snapshot, sim);
    sim_snapshot_free(&snapshot, sim);
    if (!restored)
        error_set_no_memory(error);
    return restored;
}

static const char *const LESSONS[] = {"barrier", "cuda-collatz"};

START_TEST(every_allocation_may_fail) {
    long failures = 0;
    for (bool done = false; !done; failures++) {
        Error error = {0};
        allowed = failures;
        Document *document = document_open(LESSONS[_i], &error);
        Scenario *scenario =
            document ? scenario_build(document, BASE_VARIANT, (Assignments){0}, &error) : NULL;
        Sim *sim = scenario ? scenario_start(scenario, &error) : NULL;
        done = sim && run_with_snapshot(sim, &error);
        scenario_free(scenario);
        document_free(document);
        allowed = -1;
        REQUIRE(done || strcmp(error.message, "out of memory") == 0, "allocation %ld: %s", failures,
                error.message);
    }
    ck_assert_int_gt(failures, 20);
}
END_TEST

START_TEST(the_core_has_no_way_to_exit_or_print) {
    Output symbols = shell("nm -u %s/libcore.a", BUILD_DIR);
    ASSERT_CONTAINS(symbols.out, " calloc\n");
    const char *const banned[] = {"exit",   "_exit",  "allocate", "stdout",
                                  "stderr", "printf", "puts"};
    for (size_t i = 0; i < COUNT(banned); i++)
        ASSERT_LACKS(symbols.out, text_of(" %s\n", banned[i]));
}
END_TEST

SUITE("exhaustion") {
    TEST_EACH(every_allocation_may_fail, LESSONS);
    TEST(the_core_has_no_way_to_exit_or_print);
}
