/* Tests lectures recorded as web pages and asciicasts, and plots drawn as SVG. */
#include "support.h"

#include <jansson.h>

/* What names a key, as in "s skips them", "1 hazard: x" or "< > for others". */
#define KEY_HINT                                                                                   \
    "\\b([Pp]ress|[Kk]eys?|Enter|Esc|PgDn|Page(Up|Down))\\b|&lt; (and )?&gt;|[;.,] [b-zA-Z0-9] "   \
    "(shows|skips|goes|opens|zooms)|: [a-z] ?<"

START_TEST(every_lesson_makes_a_small_page_with_its_links) {
    Output output = shell("sh \"$SOURCE\"/build-aux/site warploom site && find site -size +1900k "
                          "&& grep -l 'src=\\|url(' site/*");
    ck_assert_str_eq(output.out, "");
    ASSERT_CONTAINS(read_text("site/index.html"),
                    "<a href=\"policy.html\">Does the scheduling policy matter?</a>");
    const char *listed =
        shell("sed -n 's/.*<a href=\"\\([^\"]*\\)\".*/\\1/p' site/index.html | tee listed").out;
    ck_assert_str_eq(shell("sort listed").out,
                     shell("ls site | grep -v '^index.html$' | sort").out);
    /* "Next lesson" leads from the first lesson through all the others, in the index's order. */
    ck_assert_str_eq(
        shell(
            "page=$(head -1 listed); while grep -q 'id=\"index\" href=\"index.html\"' site/$page; "
            "do echo $page; page=$(sed -n 's/.*\"next-lesson\" href=\"\\([^\"]*\\)\".*/\\1/p' "
            "site/$page); done | head -1000")
            .out,
        listed);
    output =
        shell("grep -h '^<\\(text\\|p class\\)' site/* | grep -E 'paused|" KEY_HINT "' | sort -u");
    ck_assert_str_eq(output.out, "");
}
END_TEST

/* A wide screen has room for more hints, and the lessons do not open every view. */
START_TEST(a_recording_names_no_keys) {
    const char *hints = "grep -E '" KEY_HINT "|[0-8] timeline' a.svg | sort -u";
    for (int view = 0; view < VIEW_PROGRAM; view++) {
        ck_assert_int_eq(
            shell("warploom record race --view %s --cycles 0..30 --size 150x40 -o a.svg",
                  VIEW_NAMES[view])
                .status,
            0);
        ck_assert_str_eq(shell("%s", hints).out, "");
    }
    shell("warploom frame race --view code --cycle 5 --svg > a.svg");
    ASSERT_CONTAINS(shell("%s", hints).out, "for others");
}
END_TEST

/* The third step of this lesson stands at cycle 16. */
START_TEST(a_step_speaks_only_in_its_own_cycle) {
    ck_assert_int_eq(shell("warploom record two-fetch-units -o a.cast").status, 0);
    ck_assert_str_eq(
        shell("sed '/While warps 0 and 1/q' a.cast | grep -o 'cycle [0-9]* of' | tail -1").out,
        "cycle 16 of\n");
}
END_TEST

/* Only the lecture's third step says this. */
START_TEST(an_option_that_chooses_what_to_show_replaces_the_lecture) {
    ck_assert_int_eq(
        shell("warploom record two-fetch-units %s -o a.cast", _i ? "--thread 40" : "--warp 1")
            .status,
        0);
    ASSERT_LACKS(read_text("a.cast"), "While warps 0 and 1");
}
END_TEST

START_TEST(a_cast_ends_on_the_frame_of_its_last_cycle) {
    ck_assert_int_eq(shell("warploom record two-fetch-units --cycles 3..16 -o a.cast").status, 0);
    double last = 0;
    const char *title = "";
    int count = 0;
    for (Span rest = span_literal(read_text("a.cast")); rest.length; count++) {
        Span line = span_cut(&rest, "\n");
        json_t *value = json_loadb(line.at, line.length, 0, NULL);
        int version = 0, width = 0, height = 0;
        double time = 0;
        const char *kind = "o", *text = "";
        ck_assert(count ? json_unpack(value, "[Fss!]", &time, &kind, &text) == 0 && *kind == 'o' &&
                              time >= last
                        : json_unpack(value, "{s:i, s:i, s:i}", "version", &version, "width",
                                      &width, "height", &height) == 0 &&
                              version == 2 && width == 80 && height == 24);
        if (strstr(text, " of 104")) {
            ck_assert(*title || strstr(text, "cycle 3 of"));
            title = text_of("%s", text);
        }
        last = time;
        json_decref(value);
    }
    ASSERT_CONTAINS(title, "cycle 16 of 104");
}
END_TEST

