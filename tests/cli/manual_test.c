/* The manual's examples run, and it names all that the program has. */
#include "host/source.h"
#include "support.h"

static char *page(const char *name) {
    return read_text(source_path(text_of("docs/%s", name)));
}

static char *next_line(char **text) {
    char *line = *text;
    *text += strcspn(line, "\n");
    if (**text)
        *(*text)++ = '\0';
    return line;
}

static const char *const PAGES[] = {
    "tutorial.md",  "visualizer.md", "commands.md", "kernels.md",   "instructions.md",
    "cuda.md",      "timing.md",     "machine.md",  "hazards.md",   "grading.md",
    "scenarios.md", "data.md",       "metrics.md",  "recording.md", "debugging.md"};

/* One change of a file: the lines of a diff without their marks. */
typedef struct {
    const char *before, *after;
} Change;

static void add_to_change(Change *change, const char *line) {
    if (*line != '+')
        change->before = text_of("%s%s\n", change->before, line + 1);
    if (*line != '-')
        change->after = text_of("%s%s\n", change->after, line + 1);
}

static void apply_change(const char *name, Change change) {
    const char *text = read_text(name), *at = strstr(text, change.before);
    ck_assert_msg(at, "%s lacks %s", name, change.before);
    write_text(name, text_of("%.*s%s%s", (int)(at - text), text, change.after,
                             at + strlen(change.before)));
}

/* A command must succeed, unless a comment names its status. Returns all that it prints. */
static const char *run_example(const char *command) {
    const char *comment = strstr(command, "# status ");
    Output output = shell("%s\n", command);
    ck_assert_msg(output.status == (comment ? strtol(comment + strlen("# status "), NULL, 10) : 0),
                  "%s: %s%s", command, output.out, output.err);
    return text_of("%s%s", output.out, output.err);
}

/* Pictures of compiled kernels change with the version of nvcc, so they are not compared. */
static void draw_picture(char *comment) {
    char *arguments = strchr(comment, ':');
    *strstr(arguments, "-->") = '\0';
    *arguments++ = '\0';
    const char *picture =
        run_example(text_of("warploom frame --svg --theme dark --size 100x28 %s", arguments));
    if (getenv("UPDATE_DOCS"))
        write_text(source_path(text_of("docs/pictures/%s.svg", comment)), picture);
}

static void follow_page(const char *name) {
    shell("cp \"$SOURCE\"/scenarios/cuda/saxpy.* \"$SOURCE\"/examples/assignment/* "
          "\"$SOURCE\"/examples/mirror.cu . && chmod u+w *");
    const char *block = NULL, *printed = "";
    Change change = {"", ""};
    int commands = 0;
    for (char *text = page(name); *text;) {
        char *line = next_line(&text);
        const char *file_name = block && strchr(block, ' ') ? strchr(block, ' ') + 1 : NULL;
        bool is_diff = file_name && strstr(block, "```diff");
        if (strncmp(line, "```", 3) == 0) {
            if (is_diff)
                apply_change(file_name, change);
            change = (Change){"", ""};
            block = block ? NULL : line;
        } else if (is_diff) {
            add_to_change(&change, line);
        } else if (file_name) {
            FILE *file = fopen(file_name, "a");
            ck_assert(file && fprintf(file, "%s\n", line) > 0 && fclose(file) == 0);
        } else if (block && *line == '$') {
            printed = run_example(line + 1);
            commands++;
        } else if (block) {
            ASSERT_CONTAINS(printed, line);
        } else if (strstr(line, "<!-- picture ") == line) {
            draw_picture(line + strlen("<!-- picture "));
        }
    }
    ck_assert_int_gt(commands, 0);
}

START_TEST(examples_do_what_the_manual_shows) {
    follow_page(PAGES[_i]);
}
END_TEST

/* The guide says that the kernel ends up over four times as fast. */
START_TEST(the_guide_leads_to_a_right_and_fast_program) {
    follow_page("guide.md");
    const char *printed = run_example("warploom exec --baseline before.json mirror.cu"),
               *gain = strrchr(printed, 'x');
    while (gain > printed && gain[-1] != ' ')
        gain--;
    ck_assert_double_gt(strtod(gain, NULL), 4);
}
END_TEST

