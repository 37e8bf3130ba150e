/* Plots one column of a sweep's table against its settings: as curves if some setting is a number
 * with several values, and as bars otherwise. */
#pragma once

#include "base/text.h"
#include "report/table.h"

enum { MAX_SERIES = 8, MAX_BARS = 64 };

typedef struct {
    const Table *table;
    int setting_count; /* how many of the first columns are settings */
    int x_column;      /* -1 for bars */
    int y_column;
    double left, right, top; /* the range of x, and the greatest y */
    Phrase series[MAX_SERIES];
    int series_count;
    bool has_more_series;
} Plot;

/* The first `keys` columns are settings. One of them becomes the x axis, and each combination of
 * the others is a series. */
Plot plot_of(const Table *table, int setting_count, int y_column);
/* False for a row with no numeric value, or whose outcome, in the last column, is not `finished`.
 */
bool plot_point(const Plot *plot, int row, double *x, double *y);
/* The row's settings as text, without the setting on the x axis. */
Phrase plot_settings(const Plot *plot, int row);
/* Says where a rising curve first comes close to its best, if it does not fall far again. Empty if
 * there is no such knee. */
Phrase plot_knee(const Plot *plot, int series);
/* The index of the row's series, or -1 if that is not drawn. */
int plot_series(const Plot *plot, int row);

void plot_print(FILE *out, const Plot *plot, bool unicode);
void plot_print_svg(FILE *out, const Plot *plot);
