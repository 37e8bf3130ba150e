#include "ui/widgets/issue_slots.h"

#include "report/summary.h"

/* SMs that the launch has no block for would only hide how busy the others are. */
static int64_t sms_in_use(const Launch *launch) {
    return MIN(launch->gpu->sms, volume(launch->blocks));
}

int issue_slots_percent(const Launch *launch, const Totals *totals) {
    return percent(totals_issue_utilization(launch, totals) * (double)launch->gpu->sms /
                   (double)sms_in_use(launch));
}

Phrase issue_slots_scope(const Launch *launch) {
    return launch->gpu->sms > 1 ? phrase(" on %s", phrase_count(sms_in_use(launch), "SM").text)
                                : (Phrase){""};
}

Phrase issue_slots_text(const Scene *scene, const Totals *totals) {
    const Launch *launch = scene->run->launch;
    double slots = (double)(sms_in_use(launch) * scene->gpu->schedulers) *
                   (double)divide_up(totals->cycles, scene->gpu->issue_interval);
    return phrase("Issue slots used%s: %s of %s (%d%%)", issue_slots_scope(launch).text,
                  phrase_number(totals->states[STATE_ISSUING]).text,
                  phrase_number((int64_t)MIN(slots, 0x1p62)).text,
                  issue_slots_percent(launch, totals));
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
