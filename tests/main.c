#include "host/allocation.h"
#include "host/clock.h"
#include "host/progress_bar.h"
#include "host/threads.h"
#include "support.h"

#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_SUITES = 256, TIMEOUT_SECONDS = 300 };

static struct {
    const char *name;
    void (*add_tests)(TCase *tests);
    pid_t process;
    bool has_failed;
} suites[MAX_SUITES];
static int suite_count;
static char *folder;
static bool has_skipped;

void register_suite(const char *name, void (*add_tests)(TCase *tests)) {
    assert(suite_count < MAX_SUITES);
    suites[suite_count].name = name;
    suites[suite_count++].add_tests = add_tests;
}

bool can_run(const char *command, const char *tests) {
    if (system(text_of("{ %s; } >/dev/null 2>&1", command)) == 0)
        return true;
    printf("Skipped: %s\n", tests);
    fflush(stdout);
    has_skipped = true;
    return false;
}

bool runs_slow_variants(const char *tests) {
    return can_run("test -n \"$NO_SKIPPING\"",
                   text_of("%s, which take long; NO_SKIPPING=1 runs them", tests));
}

static void enter_folder(void) {
    folder = text_of("%s/warploom-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void leave_folder(void) {
    ck_assert_int_eq(system(text_of("rm -rf '%s'", folder)), 0);
    arena_free(&scratch);
}

static SRunner *runner_of(int index) {
    Suite *suite = suite_create(suites[index].name);
    TCase *tests = tcase_create(suites[index].name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    suites[index].add_tests(tests);
    suite_add_tcase(suite, tests);
    return srunner_create(suite);
}

static _Noreturn void run_suite(SRunner *runner, const char *name) {
    double started = clock_seconds();
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    if (failed)
        srunner_print(runner, CK_NORMAL);
    printf("%-14s %4d tests, %d failed, %.0f s\n", name, srunner_ntests_run(runner), failed,
           clock_seconds() - started);
    fflush(stdout);
    _exit(failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void await_suite(void) {
    int status = 0;
    pid_t process = wait(&status);
    for (int i = 0; i < suite_count; i++)
        suites[i].has_failed |= suites[i].process == process && status != 0;
}

/* Each in a process of its own, and one more at a time than there are processors, since many tests
 * wait for other programs. */
static bool run_suites(void) {
    const char *only = getenv("CK_RUN_SUITE");
    int started = 0, running = 0;
    for (int i = 0; i < suite_count; i++) {
        if (only && strcmp(only, suites[i].name) != 0)
            continue;
        if (running > threads_processor_count()) {
            await_suite();
            running--;
        }
        SRunner *runner = runner_of(i);
        if ((suites[i].process = fork()) == 0)
            run_suite(runner, suites[i].name);
        srunner_free(runner);
        started++;
        running++;
    }
    while (running--)
        await_suite();
    bool passed = started > 0;
    for (int i = 0; i < suite_count; i++) {
        if (suites[i].has_failed)
            printf("The suite '%s' failed.\n", suites[i].name);
        passed &= !suites[i].has_failed;
    }
    return passed;
}

int main(void) {
    scratch = allocation_arena();
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("PATH", text_of("%s:%s", BUILD_DIR, getenv("PATH")), 1);
    setenv("SOURCE", SOURCE_DIR, 1);
    setenv("BUILD", BUILD_DIR, 1);
    setenv("XDG_CACHE_HOME", BUILD_DIR "/test-cache", 1);
    unsetenv("NO_COLOR");
    text_start();
    bool passed = run_suites();
    if (has_skipped && getenv("NO_SKIPPING")) {
        puts("Some tests were skipped, which NO_SKIPPING makes a failure.");
        passed = false;
    }
    arena_free(&scratch);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
