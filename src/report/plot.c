#include "report/plot.h"

#include "base/bits.h"

#include <math.h>
#include <string.h>

enum { PLOT_WIDTH = 64, PLOT_HEIGHT = 13, AXIS_WIDTH = 10, BAR_WIDTH = 36 };

/* Within this share of its best, a curve has flattened. */
#define KNEE 0.95

static const char *const MARKS[2][MAX_SERIES] = {{"*", "o", "+", "x", "#", "@", "%", "&"},
                                                 {"●", "○", "▲", "△", "■", "□", "◆", "◇"}};

Phrase plot_settings(const Plot *plot, int row) {
    Phrase text = {""};
    for (int key = 0; key < plot->setting_count; key++)
        if (key != plot->x_column)
            phrase_add(&text, "%s%s=%s", *text.text ? " " : "", *table_cell(plot->table, 0, key),
                       *table_cell(plot->table, row, key));
    return text;
}

/* Chooses the setting for the x axis: the numeric one that most often takes a new least or greatest
 * value, at least three times. -1 if there is none. */
static int choose_x(const Table *table, int setting_count) {
    int best = -1, most_values = 2;
    for (int key = 0; key < setting_count; key++) {
        int values = 0;
        double number = 0, least = INFINITY, greatest = -INFINITY;
        for (int row = 1; row < table->rows && values >= 0; row++) {
            if (!table_cell_number(*table_cell(table, row, key), &number))
                values = -1;
            else
                values += number < least || number > greatest;
            least = fmin(least, number);
            greatest = fmax(greatest, number);
        }
        if (values > most_values)
            best = key;
        most_values = MAX(most_values, values);
    }
    return best;
}

bool plot_point(const Plot *plot, int row, double *x, double *y) {
    return strcmp(*table_cell(plot->table, row, plot->table->columns - 1), "finished") == 0 &&
           table_cell_number(*table_cell(plot->table, row, plot->y_column), y) &&
           (plot->x_column < 0 ||
            table_cell_number(*table_cell(plot->table, row, plot->x_column), x));
}

static void print_bars(FILE *out, const Plot *plot, bool unicode) {
    int width = 0, rows = MIN(plot->table->rows, MAX_BARS + 1);
    for (int row = 1; row < rows; row++)
        width = MAX(width, text_width(plot_settings(plot, row).text));
    for (int row = 1; row < rows; row++) {
        double x = 0, y = 0;
        if (!plot_point(plot, row, &x, &y))
            continue;
        text_print_padded(out, plot_settings(plot, row).text, width + 2);
        fputc(' ', out);
        for (int i = 0; i < lround(ratio(y, plot->top) * BAR_WIDTH); i++)
            fputs(unicode ? "█" : "#", out);
        fprintf(out, " %s\n", phrase_figure(y, 6).text);
    }
}

Phrase plot_knee(const Plot *plot, int series) {
    double best = 0, knee = INFINITY, last_low = -INFINITY, x = 0, y = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int row = 1; row < plot->table->rows; row++) {
            if (!plot_point(plot, row, &x, &y) || plot_series(plot, row) != series)
                continue;
            best = fmax(best, y);
            if (pass == 1 && y >= KNEE * best)
                knee = fmin(knee, x);
            else if (pass == 1 && y < best / 2)
                last_low = fmax(last_low, x);
        }
    }
    if (knee <= plot->left || knee >= plot->right || last_low > knee)
        return (Phrase){""};
    return phrase("knee at %s: within 5%% of its best, %s", phrase_figure(knee, 6).text,
                  phrase_figure(best, 4).text);
}

