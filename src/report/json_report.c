#include "report/json_report.h"

#include "report/advice_report.h"
#include "report/findings.h"
#include "report/json.h"
#include "report/line_costs.h"
#include "report/summary.h"

#include <math.h>
#include <stdlib.h>

json_t *json_of_value(MetricValue value) {
    if (value.kind == VALUE_WORD)
        return json_string(value.word);
    if (value.kind == VALUE_TRUTH)
        return json_boolean(value.number != 0);
    if (!isfinite(value.number))
        return json_null();
    return value.kind == VALUE_INTEGER && (value.number < 0 || value.bits <= INT64_MAX)
               ? json_integer((json_int_t)value.bits)
               : json_real(value.number);
}

json_t *json_of_array(const Symbol *symbol, const uint8_t *bytes) {
    json_t *values = json_array();
    for (int64_t i = 0; i < symbol->length; i++)
        json_array_append_new(values, json_of_value(metric_value_of_element(symbol, bytes, i)));
    return values;
}

static void set_nested(json_t *object, char *name, json_t *value) {
    for (char *dot = NULL; (dot = strchr(name, '.')); name = dot + 1) {
        *dot = '\0';
        if (!json_object_get(object, name))
            json_object_set_new(object, name, json_object());
        object = json_object_get(object, name);
    }
    json_object_set_new(object, name, value);
}

static json_t *json_of_mean(int64_t count, double mean) {
    return count ? json_real(mean) : json_null();
}

/* The figures of the line's costliest load, store and atomic. */
static json_t *json_of_accesses(const LineCounts *lines, const LineCost *cost) {
    static const char *const kinds[ACCESS_KINDS] = {"load", "store", "atomic"};
    json_t *accesses = json_array();
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        if (cost->access_pcs[kind] < 0)
            continue;
        const LineCounts *counts = &lines[cost->access_pcs[kind]];
        json_array_append_new(
            accesses,
            json_pack("{s:s, s:o, s:o}", "kind", kinds[kind], "sectors_per_request",
                      json_of_mean(counts->global_requests, line_sectors_per_request(counts)),
                      "passes_per_request",
                      json_of_mean(counts->shared_requests, line_passes_per_request(counts))));
    }
    return accesses;
}

static json_t *json_of_lines(const Results *results) {
    const Kernel *kernel = results->launch->kernel;
    json_t *lines = json_array();
    int count = 0;
    LineCost *costs = line_costs(results->launch, results->lines, &count);
    for (const LineCost *cost = costs; cost < costs + count; cost++) {
        const SourceLocation *source_line =
            cost->source_line < 0 ? NULL : &kernel->source_lines.items[cost->source_line];
        const Source *source = kernel->code.items[cost->pc].text.source;
        json_array_append_new(
            lines,
            json_pack(
                "{s:o, s:i, s:o, s:I, s:o, s:o, s:o, s:o, s:o}", "file",
                json_of_text(source_line ? source_line->file : source->name), "line",
                source_line ? source_line->line : cost->line, "text",
                json_of_text(line_text(kernel, cost).text), "issued",
                (json_int_t)cost->counts.issued, "stall_cycles",
                results->has_clock ? json_integer(cost->stalls) : json_null(), "active_lanes",
                json_of_mean(cost->counts.issued, line_active_lanes(&cost->counts)),
                "sectors_per_request",
                json_of_mean(cost->counts.global_requests, line_sectors_per_request(&cost->counts)),
                "passes_per_request",
                json_of_mean(cost->counts.shared_requests, line_passes_per_request(&cost->counts)),
                "accesses", json_of_accesses(results->lines, cost)));
    }
    free(costs);
    return lines;
}

json_t *report_json(const char *title, const char *variant, const Results *results) {
    json_t *report =
        json_pack("{s:o, s:o, s:o}", "title", json_of_text(title), "variant", json_of_text(variant),
                  "gpu", json_of_text(results->launch->gpu->name));
    for (Metric metric = {0}; metric_next(&metric, results->launch);) {
        if (metric_needs_arrays(metric) && !results->arrays)
            continue;
        Phrase name = metric_name(metric, results->launch);
        set_nested(report, name.text, json_of_value(metric_value(metric, results)));
    }
    json_object_set_new(report, "message", json_of_text(results->message));
    if (results->launch->kernel->prints) {
        char *text = summary_printf_output(results->printed);
        json_object_set_new(report, "output", json_string(text));
        json_object_set_new(report, "output_lost", json_integer(results->printed.lost));
        free(text);
    }
    json_object_set_new(report, "bottleneck",
                        results->has_clock ? json_of_text(summary_verdict(results).text)
                                           : json_null());
    json_object_set_new(report, "advice", json_of_advice(&results->advice));
    if (results->findings) {
        json_object_set_new(report, "findings",
                            json_of_findings(results->launch->kernel, results->findings, false));
        json_object_set_new(report, "notes",
                            json_of_findings(results->launch->kernel, results->findings, true));
    }
    json_object_set_new(report, "lines", json_of_lines(results));
    return report;
}
