/* A run in words and figures that both the report and the screen use. */
#pragma once

#include "timing/rates.h"

/* One sentence that names what limits the run. */
Phrase summary_bottleneck(const Launch *launch, const Totals *totals);
/* Its subject alone, such as "Memory bandwidth". */
Phrase summary_bottleneck_name(const char *sentence);
/* A C++ name that is too long loses its namespaces, and then its end. */
Phrase summary_short_name(const char *name, int width);
/* "<<<64x64, 16x16>>>" */
Phrase summary_launch_shape(const Launch *launch);
/* "12.3 us", "4.56 ms" */
Phrase summary_time(double microseconds);
/* "room for 2 blocks, 8 warps (12.5%), limited by registers" */
Phrase summary_occupancy(const Launch *launch);
/* Rounds, but never shows 0% or 100% for what is not. */
int percent(double share);

/* Safe to show, with its lines and tabs kept. The caller frees it. */
char *summary_printf_output(Printed printed);
/* Empty if nothing was lost. */
Phrase summary_lost_output(const Launch *launch, Printed printed);
