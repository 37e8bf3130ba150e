#include "ui/widgets/run_progress.h"

#include "timing/inspect.h"
#include "ui/widgets/issue_slots.h"
#include "ui/widgets/timeline_rows.h"

Phrase run_progress_idle_text(const Scene *scene, const TimelineColumn *column,
                              ThemeRole *commonest) {
    static const char *const causes[STATE_COUNT] = {
        [STATE_BARRIER] = "at a barrier",   [STATE_BRANCH] = "for a branch",
        [STATE_MEMORY] = "for memory",      [STATE_SHARED] = "for shared memory",
        [STATE_DEPENDENCY] = "for results", [STATE_UNIT] = "for a unit",
        [STATE_READY] = "for a scheduler"};
    int counts[STATE_COUNT] = {0}, present = 0, most = STATE_BARRIER;
    for (int slot = 0; column && slot < sim_warp_slots(scene->sim); slot++) {
        int state = column->marks[slot];
        if (state < STATE_BARRIER || state >= STATE_COUNT)
            continue;
        present++;
        counts[state]++;
    }
    /* Warps at a barrier only wait for other warps, so any other stall is named before the
     * barrier. */
    for (int state = STATE_BRANCH; state < STATE_COUNT; state++)
        most = counts[state] > (most == STATE_BARRIER ? 0 : counts[most]) ? state : most;
    *commonest = present ? (ThemeRole)most : ROLE_MUTED;
    if (present == 0)
        return phrase("the SM has no warps");
    Phrase who = present == 1 ? phrase("the warp")
                 : counts[most] == present
                     ? phrase(present == 2 ? "both warps" : "all %d warps", present)
                     : phrase("%d of %d warps", counts[most], present);
    return phrase("%s %s %s", who.text, counts[most] == 1 ? "waits" : "wait", causes[most]);
}

void run_progress_put_line(Pen *pen, const Scene *scene, const Totals *totals) {
    TimeCell idle = folds_current_idle_span(&scene->run->journal, scene->sm);
    if (!idle.is_fold || idle.end == NEVER || sim_outcome(scene->sim) != OUTCOME_RUNNING ||
        !timeline_rows_fold_idle(scene->state->compared, scene->scale)) {
        pen_print(pen, ROLE_TEXT, "%s", issue_slots_text(scene, totals).text);
        return;
    }
    ThemeRole role = ROLE_TEXT;
    pen_print(
        pen, ROLE_STRONG, "%s: %s.", phrase_count(idle.end - idle.first, "cycle").text,
        run_progress_idle_text(scene, timeline_at(&scene->run->timeline, scene->now), &role).text);
    if (!scene->state->hides_keys)
        pen_print(pen, ROLE_MUTED, " s skips them");
}

void run_progress_draw_overview(const Scene *scene, Rect *area) {
    enum { LABEL_WIDTH = 8 };
    const Replay *run = scene->run;
    Phrase end = scene->hides_totals ? (Phrase){""} : replay_end_text(run);
    Cycle known = (scene->hides_totals ? scene->now : run->furthest) + 1,
          span = run->has_end || scene->hides_totals ? known
                 : run->estimate
                     ? MAX(known, run->estimate)
                     : (Cycle)MIN((double)known / MAX(run->furthest_share, 0.05), 0x1p60);
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_MUTED, "%-*s", LABEL_WIDTH, " run");
    pen_print_right(&pen, ROLE_MUTED, " %s", *end.text ? end.text : "end?");
    int cells = pen_room(&pen);
    double step = (double)span / MAX(cells, 1), peak = 0;
    for (int x = 0; x < cells; x++)
        peak = MAX(peak, issue_slots_rate(scene, &run->overview, (Cycle)(x * step),
                                          (Cycle)((x + 1) * step)));
    for (int x = 0; x < cells; x++) {
        Cycle from = (Cycle)(x * step);
        double level =
            ratio(issue_slots_rate(scene, &run->overview, from, (Cycle)((x + 1) * step)), peak);
        canvas_add_target(scene->canvas,
                          (ClickTarget){.rect = {.x = pen.x, .y = pen.y, .width = 1, .height = 1},
                                        .kind = CLICK_CYCLE,
                                        .value = from});
        if (x == MIN((int)((double)scene->now / step), cells - 1))
            pen_glyph(&pen, ROLE_SELECTED, L'▲', 1);
        else if (from >= known || level == 0)
            pen_glyph(&pen, ROLE_FRAME, from >= known ? L'·' : L'─', 1);
        else
            pen_level(&pen, ROLE_ACCENT, level);
    }
}
