#include "ui/canvas/export.h"

static bool same_look(const Cell *a, const Cell *b) {
    return a->role == b->role && a->solid == b->solid && a->behind == b->behind;
}

bool export_same_row(const Canvas *a, const Canvas *b, int y) {
    const Cell *left = canvas_cell(a, 0, y), *right = canvas_cell(b, 0, y);
    for (int x = 0; x < a->width; x++)
        if (left[x].glyph != right[x].glyph || left[x].accent != right[x].accent ||
            !same_look(&left[x], &right[x]))
            return false;
    return true;
}

static void print_style(FILE *out, Style style) {
    fprintf(out, "\033[0%s%s%s", style.bold ? ";1" : "", style.underline ? ";4" : "",
            style.reverse ? ";7" : "");
    if (style.foreground != DEFAULT_COLOR)
        fprintf(out, ";38;5;%d", style.foreground);
    if (style.background != DEFAULT_COLOR)
        fprintf(out, ";48;5;%d", style.background);
    fputc('m', out);
}

static void print_cells(FILE *out, const Canvas *canvas, int y, bool color) {
    const Cell *first = canvas_cell(canvas, 0, y), *end = first + canvas->width;
    while (!color && end > first && end[-1].glyph == ' ')
        end--;
    for (const Cell *cell = first; cell < end; cell++) {
        if (color && (cell == first || !same_look(cell, cell - 1)))
            print_style(out, canvas_style(canvas, cell));
        if (cell->glyph)
            fprintf(out, "%lc", (wint_t)cell->glyph);
        if (cell->accent)
            fprintf(out, "%lc", (wint_t)cell->accent);
    }
    fputs(color ? "\033[0m" : "", out);
}

void export_colored_row(FILE *out, const Canvas *canvas, int y) {
    print_cells(out, canvas, y, true);
}

void export_text(FILE *out, const Canvas *canvas, bool color) {
    for (int y = 0; y < canvas->height; y++) {
        print_cells(out, canvas, y, color);
        fputc('\n', out);
    }
}

enum {
    CELL_WIDTH = 9,
    CELL_HEIGHT = SVG_ROW_HEIGHT,
    BASELINE = 14,
    MARGIN = 9,
    PAPER = 0x000000,
    INK = 0xdcdfe4
};

typedef struct {
    uint32_t ink, paper;
} Colors;

static Colors colors_of(Style style, Colors usual) {
    Colors colors = {style.foreground == DEFAULT_COLOR ? usual.ink : color_rgb(style.foreground),
                     style.background == DEFAULT_COLOR ? usual.paper : color_rgb(style.background)};
    return style.reverse ? (Colors){colors.paper, colors.ink} : colors;
}

/* SVG draws block and line glyphs as rectangles, so that they join up in every font. The measures
 * are pixels within one cell. */
typedef struct {
    wchar_t glyph;
    int left, top, width, height;
    double opacity;
} GlyphShape;

static const GlyphShape *shape_of(wchar_t glyph) {
    static const GlyphShape shapes[] = {
        {.glyph = L'█', .width = 9, .height = 18, .opacity = 1},
        {.glyph = L'▒', .width = 9, .height = 18, .opacity = 0.5},
        {.glyph = L'░', .width = 9, .height = 18, .opacity = 0.22},
        {.glyph = L'▌', .width = 4, .height = 18, .opacity = 1},
        {.glyph = L'▊', .width = 7, .height = 18, .opacity = 1},
        {.glyph = L'■', .left = 1, .top = 5, .width = 7, .height = 8, .opacity = 1},
        {.glyph = L'▎', .width = 2, .height = 18, .opacity = 1},
        {.glyph = L'▖', .top = 9, .width = 4, .height = 9, .opacity = 1},
        {.glyph = L'▘', .width = 4, .height = 9, .opacity = 1},
        {.glyph = L'▀', .width = 9, .height = 9, .opacity = 1},
        {.glyph = L'▁', .top = 16, .width = 9, .height = 2, .opacity = 1},
        {.glyph = L'▂', .top = 13, .width = 9, .height = 5, .opacity = 1},
        {.glyph = L'▃', .top = 11, .width = 9, .height = 7, .opacity = 1},
        {.glyph = L'▄', .top = 9, .width = 9, .height = 9, .opacity = 1},
        {.glyph = L'▅', .top = 7, .width = 9, .height = 11, .opacity = 1},
        {.glyph = L'▆', .top = 4, .width = 9, .height = 14, .opacity = 1},
        {.glyph = L'▇', .top = 2, .width = 9, .height = 16, .opacity = 1},
        {.glyph = L'─', .top = 8, .width = 9, .height = 2, .opacity = 1},
        {.glyph = L'│', .left = 4, .width = 2, .height = 18, .opacity = 1},
    };
    for (size_t i = 0; i < COUNT(shapes); i++)
        if (shapes[i].glyph == glyph)
            return &shapes[i];
    return NULL;
}

static bool is_corner(wchar_t glyph) {
    return glyph >= L'╭' && glyph <= L'╰';
}

