/* Where the cycles went, so far, and what limits the run. */
#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

#include <math.h>

enum { TALL = 24, FINDING_ROWS = 3, FEW_BARS = 5, ROOFLINE_ROWS = 9, WIDTH_FOR_TWO_CHARTS = 120 };

static void draw_use(const Scene *scene, Rect *area, const Totals *totals) {
    const Launch *launch = scene->run->launch;
    const Machine *machine = scene->machine;
    bool has_traffic = machine->memory.bandwidth && totals->counters.global_requests;
    double of_dram = bandwidth_utilization(launch, totals, LEVEL_DRAM,
                                           sim_queued_bytes(scene->sim, LEVEL_DRAM)),
           of_l2 = bandwidth_utilization(launch, totals, LEVEL_L2,
                                         sim_queued_bytes(scene->sim, LEVEL_L2)),
           moved = (double)bytes_moved(launch, totals, LEVEL_DRAM),
           bytes_a_cycle = of_dram * (double)machine->memory.bandwidth *
                           ratio(moved, moved + (double)totals->counters.traffic.lost[LEVEL_DRAM]);
    draw_heading(
        scene->canvas, area,
        has_traffic
            ? phrase("In use, with %s GB/s",
                     grouped(llround(bytes_a_cycle * (double)machine->clock_mhz / 1e3)).text)
                  .text
            : "How much is used");
    Pen pen = pen_next(scene->canvas, area);
    put_share(&pen, "slots", ROLE_ARITHMETIC, issue_utilization(launch, totals));
    pen = pen_next(scene->canvas, area);
    put_share(&pen, "lanes", ROLE_ARITHMETIC, simd_efficiency(launch, totals));
    if (has_traffic) {
        pen = pen_next(scene->canvas, area);
        put_share(&pen, level_name(machine, LEVEL_DRAM), ROLE_LOAD, of_dram);
    }
    if (of_l2 > of_dram) {
        pen = pen_next(scene->canvas, area);
        put_share(&pen, "L2", ROLE_LOAD, of_l2);
    }
    if (totals->counters.traffic.atomic_held) {
        pen = pen_next(scene->canvas, area);
        put_share(&pen, "atomics", ROLE_ATOMIC, atomic_utilization(totals));
    }
    pen = pen_next(scene->canvas, area);
    put_share(&pen, "occupancy", ROLE_READY, achieved_occupancy(launch, totals));
    for (int unit = 0, room = area->height; unit < machine->unit_count; unit++) {
        int busier = 0;
        for (int other = 0; other < machine->unit_count; other++)
            busier +=
                unit_utilization(launch, totals, other) > unit_utilization(launch, totals, unit);
        if (totals->counters.unit_held[unit] == 0 || busier >= room)
            continue;
        pen = pen_next(scene->canvas, area);
        put_share(&pen, phrase("%s unit", machine->units[unit].name).text, ROLE_UNIT,
                  unit_utilization(launch, totals, unit));
    }
}

void draw_stats_view(const Scene *scene, Rect area) {
    area = inset(area, 1, 0);
    if (scene->state->hides_totals) {
        draw_paragraph(scene->canvas, inset(area, 0, area.height > 2), ROLE_MUTED,
                       "The totals stay hidden until the next step gives the answer.");
        return;
    }
    Totals totals = sim_totals(scene->sim);
    Phrase verdict = phrase("%s%s", totals.outcome == OUTCOME_RUNNING ? "So far: " : "",
                            bottleneck(scene->run->launch, &totals).text);
    if (!scene->seen || area.height >= 12)
        draw_paragraph(scene->canvas, cut_top(&area, area.width < 160 ? 2 : 1), ROLE_STRONG,
                       verdict.text);
    bool is_tall = area.height >= TALL, has_source = scene->run->listing.lines.count;
    bool has_roofline =
        gflops(scene->run->launch, &totals) > 0 && scene->machine->memory.bandwidth > 0;
    if (has_source && area.height > STATE_COUNT + 2 * FINDING_ROWS)
        draw_findings(scene, cut_top(&area, FINDING_ROWS));
    bool is_squeezed = has_roofline && area.height <= STATE_COUNT + ROOFLINE_ROWS &&
                       area.height >= FEW_BARS + ROOFLINE_ROWS;
    Rect right = cut_top(&area, is_squeezed ? area.height - ROOFLINE_ROWS : STATE_COUNT + 1),
         left = cut_left(&right, right.width * 11 / 20);
    cut_left(&right, 2);
    draw_state_bars(scene, &left, &totals);
    draw_use(scene, &right, &totals);
    cut_top(&area, area.height > ROOFLINE_ROWS + 1);
    if (is_tall)
        draw_costliest(scene, inset(cut_bottom(&area, MIN(area.height / 2, 12)), 0, 1));
    Rect chart = area;
    if (area.width >= WIDTH_FOR_TWO_CHARTS &&
        draw_roofline(scene, cut_right(&chart, area.width / 2 - 1), &totals))
        cut_right(&area, area.width / 2 + 1);
    else if (has_roofline && draw_roofline(scene, area, &totals))
        return;
    if (area.height >= 2)
        draw_issue_rate(scene, area, totals.cycles);
}
