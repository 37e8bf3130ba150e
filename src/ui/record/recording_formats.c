/* All formats use the fact that most rows of a frame equal those of the frame before. The
 * asciicast sends only the rows that change. The web page holds each distinct row once, as a list
 * of the SVG elements that `frame --svg` would draw, and it holds each distinct element once. The
 * animated picture holds each row once for as long as the row stays. */
#include "ui/record/recording_formats.h"

#include "host/allocation.h"
#include "host/source.h"
#include "report/json.h"
#include "ui/canvas/export.h"

#include <stdlib.h>

/* Returns what `print` prints for row `y`. The caller frees the text. */
static char *row_text(void (*print)(FILE *out, const Canvas *canvas, int y), const Canvas *canvas,
                      int y) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        allocation_fail();
    print(out, canvas, y);
    fclose(out);
    return text;
}

static void print_json(FILE *out, json_t *value) {
    json_dumpf(value, out, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputc('\n', out);
    json_decref(value);
}

void recording_write_asciicast(FILE *out, const Recording *recording) {
    const App *app = recording->app;
    print_json(out, json_pack("{s:i, s:i, s:i, s:o}", "version", 2, "width", app->screen.width,
                              "height", app->screen.height, "title",
                              json_of_text(app->screen.run->scenario->title)));
    print_json(out, json_pack("[f, s, s]", 0.0, "o", "\033[?25l\033[2J"));
    double now = 0;
    EACH (const RecordedFrame, frame, recording->frames) {
        const Canvas *canvas = &frame->canvases[LAYOUT_MAIN];
        for (int y = 0; y < canvas->height; y++) {
            if (frame > recording->frames.items &&
                export_same_row(canvas, &frame[-1].canvases[LAYOUT_MAIN], y))
                continue;
            char *row = row_text(export_colored_row, canvas, y);
            print_json(out,
                       json_pack("[f, s, s+]", now, "o", phrase("\033[%d;1H", y + 1).text, row));
            free(row);
        }
        now += frame->seconds;
    }
    print_json(out, json_pack("[f, s, s]", now, "o", "\033[?25h\r\n"));
}

/* Shows a row from one share of the recording's time to another. A viewer that does not animate
 * shows the last frame. */
static void print_timed_row(FILE *out, const char *row, int y, double from, double to,
                            double seconds) {
    if (!*row)
        return;
    fprintf(out, "<g transform=\"translate(0 %d)\"%s>\n", y * SVG_ROW_HEIGHT,
            to < 1 ? " visibility=\"hidden\"" : "");
    if (from > 0 || to < 1)
        fprintf(out,
                "<animate attributeName=\"visibility\" values=\"hidden;visible;hidden\" "
                "keyTimes=\"0;%.6f;%.6f\" calcMode=\"discrete\" dur=\"%.3fs\" "
                "repeatCount=\"indefinite\"/>\n",
                from, to, seconds);
    fprintf(out, "%s</g>\n", row);
}

/* A picture has no key to pause it, so it plays more slowly than the other formats. */
void recording_write_animation(FILE *out, const Recording *recording) {
    enum { SLOWDOWN = 2 };
    double seconds = 0;
    EACH (const RecordedFrame, frame, recording->frames)
        seconds += frame->seconds;
    const Canvas *first = &recording->frames.items->canvases[LAYOUT_MAIN];
    export_svg_start(out, first);
    for (int y = 0; y < first->height; y++) {
        char *shown = row_text(export_svg_row, first, y);
        double since = 0, now = 0;
        EACH (const RecordedFrame, frame, recording->frames) {
            char *row = row_text(export_svg_row, &frame->canvases[LAYOUT_MAIN], y);
            if (strcmp(row, shown) != 0) {
                print_timed_row(out, shown, y, since / seconds, now / seconds, SLOWDOWN * seconds);
                since = now;
            }
            free(shown);
            shown = row;
            now += frame->seconds;
        }
        print_timed_row(out, shown, y, since / seconds, 1, SLOWDOWN * seconds);
        free(shown);
    }
    fputs("</svg>\n", out);
}

/* The distinct SVG elements (`parts`) and rows so far, each mapped from its text to its number. */
typedef struct {
    Arena arena;
    Names parts, rows;
    int part_count;
    json_t *row_list;
} SvgCatalog;

/* Prints the row's SVG elements that are new. Returns the numbers of all the row's elements. */
static json_t *print_parts(FILE *out, SvgCatalog *catalog, Span row) {
    json_t *numbers = json_array();
    while (row.length) {
        Span part = span_cut(&row, "\n");
        const Name *known = names_find(&catalog->parts, part);
        json_array_append_new(numbers, json_integer(known ? known->value : catalog->part_count));
        if (known)
            continue;
        fprintf(out, "%.*s\n", part.length, part.at);
        names_set(&catalog->parts, &catalog->arena, part, catalog->part_count++);
    }
    return numbers;
}

/* Prints the row's SVG elements that are new. Returns the row's number. */
static int64_t print_row(FILE *out, SvgCatalog *catalog, const Canvas *canvas, int y) {
    char *text = row_text(export_svg_row, canvas, y);
    const Name *known = names_find(&catalog->rows, span_literal(text));
    int64_t number = known ? known->value : (int64_t)json_array_size(catalog->row_list);
    if (!known) {
        Span row = span_literal(arena_string(&catalog->arena, text, strlen(text)));
        names_set(&catalog->rows, &catalog->arena, row, number);
        json_array_append_new(catalog->row_list, print_parts(out, catalog, row));
    }
    free(text);
    return number;
}

/* Prints the layout's SVG elements that are new. Returns the numbers of each frame's rows. */
static json_t *print_layout(FILE *out, SvgCatalog *catalog, const Recording *recording,
                            Layout layout) {
    json_t *screens = json_array(), *rows_before = NULL;
    EACH (const RecordedFrame, frame, recording->frames) {
        const Canvas *canvas = &frame->canvases[layout];
        json_t *rows = json_array();
        for (int y = 0; y < canvas->height; y++)
            json_array_append_new(
                rows, rows_before && export_same_row(canvas, &frame[-1].canvases[layout], y)
                          ? json_incref(json_array_get(rows_before, y))
                          : json_integer(print_row(out, catalog, canvas, y)));
        json_array_append_new(screens, rows);
        rows_before = rows;
    }
    return screens;
}

static const char *sentence_class(ThemeRole role) {
    return role == ROLE_ASK ? "ask" : role == ROLE_ERROR ? "error" : "say";
}

/* Prints the sentence if it is new. Returns its number. */
static int64_t print_sentence(FILE *out, Arena *arena, Names *printed, Sentence sentence) {
    const char *class = sentence_class(sentence.role),
               *key = arena_format(arena, "%s %s", class, sentence.text);
    int count = printed->count;
    int64_t number = names_intern(printed, arena, key, strlen(key), count);
    if (number == count) {
        fprintf(out, "<p class=\"%s\">", class);
        text_print_xml(out, sentence.text);
        fputs("</p>\n", out);
    }
    return number;
}

/* Prints what page.js reads. Users' text goes only into the templates, where it is escaped. The
 * JSON holds nothing but numbers, so no text can end its element. */
static void print_frames(FILE *out, const Recording *recording) {
    SvgCatalog catalog = {.arena = allocation_arena(), .row_list = json_array()};
    Names sentences = {0};
    json_t *frames = json_array(), *screens = json_array();
    fputs("<template id=\"layouts\">\n", out);
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        export_svg_start(out, &recording->frames.items->canvases[layout]);
        fputs("</svg>\n", out);
    }
    fputs("</template>\n<template id=\"sentences\">\n", out);
    EACH (const RecordedFrame, frame, recording->frames)
        json_array_append_new(
            frames,
            json_pack("{s:I, s:b, s:f}", "sentence",
                      (json_int_t)print_sentence(out, &catalog.arena, &sentences, frame->sentence),
                      "isStep", frame->is_step, "seconds", frame->seconds));
    fputs("</template>\n<template id=\"parts\"><svg>\n", out);
    for (int layout = 0; layout < LAYOUT_COUNT; layout++)
        json_array_append_new(screens, print_layout(out, &catalog, recording, (Layout)layout));
    fputs("</svg></template>\n<script id=\"recording\" type=\"application/json\">\n", out);
    print_json(out, json_pack("{s:i, s:o, s:o, s:o}", "rowHeight", SVG_ROW_HEIGHT, "frames", frames,
                              "screens", screens, "rows", catalog.row_list));
    fputs("</script>", out);
    arena_free(&catalog.arena);
}

