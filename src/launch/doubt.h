/* Puts an estimate to the test. The functional engine has counted what the whole launch asks of
 * memory, and the totals `all` of an estimate must foretell those counts, as far as they bear on
 * the time. A doubt is the share of the estimated time that may be wrong. */
#pragma once

#include "launch/estimate.h"

/* An estimate is used only if all its doubts add up to no more than this. */
#define MOST_DOUBT 0.04

/* From its sectors, its passes, and its traffic to DRAM and to the atomic units. */
double doubt_from_demand(const GpuConfig *gpu, const KnownWork *known, const Totals *all);
/* From the lines that L1 looks up, which the timed engine does not count. */
double doubt_from_l1(const GpuConfig *gpu, const Totals *all, int64_t known, int64_t projected);
/* From the instructions of which the timed run has `seen` none. */
double doubt_from_unseen_code(const Kernel *kernel, const KnownWork *known, const LineCounts *seen);
