/* A cubin's table from addresses of machine code to lines, in the format of DWARF 2. */
#pragma once

#include "host/files.h"

typedef struct {
    uint64_t symbol, address; /* the function, and the place in it */
    int file, line;
} LineRow;

typedef struct {
    LIST(const char *) files; /* a row counts them from 1 */
    LIST(LineRow) rows;       /* by symbol and address; an inlined call counts as its caller's */
} LineTable;

LineTable line_table_read(Arena *arena, Bytes cubin, const char *section);
/* The row that covers the same place, or null. */
const LineRow *line_table_find(const LineTable *table, const LineRow *place);