static void print_colors(FILE *out, const Canvas *canvas) {
    static const ThemeRole of_sentences[] = {ROLE_SAY, ROLE_ASK, ROLE_ERROR};
    export_css_colors(out, canvas, ROLE_TEXT, "text");
    export_css_colors(out, canvas, ROLE_SELECTED, "selected");
    for (size_t i = 0; i < COUNT(of_sentences); i++)
        export_css_colors(out, canvas, of_sentences[i], sentence_class(of_sentences[i]));
}

static void print_link(FILE *out, const char *id, const char *address, const char *label) {
    if (!address)
        return;
    fprintf(out, "<a id=\"%s\" href=\"", id);
    text_print_xml(out, address);
    fprintf(out, "\">%s</a>", label);
}

/* The text of one of this folder's files. */
static Span bundled_text(const char *name) {
    const BundledFile *file = bundled_files;
    while (strcmp(file->path, phrase("src/ui/record/%s", name).text) != 0)
        file++;
    return (Span){.at = (const char *)file->bytes, .length = (int)file->size};
}

static void print_field(FILE *out, const Recording *recording, Span name) {
    if (span_is(name, "title")) {
        text_print_xml(out, recording->app->screen.run->scenario->title);
    } else if (span_is(name, "colors")) {
        print_colors(out, &recording->frames.items->canvases[LAYOUT_MAIN]);
    } else if (span_is(name, "links")) {
        print_link(out, "index", recording->plan.index_link, "All lessons");
        print_link(out, "next-lesson", recording->plan.next_link, "Next lesson");
    } else if (span_is(name, "frames")) {
        print_frames(out, recording);
    } else {
        Span text = bundled_text(phrase("%.*s", name.length, name.at).text);
        fwrite(text.at, 1, text.length, out);
    }
}

/* In page.html, $name$ stands for a field of print_field, or for the file of that name. */
void recording_write_page(FILE *out, const Recording *recording) {
    Span page = bundled_text("page.html");
    const char *at = page.at, *end = span_end(page);
    for (bool is_field = false; at < end; is_field = !is_field) {
        const char *mark = memchr(at, '$', end - at);
        Span piece = span_between(page, at, mark ? mark : end);
        if (is_field)
            print_field(out, recording, piece);
        else
            fwrite(piece.at, 1, piece.length, out);
        at = mark ? mark + 1 : end;
    }
}
