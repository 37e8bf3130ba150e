#include "ui/widgets/issue_slots.h"

#include "timing/rates.h"
#include "ui/widgets/gauge.h"
#include "ui/widgets/time_window.h"

/* The SMs that have no block are left out, since they would hide how busy the others are. */
double issue_slots_share(const Replay *run, const Totals *totals) {
    return totals_issue_utilization(run->launch, totals) * (double)run->launch->gpu->sms /
           (double)replay_sms_in_use(run);
}

Phrase issue_slots_scope(const Replay *run) {
    return run->launch->gpu->sms > 1
               ? phrase(" on %s", phrase_count(replay_sms_in_use(run), "SM").text)
               : (Phrase){""};
}

void issue_slots_put(Pen *pen, const Scene *scene) {
    TimeCell idle = folds_current_idle_span(&scene->run->journal, scene->sm);
    if (idle.is_fold && idle.end < NEVER && sim_outcome(scene->sim) == OUTCOME_RUNNING &&
        time_window_folds(scene->state->compared, scene->scale)) {
        pen_print(pen, ROLE_TEXT, "No warp issues for %s",
                  phrase_count(idle.end - idle.first, "cycle").text);
        pen_print(pen, ROLE_MUTED, "%s", scene->state->hides_keys ? "" : "; s skips them");
        return;
    }
    Totals totals = sim_totals(scene->sim);
    double share = issue_slots_share(scene->run, &totals);
    int64_t interval = scene->gpu->issue_interval;
    Phrase note = interval > 1 ? phrase(", at 1 slot in %lld cycles", (long long)interval)
                               : phrase(" on average");
    pen_print(pen, ROLE_TEXT, "Issue slots used%s%s ",
              totals.outcome == OUTCOME_RUNNING ? " so far" : "",
              issue_slots_scope(scene->run).text);
    pen_bar(pen, ROLE_ARITHMETIC, share, MAX(pen_room(pen) - text_width(note.text), 0) / 3);
    pen_print(pen, ROLE_TEXT, " %s", phrase_percent(share).text);
    if (text_width(note.text) <= pen_room(pen))
        pen_print(pen, ROLE_MUTED, "%s", note.text);
}
