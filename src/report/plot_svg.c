/* Draws a sweep's plot as SVG, for slides. */
#include "base/bits.h"
#include "base/portable_math.h"
#include "report/plot.h"

#include <math.h>

enum { WIDTH = 800, HEIGHT = 360, LEFT = 90, TOP = 50, RIGHT = 30, LINE = 26, CHARACTER = 9 };

/* From Okabe and Ito's palette, which people with any kind of colour vision can tell apart. */
static const char *const COLORS[MAX_SERIES] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                               "#e69f00", "#56b4e9", "#000000", "#999999"};

static void print_text(FILE *out, double x, double y, const char *anchor, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    text_print_xml(out, text);
    fputs("</text>\n", out);
}

static void print_start(FILE *out, const Plot *plot, int height) {
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" "
            "font-family=\"sans-serif\" font-size=\"16\">\n<rect width=\"%d\" height=\"%d\" "
            "fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height, WIDTH, height);
    print_text(out, WIDTH / 2.0, LINE, "middle", *table_cell(plot->table, 0, plot->y_column));
}

/* The distance between ticks: 1, 2 or 5 times a power of ten, so that there are at most 8. */
static double tick_of(double range) {
    double power = portable_pow(10, floor(portable_log10(range / 8))), least = range / 8 / power;
    return power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

static double x_of(const Plot *plot, double x) {
    return LEFT + ratio(x - plot->left, plot->right - plot->left) * (WIDTH - LEFT - RIGHT);
}

static double y_of(const Plot *plot, double y) {
    return TOP + HEIGHT * (1 - ratio(y, plot->top));
}

static void print_axes(FILE *out, const Plot *plot) {
    double up = tick_of(plot->top), across = tick_of(plot->right - plot->left);
    for (int i = 0; i * up <= plot->top * 1.001; i++) {
        fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>\n", LEFT, y_of(plot, i * up),
                WIDTH - RIGHT, i ? "#ddd" : "#000");
        print_text(out, LEFT - 8, y_of(plot, i * up) + 5, "end", phrase("%.7g", i * up).text);
    }
    for (int i = 0; i <= 8; i++) {
        double x = (ceil(plot->left / across) + i) * across;
        if (x > plot->right)
            break;
        fprintf(out, "<path d=\"M%.1f %dv6\" stroke=\"#000\"/>\n", x_of(plot, x), TOP + HEIGHT);
        print_text(out, x_of(plot, x), TOP + HEIGHT + LINE, "middle", phrase("%.7g", x).text);
    }
    print_text(out, (LEFT + WIDTH - RIGHT) / 2.0, TOP + HEIGHT + 2 * LINE, "middle",
               *table_cell(plot->table, 0, plot->x_column));
}

/* A line joins neighbours for as long as the sweep goes one way along the axis. */
static void print_curve(FILE *out, const Plot *plot, int series) {
    double x = 0, y = 0, last_x = NAN, last_y = NAN, direction = 0;
    fprintf(out, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"2\">\n", COLORS[series],
            COLORS[series]);
    for (int row = 1; row < plot->table->rows; row++) {
        if (!plot_point(plot, row, &x, &y) || y < 0 || plot_series(plot, row) != series)
            continue;
        fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>\n", x_of(plot, x), y_of(plot, y));
        if ((x - last_x) * direction >= 0) {
            direction = x - last_x;
            fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\"/>\n", x_of(plot, last_x),
                    y_of(plot, last_y), x_of(plot, x), y_of(plot, y));
        }
        last_x = x;
        last_y = y;
    }
    const char *name = plot->series[series].text;
    Phrase knee = plot_knee(plot, series),
           label = phrase("%s%s%s", name, *name && *knee.text ? "; " : "", knee.text);
    int line = TOP + HEIGHT + (3 + series) * LINE;
    if (*label.text)
        fprintf(out, "<circle cx=\"%d\" cy=\"%d\" r=\"5\"/>\n", LEFT, line - 5);
    fputs("</g>\n", out);
    print_text(out, LEFT + 14, line, "start", label.text);
}

static void print_bars(FILE *out, const Plot *plot) {
    int rows = MIN(plot->table->rows, MAX_BARS + 1), left = 0;
    print_start(out, plot, TOP + (rows + (rows < plot->table->rows)) * LINE);
    for (int row = 1; row < rows; row++)
        left =
            CLAMP(CHARACTER * (text_width(plot_settings(plot, row).text) + 2), left, WIDTH * 2 / 3);
    for (int row = 1; row < rows; row++) {
        double x = 0, y = 0, top = TOP + (row - 1) * LINE;
        print_text(out, left - 8, top + 15, "end", plot_settings(plot, row).text);
        if (!plot_point(plot, row, &x, &y))
            continue;
        double width = fmax(ratio(y, plot->top), 0) * (WIDTH - left - 12 * CHARACTER);
        fprintf(out, "<rect x=\"%d\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", left,
                top, width, LINE - 6, COLORS[0]);
        print_text(out, left + width + 8, top + 15, "start", phrase("%.6g", y).text);
    }
    if (rows < plot->table->rows)
        print_text(out, left, TOP + rows * LINE, "start",
                   phrase("only the first %d are drawn", MAX_BARS).text);
}

void plot_print_svg(FILE *out, const Plot *plot) {
    if (plot->x_column < 0 || plot->left >= plot->right) {
        print_bars(out, plot);
    } else {
        Plot scaled = *plot;
        scaled.top = plot->top > 0 ? ceil(plot->top / tick_of(plot->top)) * tick_of(plot->top) : 1;
        int bottom = TOP + HEIGHT + (3 + plot->series_count) * LINE;
        print_start(out, plot, bottom + plot->has_more_series * LINE);
        print_axes(out, &scaled);
        for (int series = 0; series < plot->series_count; series++)
            print_curve(out, &scaled, series);
        if (plot->has_more_series)
            print_text(out, LEFT, bottom, "start",
                       phrase("only the first %d series are drawn", MAX_SERIES).text);
    }
    fputs("</svg>\n", out);
}
