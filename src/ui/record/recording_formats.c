/* Both formats use the fact that most rows of a frame equal those of the frame before. The
 * asciicast sends only the rows that change. The web page holds each distinct row once, as a list
 * of the SVG elements that `frame --svg` would draw, and it holds each distinct element once. */
#include "ui/record/recording_formats.h"

#include "host/allocation.h"
#include "host/source.h"
#include "report/report.h"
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

void recording_write_asciicast(FILE *out, const Recording *film) {
    const App *app = film->app;
    print_json(out, json_pack("{s:i, s:i, s:i, s:o}", "version", 2, "width", app->screen.width,
                              "height", app->screen.height, "title",
                              json_of_text(app->screen.run->scenario->title)));
    print_json(out, json_pack("[f, s, s]", 0.0, "o", "\033[?25l\033[2J"));
    char **shown = allocation_zeroed(app->screen.height, sizeof *shown);
    double now = 0;
    EACH (const RecordedFrame, shot, film->shots) {
        for (int y = 0; y < app->screen.height; y++) {
            char *row = row_text(export_colored_row, &shot->canvas, y);
            if (!shown[y] || strcmp(shown[y], row) != 0)
                print_json(
                    out, json_pack("[f, s, s+]", now, "o", phrase("\033[%d;1H", y + 1).text, row));
            free(shown[y]);
            shown[y] = row;
        }
        now += shot->seconds;
    }
    print_json(out, json_pack("[f, s, s]", now, "o", "\033[?25h\r\n"));
    for (int y = 0; y < app->screen.height; y++)
        free(shown[y]);
    free((void *)shown);
}

/* The distinct SVG elements (`parts`) and rows so far, each mapped from its text to its number. */
typedef struct {
    Arena arena;
    Names parts, rows;
    int part_count;
    json_t *row_list;
} Stock;

/* Prints the row's SVG elements that are new. Returns the numbers of all the row's elements. */
static json_t *print_parts(FILE *out, Stock *stock, Span row) {
    json_t *numbers = json_array();
    while (row.length) {
        Span part = span_cut(&row, "\n");
        const Name *known = names_find(&stock->parts, part);
        json_array_append_new(numbers, json_integer(known ? known->value : stock->part_count));
        if (known)
            continue;
        fprintf(out, "%.*s\n", part.length, part.at);
        names_set(&stock->parts, &stock->arena, part, stock->part_count++);
    }
    return numbers;
}

/* Prints the frame's SVG elements that are new. Returns the numbers of the frame's rows. */
static json_t *print_rows(FILE *out, Stock *stock, const Canvas *canvas) {
    json_t *numbers = json_array();
    for (int y = 0; y < canvas->height; y++) {
        char *text = row_text(export_svg_row, canvas, y);
        if (!names_find(&stock->rows, span_literal(text))) {
            Span row = span_literal(arena_string(&stock->arena, text, strlen(text)));
            names_set(&stock->rows, &stock->arena, row, (int64_t)json_array_size(stock->row_list));
            json_array_append_new(stock->row_list, print_parts(out, stock, row));
        }
        json_array_append_new(numbers,
                              json_integer(names_find(&stock->rows, span_literal(text))->value));
        free(text);
    }
    return numbers;
}

static void print_film(FILE *out, const Recording *film) {
    Stock stock = {.arena = allocation_arena(), .row_list = json_array()};
    json_t *shots = json_array();
    export_svg_start(out, &film->shots.items->canvas);
    fputs("<g id=\"screen\"></g></svg></div>\n<template id=\"parts\"><svg>\n", out);
    EACH (const RecordedFrame, shot, film->shots)
        json_array_append_new(shots, json_pack("{s:o, s:i, s:b, s:f}", "rows",
                                               print_rows(out, &stock, &shot->canvas), "step",
                                               MAX(shot->step, 0), "stop", shot->is_stop, "seconds",
                                               shot->seconds));
    fputs("</svg></template>\n<div id=\"words\" aria-live=\"polite\">\n", out);
    EACH (const RecordedFrame, shot, film->shots) {
        if (!shot->is_stop && (shot->step >= 0 || shot > film->shots.items))
            continue;
        fprintf(out, "<p hidden class=\"%s\">",
                shot->step >= 0 && film->app->screen.document->steps.items[shot->step].asks
                    ? "ask"
                    : "say");
        text_print_xml(out, recording_narration(film, shot));
        fputs("</p>\n", out);
    }
    fprintf(out, "</div>\n<script>\nconst rowHeight = %d, shots = ", SVG_ROW_HEIGHT);
    print_json(out, shots);
    fputs(", rows = ", out);
    print_json(out, stock.row_list);
    fputs("</script>", out);
    arena_free(&stock.arena);
}

/* In the template, page.html, $T stands for the title and $F for the frames. */
void recording_write_page(FILE *out, const Recording *film) {
    const BundledFile *page = bundled_files;
    while (!text_ends_with(page->path, "/page.html"))
        page++;
    for (size_t i = 0; i < page->size; i++) {
        if (page->bytes[i] != '$')
            fputc(page->bytes[i], out);
        else if (page->bytes[++i] == 'T')
            text_print_xml(out, film->app->screen.run->scenario->title);
        else
            print_film(out, film);
    }
}
