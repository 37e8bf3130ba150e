/* A roofline plot as a grid of marks, for the report and the screen. Both axes are logarithmic, so
 * DRAM's bandwidth is a slope and the peak arithmetic rate is a level line. */
#pragma once

#include "timing/rates.h"

typedef struct {
    double gflops;    /* that the kernel achieved */
    double intensity; /* flops for each byte of DRAM traffic; 0 if DRAM moved nothing */
    FlopsKind kind;   /* the precision that keeps its pipes busy the longest */
    double peak;      /* GFLOP/s for the kernel's mix of precisions */
    double bandwidth; /* of DRAM in GB/s, or 0 for no limit */
    int columns, rows;
    double left, right, bottom, top; /* the ends of the axes, as powers of ten */
} Roofline;

typedef enum { ROOF_NONE, ROOF_UNDER, ROOF_SLOPE, ROOF_LEVEL, ROOF_KERNEL, ROOF_MARKS } RoofMark;

/* The result's `gflops` is 0 if there is nothing to draw. */
Roofline roofline_of(const Launch *launch, const Totals *totals, int columns, int rows);
/* Row 0 is at the top. */
RoofMark roofline_mark(const Roofline *roofline, int column, int row);
Phrase roofline_row_label(const Roofline *roofline, int row);
/* The labels under the columns. */
Phrase roofline_axis(const Roofline *roofline);
/* A sentence on how near the kernel comes to its roof. */
Phrase roofline_words(const Roofline *roofline);
