/* Tests what the screens show, at many sizes and in every theme. */
#include "host/source.h"
#include "timing/inspect.h"
#include "ui/app/display.h"
#include "ui/app/playback.h"
#include "ui/canvas/syntax.h"
#include "ui/driver.h"

#define EXAMPLE(name) "\"$SOURCE\"/tests/examples/" name ".ini "

/* Each figure here can be worked out from the timing rules. */
static const struct {
    const char *arguments, *parts[8];
} PICTURES[] = {
    {EXAMPLE("two-fetch-units") "--cycle 16 --ascii",
     {"> W0  #____ 5 more", "| W1  #____ 5 more", "| W3  add.s32 a, a, 1", "| W2  add.s32 a, a, 1",
      ">W0   memory mmmmmmmmmmmm add add add add  ld memory   needs 'a' from memory",
      " W3    ld memory mmmmmmmmmmmmmmmmmmmm ready - add add  issues",
      "W0 needs register a. The load it issued in cycle 14 delivers in cycle 22.", "_ 76%"}},
    {EXAMPLE("eight-lanes") "--cycle 18 --set kernel.threads=96 --size 120x30",
     {"no issue: still busy with fma.f32", "▒▒▒▒▒▒▒▒ ▒▒▒▒▒▒▒▒ ████████ ░░░░░░░░",
      "▲▲▲▲▲▲▲▲ 8 lanes", "pass 3 of 4: threads 16-23", "17 more", "21 more", "alu unit is busy"}},
    {EXAMPLE("policy") "--cycle 67 --compare greedy",
     {"469 cycles, 65% of slots used", "320 cycles, 95% of slots used: 1.47x faster", "gpu.policy",
      "AAALmemory mmmmmAALmemory mmmmm-AAL",
      "▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇········▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇········"}},
    {EXAMPLE("if-else") "--cycle 10 --view code",
     {"17 mul.s32     v, %tid.x, 2 █·█·█·█·█·█·█·█·█·█·█·█·█·█·█·█· 16 run", "·▒·▒·▒·▒ 16 wait",
      "both sides meet here", "16 lanes at line 18"}},
    {EXAMPLE("banks") "--variant stride-2 --cycle 4 --view memory",
     {"pass 2  16 ·17 ·18",
      "Lanes 0 and 16 want different words of bank 0, so this load takes 2 passes."}},
    {EXAMPLE("coalescing") "--cycle 11 --warp 3 --view memory", {"W3   ld, line 18       leaving"}},
    {EXAMPLE("coalescing") "--cycle 12 --warp 3 --view memory", {"W3   ld, line 18       queued"}},
    {EXAMPLE("coalescing") "--cycle 16 --warp 3 --view memory",
     {"W3   ld, line 18       returning"}},
    {EXAMPLE("dual-issue") "--cycle 4",
     {"dispatch 0", "W0  fma.f32 a", "dispatch 1", "W0  fma.f32 b", "2 ops", "issues 2 at once"}},
    {EXAMPLE("barrier") "--cycle 60", {"waits until W3 of its block", "waits for W3"}},
    {EXAMPLE("one-fp64-unit") "--cycle 40 --warp 1",
     {"needs the dp unit, which is held until cycle"}},
    {"small-blocks", {"████████________________________"}},
    {"idle-scheduler --step stuck", {"»W4", "idle: no warp of its own"}},
    {"caches --variant eight --view memory --cycle 130 --size 100x30",
     {"Served: 4 from L2.", "▶L2"}},
    {"idle-scheduler --size 39x24", {"too small"}},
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
        text_of("%s-160x45", view),
        shell("warploom frame cuda-transpose --cycle 700 --size 160x45 --view %s", view).out);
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

/* A step shows each line that it lights, and each line that its picture or its words cite. */
static void assert_shows_its_lines(App *app, const LectureStep *step) {
    const char *screen = screen_of(app);
    EACH (const NumberRange, range, step->lit_lines)
        REQUIRE(strstr(screen, text_of("%d ", range->first)) &&
                    strstr(screen, text_of("%d ", range->last)),
                "%s: line %d", step->name, range->first);
    for (const char *at = screen; (at = strstr(at, " line ")); at++) {
        int line = (int)strtol(at + strlen(" line "), NULL, 10);
        bool is_cited_only = line > 0 && app->screen.view != VIEW_MEMORY &&
                             !strstr(screen, text_of("  %d ", line)) &&
                             !strstr(screen, text_of("▶ %d ", line));
        REQUIRE(!is_cited_only, "line %d is not in:\n%s", line, screen);
    }
}

