/* The debugger's values against those that printf gives, and its messages on whole programs. */
#include "cuda/programs.h"
#include "debug/text_form.h"
#include "frontend/ptx/debug_sections.h"
#include "scenario/break_sites.h"
#include "simt/inspect/condition_lanes.h"
#include "simt/inspect/variable_table.h"
#include "ui/driver.h"

enum { THREADS = 40, MOST_LINES = 100 };

typedef struct {
    const char *value, *expression;
} Shown;

typedef struct {
    ErrorContext *errors;
    Scenario *scenario;
    const ConditionNode *const *sites[MOST_LINES];
    LIST(Shown) shown[MOST_LINES][THREADS];
    int seen[MOST_LINES][THREADS];
    int conditions, rows, own_pointers;
} Comparison;

static Bitmask lanes_where(ErrorContext *errors, const Warp *warp, const char *text) {
    Span unset = {0};
    const ConditionNode *condition = condition_parse(
        errors, span_literal(text), warp->grid->launch->kernel, warp->top.pc, &unset);
    return condition_true_lanes(condition, warp);
}

static void compare_lane(Comparison *all, const Warp *warp, int lane, Shown shown) {
    static VariableTable table;
    const char *equal = text_of("(double)(%s) == %s", shown.expression, shown.value);
    REQUIRE(has_bit(lanes_where(all->errors, warp, equal), lane), "lane %d lacks %s", lane, equal);
    REQUIRE(!has_bit(lanes_where(all->errors, warp, text_of("%s + 1", equal)), lane),
            "%s + 1 holds", equal);
    all->conditions++;
    variable_table_fill(&table, warp, lane);
    for (const VariableRow *row = table.rows; row < table.rows + table.row_count; row++) {
        bool points_at_callers = !row->frame && strcmp(row->name, "body") == 0;
        if (!points_at_callers && (row->frame || strcmp(row->name, shown.expression) != 0))
            continue;
        all->own_pointers += points_at_callers;
        Phrase text = variable_value_text(warp->grid->launch, warp->grid->memory, &table.own,
                                          row->part.type, row->values[lane], 20);
        bool is_set = strcmp(shown.value, "0") != 0;
        const char *wanted = points_at_callers                  ? "&body"
                             : strcmp(row->name, "is_odd") == 0 ? is_set ? "true" : "false"
                             : strcmp(row->name, "side") == 0   ? is_set ? "RIGHT" : "LEFT"
                                                                : shown.value;
        REQUIRE(has_bit(row->known, lane) && strcmp(text.text, wanted) == 0, "%s shows %s for %s",
                row->name, text.text, wanted);
        all->rows++;
    }
}

static void compare_step(void *context, const Warp *warp,
                         __attribute__((unused)) const LoweredOp *op) {
    Comparison *all = context;
    int line = breakpoint_line_of(all->scenario->launch.kernel, warp->top.pc);
    if (line >= MOST_LINES || !all->sites[line] || !all->sites[line][warp->top.pc])
        return;
    EACH_BIT (lane, warp->top.lanes) {
        int thread = warp->index * 32 + lane, visit = all->seen[line][thread]++;
        REQUIRE(visit < all->shown[line][thread].count, "line %d is met too often", line);
        compare_lane(all, warp, lane, all->shown[line][thread].items[visit]);
    }
}

static int follow_each(void *context, const Warp *warp, const LoweredOp *op, int count) {
    (void)context, (void)warp, (void)op, (void)count;
    return 0;
}

