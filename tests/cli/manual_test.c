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
    "tutorial.md",  "visualizer.md", "commands.md", "kernels.md",  "instructions.md",
    "cuda.md",      "timing.md",     "machine.md",  "hazards.md",  "grading.md",
    "scenarios.md", "data.md",       "metrics.md",  "recording.md"};

START_TEST(examples_do_what_the_manual_shows) {
    shell("cp \"$SOURCE\"/scenarios/cuda/saxpy.* \"$SOURCE\"/examples/assignment/* .");
    const char *block = NULL, *printed = "";
    int commands = 0;
    for (char *text = page(PAGES[_i]); *text;) {
        char *line = next_line(&text);
        if (strncmp(line, "```", 3) == 0) {
            block = block ? NULL : line;
        } else if (block && strchr(block, ' ')) {
            FILE *file = fopen(strchr(block, ' ') + 1, "a");
            ck_assert(file && fprintf(file, "%s\n", line) > 0 && fclose(file) == 0);
        } else if (block && *line == '$') {
            Output output = shell("%s", line + 1);
            ck_assert_msg(output.status == 0, "%s: %s%s", line, output.out, output.err);
            printed = output.out;
            commands++;
        } else if (block) {
            ASSERT_CONTAINS(printed, line);
        }
    }
    ck_assert_int_gt(commands, 0);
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
}
