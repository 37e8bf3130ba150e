#include "ui/widgets/issue_slots.h"

#include "report/summary.h"

/* The SMs that have no block are left out, since they would hide how busy the others are. */
int issue_slots_percent(const Replay *run, const Totals *totals) {
    return percent(totals_issue_utilization(run->launch, totals) * (double)run->launch->gpu->sms /
                   (double)replay_sms_in_use(run));
}

Phrase issue_slots_scope(const Replay *run) {
    return run->launch->gpu->sms > 1
               ? phrase(" on %s", phrase_count(replay_sms_in_use(run), "SM").text)
               : (Phrase){""};
}

Phrase issue_slots_text(const Scene *scene, const Totals *totals) {

    double slots = (double)(replay_sms_in_use(scene->run) * scene->gpu->schedulers) *
                   (double)divide_up(totals->cycles, scene->gpu->issue_interval);
    return phrase("Issue slots used%s: %s of %s (%d%%)", issue_slots_scope(scene->run).text,
                  phrase_number(totals->states[STATE_ISSUING]).text,
                  phrase_number((int64_t)MIN(slots, 0x1p62)).text,
                  issue_slots_percent(scene->run, totals));
}

double issue_slots_rate(const Scene *scene, const IssueHistogram *histogram, Cycle from, Cycle to) {
    const GpuConfig *gpu = scene->gpu;
    int64_t first = from >> histogram->shift, issues = 0,
            end = MAX(first + divide_up(gpu->issue_interval, (int64_t)bit(histogram->shift)),
                      to >> histogram->shift);
    for (int64_t bin = first; bin < MIN(end, HISTOGRAM_BINS); bin++)
        issues += histogram->issues[bin];
    return ratio((double)issues, (double)(gpu->sms * gpu->schedulers) *
                                     (double)((end - first) << histogram->shift) /
                                     (double)gpu->issue_interval);
}
