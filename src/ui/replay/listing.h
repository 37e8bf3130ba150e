/* A kernel as rows to show: each written line once, however often .rept or calls repeat it, and
 * the CUDA source, whole. */
#pragma once

#include "isa/kernel.h"

typedef struct {
    int pc, copies;
    /* A label stands before its instruction, and the counters of machine code after it. */
    enum { ROW_INSTRUCTION, ROW_LABEL, ROW_SCOREBOARD } kind;
} ListingRow;

/* A line of the CUDA source; with the number 0, the name of the file that starts there. */
typedef struct {
    const char *file;
    int number, indent;
    Span text;
    bool has_code;
} SourceLine;

typedef struct {
    LIST(ListingRow) rows;
    int *row_of; /* for each instruction */
    int opcode_width, text_width;
    Set classes; /* that the kernel uses */

    LIST(SourceLine) lines;    /* none unless the kernel has line information */
    int *line_of;              /* for each instruction */
    int first_line, last_line; /* the kernel's part, from its heading to its last brace */
} Listing;

/* The room for a stall count, beside an instruction of machine code. */
enum { STALL_WIDTH = 17 };

Listing listing_build(Arena *arena, const Kernel *kernel);
Phrase listing_text(const Listing *listing, const Kernel *kernel, int row);
/* "line 12" of the kernel's text, or "0x90" in machine code. */
Phrase listing_instruction_name(const Kernel *kernel, int pc);
/* "line 6", or "util.cuh:6" outside the file in which the kernel starts. */
Phrase listing_line_name(const Listing *listing, int line);
