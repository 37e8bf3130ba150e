#include "cli/list.h"

#include "host/allocation.h"
#include "host/source.h"
#include "scenario/gpu_keys.h"
#include "ui/canvas/theme.h"

static bool describe(const BundledFile *file, Phrase *text, Error *error) {
    Theme theme;
    if (bundled_kind(file) == BUNDLED_THEME) {
        bool loaded = theme_load(&theme, bundled_name(file).text, error);
        *text = phrase("%s", loaded ? theme.about.text : "");
        return loaded;
    }
    Document *document =
        document_from_text(file->path, (const char *)file->bytes, file->size, error);
    if (!document)
        return false;
    GpuConfig gpu = {0};
    const Setting *title = document_prose(document, KEY_TITLE);
    bool built = title || gpu_config_from_settings(&document->arena, document, (Assignments){0},
                                                   &gpu, error);
    if (built)
        *text = title ? phrase("%s", span_prose(&document->arena, title->value))
                      : phrase("%s: %s", gpu.name, gpu.about);
    document_free(document);
    return built;
}

ExitStatus command_list(const Options *options, Error *error) {
    static const char *const headings[] = {"Lessons (warploom NAME)", "\nGPUs (--gpu NAME)",
                                           "\nThemes (--theme NAME)"};
    (void)options;
    for (int kind = 0; kind < BUNDLED_OTHER; kind++) {
        puts(headings[kind]);
        for (const BundledFile *file = bundled_files; file->path; file++) {
            Phrase text;
            if ((int)bundled_kind(file) != kind)
                continue;
            if (!describe(file, &text, error))
                return STATUS_BAD_INPUT;
            printf("  %-*s %s\n", kind == BUNDLED_LESSON ? 19 : 10, bundled_name(file).text,
                   text.text);
        }
    }
    return STATUS_OK;
}

ExitStatus command_gpu(const Options *options, Error *error) {
    Arena arena = allocation_arena();
    Words all = {0};
    Phrase preset =
        phrase("gpu.preset=%s", options->operands.count ? options->operands.items[0] : "toy");
    *APPEND(&arena, all) = preset.text;
    EACH (const char *, assignment, options->given[OPTION_SET])
        *APPEND(&arena, all) = *assignment;
    GpuConfig gpu;
    bool built = gpu_config_from_settings(
        &arena, NULL, (Assignments){.items = all.items, .count = all.count}, &gpu, error);
    if (built)
        gpu_keys_print(stdout, &gpu);
    arena_free(&arena);
    return built ? STATUS_OK : STATUS_BAD_INPUT;
}

static void print_lesson(ErrorContext *errors, void *name) {
    const Source *source = source_find(errors, span_literal(name), BUNDLED_LESSON);
    for (Span rest = span_trim(span_of(source)); rest.at; putchar('\n')) {
        const char *start = rest.at;
        Span line = span_cut(&rest, "\n");
        if (line.length)
            text_print(stdout,
                       span_string(errors->arena, span_between(line, start, span_end(line))));
    }
}

ExitStatus command_show(const Options *options, Error *error) {
    Arena arena = {0};
    bool shown = error_try(&arena, error, print_lesson, (void *)options->operands.items[0]);
    arena_free(&arena);
    return shown ? STATUS_OK : STATUS_BAD_INPUT;
}
