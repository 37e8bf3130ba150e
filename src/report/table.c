#include "report/table.h"

#include "base/arena.h"
#include "base/bits.h"
#include "base/text.h"
#include "host/allocation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool table_cell_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return *text && !*end && isfinite(*number);
}

static Phrase shortened(const char *cell) {
    double number = 0;
    return table_cell_number(cell, &number) && strchr(cell, '.')
               ? phrase("%.*f", fabs(number) < 100 ? 3 : 1, number)
               : phrase("%s", cell);
}

void table_print(FILE *out, const Table *table) {
    int *widths = allocation_zeroed(table->columns, sizeof *widths);
    for (int row = 0; row < table->rows; row++) {
        for (int column = 0; column < table->columns; column++) {
            int width = text_width(shortened(*table_cell(table, row, column)).text);
            widths[column] = MAX(widths[column], width);
        }
    }
    for (int row = 0; row < table->rows; row++) {
        for (int column = 0; column < table->columns; column++)
            text_print_padded(out, shortened(*table_cell(table, row, column)).text,
                              widths[column] + 2);
        fputc('\n', out);
    }
    free(widths);
}

static void print_csv_cell(FILE *out, const char *text) {
    double number = 0;
    char *clean = allocation_clean_text(text);
    char first = clean[strspn(clean, " ")];
    bool quoted = strpbrk(clean, ",\"");
    if (quoted)
        fputc('"', out);
    /* A spreadsheet would run such a cell as a formula. */
    if (first && strchr("=+-@", first) && (first != '-' || !table_cell_number(clean, &number)))
        fputc('\'', out);
    for (const char *at = clean; *at; at++)
        fprintf(out, *at == '"' ? "%c\"" : "%c", *at);
    if (quoted)
        fputc('"', out);
    free(clean);
}

void table_print_csv_row(FILE *out, const Table *table, int row) {
    for (int column = 0; column < table->columns; column++) {
        print_csv_cell(out, *table_cell(table, row, column));
        fputc(column + 1 < table->columns ? ',' : '\n', out);
    }
}
