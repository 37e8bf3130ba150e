/* What each line of a kernel costs, and what work it wastes. */
#pragma once

#include "timing/sim.h"

/* The counts of all instructions that stand on one line, of the CUDA source if it is known. */
typedef struct {
    int pc;          /* of the first instruction on the line */
    int source_line; /* an index of the kernel's source_lines, or negative if none is known */
    int line;        /* in the PTX, if there is no source line; otherwise 0 */
    LineCounts counts;
    int64_t stalls;
    int wasteful_pc;     /* the instruction whose memory accesses waste the most */
    LineCounts wasteful; /* the counts of that instruction */
    double waste;        /* about the cycles that the line wastes; 0 if too few to mention */
} LineCost;

typedef enum {
    WASTE_ATOMICS,
    WASTE_BANKS,
    WASTE_SECTORS,
    WASTE_CONSTANTS,
    WASTE_LANES,
    WASTE_KINDS
} Waste;

int64_t line_stall_cycles(const LineCounts *counts);
/* STATE_UNIT stands for a unit or a scheduler. */
WarpState line_main_stall(const LineCounts *counts);
/* 0 unless it is enough to speak of. */
double line_waste(const Launch *launch, const LineCounts *counts, Waste kind);

/* Means. Each is 0 if the line has no instruction of that kind. */
double line_active_lanes(const LineCounts *counts);
double line_sectors_per_request(const LineCounts *counts);
double line_passes_per_request(const LineCounts *counts);
/* One of those as "32.0", or nothing for 0. */
Phrase line_mean_text(double mean);

/* In the order of the lines. The caller frees it. */
LineCost *line_costs(const Launch *launch, const LineCounts *lines, int *count);
void line_costs_sort_by_stalls(LineCost *costs, int count);
void line_costs_sort_by_waste(LineCost *costs, int count);
/* The one with the most stalls. If warps only wait there to end, the one that wastes most. */
const LineCost *line_costs_worst(const Kernel *kernel, const LineCost *costs, int count);
/* "scan.cu:7" or "line 12", and the text of that line. */
Phrase line_label(const Kernel *kernel, const LineCost *cost);
Phrase line_text(const Kernel *kernel, const LineCost *cost);
/* "warps wait here for global memory" */
Phrase line_stall_reason(const Kernel *kernel, const LineCost *cost);
/* "Its store is not coalesced: ...", or nothing. */
Phrase line_waste_reason(const Launch *launch, const LineCost *cost);
