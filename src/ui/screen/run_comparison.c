#include "ui/screen/run_comparison.h"

#include "ui/screen/panes.h"
#include "ui/state/scenario_diff.h"
#include "ui/widgets/issue_slots.h"
#include "ui/widgets/legend.h"
#include "ui/widgets/timeline_rows.h"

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
        return phrase("%.3gx the work in %s time", work,
                      time == 1 ? "the same" : phrase("%.2fx the", time).text);
    return time == 1  ? phrase("the same")
           : time < 1 ? phrase("%.2fx faster", ratio(1, time))
                      : phrase("%.2fx slower", time);
}

static void draw_run_heading(const Scene *scene, Rect row, const char *label) {
    const Replay *run = scene->run, *first = scene->state->run;
    Pen pen = pen_at(scene->canvas, rect_inset(row, 1, 0), 0);
    if (run->has_end && !scene->hides_totals) {
        if (run != first && first->has_end && first->totals.outcome == OUTCOME_FINISHED &&
            run->totals.outcome == OUTCOME_FINISHED)
            pen_print_right(&pen, ROLE_ACCENT, ": %s", verdict(first, run).text);
        Phrase slots = phrase(", %d%% of slots %s", issue_slots_percent(run, &run->totals),
                              run->launch->gpu->sms > 1 ? issue_slots_scope(run).text + 1 : "used");
        int room = pen_room(&pen) - MIN(text_width(label), LEAST_LABEL) -
                   text_width(replay_total_text(run).text) - 2;
        pen_print_right(&pen, ROLE_STRONG, " %s%s", replay_total_text(run).text,
                        text_width(slots.text) <= room ? slots.text : "");
    }
    pen_print(&pen, ROLE_ACCENT, "%s ", label);
    pen_glyph(&pen, ROLE_FRAME, L'─', pen_room(&pen));
}

void run_comparison_draw(const Scene *scene, Rect area) {
    Canvas *canvas = scene->canvas;
    const ScreenState *state = scene->state;
    ScenarioDiff difference = scenario_diff(state->run->scenario, state->compared->scenario);
    Pen pen = pen_at(canvas, rect_inset(rect_cut_top(&area, 1), 1, 0), 0);
    View view = state->view == VIEW_SM && (area.height < ROWS_FOR_TWO_SM_VIEWS || scene->scale > 1)
                    ? VIEW_TIMELINE
                    : state->view;
    if (view == VIEW_TIMELINE && scene->scale > 1)
        pen_print_right(&pen, ROLE_MUTED, " %s a cell", phrase_count(scene->scale, "cycle").text);
    pen_print(&pen, ROLE_TEXT, "They differ in %s", difference.summary.text);
    Bitmask legend_roles = 0;
    Scene scenes[2] = {*scene, scene_of(canvas, state, state->compared, scene->scale)};
    int rows[2] = {(area.height + 1) / 2, area.height / 2};
    if (view == VIEW_TIMELINE) {
        int room = area.height - legend_height_for_kernel(&scenes[0], area.width - 4), wanted[2];
        for (int i = 0; i < 2; i++)
            wanted[i] = 1 + timeline_rows_height(&scenes[i], (TimelineStyle){.with_ruler = i == 0});
        rows[1] = MIN(wanted[1], MAX(room / 2, room - wanted[0]));
        rows[0] = MIN(wanted[0] + 1, room - rows[1]);
    }
    for (int i = 0; i < 2; i++) {
        Rect part = rect_cut_top(&area, rows[i]);
        scenes[i].shared_legend = &legend_roles;
        draw_run_heading(&scenes[i], rect_cut_top(&part, 1), difference.labels[i].text);
        PANES[view]->draw(&scenes[i], part);
    }
    legend_draw(canvas, rect_inset(area, 2, 0), legend_roles);
}