/* The title's row changes in each of the 3 frames, which last 0.4, 0.4 and 2 seconds. */
START_TEST(an_animated_picture_shows_each_row_for_its_time) {
    ck_assert_int_eq(shell("warploom record two-fetch-units --cycles 3..5 -o a.svg").status, 0);
    const char *picture = read_text("a.svg");
    ASSERT_CONTAINS(picture,
                    "keyTimes=\"0;0.142857;0.285714\" calcMode=\"discrete\" dur=\"2.800s\"");
    ck_assert_str_eq(shell("grep -c 'cycle [345] of 104' a.svg").out, "3\n");
    ck_assert_str_eq(shell("grep -c '>.*timeline.*</text>' a.svg").out, "1\n");
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"", "-o FILE.html"},
    {"-o a.png", "-o FILE.html"},
    {"-o a.html --cycles 5", "FIRST..LAST"},
    {"-o a.html --cycles 9..5", "the last cycle"},
    {"-o a.html --cycles 500..600", "the run ends in cycle 104"},
    {"-o a.html --array y", "unknown array 'y'"},
    {"-o a.svg --next b.html", "links of a web page"},
    {"-o no/such/a.html", "no/such/a.html"},
};

START_TEST(bad_usage_is_refused) {
    Output output = shell("warploom record two-fetch-units %s", REFUSALS[_i][0]);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, REFUSALS[_i][1]);
    ck_assert_int_ne(shell("ls a.*").status, 0);
}
END_TEST

#define ONE_INSTRUCTION "[kernel]\ncode = add.s32 a, a, 1\n"

/* The checks are in recorded_pages.js. */
START_TEST(recordings_work_in_a_browser) {
    write_text("hostile.ini",
               "[scenario]\ntitle = "
               "</title><script>document.title='run'</script>$frames$\n" ONE_INSTRUCTION
               "[step.one]\nsay = <!--<script></script><img src=x "
               "onerror=\"document.title='run'\">&amp;\n");
    write_text("scripts.ini",
               "[scenario]\ntitle = a 線程束 b שלום c ✓ ∑ office Ωmega\n" ONE_INSTRUCTION);
    write_text("driver.html", text_of("<script src=\"file://%s\"></script>",
                                      source_path("tests/ui/recorded_pages.js")));
    Output output =
        shell("set -e; both() { name=$1; shift; warploom frame \"$@\" --svg > $name.svg; "
              "{ printf '\\357\\273\\277'; LC_ALL=C.UTF-8 warploom frame \"$@\" --color; } > "
              "$name.txt; }\n"
              "both banks banks --step thirty-two; both scripts scripts.ini\n"
              "warploom record banks --index index.html --next next.html -o banks.html\n"
              "warploom record banks --step two --cycles 3..5 -o animated.svg\n"
              "warploom record two-fetch-units -o lesson.html\n"
              "warploom record two-fetch-units --cycles 3..5 -o range.html\n"
              "warploom record hostile.ini --index '\"><img src=x>&amp;' -o hostile.html\n"
              "chromium --headless --disable-gpu --disable-background-networking "
              "--disable-component-update "
              "--no-first-run $(test $(id -u) != 0 || echo --no-sandbox) --user-data-dir=profile "
              "--allow-file-access-from-files "
              "--virtual-time-budget=300000 --dump-dom \"file://$PWD/driver.html\"");
    ck_assert_msg(strstr(output.out, " checks passed") && !strstr(output.out, "FAILED"),
                  "%.2000s%.1000s", output.out, output.err);
}
END_TEST

START_TEST(a_sweep_draws_its_plot) {
    ck_assert_str_eq(
        shell(
            "warploom sweep hide-latency params.warps=1..16 --svg | tee a.svg | grep -c 'r=\"3\"'")
            .out,
        "16\n");
    ASSERT_CONTAINS(read_text("a.svg"), "knee at 8");
    ck_assert(strncmp(read_text("a.svg"), "<svg ", 5) == 0);
    const char *bars = shell("warploom sweep policy 'scenario.title=<a>,b&c' --svg").out;
    ASSERT_CONTAINS(bars, "scenario.title=&lt;a&gt;");
    ASSERT_CONTAINS(bars, "b&amp;c");
    ck_assert_int_eq(shell("warploom sweep policy gpu.sms=1,2 --svg --csv").status, 2);
}
END_TEST

SUITE("record") {
    TEST(every_lesson_makes_a_small_page_with_its_links);
    TEST(a_recording_names_no_keys);
    TEST(a_step_speaks_only_in_its_own_cycle);
    tcase_add_loop_test(tests, an_option_that_chooses_what_to_show_replaces_the_lecture, 0, 2);
    TEST(a_cast_ends_on_the_frame_of_its_last_cycle);
    TEST(an_animated_picture_shows_each_row_for_its_time);
    TEST_EACH(bad_usage_is_refused, REFUSALS);
    TEST(a_sweep_draws_its_plot);
    if (can_run("chromium --version", "recorded pages in a browser, as there is no chromium"))
        TEST(recordings_work_in_a_browser);
}
