/* Files as people save them, and files past the limits. */
#include "support.h"

/* Each turns the clean file on standard input into another way of saving it. */
static const char *const SAVINGS[] = {
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "printf '\\357\\273\\277'; cat",
    "sed 's/    /\\t/g; s/ = /\\t=\\t/'",
    "sed 's/^/   /'",
    "sed '/^\\[/!s/^/  /'",
    "sed 's/ = /=/; s/$/  /'",
    "sed 's/^\\[\\(gpu\\|kernel\\|expect\\|memory\\)\\]/[ \\U\\1 ] ; note/'",
    "sed 's/^policy.*\\|^cycles\\|add.s32\\|%tid.x/\\U&/'",
    "sed 's/ = /\\xc2\\xa0= /'",
    "printf %s \"$(cat)\"",
};

START_TEST(saved_differently_gives_the_same_run) {
    Output clean = shell("cp \"$SOURCE/tests/examples/two-fetch-units.ini\" a.ini && warploom run "
                         "a.ini --trace a.csv && cat a.csv");
    Output saved = shell("{ %s; } <a.ini >b.ini && ! cmp -s a.ini b.ini && warploom check b.ini "
                         ">&2 && warploom run b.ini --trace b.csv && cat b.csv",
                         SAVINGS[_i]);
    ck_assert_msg(saved.status == 0, "%s", saved.err);
    ck_assert_msg(strcmp(strstr(clean.out, "cycle,sm"), strstr(saved.out, "cycle,sm")) == 0,
                  "the trace differs");
}
END_TEST

START_TEST(ptx_presets_and_themes_may_have_windows_line_ends) {
    Output output =
        shell("mkdir '\u00e9 \u6838' && cd '\u00e9 \u6838' && for f in scenarios/cuda/saxpy.ptx "
              "scenarios/cuda/cuda-saxpy.ini scenarios/gpus/a100.ini themes/dark.ini; do "
              "{ printf '\\357\\273\\277'; sed 's/$/\\r/' \"$SOURCE/$f\"; } >\"${f##*/}\"; done && "
              "cd .. && "
              "warploom check '\u00e9 \u6838' --gpu '\u00e9 \u6838/a100.ini' && warploom frame "
              "policy --theme '\u00e9 \u6838/dark.ini' --color >mine && "
              "warploom frame policy --theme dark --color | cmp - mine");
    ck_assert_msg(output.status == 0, "%s", output.err);
    ASSERT_CONTAINS(output.out, "\u00e9 \u6838/cuda-saxpy.ini\n1 passed");
}
END_TEST

START_TEST(long_lines_arrive_whole) {
    Trial trial = load_text(text_of("; %s warps=9\n[scenario]\nabout = %s; "
                                    "end\n[array.x]\nvalues%s = %s4\n[kernel]\ncode = exit\n",
                                    repeated("x", 1000), repeated("word ", 20000),
                                    repeated(" ", 300), repeated("1.5, ", 20000)),
                            "");
    ck_assert_uint_eq(strlen(trial.scenario->about), 100005);
    ck_assert_double_eq(metric(&trial, "array.x.sum"), 30004);
    trial_free(&trial);
}
END_TEST

static const char *const UNREADABLE[][2] = {
    {"echo '[kernel]' | iconv -t UTF-16 >s.ini", "s.ini:1: this file is UTF-16"},
    {"echo '[kernel]' | iconv -t UTF-16BE >s.ini", "UTF-16"},
    {"printf 'PK\\003\\004\\000\\000' >s.ini", "binary"},
    {"printf '[scenario]\\ntitle = caf\\351\\n' >s.ini", "s.ini:2: this text is not UTF-8"},
    {"mkdir s.ini", "folder"},
    {": >s.ini", "empty"},
    {"mkfifo s.ini", "empty"},
    {"ln -s /dev/zero s.ini", "limit of 16 MiB"},
    {"true", "No such file"},
    {"printf '[gpu]\\npreset = p.ini\\n' | tee p.ini >s.ini", "cycle"},
};

START_TEST(unreadable_file_gets_its_cause) {
    Output output = shell("%s; warploom run s.ini", UNREADABLE[_i][0]);
    ck_assert_int_eq(output.status, 2);
    ASSERT_CONTAINS(output.err, UNREADABLE[_i][1]);
}
END_TEST

static char *numbered(const char *format, int count) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < count; i++)
        fprintf(out, format, i, i + 1, i + 1);
    fclose(out);
    char *kept = arena_string(&scratch, text, size);
    free(text);
    return kept;
}

START_TEST(input_past_a_limit_is_refused) {
    const char *kernel = "[kernel]\ncode = exit\n";
    const char *const texts[] = {
        text_of("[params]\nn = %s1\n%s", repeated("(", 100000), kernel),
        text_of("[params]\nn = %s1\n%s", repeated("-", 100000), kernel),
        text_of("[params]\nn = %s1\n%s", repeated("1+", 2000), kernel),
        text_of("[params]\n%s = 1\n%s", repeated("n", 41), kernel),
        text_of("[params]\n%s%s", numbered("n%d = 1\n", 1001), kernel),
        text_of("%s%s", numbered("[array.a%d]\nlength = 1\n", 1001), kernel),
        text_of("%s%s", kernel, repeated(" .rept 1\n", 100)),
        text_of("%s %s", kernel, repeated("{", 100)),
        text_of("%s .rept 1000\n .rept 1000\n exit\n .endr\n .endr\n", kernel),
        text_of("[kernel]\ncode =\n%s .func f40() { ret; }\n .entry k() { call f0; }\n",
                numbered(" .func f%d() { call f%d; call f%d; }\n", 40)),
        text_of("%s .local .b8 big[1000000]\n", kernel),
        text_of("[array.a]\nlength = 1 << 29\n[array.b]\nlength = 1\n%s", kernel),
        text_of("[array.a]\nlength = 1 << 60\n%s", kernel),
        text_of("[gpu]\nsms = 1025\n%s", kernel),
        text_of("%sblocks = 1 << 20, 1 << 20\n", kernel),
        text_of("[gpu]\nsms = 1024\n%s .local .b8 big[500000]\nblocks = 100000\n", kernel),
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        ASSERT_CONTAINS(error_of(texts[i], ""), "limit");
}
END_TEST

SUITE("files") {
    TEST_EACH(saved_differently_gives_the_same_run, SAVINGS);
    TEST(ptx_presets_and_themes_may_have_windows_line_ends);
    TEST(long_lines_arrive_whole);
    TEST_EACH(unreadable_file_gets_its_cause, UNREADABLE);
    TEST(input_past_a_limit_is_refused);
}