static void print_grid(FILE *out, const Plot *plot, char grid[PLOT_HEIGHT][PLOT_WIDTH],
                       bool unicode) {
    for (int line = PLOT_HEIGHT - 1; line >= 0; line--) {
        bool labelled = line % 4 == 0;
        double y = plot->top * line / (PLOT_HEIGHT - 1);
        Phrase label = plot->top < 9999999 ? phrase_figure(y, 4) : phrase("%.4g", y);
        fprintf(out, "%*s %s", AXIS_WIDTH - 1, labelled ? label.text : "",
                unicode ? labelled ? "┤" : "│" : "|");
        int used = PLOT_WIDTH;
        while (used > 0 && !grid[line][used - 1])
            used--;
        for (int i = 0; i < used; i++)
            fputs(grid[line][i] ? MARKS[unicode][grid[line][i] - 1] : " ", out);
        fputc('\n', out);
    }
    fprintf(out, "%*s%s", AXIS_WIDTH, "", unicode ? "└" : "+");
    for (int i = 0; i < PLOT_WIDTH; i++)
        fputs(unicode ? "─" : "-", out);
    const char *name = *table_cell(plot->table, 0, plot->x_column);
    fprintf(out, "\n%*s%-12g", AXIS_WIDTH + 1, "", plot->left);
    int after = MAX(0, PLOT_WIDTH - 24 - text_width(name)) / 2;
    text_print_padded(out, name, PLOT_WIDTH - 24 - after);
    fprintf(out, "%*g\n", 12 + after, plot->right);
}

static void print_curves(FILE *out, const Plot *plot, bool unicode) {
    char grid[PLOT_HEIGHT][PLOT_WIDTH] = {{0}};
    for (int row = 1; row < plot->table->rows; row++) {
        double x = 0, y = 0;
        if (plot_point(plot, row, &x, &y) && y >= 0 && plot_series(plot, row) >= 0)
            grid[lround(ratio(y, plot->top) * (PLOT_HEIGHT - 1))]
                [lround(ratio(x - plot->left, plot->right - plot->left) * (PLOT_WIDTH - 1))] =
                    (char)(plot_series(plot, row) + 1);
    }
    print_grid(out, plot, grid, unicode);
    for (int i = 0; i < plot->series_count; i++) {
        const char *name = plot->series[i].text;
        Phrase knee = plot_knee(plot, i);
        if (!*name && !*knee.text)
            continue;
        fprintf(out, "%*s%s ", AXIS_WIDTH + 1, "", MARKS[unicode][i]);
        text_print(out, name);
        fprintf(out, "%s%s\n", *name && *knee.text ? "; " : "", knee.text);
    }
    if (plot->has_more_series)
        fprintf(out, "%*sonly the first %d series are drawn\n", AXIS_WIDTH + 1, "", MAX_SERIES);
}

int plot_series(const Plot *plot, int row) {
    Phrase name = plot_settings(plot, row);
    for (int i = 0; i < plot->series_count; i++)
        if (strcmp(plot->series[i].text, name.text) == 0)
            return i;
    return -1;
}

Plot plot_of(const Table *table, int setting_count, int y_column) {
    Plot plot = {.table = table,
                 .setting_count = setting_count,
                 .x_column = choose_x(table, setting_count),
                 .y_column = y_column,
                 .left = INFINITY,
                 .right = -INFINITY};
    for (int row = 1; row < table->rows; row++) {
        double x = 0, y = 0;
        if (!plot_point(&plot, row, &x, &y))
            continue;
        plot.left = fmin(plot.left, x);
        plot.right = fmax(plot.right, x);
        plot.top = fmax(plot.top, y);
        if (y < 0 || plot_series(&plot, row) >= 0)
            continue;
        plot.has_more_series |= plot.series_count == MAX_SERIES;
        if (!plot.has_more_series)
            plot.series[plot.series_count++] = plot_settings(&plot, row);
    }
    return plot;
}

void plot_print(FILE *out, const Plot *plot, bool unicode) {
    if (plot->top <= 0 || plot->table->rows < 3)
        return;
    fputs("\n  ", out);
    text_print(out, *table_cell(plot->table, 0, plot->y_column));
    fputc('\n', out);
    if (plot->x_column < 0)
        print_bars(out, plot, unicode);
    else
        print_curves(out, plot, unicode);
}
