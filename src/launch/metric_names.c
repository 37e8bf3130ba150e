/* Spells out the names of metrics, with a family's member in place of the asterisk, and finds the
 * metric that a user has typed. */
#include "launch/metrics.h"

static int member_count(MetricFamily family, const Launch *launch) {
    return family == METRIC_SINGLE      ? 1
           : family == METRIC_PER_STATE ? STATE_COUNT
           : family == METRIC_PER_PIPE  ? launch->gpu->pipe_count
                                        : launch->kernel->symbols.list.count;
}

static const char *member_name(Metric metric, const Launch *launch) {
    switch (metric.row->family) {
    case METRIC_SINGLE: return "";
    case METRIC_PER_STATE: return STATE_NAMES[metric.member];
    case METRIC_PER_PIPE: return launch->gpu->pipes[metric.member].name;
    default: return launch->kernel->symbols.list.items[metric.member].name;
    }
}

/* Goes to the next member of the family, or to the next row. Arrays in shared memory are skipped.
 */
static bool next_member(Metric *metric, const Launch *launch) {
    *metric = metric->row ? (Metric){.row = metric->row, .member = metric->member + 1}
                          : (Metric){.row = METRIC_ROWS};
    while (metric->row->name) {
        if (metric->member >= member_count(metric->row->family, launch))
            *metric = (Metric){.row = metric->row + 1};
        else if (metric->row->family >= METRIC_PER_ARRAY &&
                 !symbol_outlasts_launch(&launch->kernel->symbols.list.items[metric->member]))
            metric->member++;
        else
            return true;
    }
    return false;
}

bool metric_next(Metric *metric, const Launch *launch) {
    return next_member(metric, launch) && metric->row->family != METRIC_PER_ELEMENT;
}

bool metric_needs_arrays(Metric metric) {
    return metric.row->family >= METRIC_PER_ARRAY;
}

static Phrase plain_metric_name(Metric metric, const Launch *launch) {
    const char *name = metric.row->name;
    int star = (int)strcspn(name, "*");
    return phrase("%.*s%s%s", star, name, member_name(metric, launch),
                  name + star + (name[star] == '*'));
}

Phrase metric_name(Metric metric, const Launch *launch) {
    Phrase name = plain_metric_name(metric, launch);
    if (metric.row->family == METRIC_PER_ELEMENT)
        phrase_add(&name, "[%lld]", (long long)metric.index);
    return name;
}

/* Letter case does not matter in Warploom's own words, but it does in the names of pipes and
 * arrays. */
static bool is_called(Metric metric, const Launch *launch, Span name) {
    if (!span_is(name, plain_metric_name(metric, launch).text))
        return false;
    const char *member = member_name(metric, launch);
    return metric.row->family < METRIC_PER_PIPE ||
           strncmp(name.at + strcspn(metric.row->name, "*"), member, strlen(member)) == 0;
}

Metric metric_parse(ErrorContext *errors, Span name, const Launch *launch, const Names *params) {
    Span index = name;
    Span plain = span_cut(&index, "[");
    if (index.at && (index.length == 0 || span_end(index)[-1] != ']'))
        error_raise(errors, name, "'%.*s' has no closing ']'", QUOTE(name));
    for (Metric metric = {0}; next_member(&metric, launch);) {
        if ((metric.row->family == METRIC_PER_ELEMENT) != (index.at != NULL) ||
            !is_called(metric, launch, plain))
            continue;
        index.length--;
        if (index.at)
            metric.index =
                expr_in_range(errors, index, params, "the index", 0,
                              launch->kernel->symbols.list.items[metric.member].length - 1);
        return metric;
    }
    Nearest nearest = {.typed = name};
    for (Metric metric = {0}; next_member(&metric, launch);)
        nearest_offer(&nearest, metric_name(metric, launch).text);
    error_raise(errors, name, "unknown metric '%.*s'%s", QUOTE(name), nearest_hint(&nearest).text);
}
