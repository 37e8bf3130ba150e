#include "report/roofline.h"

#include "base/portable_math.h"
#include "report/summary.h"

#include <math.h>

static double roof_at(const Roofline *roofline, double intensity) {
    return roofline->bandwidth > 0 && intensity > 0
               ? fmin(roofline->peak, roofline->bandwidth * intensity)
               : roofline->peak;
}

Roofline roofline_of(const Launch *launch, const Totals *totals, int columns, int rows) {
    Roofs roofs = launch_roofs(launch);
    Roofline roofline = {.gflops = totals_gflops(launch, totals),
                         .intensity = totals_arithmetic_intensity(launch, totals),
                         .bandwidth = roofs.dram_gb_per_second,
                         .columns = columns,
                         .rows = rows};
    /* Each precision has pipes of its own, so the precision that takes the longest sets the peak.
     */
    double longest = 0, all = 0;
    for (int kind = 0; kind < FLOPS_KINDS; kind++) {
        double time = ratio((double)totals->flops[kind], roofs.gflops[kind]);
        roofline.kind = time > longest ? (FlopsKind)kind : roofline.kind;
        longest = fmax(longest, time);
        all += (double)totals->flops[kind];
    }
    if (longest == 0 || roofline.gflops == 0 || columns < 2 || rows < 2)
        return (Roofline){0};
    roofline.peak = all / longest;
    double ridge = roofline.bandwidth > 0 ? roofline.peak / roofline.bandwidth : 1,
           own = roofline.intensity > 0 ? roofline.intensity : ridge;
    roofline.left = floor(portable_log10(fmin(own / 2, ridge / 10)));
    roofline.right = ceil(portable_log10(fmax(own * 2, ridge * 3)));
    roofline.top = portable_log10(fmax(roofline.peak, roofline.gflops));
    roofline.bottom = fmin(
        portable_log10(fmin(roofline.gflops, roof_at(&roofline, portable_pow(10, roofline.left)))),
        roofline.top - 1);
    return roofline;
}

static int column_of(const Roofline *roofline, double power) {
    return (int)lround((power - roofline->left) / (roofline->right - roofline->left) *
                       (roofline->columns - 1));
}

static int row_of(const Roofline *roofline, double rate) {
    return (int)lround((roofline->top - portable_log10(rate)) / (roofline->top - roofline->bottom) *
                       (roofline->rows - 1));
}

RoofMark roofline_mark(const Roofline *roofline, int column, int row) {
    if (row == row_of(roofline, roofline->gflops) &&
        column == column_of(roofline, roofline->intensity > 0 ? portable_log10(roofline->intensity)
                                                              : roofline->right))
        return ROOF_KERNEL;
    double roof =
        roof_at(roofline, portable_pow(10, roofline->left + (roofline->right - roofline->left) *
                                                                column / (roofline->columns - 1)));
    int roof_row = row_of(roofline, roof);
    return row < roof_row          ? ROOF_NONE
           : row > roof_row        ? ROOF_UNDER
           : roof < roofline->peak ? ROOF_SLOPE
                                   : ROOF_LEVEL;
}

Phrase roofline_row_label(const Roofline *roofline, int row) {
    return row == row_of(roofline, roofline->peak)     ? phrase_figure(roofline->peak, 3)
           : row == row_of(roofline, roofline->gflops) ? phrase_figure(roofline->gflops, 3)
                                                       : (Phrase){""};
}

Phrase roofline_axis(const Roofline *roofline) {
    Phrase axis = {""};
    for (int power = (int)roofline->left; power <= (int)roofline->right; power++) {
        Phrase label = phrase("%g", portable_pow(10, power));
        int used = (int)strlen(axis.text), length = (int)strlen(label.text),
            start = CLAMP(column_of(roofline, power) - length / 2, 0,
                          MAX(0, roofline->columns - length));
        if (start >= used + (used > 0))
            phrase_add(&axis, "%*s%s", start - used, "", label.text);
    }
    return axis;
}

Phrase roofline_words(const Roofline *roofline) {
    double roof = roof_at(roofline, roofline->intensity);
    return phrase(
        "%s GFLOP/s %s: %s of its roof, %s.", phrase_figure(roofline->gflops, 3).text,
        roofline->intensity > 0
            ? phrase("at %s flops a byte", phrase_figure(roofline->intensity, 3).text).text
            : "with no DRAM traffic",
        phrase_percent(roofline->gflops / roof).text,
        roof < roofline->peak
            ? phrase("DRAM's %s GB/s", phrase_figure(roofline->bandwidth, 3).text).text
            : phrase("the %s peak", FLOPS_NAMES[roofline->kind]).text);
}
