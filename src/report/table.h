/* Prints a table of text cells, as aligned columns or as CSV. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    int rows, columns; /* row 0 is the header */
    char **cells;      /* row by row */
} Table;

static inline char **table_cell(const Table *table, int row, int column) {
    return &table->cells[(size_t)row * table->columns + column];
}

/* Whether the whole text is a finite decimal number. */
bool table_cell_number(const char *text, double *number);
void table_print(FILE *out, const Table *table);
void table_print_csv_row(FILE *out, const Table *table, int row);
