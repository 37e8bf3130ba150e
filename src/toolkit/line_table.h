/* Reads a cubin's table from addresses of SASS to lines, which is in the format of DWARF 2. */
#pragma once

#include "host/files.h"

typedef struct {
    uint64_t symbol, address; /* the function's ELF symbol, and the offset in the function */
    int file, line;
} LineRow;

typedef struct {
    LIST(const char *) files; /* a row counts them from 1 */
    LIST(LineRow) rows;       /* by symbol and address; an inlined call counts as its caller's */
} LineTable;

LineTable line_table_read(Arena *arena, Bytes cubin, const char *section);
/* The row of `table` that covers the symbol and address of `place`, or null. */
const LineRow *line_table_find(const LineTable *table, const LineRow *place);
