#include "ui/screen/run_comparison.h"

#include "report/summary.h"
#include "ui/screen/panes.h"
#include "ui/state/scenario_diff.h"
#include "ui/widgets/issue_slots.h"
#include "ui/widgets/stacked_shares.h"
#include "ui/widgets/timeline_chart.h"
#include "ui/widgets/warp_bars.h"

enum { ROWS_FOR_TWO_SM_VIEWS = 36, LEAST_LABEL = 20 };

static int64_t threads_of(const Replay *run) {
    return volume(run->launch->threads) * volume(run->launch->blocks);
}

/* Compares the time of `second` with that of `first`. A run that takes longer because its threads
 * do more work is not called slower. */
static Phrase verdict(const Replay *first, const Replay *second) {
    double time = ratio((double)second->totals.cycles, (double)first->totals.cycles),
           work = ratio((double)second->totals.thread_instructions,
                        (double)first->totals.thread_instructions);
    if (threads_of(first) != threads_of(second) && work != 1)
        return phrase("%sx the work in %s time", phrase_figure(work, 3).text,
                      time == 1 ? "the same" : phrase("%.2fx the", time).text);
    return time == 1  ? phrase("the same")
           : time < 1 ? phrase("%.2fx faster", ratio(1, time))
                      : phrase("%.2fx slower", time);
}

static void draw_run_heading(const Scene *scene, Rect row, const char *label) {
    const Replay *run = scene->run, *first = screen_compared_run(scene->state, 0);
    Pen pen = pen_at(scene->canvas, rect_inset(row, 1, 0), 0);
    if (run->has_end && !scene->hides_totals) {
        if (run != first && first->has_end && first->totals.outcome == OUTCOME_FINISHED &&
            run->totals.outcome == OUTCOME_FINISHED)
            pen_print_right(&pen, ROLE_STRONG, ": %s", verdict(first, run).text);
        Phrase slots =
            phrase(", %s of slots %s", phrase_percent(issue_slots_share(run, &run->totals)).text,
                   run->launch->gpu->sms > 1 ? issue_slots_scope(run).text + 1 : "used");
        int room = pen_room(&pen) - MIN(text_width(label), LEAST_LABEL) -
                   text_width(replay_total_text(run).text) - 2;
        pen_print_right(&pen, ROLE_TEXT, " %s%s", replay_total_text(run).text,
                        text_width(slots.text) <= room ? slots.text : "");
    }
    pen_heading(&pen, label);
}

/* Both runs get bars of one height, or else stacked shares on one scale. */
static void draw_timelines(const Scene scenes[2], const ScenarioDiff *difference, Rect area) {
    Pen key = pen_at(scenes->canvas, rect_inset(rect_cut_bottom(&area, 1), 1, 0), 0);
    int frame = 1 + TIMELINE_FRAME_ROWS, warps = scenes[0].warps + scenes[1].warps,
        most = MAX(scenes[0].warps, scenes[1].warps);
    TimelineLayout layout = {
        .pitch = MIN(warp_bars_pitch(scenes, most, area.height), (area.height - 2 * frame) / warps),
        .top = most};
    layout.pitch = MAX(layout.pitch, 0);
    int spare = area.height - 2 * frame - warps * layout.pitch;
    Bitmask states = 0;
    for (int i = 0; i < 2; i++) {
        Rect part =
            rect_cut_top(&area, layout.pitch ? frame + scenes[i].warps * layout.pitch + spare / 2
                                             : area.height / (2 - i));
        draw_run_heading(&scenes[i], rect_cut_top(&part, 1), difference->labels[i].text);
        states |= timeline_chart_draw(&scenes[i], rect_inset(part, 1, 0), layout);
    }
    stacked_shares_put_key(&key, states);
}

void run_comparison_draw(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    const Scene scenes[2] = {
        scene_of(scene->canvas, state, screen_compared_run(state, 0), scene->scale),
        scene_of(scene->canvas, state, screen_compared_run(state, 1), scene->scale)};
    ScenarioDiff difference = scenario_diff(scenes[0].run->scenario, scenes[1].run->scenario);
    if (*state->launch_labels[0].text)
        memcpy(difference.labels, state->launch_labels, sizeof difference.labels);
    if (PANES[state->view]->draw_both) {
        PANES[state->view]->draw_both(scenes, difference.labels, area);
        return;
    }
    Pen pen = pen_at(scene->canvas, rect_inset(rect_cut_top(&area, 1), 1, 0), 0);
    timeline_chart_put_scale(&pen, scene);
    pen_print(&pen, ROLE_MUTED, "They differ in %s", difference.summary.text);
    if (state->view == VIEW_TIMELINE ||
        (state->view == VIEW_SM && (area.height < ROWS_FOR_TWO_SM_VIEWS || scene->scale > 1))) {
        draw_timelines(scenes, &difference, area);
        return;
    }
    for (int i = 0; i < 2; i++) {
        Rect part = rect_cut_top(&area, area.height / (2 - i));
        draw_run_heading(&scenes[i], rect_cut_top(&part, 1), difference.labels[i].text);
        PANES[state->view]->draw(&scenes[i], part);
    }
}