static void compare(ErrorContext *errors, void *context) {
    Comparison *all = context;
    Scenario *scenario = all->scenario;
    all->errors = errors;
    Observer observer = {.context = all, .step = compare_step, .arithmetic = follow_each};
    FunctionalJob job = {.memory = &scenario->device->memory,
                         .code = &scenario->lowered,
                         .launch = &scenario->launch};
    Printed printed = functional_run(errors, &job).printed;
    int count = 0;
    for (Span rest = {.at = (const char *)printed.text, .length = (int)printed.bytes}; rest.length;
         count++) {
        Span row = span_cut(&rest, "\n");
        int line = (int)strtol(span_cut(&row, " ").at, NULL, 10),
            thread = (int)strtol(span_cut(&row, " ").at, NULL, 10);
        const char *value = span_string(&scratch, span_cut(&row, " "));
        *APPEND(&scratch, all->shown[line][thread]) = (Shown){value, span_string(&scratch, row)};
        if (!all->sites[line])
            all->sites[line] = break_sites_find(errors, job.launch->kernel,
                                                (Breakpoint){.kind = BREAK_LINE, .line = line});
    }
    job.observers = &observer;
    functional_run(errors, &job);
    ck_assert_int_eq(all->conditions, count);
    ck_assert_int_gt(all->rows, count / 2);
}

static void use_cuda_12(bool does) {
    if (does)
        setenv("PATH", text_of("%s/bin:%s", getenv("CUDA_12"), getenv("PATH")), 1);
}

START_TEST(variables_and_conditions_agree_with_printf) {
    static Comparison all;
    Error error;
    use_cuda_12(_i);
    write_text("a.ini", text_of("[gpu]\npreset = t4\n[array.out]\ntype = s32\nlength = 40\n"
                                "[kernel]\nfile = %s\nthreads = 40\nargs = out, 1000, 1.5\n",
                                source_path("tests/programs/own/variables.cu")));
    Document *document = document_open("a.ini", &error);
    all.scenario =
        scenario_build(document, BASE_VARIANT, (Assignments){.nvcc_flags = "-G"}, &error);
    ck_assert_msg(all.scenario && scenario_start(all.scenario, &error) &&
                      error_try(&scratch, &error, compare, &all),
                  "%s", error.message);
    ck_assert_int_gt(all.conditions, 1000);
    ck_assert_int_gt(all.own_pointers, 0);
    scenario_free(all.scenario);
    document_free(document);
}
END_TEST

#define FRAME "cd \"$SOURCE/tests/programs\"; warploom frame own/bugs.cu --size 120x30 "

START_TEST(an_optimized_build_has_names_and_types) {
    use_cuda_12(_i);
    Output output = shell(FRAME "--cycle end --view data --array levels");
    ASSERT_CONTAINS(output.out, "-12345");
    output = shell(FRAME "--cycle 3000 --view data --array tile --element 31");
    ASSERT_CONTAINS(output.out, "tile[3][7]");
}
END_TEST

/* Launch 50 is past those that are saved, so the program runs a second time. */
START_TEST(a_breakpoint_is_found_in_any_launch) {
    Output output = shell(FRAME "--debug --break '11 if round == 49 && i == 700'");
    ck_assert_msg(output.status == 0, "%s", output.err);
    ASSERT_CONTAINS(output.out, "in thread (4, 7) of block 10 of launch 50");
    ASSERT_CONTAINS(output.out, "times mean nothing");
    output = shell(FRAME "--debug --break '11 if round == 60'");
    ck_assert_int_eq(output.status, 1);
    ASSERT_CONTAINS(output.err, "No thread comes to line 11 with round == 60.");
}
END_TEST

START_TEST(faults_and_hazards_come_with_variables) {
    Output output = shell(EXEC "--debug own/bugs.cu fault");
    ASSERT_CONTAINS(output.err, "i = 1000, ");
    ASSERT_CONTAINS(output.err, "n = 1000");
    /* Only in the third trip does no barrier part the read from the write. */
    output = shell(EXEC "--debug own/bugs.cu race");
    ASSERT_CONTAINS(output.err,
                    "thread 0 of block 0 (trip = 2, cell = 2, i = 0) writes cell on line 18, and "
                    "thread 32 of block 0 (trip = 2, cell = 2, i = 32) reads it");
    /* Thread 32 is the first with no second trip, since 32 + 48 is 80. It has ended by then. */
    ASSERT_CONTAINS(shell(EXEC "--debug own/bugs.cu leave").err,
                    "thread 32 of block 0 (step = 80, n = 80) skips the barrier");
}
END_TEST

