/* Tests what the screens show, at many sizes and in every theme. */
#include "host/source.h"
#include "ui/app/playback.h"
#include "ui/driver.h"

#define EXAMPLE(name) "\"$SOURCE\"/tests/examples/" name ".ini "

/* Each figure here can be worked out from the timing rules. */
static const struct {
    const char *arguments, *parts[8];
} PICTURES[] = {
    {EXAMPLE("two-fetch-units") "--cycle 16 --ascii",
     {"| W3  add.s32 a, a, 1        alu 32/32 || W2  add.s32 a, a, 1",
      ">W0     A A L m m m m m m m A A A A L m m ", "memory, 5 more cycles",
      "W3     - - - A A L m m m m m m m - - A A ", "unit 1 1 1 1 2 2 2 . . . . 1 1 1 1 1 2 2\n",
      "W0 W1\n", "W0 needs register a. The load it issued in cycle 14 delivers in cycle 22.",
      "Issue slots used: 26 of 34 (76%)"}},
    {EXAMPLE("eight-lanes") "--cycle 18 --set kernel.threads=96",
     {"issued W1 fma.f32 in cycle 16; may issue again in 20", "▒▒▒▒▒▒▒▒ ▒▒▒▒▒▒▒▒ ████████ ░░░░░░░░",
      "pass 3 of 4: threads 16-23", "18 to go", "22 to go"}},
    {EXAMPLE("policy") "--cycle 67 --compare greedy",
     {"469 cycles, 65% of slots used", "320 cycles, 95% of slots used: 1.47x faster", "gpu.policy",
      "AAALmmmmmmmmmmmmAALmmmmmmmmmmmm-AAL",
      "████████████████████········███████████████········"}},
    {EXAMPLE("if-else") "--cycle 10 --view code",
     {"█·█·█·█·█·█·█·█·█·█·█·█·█·█·█·█· 16 running", "16 wait their turn", "·▒·▒·▒·▒",
      "both sides meet here"}},
    {EXAMPLE("banks") "--variant stride-2 --cycle 4 --view memory",
     {"pass 2  16 ·17 ·18",
      "Lanes 0 and 16 want different words of bank 0, so this load takes 2 passes."}},
    {EXAMPLE("coalescing") "--cycle 11 --warp 3 --view memory",
     {"W3   ld.f32 a, x[i]     leaving"}},
    {EXAMPLE("coalescing") "--cycle 12 --warp 3 --view memory", {"W3   ld.f32 a, x[i]     queued"}},
    {EXAMPLE("coalescing") "--cycle 16 --warp 3 --view memory",
     {"W3   ld.f32 a, x[i]     returning"}},
    {EXAMPLE("dual-issue") "--cycle 4",
     {"scheduler   picks W0", "dispatch 0  fma.f32 a", "dispatch 1  fma.f32 b"}},
    {EXAMPLE("barrier") "--cycle 60", {"waits until W3 of its block"}},
    {EXAMPLE("one-fp64-unit") "--cycle 40 --warp 1",
     {"needs the dp unit, which is held until cycle"}},
    {"small-blocks", {"████████ ________"}},
    {"caches --step l2", {"Served: 4", "in cycle 134,\n from L2."}},
    {"idle-scheduler --size 59x24", {"too small"}},
};

START_TEST(frame_shows_the_picture) {
    Output output = shell("warploom frame %s", PICTURES[_i].arguments);
    for (size_t i = 0; i < COUNT(PICTURES[_i].parts) && PICTURES[_i].parts[i]; i++)
        ASSERT_CONTAINS(output.out, PICTURES[_i].parts[i]);
}
END_TEST

START_TEST(view_matches_its_screens) {
    const char *view = VIEW_NAMES[_i];
    assert_screen(text_of("%s-80x24", view),
                  shell("warploom frame two-fetch-units --cycle 16 --view %s", view).out);
    assert_screen(
        text_of("%s-160x44", view),
        shell("warploom frame cuda-transpose --cycle 700 --size 160x44 --view %s", view).out);
}
END_TEST

static void assert_fits(App *app, int width, int height) {
    app->screen.width = width;
    app->screen.height = height;
    int rows = 0;
    for (Span rest = span_literal(screen_of(app)); rest.length; rows++) {
        const char *start = rest.at;
        Span line = span_cut(&rest, "\n");
        REQUIRE(text_width(span_string(&scratch, span_between(line, start, span_end(line)))) <=
                    width,
                "too wide at %dx%d", width, height);
    }
    REQUIRE(rows == height, "%d rows at %dx%d", rows, width, height);
}

static const char *const GPUS[][2] = {
    {"if-else", "gpu.warp_size=4 "
                "scenario.title="
                "\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838\u6838"
                "\u6838\u6838\u6838\u6838\u6838\u6838e\u0301"},
    {"cuda-saxpy", "gpu.preset=h100 params.n=132*2048"},
    {"reductions", "gpu.preset=hd7970 gpu.schedulers=40 gpu.dispatch=3 memory.banks=7"},
};

