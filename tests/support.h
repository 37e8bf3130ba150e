/* What the suites share. */
#pragma once

#include "launch/launcher.h"
#include "scenario/scenario.h"

#include <check.h>
#include <stdlib.h>

/* Each test file defines one suite with this, and main.c finds it by itself. */
#define SUITE(name)                                                                                \
    static void add_tests(TCase *tests);                                                           \
    __attribute__((constructor)) static void register_this_suite(void) {                           \
        register_suite(name, add_tests);                                                           \
    }                                                                                              \
    static void add_tests(TCase *tests)
#define TEST(name) tcase_add_test(tests, name)
#define TEST_EACH(name, table) tcase_add_loop_test(tests, name, 0, (int)COUNT(table))
void register_suite(const char *name, void (*add_tests)(TCase *tests));

/* For tests that need a tool which not every machine has. If the command fails, this says what is
 * skipped and returns false; with NO_SKIPPING in the environment, the whole run then fails. */
bool can_run(const char *command, const char *tests);
/* For slow variants of a test, which run only with NO_SKIPPING. Says so if they are skipped. */
bool runs_slow_variants(const char *tests);

/* A passing ck_assert costs a message to the parent process, which is too slow inside loops. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)
#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "no '%s' in:\n%.3000s", part, text)
#define ASSERT_LACKS(text, part) ck_assert_msg(!strstr(text, part), "'%s' in:\n%.3000s", part, text)

/* Memory that lasts until the test ends. */
extern Arena scratch;
char *text_of(const char *format, ...) PRINTF(1);
char *repeated(const char *text, int count);
char *source_path(const char *relative);
char *read_text(const char *path);
/* In a folder that is made for the test, is its working folder, and is removed after it. */
void write_text(const char *name, const char *text);

typedef struct {
    Document *document;
    Scenario *scenario;
    Sim *sim;
} Trial;

/* `settings` is SECTION.KEY=VALUE with spaces between, or "". Neither runs it. */
Assignments settings_of(const char *settings);
bool try_text(Trial *trial, const char *text, const char *settings, Error *error);
Trial load_text(const char *text, const char *settings);
Trial run_text(const char *text, const char *settings);
Trial run_file(const char *path, const char *settings);
/* The summary of the error that the text must give. */
char *error_of(const char *text, const char *settings);
double metric(const Trial *trial, const char *name);
uint64_t element(const Trial *trial, const char *array, int64_t index);
/* Runs the trial's launch as `request` asks, which need not name its device, code and launch. The
 * device keeps its memory and its L2 from one call to the next. */
Results trial_launch(const Trial *trial, LaunchRequest request);
void trial_free(Trial *trial);

/* The last instruction of some PTX in the short form, or null if the code is refused. */
const LoweredOp *last_op_of(const char *code, Arena *arena);

/* Runs a shell command in the test's folder, with the built program on the path. */
typedef struct {
    int status;
    char *out, *err;
} Output;
Output shell(const char *format, ...) PRINTF(1);

/* The same numbers on every machine. */
typedef struct {
    uint64_t state;
} Random;
int random_below(Random *random, int limit);
int random_between(Random *random, int low, int high);