START_TEST(a_missing_barrier_after_a_loop_is_placed_there) {
    ASSERT_CONTAINS(shell(EXEC "own/bugs.cu bins").err,
                    "There is no __syncthreads() between line 42 and line 44.");
}
END_TEST

/* A debug build always has advice to give. */
START_TEST(advice_waits_until_no_hazard_is_left) {
    ASSERT_LACKS(shell(EXEC "--debug own/bugs.cu race").err, "advice");
    ASSERT_CONTAINS(shell(EXEC "--debug --no-hazards own/bugs.cu race").err, "advice");
}
END_TEST

/* The data of the last launch is not kept at first. Ball 3 has gained 3 in each of 70 launches. */
START_TEST(keys_lead_from_a_programs_result_to_its_variables) {
    App app;
    Error error;
    const char *command[] = {source_path("tests/programs/own/bugs.cu"), "balls", NULL};
    /* The runtime is looked for beside the program that runs, which here is that of the tests. */
    shell("ln -sfn ../runtime \"$BUILD/tests/runtime\"");
    app_start(&app, command, 1, (Assignments){0});
    app.screen.width = 120;
    ck_assert(
        theme_load(&app.theme, "default", &error) &&
        app_show_program(&app, program_run(&(Execution){.command = command}, &error), &error));
    type(&app, "eballs[3].bounces\n");
    ASSERT_CONTAINS(screen_of(&app), "balls[3].bounces = 210. Thread 3 of block 0 wrote it");
    type(&app, "eballs[3].weight\n");
    ASSERT_CONTAINS(screen_of(&app), "balls has no part [3].weight");
    type(&app, "\nd");
    ASSERT_CONTAINS(screen_of(&app), "count, launch 70");
    ASSERT_CONTAINS(screen_of(&app), "lane 3 is thread 3 of block 0");
    ASSERT_CONTAINS(screen_of(&app), "times mean nothing");
    type(&app, "d");
    ASSERT_LACKS(screen_of(&app), "times mean nothing");
    app_free(&app);
}
END_TEST

static void read_lesson(ErrorContext *errors, __attribute__((unused)) void *context) {
    ck_assert_str_eq(ptx_debug_text(errors,
                                    span_literal(read_text(source_path("scenarios/cuda/rows.ptx"))),
                                    DEBUG_WHOLE),
                     read_text(source_path("scenarios/cuda/rows.debug")));
}

START_TEST(the_lessons_debug_text_is_that_of_its_ptx) {
    Error error;
    ck_assert_msg(error_try(&scratch, &error, read_lesson, NULL), "%s", error.message);
}
END_TEST

SUITE("variables") {
    if (!can_run("nvcc --version | grep 'release 13'", "variables, as nvcc 13 is not on the PATH"))
        return;
    bool has_12 = can_run("\"$CUDA_12/bin/nvcc\" --version | grep 'release 12'",
                          "variables from CUDA 12, as CUDA_12 names no such toolkit");
    tcase_add_loop_test(tests, variables_and_conditions_agree_with_printf, 0, 1 + has_12);
    tcase_add_loop_test(tests, an_optimized_build_has_names_and_types, 0, 1 + has_12);
    TEST(a_breakpoint_is_found_in_any_launch);
    TEST(faults_and_hazards_come_with_variables);
    TEST(a_missing_barrier_after_a_loop_is_placed_there);
    TEST(advice_waits_until_no_hazard_is_left);
    TEST(keys_lead_from_a_programs_result_to_its_variables);
    TEST(the_lessons_debug_text_is_that_of_its_ptx);
}