START_TEST(the_readme_shows_a_real_frame) {
    ASSERT_CONTAINS(read_text(source_path("README.md")), "(docs/pictures/sm.svg)");
    shell("warploom record two-fetch-units --cycles 0..30 --theme dark --size 100x30 -o sm.svg");
    ck_assert(strcmp(page("pictures/sm.svg"), read_text("sm.svg")) == 0);
}
END_TEST

START_TEST(every_name_is_in_the_manual) {
    const char *reference =
                   text_of("%s%s%s", page("machine.md"), page("scenarios.md"), page("metrics.md")),
               *kernels = text_of("%s%s", page("kernels.md"), page("instructions.md")),
               *lessons = text_of("%s%s", page("lessons.md"), page("machine.md"));
    for (const Key *key = KEYS; key->name; key++)
        ASSERT_CONTAINS(reference, text_of("`%s`", key->name));
    for (int i = 0; i < OPCODE_COUNT; i++)
        if (strncmp(OPCODES[i].name, "call_", 5) != 0 && OPCODES[i].types != SASS_ONLY)
            ASSERT_CONTAINS(kernels, text_of("`%s`", opcode_name((Opcode)i).text));
    for (const BundledFile *file = bundled_files; file->path; file++)
        if (bundled_kind(file) <= BUNDLED_GPU)
            ASSERT_CONTAINS(lessons, text_of("`%s`", bundled_name(file).text));
    Trial trial = load_text("[kernel]\ncode = exit\n", "");
    for (Metric metric = {0}; metric_next(&metric, &trial.scenario->launch);) {
        char *name = text_of("%s", metric_name(metric, &trial.scenario->launch).text);
        if (!strstr(name, "states.") && !strstr(name, "unit."))
            ASSERT_CONTAINS(reference, text_of("`%s`", name));
    }
    trial_free(&trial);
}
END_TEST

/* Each line of the output is a key whose default in machine.md is not that of toy.ini. */
START_TEST(the_defaults_in_the_manual_are_the_toys) {
    Output wrong = shell(
        "awk -F ' *[|=;] *' '/^(### `)?\\[/ { section = $0; gsub(/[#` ]/, \"\", section) }"
        "FNR == NR { if ($1) toy[section $1] = $2; next }"
        "{ gsub(/`/, \"\") }"
        "(section $2) in toy && $2 != \"about\" { compared++; if (toy[section $2] != $4) print $2 }"
        "END { exit compared < 80 }' \"$SOURCE\"/scenarios/gpus/toy.ini "
        "\"$SOURCE\"/docs/machine.md");
    ck_assert_int_eq(wrong.status, 0);
    ck_assert_str_eq(wrong.out, "");
}
END_TEST

START_TEST(links_lead_somewhere) {
    Output broken =
        shell("sh \"$SOURCE\"/tests/cli/broken-links \"$SOURCE\"/README.md \"$SOURCE\"/docs/*.md");
    ck_assert_str_eq(broken.out, "");
    shell("printf '# A `b`\\n[x](#a-b) [y](#c) [z](gone.md)\\n' > page.md");
    broken = shell("sh \"$SOURCE\"/tests/cli/broken-links page.md");
    ck_assert_str_eq(broken.out, "page.md: #c\npage.md: gone.md\n");
}
END_TEST

SUITE("manual") {
    TEST(the_defaults_in_the_manual_are_the_toys);
    TEST(links_lead_somewhere);
    TEST_EACH(examples_do_what_the_manual_shows, PAGES);
    TEST(the_readme_shows_a_real_frame);
    TEST(every_name_is_in_the_manual);
    if (can_run("nvcc --version | grep 'release 13' && command -v nvdisasm",
                "the guide, as nvcc 13 or nvdisasm is not on the PATH"))
        TEST(the_guide_leads_to_a_right_and_fast_program);
}
