/* Tests going to the moment of a thread, with and without a focus on its block. */
#include "timing/inspect.h"
#include "ui/app/thread_search.h"
#include "ui/driver.h"

/* Each of 100 blocks adds 1 to its own 64 elements. Block `bad` then faults. */
static const char COUNTING[] = "[gpu]\nsms = 2\n[limits]\nblocks = 2\n[params]\nbad = 1000\n"
                               "[array.out]\ntype = s32\nlength = 6400\nfill = 10 * i\n"
                               "[kernel]\nblocks = 100\nthreads = 64\ncode =\n"
                               " mad.lo.s32 i, %ctaid.x, 64, %tid.x\n"
                               " ld.s32 a, out[i]\n"
                               " add.s32 a, a, 1\n"
                               " st.s32 out[i], a\n"
                               " setp.eq.s32 p, %ctaid.x, bad\n"
                               " @p st.s32 out[6400], a\n";

static void open_counting(App *app, const char *settings, bool may_focus) {
    write_text("counting.ini", COUNTING);
    driver_open(app, "counting.ini", settings);
    app->screen.run->may_focus = may_focus;
}

/* How often the block's last element has been incremented. */
static int64_t increments(const App *app, int64_t block) {
    int64_t index = block * 64 + 63;
    return (int64_t)load_bits(app->screen.run->scenario->array_bytes[0] + 4 * index, 4) -
           10 * index;
}

START_TEST(moments_are_reached_in_any_order) {
    App app;
    open_counting(&app, "", _i);
    const int64_t blocks[] = {99, 40, 41, 41, 0, 77, 3};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        int64_t block = blocks[i];
        ck_assert(app_go_to_moment(
            &app, (ThreadMoment){.block = block, .warp = 1, .lane = 31, .pc = ANY_PC, .times = 4}));
        ASSERT_CONTAINS(screen_of(&app), "issues st.s32 out[i], a");
        WarpInfo warp = sim_warp(app.screen.run->sim, app.screen.sm, app.screen.warp);
        ck_assert(warp.block == block && warp.index == 1 && app.screen.lane == 31);
        ck_assert_int_eq(app.screen.run->focus, _i ? block : NO_FOCUS);
        ck_assert_int_eq(increments(&app, block), 1);
        press(&app, PRESS_LEFT);
        for (int64_t other = 0; other < 100; other++)
            if (_i || other == block || llabs(other - block) > 8)
                REQUIRE(increments(&app, other) == (other < block), "block %d", (int)other);
    }
    app_free(&app);
}
END_TEST

START_TEST(the_grid_goes_on_after_the_focus) {
    App app;
    open_counting(&app, "", true);
    Cycle whole = app.screen.run->end;
    ck_assert(app_go_to_moment(&app, (ThreadMoment){.block = 60}));
    ASSERT_CONTAINS(screen_of(&app), "cycle 0 since block 60");
    type(&app, "g1000000\n");
    ASSERT_CONTAINS(screen_of(&app), "Every warp has finished.");
    for (int64_t block = 0; block < 100; block++)
        REQUIRE(increments(&app, block) == 1, "block %d", (int)block);
    press(&app, PRESS_HOME);
    ck_assert_int_eq(increments(&app, 0), 0);
    type(&app, "g1000000\n");
    ck_assert_int_eq(app.screen.cycle, whole);
    app_free(&app);
}
END_TEST

START_TEST(the_focus_stops_at_a_fault) {
    App app;
    open_counting(&app, "params.bad=50", true);
    press(&app, PRESS_END);
    ck_assert_int_eq(app.screen.run->focus, 50);
    ASSERT_CONTAINS(screen_of(&app), "fault: thread 0 of block 50");
    ck_assert(!app_go_to_moment(&app, (ThreadMoment){.block = 70}));
    ASSERT_CONTAINS(screen_of(&app), "The launch ends before block 70 starts");
    app_free(&app);
}
END_TEST

/* Block 0 waits for a flag that block 1 sets. */
START_TEST(a_focus_that_waits_lets_later_blocks_start) {
    App app;
    write_text("a.ini", "[gpu]\nsms = 2\n[array.flag]\ntype = s32\nlength = 1\n"
                        "[kernel]\nblocks = 2\ncode =\n setp.eq.s32 last, %ctaid.x, 1\n"
                        " @last st.volatile.s32 flag[0], 1\n wait: ld.volatile.s32 a, flag[0]\n"
                        " setp.eq.s32 p, a, 0\n @p bra wait\n");
    driver_open(&app, "a.ini", "");
    app.screen.run->may_focus = true;
    press(&app, PRESS_END);
    ck_assert(app.screen.run->focus == 0 && sim_outcome(app.screen.run->sim) == OUTCOME_FINISHED);
    app_free(&app);
}
END_TEST

SUITE("focus") {
    tcase_add_loop_test(tests, moments_are_reached_in_any_order, 0, 2);
    TEST(the_grid_goes_on_after_the_focus);
    TEST(the_focus_stops_at_a_fault);
    TEST(a_focus_that_waits_lets_later_blocks_start);
}
