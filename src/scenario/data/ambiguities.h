/* Finds signs that the numbers of a text file, taken one after the other, are not what its author
 * meant. */
#pragma once

#include "scenario/data/csv.h"

/* What text_array.c notes as it reads. Each span is the first place of its kind, or is empty. */
typedef struct {
    int64_t count; /* of all numbers */
    int rows;
    int first_width;
    int last_width;
    Span first_row;
    Span last_row;
    Span uneven_row;     /* whose width differs from the first row's */
    Span gap;            /* an empty row between two others */
    int gaps;            /* how many runs of empty rows there are */
    Span spaced_cell;    /* whose blanks may stand between thousands, or between decimal numbers */
    Span padded_cell;    /* that starts with a needless zero, and is not the first of its row */
    bool pads_first;     /* some row's first cell starts with a needless zero */
    bool counts_rows;    /* the first column goes up by one from 0 or 1 */
    int64_t later_reals; /* the numbers after the first row that have a point or an exponent */
    bool writes_floats;  /* one of the later reals looks like Python's: 2.0, or 17 digits */
} CsvObservations;

/* Fails at the first ambiguity, with a message that says how to settle it. */
void ambiguities_refuse(ErrorContext *errors, const CsvLayout *layout, const CsvObservations *seen);
