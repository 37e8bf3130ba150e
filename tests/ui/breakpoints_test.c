/* Conditions, variables and steps on the screen, in a lesson that needs no compiler. In it thread
 * `row` reads cells[8 * row + col], which holds a tenth of its index, for col from 0 to 9. */
#include "ui/app/break_search.h"
#include "ui/driver.h"

static char *screen_at(App *app, const char *breakpoint) {
    driver_open(app, "find-a-bug", "");
    app->screen.width = 120;
    type(app, text_of("bl%s", breakpoint));
    press(app, PRESS_ENTER);
    return screen_of(app);
}

static const struct {
    const char *breakpoint;
    int lane;
} HITS[] = {{"7 if at == 17", 2}, /* in trip 1, long before thread 1 in trip 9 */
            {"line 7 if col == 9 && at == 17", 1},
            {"rows.cu:9 if sum > 30", 4}, /* 8 * 3 + 2 * 4 */
            {"9 if threadIdx.x == blockDim.x - 1", 7},
            {"7 if cells[at + 1] - cells[at] && row > 3", 6}, /* 48 + 1 */
            {"6 if at == 40", 5},                             /* once the line has set it */
            {"9 if 12 / row == 4", 3},                        /* thread 0 would divide by zero */
            {"9 if cells[(row - 7) * 100000] == 0", 7},       /* the others read where nothing is */
            {"7 if row == '\\n' - '\\t' + '\\0' + 'b' - 'a'", 2},
            {"9 if (float)sum / width > 1.5f ? row % 2 : 0", 3}};

START_TEST(a_condition_selects_the_first_lane_that_meets_it) {
    App app;
    ASSERT_CONTAINS(screen_at(&app, HITS[_i].breakpoint), "Breakpoint: line");
    ck_assert_int_eq(app.screen.lane, HITS[_i].lane);
    app_free(&app);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"7 if colum == 1", "In scope on line 7: cells, sums, height, width, row, sum, col, at,"},
    {"9 if at == 1", "'at' is not in scope"},
    {"7 if row ==", "In scope on line 7"},
    {"7 if row = 1", "=="},
    {"7 if row == '\\q'", "as a number"},
    {"7 if", "In scope on line 7"},
    {"1", "the next line that has is"},
    {"other.cu:7", "no kernel has code on line 7 of other.cu"},
    {"if row", "as in '15 if row == 99'"},
    {"7 if row > 7", "No thread comes to line 7 with row > 7."}};

START_TEST(a_breakpoint_that_leads_nowhere_says_why) {
    App app;
    screen_at(&app, REFUSALS[_i][0]);
    ASSERT_CONTAINS(app.screen.notice.text, REFUSALS[_i][1]);
    ck_assert_int_eq(app.screen.cycle, 0);
    app_free(&app);
}
END_TEST

static void assert_row(App *app, const char *expected) {
    char *screen = screen_of(app), *to = screen;
    for (const char *from = screen; *from; from++)
        if (*from != ' ' || from[1] != ' ')
            *to++ = *from;
    *to = '\0';
    ASSERT_CONTAINS(screen, expected);
}

START_TEST(variables_follow_steps_and_mark_what_has_changed) {
    App app;
    screen_at(&app, "7 if col == 2");
    assert_row(&app, "at int *2 *10 *18 *26 *34 *42 *50 *58");
    assert_row(&app, "sum int 0 0 2 4 6 8 8 10");
    type(&app, ")");
    assert_row(&app, "sum int 0 *1 *3 *6 *9 *12 *13 *15");
    type(&app, "(D");
    assert_row(&app, "sum int 0 0 2 4 6 8 8 10");
    app_free(&app);
}
END_TEST

/* A block runs on each of three SMs, and all come to the line in the same cycle. */
START_TEST(each_hit_is_visited_once_on_any_sm) {
    App app;
    driver_open(&app, "find-a-bug", "gpu.sms=3 kernel.blocks=3");
    app.screen.run->may_focus = _i;
    type(&app, "bl3 if threadIdx.x == 5");
    press(&app, PRESS_ENTER);
    for (int block = 0; block < 3; block++, type(&app, "B"))
        ASSERT_CONTAINS(screen_of(&app), text_of("in thread 5 of block %d.", block));
    ASSERT_CONTAINS(screen_of(&app), "From here on, no thread comes to line 3");
    ck_assert_int_eq(screen_block(&app.screen, app.screen.run), 2);
    app_free(&app);
}
END_TEST

SUITE("breakpoints") {
    TEST_EACH(a_condition_selects_the_first_lane_that_meets_it, HITS);
    TEST_EACH(a_breakpoint_that_leads_nowhere_says_why, REFUSALS);
    TEST(variables_follow_steps_and_mark_what_has_changed);
    tcase_add_loop_test(tests, each_hit_is_visited_once_on_any_sm, 0, 2);
}