static void print_rectangle(FILE *out, Rect rect, uint32_t color, double opacity) {
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"%s/>\n", rect.x,
            rect.y, rect.width, rect.height, color,
            opacity < 1 ? phrase(" opacity=\"%g\"", opacity).text : "");
}

static bool is_ascii(const Cell *cell) {
    return cell->glyph < 0x80 && !cell->accent;
}

static void print_words(FILE *out, const Cell *cell, int count, Rect place, Style style,
                        uint32_t ink) {
    for (; count > 0 && cell->glyph == ' '; count--, cell++)
        place.x += CELL_WIDTH;
    while (count > 0 && cell[count - 1].glyph == ' ')
        count--;
    if (count == 0)
        return;
    fprintf(out, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" fill=\"#%06x\"%s%s%s>", place.x,
            place.y + BASELINE, count * CELL_WIDTH, ink,
            is_ascii(cell) ? "" : " lengthAdjust=\"spacingAndGlyphs\"",
            style.bold ? " font-weight=\"bold\"" : "",
            style.underline ? " text-decoration=\"underline\"" : "");
    for (int i = 0; i < count; i++) {
        if (cell[i].glyph)
            text_print_xml_character(out, cell[i].glyph);
        if (cell[i].accent)
            text_print_xml_character(out, cell[i].accent);
    }
    fputs("</text>\n", out);
}

/* Draws a frame's rounded corner so that it meets the lines of shape_of. */
static void print_corner(FILE *out, wchar_t glyph, Rect place, uint32_t ink) {
    int down = glyph == L'╭' || glyph == L'╮' ? 1 : -1,
        across = glyph == L'╭' || glyph == L'╰' ? 4 : -5;
    fprintf(
        out,
        "<path d=\"M%d %dv%dq0 %d %d %d\" fill=\"none\" stroke=\"#%06x\" stroke-width=\"2\"/>\n",
        place.x + 5, place.y + (down > 0 ? CELL_HEIGHT : 0), -5 * down, -4 * down, across,
        -4 * down, ink);
}

/* Whether one SVG element can draw both cells. A viewer spreads a text evenly over its length, so
 * its characters stay in their columns only if they are equally wide. Those beyond ASCII may come
 * from any font, or run from right to left, and so share an element only with their like. */
static bool continues_run(const Cell *first, const Cell *next) {
    const GlyphShape *shape = shape_of(first->glyph);
    if (!next->glyph)
        return true;
    if (!same_look(first, next))
        return false;
    if (is_ascii(first) && is_ascii(next))
        return true;
    return first->glyph == next->glyph && first->accent == next->accent &&
           !is_corner(first->glyph) && (!shape || shape->width == CELL_WIDTH);
}

static Colors usual_colors(const Canvas *canvas) {
    return colors_of(canvas->theme->styles[ROLE_TEXT], (Colors){INK, PAPER});
}

void export_css_colors(FILE *out, const Canvas *canvas, ThemeRole role, const char *name) {
    Colors colors = colors_of(canvas->theme->styles[role], usual_colors(canvas));
    fprintf(out, "--%s-ink: #%06x; --%s-paper: #%06x; ", name, colors.ink, name, colors.paper);
}

void export_svg_row(FILE *out, const Canvas *canvas, int y) {
    Colors usual = usual_colors(canvas);
    for (int x = 0, count = 1; x < canvas->width; x += count) {
        const Cell *cell = canvas_cell(canvas, x, y);
        for (count = 1; x + count < canvas->width && continues_run(cell, cell + count);)
            count++;
        Style style = canvas_style(canvas, cell);
        Colors colors = colors_of(style, usual);
        Rect place = {.x = MARGIN + x * CELL_WIDTH,
                      .y = MARGIN,
                      .width = count * CELL_WIDTH,
                      .height = CELL_HEIGHT};
        const GlyphShape *shape = shape_of(cell->glyph);
        if (colors.paper != usual.paper)
            print_rectangle(out, place, colors.paper, 1);
        if (shape)
            print_rectangle(out,
                            (Rect){.x = place.x + shape->left,
                                   .y = place.y + shape->top,
                                   .width = count * shape->width,
                                   .height = shape->height},
                            colors.ink, shape->opacity);
        else if (is_corner(cell->glyph))
            print_corner(out, cell->glyph, place, colors.ink);
        else
            print_words(out, cell, count, place, style, colors.ink);
    }
}

void export_svg_start(FILE *out, const Canvas *canvas) {
    int width = canvas->width * CELL_WIDTH + 2 * MARGIN,
        height = canvas->height * CELL_HEIGHT + 2 * MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" xml:space=\"preserve\" "
            "font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"14.95\" "
            "shape-rendering=\"crispEdges\" text-rendering=\"geometricPrecision\">\n"
            "<style>text { white-space: pre; font-variant-ligatures: none }</style>\n",
            width, height, width, height);
    print_rectangle(out, (Rect){.width = width, .height = height}, usual_colors(canvas).paper, 1);
}

void export_svg(FILE *out, const Canvas *canvas) {
    export_svg_start(out, canvas);
    for (int y = 0; y < canvas->height; y++) {
        fprintf(out, "<g transform=\"translate(0 %d)\">\n", y * CELL_HEIGHT);
        export_svg_row(out, canvas, y);
        fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
}