START_TEST(no_size_breaks_a_view) {
    App app;
    Random random = {(uint64_t)_i};
    driver_open(&app, GPUS[_i][0], GPUS[_i][1]);
    type(&app, "g14\n");
    for (int size = 1; size <= 100; size++) {
        app.screen.view = (View)(size % VIEW_COUNT);
        app.screen.step = -1;
        app.unicode = size % 5;
        assert_fits(&app, size, size / 4 + 1);
        int width = random_between(&random, 60, 250);
        assert_fits(&app, width, random_between(&random, 16, 70));
    }
    app_free(&app);
}
END_TEST

START_TEST(every_lesson_plays_through_and_its_words_fit) {
    App app;
    driver_open(&app, NULL, "");
    ASSERT_CONTAINS(screen_of(&app), "A thread is one iteration");
    press(&app, PRESS_ENTER);
    int steps = 0;
    for (; !*app.screen.notice.text; steps++) {
        const LectureStep *step = &app.screen.document->steps.items[app.screen.step];
        ck_assert_msg(canvas_paragraph_rows(step->words, 78) <= 2 &&
                          (app.screen.step > 0 || step->asks),
                      "%s", step->words);
        ASSERT_CONTAINS(screen_of(&app), text_of("%.30s", step->words));
        press(&app, PRESS_PAGE_DOWN);
        app_keep_playing(&app, 3);
        ck_assert(!app.screen.animating);
    }
    ck_assert_str_eq(app.screen.notice.text, "This is the last step.");
    ck_assert(app.screen.position + 1 == app.screen.playlist.count &&
              app.screen.playlist.count >= 26 && steps > 3 * app.screen.playlist.count);
    app_free(&app);
}
END_TEST

/* The address of x[i] is dead by the time of the store, and its storage then holds another
 * register. */
START_TEST(a_register_never_shows_anothers_value) {
    const char
        *loading =
            shell("warploom frame cuda-saxpy --view code --instructions --cycle 30 --size 200x70")
                .out,
        *storing = NULL;
    App app;
    driver_open(&app, "cuda-saxpy", "");
    app.screen.width = 200;
    app.screen.height = 70;
    type(&app, "ibl5\n");
    while (!strstr(storing = screen_of(&app), "issues st.global"))
        type(&app, "n");
    ASSERT_CONTAINS(loading, " %r1             0        1        2");
    ASSERT_LACKS(storing, " %r1    ");
    ASSERT_LACKS(storing, " %rd6   ");
    app_free(&app);
}
END_TEST

START_TEST(themes_keep_the_states_apart_without_colour) {
    for (const BundledFile *file = bundled_files; file->path; file++) {
        Theme theme;
        Error error;
        if (bundled_kind(file) != BUNDLED_THEME)
            continue;
        ck_assert(theme_load(&theme, bundled_name(file).text, &error));
        for (int a = 0; a <= ROLE_LANE_ABSENT; a++)
            for (int b = a < ROLE_LANE_ACTIVE ? 0 : ROLE_LANE_ACTIVE; b < a; b++)
                REQUIRE(theme.glyphs[a][0] != theme.glyphs[b][0], "%s: roles %d and %d", file->path,
                        a, b);
    }
}
END_TEST

/* A colour that is left to the terminal must do on black and on white alike. */
START_TEST(every_role_of_every_theme_can_be_read) {
    enum { BLACK = 0x000000, WHITE = 0xffffff };
    ck_assert_double_eq_tol(color_contrast(BLACK, WHITE), 21, 1e-9);
    ck_assert_double_eq_tol(color_contrast(0x767676, WHITE), 4.54, 0.005);
    for (const BundledFile *file = bundled_files; file->path; file++) {
        Theme theme;
        Error error;
        if (bundled_kind(file) != BUNDLED_THEME)
            continue;
        ck_assert(theme_load(&theme, bundled_name(file).text, &error));
        for (int i = 0; i < 2 * ROLE_COUNT; i++) {
            Style style = theme_style(&theme, (ThemeRole)(i / 2), false);
            uint32_t own = i % 2 ? WHITE : BLACK,
                     ink = style.foreground == DEFAULT_COLOR ? own ^ WHITE
                                                             : color_rgb(style.foreground),
                     paper = style.background == DEFAULT_COLOR ? own : color_rgb(style.background);
            REQUIRE(color_contrast(ink, paper) >= LEAST_CONTRAST, "%s: role %d has %.2f",
                    file->path, i / 2, color_contrast(ink, paper));
        }
    }
}
END_TEST

SUITE("screens") {
    TEST(every_role_of_every_theme_can_be_read);
    TEST_EACH(frame_shows_the_picture, PICTURES);
    tcase_add_loop_test(tests, view_matches_its_screens, 0, VIEW_COUNT);
    TEST_EACH(no_size_breaks_a_view, GPUS);
    TEST(every_lesson_plays_through_and_its_words_fit);
    TEST(a_register_never_shows_anothers_value);
    TEST(themes_keep_the_states_apart_without_colour);
}