START_TEST(every_lesson_plays_through_and_its_words_fit) {
    App app;
    driver_open(&app, NULL, "");
    ASSERT_CONTAINS(screen_of(&app), "A thread is one iteration");
    press(&app, PRESS_ENTER);
    int steps = 0;
    for (; !*app.screen.notice.text; steps++) {
        ck_assert_int_ge(app.screen.step, 0);
        const LectureStep *step = &app.screen.document->steps.items[app.screen.step];
        ck_assert_msg(canvas_paragraph_rows(step->words, 78) <= 2 &&
                          (app.screen.step > 0 || step->asks),
                      "%s", step->words);
        ASSERT_CONTAINS(screen_of(&app), text_of("%.30s", step->words));
        assert_shows_its_lines(&app, step);
        ASSERT_LACKS(strtok(screen_of(&app), "\n"), "…");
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
            Style style = theme_style(&theme, (ThemeRole)(i / 2));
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

static Theme theme_named(const char *name) {
    Theme theme;
    Error error;
    REQUIRE(theme_load(&theme, name, &error), "%s", error.message);
    return theme;
}

static const char *const COLOURED_THEMES[] = {"default", "dark", "light", "projector"};

START_TEST(six_colours_stand_for_the_states_and_nothing_else) {
    static const ThemeRole six[] = {ROLE_ARITHMETIC, ROLE_MEMORY,  ROLE_DEPENDENCY,
                                    ROLE_UNIT,       ROLE_BARRIER, ROLE_READY};
    static const ThemeRole others[] = {ROLE_KEYWORD, ROLE_LITERAL, ROLE_SELECTED,
                                       ROLE_LIT,     ROLE_BAR,     ROLE_WARNING};
    Theme theme = theme_named(COLOURED_THEMES[_i]);
    for (int role = ROLE_LOAD; role <= ROLE_ARRIVE; role++)
        ck_assert_int_eq(theme_hue(&theme, (ThemeRole)role), theme_hue(&theme, ROLE_ARITHMETIC));
    for (int role = ROLE_BRANCH; role <= ROLE_DEPENDENCY; role++)
        ck_assert(role == ROLE_MEMORY ||
                  theme_hue(&theme, (ThemeRole)role) == theme_hue(&theme, ROLE_DEPENDENCY));
    for (size_t i = 0; i < COUNT(six); i++) {
        for (size_t j = 0; j < i; j++)
            ck_assert_int_ne(theme_hue(&theme, six[i]), theme_hue(&theme, six[j]));
        for (size_t j = 0; j < COUNT(others); j++)
            ck_assert_int_ne(theme_hue(&theme, six[i]), theme_hue(&theme, others[j]));
    }
}
END_TEST

START_TEST(a_role_wins_over_its_group_in_any_order) {
    write_text("t.ini", "[colors]\nload = 16 on 226\nissuing = 16 on 40\nunit = 217 on 52\n");
    Theme theme = theme_named("t.ini");
    ck_assert_int_eq(theme_hue(&theme, ROLE_LOAD), 226);
    ck_assert_int_eq(theme_hue(&theme, ROLE_STORE), 40);
    ck_assert_int_eq(theme_hue(&theme, ROLE_UNIT), 52);
}
END_TEST

START_TEST(colour_replaces_the_letters_unless_the_theme_has_its_own) {
    const char *frame = "warploom frame two-fetch-units --cycle 16 --color";
    write_text("t.ini", "[glyphs]\nmemory = ~\n");
    ASSERT_LACKS(shell("%s", frame).out, "mmm");
    ASSERT_CONTAINS(shell("%s --theme mono", frame).out, "memory mmm");
    ASSERT_CONTAINS(shell("%s --ascii", frame).out, "memory mmm");
    ASSERT_CONTAINS(shell("%s --theme t.ini", frame).out, "memory ~~~");
}
END_TEST

/* The rectangle of the warp's token in one of the places, which comes before its bar. */
static Rect token_of(App *app, int slot) {
    app_sync_runs(app);
    Canvas canvas = app_draw(app);
    Rect token = {0};
    EACH (const ClickTarget, target, canvas.targets)
        if (target->kind == CLICK_WARP && target->value == slot && token.width == 0)
            token = target->rect;
    canvas_free(&canvas);
    return token;
}

static const char *const BLOCK_SIZES[] = {"kernel.threads=128",
                                          "kernel.threads=1024 kernel.blocks=2"};

START_TEST(a_warp_keeps_its_row_as_it_moves_between_places) {
    App app;
    write_text("a.ini",
               "[array.x]\nlength = 1024\n[kernel]\ncode =\n .rept 4\n ld.f32 a, x[%tid.x]\n"
               " add.f32 a, a, a\n st.f32 x[%tid.x], a\n .endr\n");
    driver_open(&app, "a.ini", BLOCK_SIZES[_i]);
    app.screen.width = 160;
    app.screen.height = 45;
    int row = token_of(&app, 3).y; /* W3 starts as ready */
    Bitmask places = 0;
    for (; app.screen.cycle < 100; app.screen.cycle++) {
        Rect token = token_of(&app, 3);
        WarpState state = sim_warp(app.screen.run->sim, 0, 3).status.state;
        if (state == STATE_ISSUING || state == STATE_NONE)
            continue;
        ck_assert_int_eq(token.y, row);
        places |= bit(token.x / 8);
    }
    ck_assert_int_ge(count_bits(places), 3);
    app_free(&app);
}
END_TEST

/* How much of the first warp's zoomed-out bar has the colour of issuing. */
static double issuing_share_drawn(App *app) {
    app_sync_runs(app);
    Canvas canvas = app_draw(app);
    Rect bar = token_of(app, 0);
    double eighths = 0, cells = 0;
    for (int y = bar.y; y < bar.y + bar.height; y++) {
        for (int x = bar.x; x < bar.x + bar.width; x++) {
            const Cell *cell = canvas_cell(&canvas, x, y);
            cells += cell->role < ROLE_TEXT;
            if (cell->role == ROLE_ARITHMETIC)
                eighths += cell->solid ? cell->glyph - L'▁' + 1 : 8;
        }
    }
    canvas_free(&canvas);
    return eighths / 8 / cells;
}

/* One warp issues once in each `latency` cycles. */
START_TEST(zoomed_out_a_bar_shows_shares) {
    static const int latencies[] = {2, 4, 25};
    App app;
    write_text("a.ini",
               text_of("[op.int]\nlatency = %d\n[kernel]\nthreads = 32\ncode =\n .rept 1000\n"
                       " add.s32 a, a, 1\n .endr\n",
                       latencies[_i % 3]));
    driver_open(&app, "a.ini", "");
    app.is_plain = _i >= 3;
    type(&app, "f");
    press(&app, PRESS_END);
    ck_assert_double_eq_tol(issuing_share_drawn(&app), 1.0 / latencies[_i % 3], 0.03);
    app_free(&app);
}
END_TEST

START_TEST(the_history_of_states_adds_up_to_the_totals) {
    App app;
    driver_open(&app, "reductions", "");
    const Replay *run = app.screen.run;
    for (Cycle cycles = 1024; cycles <= 4096; cycles *= 2) {
        app_go_to(&app, cycles - 1);
        app_sync_runs(&app);
        StateShares shares = state_history_shares(&run->states, 0, (double)cycles);
        for (int state = 0; state < STATE_COUNT; state++)
            ck_assert_double_eq_tol(shares.of[state] * (double)cycles,
                                    (double)sim_totals(run->sim).states[state], 1e-6);
    }
    ck_assert_int_eq(state_history_cycles(&run->states), run->totals.cycles);
    app_free(&app);
}
END_TEST

START_TEST(syntax_has_keywords_literals_and_comments) {
    static const char letters[ROLE_COUNT] = {
        [ROLE_TEXT] = '.', [ROLE_KEYWORD] = 'k', [ROLE_LITERAL] = 'l', [ROLE_MUTED] = 'c'};
    const char *line = "a */ if (x1 < 2.5f) f(\"//\"); /* int",
               *wanted = "cccc.kk.......llll....llll...cccccc";
    ThemeRole roles[64];
    ck_assert(syntax_of_cuda(span_literal(line), true, roles));
    for (int i = 0; line[i]; i++)
        ck_assert_msg(letters[roles[i]] == wanted[i], "byte %d", i);
}
END_TEST

SUITE("screens") {
    TEST_EACH(six_colours_stand_for_the_states_and_nothing_else, COLOURED_THEMES);
    TEST(a_role_wins_over_its_group_in_any_order);
    TEST(colour_replaces_the_letters_unless_the_theme_has_its_own);
    TEST_EACH(a_warp_keeps_its_row_as_it_moves_between_places, BLOCK_SIZES);
    tcase_add_loop_test(tests, zoomed_out_a_bar_shows_shares, 0, 6);
    TEST(the_history_of_states_adds_up_to_the_totals);
    TEST(syntax_has_keywords_literals_and_comments);
    TEST(every_role_of_every_theme_can_be_read);
    TEST_EACH(frame_shows_the_picture, PICTURES);
    tcase_add_loop_test(tests, view_matches_its_screens, 0, VIEW_PROGRAM);
    TEST_EACH(no_size_breaks_a_view, GPUS);
    TEST(every_lesson_plays_through_and_its_words_fit);
    TEST(a_register_never_shows_anothers_value);
    TEST(themes_keep_the_states_apart_without_colour);
}
