/* The stats view: where the cycles have gone so far, how busy each resource is, and what limits the
 * run. */
#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/charts.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/line_stats.h"

#include <math.h>

enum { TALL = 24, DIAGNOSIS_ROWS = 3, FEW_BARS = 5, ROOFLINE_ROWS = 9, WIDTH_FOR_TWO_CHARTS = 120 };

static void draw_use(const Scene *scene, Rect *area, const Totals *totals) {
    const Launch *launch = scene->run->launch;
    const GpuConfig *gpu = scene->gpu;
    bool has_traffic = gpu->memory.bandwidth && totals->counters.global_requests;
    double of_dram = totals_bandwidth_utilization(launch, totals, LEVEL_DRAM,
                                                  sim_queued_bytes(scene->sim, LEVEL_DRAM)),
           of_l2 = totals_bandwidth_utilization(launch, totals, LEVEL_L2,
                                                sim_queued_bytes(scene->sim, LEVEL_L2)),
           moved = (double)totals_bytes_moved(launch, totals, LEVEL_DRAM),
           bytes_a_cycle = of_dram * (double)gpu->memory.bandwidth *
                           ratio(moved, moved + (double)totals->counters.traffic.lost[LEVEL_DRAM]);
    canvas_heading(
        scene->canvas, area,
        has_traffic
            ? phrase("In use, with %s GB/s",
                     phrase_number(llround(bytes_a_cycle * (double)gpu->clock_mhz / 1e3)).text)
                  .text
            : "How much is used");
    charts_put_share(pen_next(scene->canvas, area), "slots", ROLE_ARITHMETIC,
                     totals_issue_utilization(launch, totals));
    charts_put_share(pen_next(scene->canvas, area), "lanes", ROLE_ARITHMETIC,
                     totals_simd_efficiency(launch, totals));
    if (has_traffic)
        charts_put_share(pen_next(scene->canvas, area), explain_level_name(gpu, LEVEL_DRAM),
                         ROLE_LOAD, of_dram);
    if (of_l2 > of_dram)
        charts_put_share(pen_next(scene->canvas, area), "L2", ROLE_LOAD, of_l2);
    if (totals->counters.traffic.atomic_busy_cycles)
        charts_put_share(pen_next(scene->canvas, area), "atomics", ROLE_ATOMIC,
                         totals_atomic_utilization(totals));
    charts_put_share(pen_next(scene->canvas, area), "occupancy", ROLE_READY,
                     totals_achieved_occupancy(launch, totals));
    for (int unit = 0, room = area->height; unit < gpu->pipe_count; unit++) {
        int busier = 0;
        for (int other = 0; other < gpu->pipe_count; other++)
            busier += totals_pipe_utilization(launch, totals, other) >
                      totals_pipe_utilization(launch, totals, unit);
        if (totals->counters.pipe_busy_cycles[unit] == 0 || busier >= room)
            continue;
        charts_put_share(pen_next(scene->canvas, area),
                         phrase("%s unit", gpu->pipes[unit].name).text, ROLE_UNIT,
                         totals_pipe_utilization(launch, totals, unit));
    }
}

static void draw_stats_view(const Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    if (scene->hides_totals) {
        canvas_paragraph(scene->canvas, rect_inset(area, 0, area.height > 2), ROLE_MUTED,
                         "The totals stay hidden until the next step gives the answer.");
        return;
    }
    Totals totals = sim_totals(scene->sim);
    Phrase verdict = phrase("%s%s", totals.outcome == OUTCOME_RUNNING ? "So far: " : "",
                            summary_bottleneck(scene->run->launch, &totals).text);
    if (!scene->shared_legend || area.height >= 12)
        canvas_paragraph(scene->canvas, rect_cut_top(&area, area.width < 160 ? 2 : 1), ROLE_STRONG,
                         verdict.text);
    bool is_tall = area.height >= TALL, has_source = scene->run->listing.lines.count;
    bool has_roofline =
        totals_gflops(scene->run->launch, &totals) > 0 && scene->gpu->memory.bandwidth > 0;
    if (has_source && area.height > STATE_COUNT + 2 * DIAGNOSIS_ROWS)
        line_stats_draw_diagnosis(scene, rect_cut_top(&area, DIAGNOSIS_ROWS));
    bool is_squeezed = has_roofline && area.height <= STATE_COUNT + ROOFLINE_ROWS &&
                       area.height >= FEW_BARS + ROOFLINE_ROWS;
    Rect right = rect_cut_top(&area, is_squeezed ? area.height - ROOFLINE_ROWS : STATE_COUNT + 1),
         left = rect_cut_left(&right, right.width * 11 / 20);
    rect_cut_left(&right, 2);
    charts_draw_states(scene, &left, &totals);
    draw_use(scene, &right, &totals);
    rect_cut_top(&area, area.height > ROOFLINE_ROWS + 1);
    if (is_tall)
        line_stats_draw_costliest(
            scene, rect_inset(rect_cut_bottom(&area, MIN(area.height / 2, 12)), 0, 1));
    Rect chart = area;
    if (area.width >= WIDTH_FOR_TWO_CHARTS &&
        charts_draw_roofline(scene, rect_cut_right(&chart, area.width / 2 - 1), &totals))
        rect_cut_right(&area, area.width / 2 + 1);
    else if (has_roofline && charts_draw_roofline(scene, area, &totals))
        return;
    if (area.height >= 2)
        charts_draw_issue_rate(scene, area, totals.cycles);
}

const Pane STATS_VIEW = {
    .key = '6', .draw = draw_stats_view, .shows_waiting = true, .gives_verdict = true};
