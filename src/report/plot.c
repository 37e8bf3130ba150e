/* The terminal plot under a sweep's table. */
#include "base/bits.h"
#include "base/text.h"
#include "report/table.h"

#include <math.h>
#include <string.h>

enum {
    PLOT_WIDTH = 64,
    PLOT_HEIGHT = 13,
    AXIS_WIDTH = 10,
    MAX_SERIES = 8,
    MAX_BARS = 64,
    BAR_WIDTH = 36
};

/* Within this share of its best, a curve has flattened. */
#define KNEE 0.95

static const char *const MARKS[2][MAX_SERIES] = {{"*", "o", "+", "x", "#", "@", "%", "&"},
                                                 {"●", "○", "▲", "△", "■", "□", "◆", "◇"}};

typedef struct {
    const Table *table;
    int keys, x_column, y_column;
    double left, right, top;
    bool unicode;
} Plot;

static Phrase settings_of(const Plot *plot, int row) {
    Phrase text = {""};
    for (int key = 0; key < plot->keys; key++)
        if (key != plot->x_column)
            phrase_add(&text, "%s%s=%s", *text.text ? " " : "", *table_cell(plot->table, 0, key),
                       *table_cell(plot->table, row, key));
    return text;
}

/* The numeric key with the widest spread of values, or -1. */
static int choose_x(const Table *table, int keys) {
    int best = -1, most_values = 2;
    for (int key = 0; key < keys; key++) {
        int values = 0;
        double number = 0, least = INFINITY, greatest = -INFINITY;
        for (int row = 1; row < table->rows && values >= 0; row++) {
            if (!cell_number(*table_cell(table, row, key), &number))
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

static bool point_at(const Plot *plot, int row, double *x, double *y) {
    return cell_number(*table_cell(plot->table, row, plot->y_column), y) &&
           (plot->x_column < 0 || cell_number(*table_cell(plot->table, row, plot->x_column), x));
}

static void print_bars(FILE *out, const Plot *plot) {
    int width = 0, rows = MIN(plot->table->rows, MAX_BARS + 1);
    for (int row = 1; row < rows; row++)
        width = MAX(width, text_width(settings_of(plot, row).text));
    for (int row = 1; row < rows; row++) {
        double x = 0, y = 0;
        if (!point_at(plot, row, &x, &y))
            continue;
        text_print_padded(out, settings_of(plot, row).text, width + 2);
        fputc(' ', out);
        for (int i = 0; i < lround(ratio(y, plot->top) * BAR_WIDTH); i++)
            fputs(plot->unicode ? "█" : "#", out);
        fprintf(out, " %.6g\n", y);
    }
}

/* Where a rising curve first comes close to its best, if it then stays there. */
static Phrase knee_of(const Plot *plot, const char *series) {
    double best = 0, knee = INFINITY, last_low = -INFINITY, x = 0, y = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int row = 1; row < plot->table->rows; row++) {
            if (!point_at(plot, row, &x, &y) || strcmp(settings_of(plot, row).text, series) != 0)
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
    return phrase("knee at %g: within 5%% of its best, %.4g", knee, best);
}

static void print_grid(FILE *out, const Plot *plot, char grid[PLOT_HEIGHT][PLOT_WIDTH]) {
    for (int line = PLOT_HEIGHT - 1; line >= 0; line--) {
        bool labelled = line % 4 == 0;
        fprintf(out, "%*s %s", AXIS_WIDTH - 1,
                labelled ? phrase("%.4g", plot->top * line / (PLOT_HEIGHT - 1)).text : "",
                plot->unicode ? labelled ? "┤" : "│" : "|");
        int used = PLOT_WIDTH;
        while (used > 0 && !grid[line][used - 1])
            used--;
        for (int i = 0; i < used; i++)
            fputs(grid[line][i] ? MARKS[plot->unicode][grid[line][i] - 1] : " ", out);
        fputc('\n', out);
    }
    fprintf(out, "%*s%s", AXIS_WIDTH, "", plot->unicode ? "└" : "+");
    for (int i = 0; i < PLOT_WIDTH; i++)
        fputs(plot->unicode ? "─" : "-", out);
    const char *name = *table_cell(plot->table, 0, plot->x_column);
    fprintf(out, "\n%*s%-12g", AXIS_WIDTH + 1, "", plot->left);
    int after = MAX(0, PLOT_WIDTH - 24 - text_width(name)) / 2;
    text_print_padded(out, name, PLOT_WIDTH - 24 - after);
    fprintf(out, "%*g\n", 12 + after, plot->right);
}

static void print_curves(FILE *out, const Plot *plot) {
    char grid[PLOT_HEIGHT][PLOT_WIDTH] = {{0}};
    Phrase series[MAX_SERIES];
    int count = 0;
    bool left_out = false;
    for (int row = 1; row < plot->table->rows; row++) {
        double x = 0, y = 0;
        Phrase name = settings_of(plot, row);
        int index = 0;
        while (index < count && strcmp(series[index].text, name.text) != 0)
            index++;
        left_out |= index == MAX_SERIES;
        if (index == MAX_SERIES || !point_at(plot, row, &x, &y) || y < 0)
            continue;
        if (index == count)
            series[count++] = name;
        grid[lround(ratio(y, plot->top) * (PLOT_HEIGHT - 1))]
            [lround(ratio(x - plot->left, plot->right - plot->left) * (PLOT_WIDTH - 1))] =
                (char)(index + 1);
    }
    print_grid(out, plot, grid);
    for (int i = 0; i < count; i++) {
        Phrase knee = knee_of(plot, series[i].text);
        if (!*series[i].text && !*knee.text)
            continue;
        fprintf(out, "%*s%s ", AXIS_WIDTH + 1, "", MARKS[plot->unicode][i]);
        text_print(out, series[i].text);
        fprintf(out, "%s%s\n", *series[i].text && *knee.text ? "; " : "", knee.text);
    }
    if (left_out)
        fprintf(out, "%*sonly the first %d series are drawn\n", AXIS_WIDTH + 1, "", MAX_SERIES);
}

void table_plot(FILE *out, const Table *table, int keys, int y_column, bool unicode) {
    Plot plot = {table, keys, choose_x(table, keys), y_column, INFINITY, -INFINITY, 0, unicode};
    for (int row = 1; row < table->rows; row++) {
        double x = 0, y = 0;
        if (!point_at(&plot, row, &x, &y))
            continue;
        plot.left = fmin(plot.left, x);
        plot.right = fmax(plot.right, x);
        plot.top = fmax(plot.top, y);
    }
    if (plot.top <= 0 || table->rows < 3)
        return;
    fputs("\n  ", out);
    text_print(out, *table_cell(table, 0, y_column));
    fputc('\n', out);
    if (plot.x_column < 0)
        print_bars(out, &plot);
    else
        print_curves(out, &plot);
}
