/* Tests where Enter leads from each kind of advice. The advice is written here, since
 * tests/advice tests that it is found. */
#include "timing/inspect.h"
#include "ui/driver.h"

/* Each of 3 blocks has two warps, of which the second has only 16 threads. */
static const char FLAWED[] = "[gpu]\nsms = 2\n[limits]\nblocks = 1\n[array.x]\nlength = 4096\n"
                             "[array.tile]\nspace = shared\nlength = 2048\n"
                             "[kernel]\nblocks = 3\nthreads = 48\ncode =\n"
                             " ld.f32 a, x[%laneid]\n" /* 0: both warps load the same */
                             " mul.s32 far, %tid.x, 32\n"
                             " ld.f32 b, x[far]\n"        /* 2 */
                             " st.f32 tile[far], b\n"     /* 3 */
                             " red.add.f32 x[4000], a\n"  /* 4 */
                             " div.s32 q, far, %ntid.x\n" /* 5 */
                             " setp.lt.s32 p, %tid.x, 8\n"
                             " @!p bra wait\n" /* 7 */
                             " .rept 4\n add.f32 a, a, a\n .endr\n"
                             " wait: bar.sync 0\n" /* 12 */
                             " cvt.f64.f32 d, a\n" /* 13 */
                             " add.f64 d, d, d\n";

static const struct {
    AdviceKind kind;
    int pc;
    View view;
    const char *shows;
} KINDS[] = {
    {ADVICE_UNCOALESCED, 2, VIEW_MEMORY, "32 sectors, 13% used"},
    {ADVICE_BANK_CONFLICT, 3, VIEW_MEMORY, "32 passes"},
    {ADVICE_ATOMIC_CONTENTION, 4, VIEW_MEMORY, "32 lanes on one address"},
    {ADVICE_LOCAL_MEMORY, 2, VIEW_MEMORY, "W0's load on line 16"},
    {ADVICE_DATA_REUSE, 0, VIEW_DATA, "Here W1 loads what W0 did in cycle 0."},
    {ADVICE_DIVISION, 5, VIEW_CODE, "▶ 19 div.s32"},
    {ADVICE_DOUBLE_PRECISION, 13, VIEW_CODE, "▶ 26 cvt.f64.f32"},
    {ADVICE_DIVERGENCE, 7, VIEW_LANES, "splits"},
    {ADVICE_PARTIAL_WARPS, -1, VIEW_LANES, "The lanes of W1"},
    {ADVICE_BARRIERS, 12, VIEW_TIMELINE, "bbb"},
    {ADVICE_DEBUG_BUILD, -1, VIEW_CODE, "and the lanes of W0"},
    {ADVICE_OCCUPANCY, -1, VIEW_GPU, "the limit"},
    {ADVICE_FEW_BLOCKS, -1, VIEW_GPU, "SM 1"},
    {ADVICE_LAST_WAVE, -1, VIEW_GPU, "1.5 waves"},
    {ADVICE_AT_LIMIT, -1, VIEW_STATS, "How busy"},
};

static void press_enter_on(App *app, AdviceKind kind, int pc) {
    WholeRun *whole = &app->screen.run->whole;
    ck_assert(whole->is_known);
    whole->is_advised = true;
    whole->results.advice = (AdviceList){.items = {{.kind = kind,
                                                    .cause = "This is the cause.",
                                                    .repair = "",
                                                    .array = "",
                                                    .speedup = 2,
                                                    .places = {{.file = "", .pc = pc}},
                                                    .place_count = pc >= 0}},
                                         .count = 1};
    type(app, "0\n");
}

START_TEST(enter_shows_the_flaw) {
    App app;
    write_text("a.ini", FLAWED);
    driver_open(&app, "a.ini", "memory.atomic_cycles=1 memory.atomic_units=1");
    app.screen.width = 120;
    app.screen.height = 36;
    press_enter_on(&app, KINDS[_i].kind, KINDS[_i].pc);
    ck_assert_int_eq(app.screen.view, KINDS[_i].view);
    ASSERT_CONTAINS(screen_of(&app), "This is the cause.");
    ASSERT_CONTAINS(screen_of(&app), KINDS[_i].shows);
    press(&app, PRESS_BACKSPACE);
    ck_assert(app.screen.view == VIEW_PROFILE && app.screen.cycle == 0);
    app_free(&app);
}
END_TEST

START_TEST(enter_shows_a_constant_load_that_takes_turns) {
    App app;
    driver_open(&app, source_path("tests/faults/13-constant-serializes.ini"), "");
    press_enter_on(&app, ADVICE_CONSTANT_SERIALIZATION, -1);
    press(&app, 0);
    ASSERT_CONTAINS(screen_of(&app), "passes, one for each");
    app_free(&app);
}
END_TEST

SUITE("advice on the screen") {
    TEST_EACH(enter_shows_the_flaw, KINDS);
    TEST(enter_shows_a_constant_load_that_takes_turns);
}
