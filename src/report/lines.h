/* What each line of a kernel costs, and what work it wastes. */
#pragma once

#include "timing/sim.h"

/* The counts of all instructions that stand on one line, of the CUDA source if it is known. */
typedef struct {
    int pc, origin, line;
    LineCounts counts;
    int64_t stalls;
    /* The instruction that wastes the most, and a measure of that: about the cycles that it adds.
     */
    int wasteful_pc;
    LineCounts wasteful;
    double waste;
} LineCost;

typedef enum {
    WASTE_ATOMICS,
    WASTE_BANKS,
    WASTE_SECTORS,
    WASTE_CONSTANTS,
    WASTE_LANES,
    WASTE_KINDS
} Waste;

int64_t stall_cycles(const LineCounts *counts);
/* STATE_UNIT stands for a unit or a scheduler. */
WarpState main_stall(const LineCounts *counts);
/* 0 unless it is enough to speak of. */
double wasted(const Launch *launch, const LineCounts *counts, Waste kind);

/* Means. Each is 0 if the line has no instruction of that kind. */
double active_lanes(const LineCounts *counts);
double sectors_per_request(const LineCounts *counts);
double passes_per_request(const LineCounts *counts);
/* One of those as "32.0", or nothing for 0. */
Phrase mean_text(double mean);

/* In the order of the lines. The caller frees it. */
LineCost *line_costs(const Launch *launch, const LineCounts *lines, int *count);
void sort_by_stalls(LineCost *costs, int count);
void sort_by_waste(LineCost *costs, int count);
/* The one with the most stalls. If warps only wait there to end, the one that wastes most. */
const LineCost *costliest_line(const Kernel *kernel, const LineCost *costs, int count);
/* "scan.cu:7" or "line 12", and the text of that line. */
Phrase line_label(const Kernel *kernel, const LineCost *cost);
Phrase line_text(const Kernel *kernel, const LineCost *cost);
/* "warps wait here for global memory" */
Phrase stall_reason(const Kernel *kernel, const LineCost *cost);
/* "Its store is not coalesced: ...", or nothing. */
Phrase waste_reason(const Launch *launch, const LineCost *cost);
