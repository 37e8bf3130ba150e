/* The stats view: where the cycles have gone so far, how busy each resource is, and what limits the
 * run. */
#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/readings.h"
#include "ui/widgets/roofline_chart.h"
#include "ui/widgets/run_chart.h"

#include <math.h>

enum { CHART_ROWS = 9, WIDTH_FOR_TWO_CHARTS = 150 };

static Readings states_of(const Totals *totals) {
    Readings states = {
        .title = phrase("Where %s went", phrase_count(totals->warp_cycles, "warp-cycle").text)};
    readings_add_states(&states, totals, STATE_ISSUING);
    return states;
}

static Readings use_of(const Scene *scene, const Totals *totals) {
    const Launch *launch = scene->run->launch;
    const GpuConfig *gpu = scene->gpu;
    double of_dram = totals_bandwidth_utilization(launch, totals, LEVEL_DRAM,
                                                  sim_queued_bytes(scene->sim, LEVEL_DRAM)),
           moved = (double)totals_bytes_moved(launch, totals, LEVEL_DRAM),
           bytes_a_cycle = of_dram * (double)gpu->memory.bandwidth *
                           ratio(moved, moved + (double)totals->counters.traffic.lost[LEVEL_DRAM]);
    Readings use = {.title = {"How busy"}};
    if (gpu->memory.bandwidth && totals->counters.global_requests)
        phrase_add(&use.title, ", at %s GB/s",
                   phrase_number(llround(bytes_a_cycle * (double)gpu->clock_mhz / 1e3)).text);
    readings_add(&use, "issue slots", ROLE_ARITHMETIC, totals_issue_utilization(launch, totals));
    readings_add(&use, "lanes", ROLE_BAR, totals_simd_efficiency(launch, totals));
    readings_add(&use, "occupancy", ROLE_BAR, totals_achieved_occupancy(launch, totals));
    readings_add_parts(&use, launch, totals, scene->sim);
    return use;
}

static void draw_stats_view(const Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    if (scene->hides_totals)
        return;
    Totals totals = sim_totals(scene->sim);
    Readings states = states_of(&totals), use = use_of(scene, &totals);
    int gauges = MAX(states.count, use.count),
        room = area.height -
               (scene->shows_panels && area.height > 2 * RUN_CHART_ROWS ? CHART_ROWS + 1 : 0),
        pitch = room > 2 * MAX(gauges, scene->state->compared ? 0 : STATE_COUNT) ? 2 : 1;
    Rect right = rect_cut_top(&area, MIN(1 + gauges * pitch, room)),
         left = rect_cut_left(&right, right.width / 2 - 1);
    rect_cut_left(&right, 3);
    readings_draw(scene->canvas, left, &states, pitch);
    readings_draw(scene->canvas, right, &use, pitch);
    rect_cut_top(&area, 1);
    if (!scene->shows_panels || area.height < RUN_CHART_ROWS)
        return;
    if (roofline_chart_applies(scene, &totals)) {
        bool has_both = area.width >= WIDTH_FOR_TWO_CHARTS;
        roofline_chart_draw(scene, rect_cut_right(&area, has_both ? right.width : area.width),
                            &totals);
        rect_cut_right(&area, 3);
    }
    if (area.width > 0)
        run_chart_draw(scene, area);
}

/* While blocks still spread over the SMs, the figures so far would give a false verdict. */
static Phrase stats_view_sentence(const Scene *scene) {
    if (scene->hides_totals)
        return phrase("The totals stay hidden until the next step gives the answer.");
    if (scene->run->focus != NO_FOCUS)
        return phrase(
            "These figures leave out the blocks that ran with no clock. Home times them all.");
    Totals totals = sim_totals(scene->sim);
    if (totals.outcome != OUTCOME_RUNNING)
        return whole_run_verdict(scene->run);
    if (replay_sms_in_use(scene->run) == 1)
        return phrase("So far: %s", summary_bottleneck(scene->run->launch, &totals).text);
    return scene->run->whole.is_known
               ? phrase("Over the whole run: %s", whole_run_verdict(scene->run).text)
               : phrase("These are the figures so far. The profile has those of the whole run.");
}

const Pane STATS_VIEW = {
    .key = '6', .draw = draw_stats_view, .sentence = stats_view_sentence, .shows_waiting = true};
