#include "report/text_report.h"

#include "report/advice_report.h"
#include "report/findings.h"
#include "report/line_costs.h"
#include "report/roofline.h"
#include "report/summary.h"

#include <stdlib.h>

enum { WIDTH = 79, BAR_WIDTH = 24, COSTLIEST_LINES = 5 };

static void print_line(FILE *out, const char *label, Phrase text) {
    fprintf(out, "  %-12s", label);
    text_print(out, text.text);
    fputc('\n', out);
}

static void print_heading(FILE *out, const Scenario *scenario) {
    const Launch *launch = &scenario->launch;
    const Variant *variant = scenario->variant;
    text_print_wrapped(out, scenario->title, 0, WIDTH);
    if (variant != scenario->document->variants.items)
        text_print_wrapped(out,
                           phrase("Variant %s%s%s", variant->name, variant->title ? ": " : "",
                                  variant->title ? variant->title : "")
                               .text,
                           0, WIDTH);
    text_print_wrapped(
        out,
        phrase("%s: %s of %s on %s%s", launch->gpu->name,
               phrase_count(volume(launch->blocks), "block").text,
               phrase_count(volume(launch->threads), "thread").text,
               phrase_count(launch->gpu->sms, "SM").text,
               launch->kernel->sass
                   ? phrase(", as machine code for sm_%d", launch->kernel->sass->chip).text
                   : "")
            .text,
        0, WIDTH);
    fputc('\n', out);
}

static Phrase shared_summary(const Counters *counters) {
    double requests = (double)counters->shared_requests;
    Phrase text =
        phrase("%s, %.1f passes each", phrase_count(counters->shared_requests, "request").text,
               (double)counters->shared_passes / requests);
    if (counters->shared_passes == counters->shared_requests + counters->shared_conflicts)
        return text;
    phrase_add(&text, "; %.1f for bank conflicts", (double)counters->shared_conflicts / requests);
    if (counters->atomic_passes)
        phrase_add(&text, ", %.1f for atomics", (double)counters->atomic_passes / requests);
    return text;
}

static void print_lanes(FILE *out, const Results *results) {
    const Launch *launch = results->launch;
    const Totals *totals = &results->totals;
    print_line(out, "lanes",
               phrase("%s at work; %s", phrase_percent(totals_simd_efficiency(launch, totals)).text,
                      phrase_count(totals->divergent_branches, "divergent branch").text));
    print_line(out, "occupancy", summary_occupancy(launch));
}

static Phrase requests_text(int64_t requests, int64_t sectors) {
    return phrase("%s, %.1f sectors each", phrase_count(requests, "request").text,
                  ratio((double)sectors, (double)requests));
}

static void print_requests(FILE *out, const Results *results) {
    const Counters *counters = &results->totals.counters;
    if (!counters->global_requests)
        return;
    Phrase text = requests_text(counters->global_requests - counters->local_requests,
                                counters->global_sectors - counters->local_sectors);
    phrase_add(
        &text, "; DRAM moved %s",
        phrase_bytes(totals_bytes_moved(results->launch, &results->totals, LEVEL_DRAM)).text);
    print_line(out, "global", text);
    if (counters->local_requests)
        print_line(out, "local", requests_text(counters->local_requests, counters->local_sectors));
}

static void print_figures(FILE *out, const Results *results) {
    const Launch *launch = results->launch;
    const Totals *totals = &results->totals;
    const GpuConfig *gpu = launch->gpu;
    const Counters *counters = &totals->counters;
    print_line(out, "cycles",
               phrase("%s (%s microseconds at %lld MHz)%s", phrase_number(totals->cycles).text,
                      phrase_figure((double)totals->cycles / (double)gpu->clock_mhz, 4).text,
                      (long long)gpu->clock_mhz, results->is_estimated ? ", estimated" : ""));
    if (gpu->launch_ns)
        print_line(
            out, "launch",
            phrase("%s microseconds more", phrase_figure((double)gpu->launch_ns / 1000, 3).text));
    print_line(out, "issued",
               phrase("%s, %.2f a cycle; %s of slots used",
                      phrase_count(counters->instructions, "warp instruction").text,
                      ratio((double)counters->instructions, (double)totals->cycles),
                      phrase_percent(totals_issue_utilization(launch, totals)).text));
    print_lanes(out, results);
    print_requests(out, results);
    for (int level = 0; level < LEVEL_DRAM; level++)
        if (counters->traffic.lookups[level])
            print_line(
                out, level == LEVEL_L1 ? "L1" : "L2",
                phrase("%s hits; moved %s",
                       phrase_percent(totals_hit_rate(totals, (MemoryLevel)level)).text,
                       phrase_bytes(totals_bytes_moved(launch, totals, (MemoryLevel)level)).text));
    if (counters->shared_requests)
        print_line(out, "shared", shared_summary(counters));
    if (counters->traffic.atomic_busy_cycles)
        print_line(out, "atomics",
                   phrase("the busiest atomic unit in L2 works %s of the time",
                          phrase_percent(totals_atomic_utilization(totals)).text));
    if (counters->constant_passes > counters->constant_requests)
        print_line(
            out, "constant",
            phrase("%s, %.1f addresses each",
                   phrase_count(counters->constant_requests, "load").text,
                   ratio((double)counters->constant_passes, (double)counters->constant_requests)));
}

static void print_output(FILE *out, const Results *results) {
    if (results->printed.bytes == 0)
        return;
    char *text = summary_printf_output(results->printed);
    fprintf(out, "The kernel printed\n%s%s", text, text_ends_with(text, "\n") ? "" : "\n");
    free(text);
    if (results->printed.lost)
        fprintf(out, "(%s)\n", summary_lost_output(results->launch, results->printed).text);
    fputc('\n', out);
}

static void print_states(FILE *out, const Totals *totals, bool unicode) {
    fprintf(out, "\nWhere the %s went\n", phrase_count(totals->warp_cycles, "warp-cycle").text);
    for (int state = 0; state < STATE_COUNT; state++) {
        double share = ratio((double)totals->states[state], (double)totals->warp_cycles);
        if (share == 0)
            continue;
        fprintf(out, "  %-12s", STATE_NAMES[state]);
        for (int i = 0; i < BAR_WIDTH; i++)
            fputs(i >= share * BAR_WIDTH ? " " : unicode ? "\u2588" : "#", out);
        fprintf(out, " %4s  %s\n", phrase_percent(share).text,
                state == STATE_MEMORY && totals->counters.local_requests
                    ? "waits for global or local memory"
                    : STATE_DESCRIPTIONS[state]);
    }
}

static void print_costliest(FILE *out, const Results *results) {
    const Kernel *kernel = results->launch->kernel;
    const Totals *totals = &results->totals;
    int count = 0, label_width = 0;
    LineCost *costs = line_costs(results->launch, results->lines, &count);
    line_costs_sort_by_stalls(costs, count);
    count = MIN(count, COSTLIEST_LINES);
    while (count > 0 && costs[count - 1].stalls == 0)
        count--;
    for (int i = 0; i < count; i++)
        label_width = MAX(label_width, text_width(line_label(kernel, &costs[i]).text));
    int width = MAX(text_width(phrase_number(costs[0].stalls).text), 2);
    if (count > 0)
        fprintf(out,
                "\nCostliest lines, by the warp-cycles stalled at them\n  %*s  %-11s lanes sectors "
                "passes\n",
                width + 5, "stalls", "mostly");
    for (int i = 0; i < count; i++) {
        WarpState cause = line_main_stall(&costs[i].counts);
        fprintf(out, "  %*s %4s  %-11s %5s %7s %6s  ", width, phrase_number(costs[i].stalls).text,
                phrase_percent(ratio((double)costs[i].stalls,
                                     (double)(totals->warp_cycles - totals->states[STATE_ISSUING])))
                    .text,
                cause == STATE_UNIT ? "unit, ready" : STATE_NAMES[cause],
                line_mean_text(line_active_lanes(&costs[i].counts)).text,
                line_mean_text(line_sectors_per_request(&costs[i].counts)).text,
                line_mean_text(line_passes_per_request(&costs[i].counts)).text);
        text_print_padded(out, line_label(kernel, &costs[i]).text, -label_width - 2);
        text_print(out, phrase("%.100s", line_text(kernel, &costs[i]).text).text);
        fputc('\n', out);
    }
    free(costs);
}

static void print_roofline(FILE *out, const Results *results, bool unicode) {
    enum { COLUMNS = 60, ROWS = 8, AXIS_WIDTH = 8 };
    static const char *const marks[2][ROOF_MARKS] = {{" ", " ", ".", "-", "*"},
                                                     {" ", " ", "·", "─", "●"}};
    Roofline roofline = roofline_of(results->launch, &results->totals, COLUMNS, ROWS);
    if (roofline.gflops == 0)
        return;
    fputs("\nRoofline: GFLOP/s against flops for each byte of DRAM\n", out);
    for (int row = 0; row < ROWS; row++) {
        int end = COLUMNS;
        while (end > 0 && roofline_mark(&roofline, end - 1, row) <= ROOF_UNDER)
            end--;
        fprintf(out, "%*s %s", AXIS_WIDTH, roofline_row_label(&roofline, row).text,
                unicode ? "│" : "|");
        for (int column = 0; column < end; column++)
            fputs(marks[unicode][roofline_mark(&roofline, column, row)], out);
        fputc('\n', out);
    }
    fprintf(out, "%*s  %s\n", AXIS_WIDTH, "", roofline_axis(&roofline).text);
    text_print_wrapped(out, roofline_words(&roofline).text, 2, WIDTH);
}

void report_text(FILE *out, const Scenario *scenario, const Results *results, bool unicode) {
    Totals totals = results->totals;
    print_heading(out, scenario);
    print_output(out, results);
    print_line(out, "outcome", phrase("%s", OUTCOME_NAMES[totals.outcome]));
    if (results->findings)
        print_line(out, "hazards",
                   results->findings->total ? phrase_count(results->findings->total, "finding")
                                            : phrase("none found"));
    if (results->has_clock) {
        print_figures(out, results);
        print_states(out, &totals, unicode);
        print_costliest(out, results);
        print_roofline(out, results, unicode);
    } else {
        print_line(out, "issued", phrase_count(totals.counters.instructions, "warp instruction"));
        print_lanes(out, results);
    }
    fputc('\n', out);
    text_print_wrapped(out,
                       totals.outcome != OUTCOME_FINISHED
                           ? phrase("Stopped at %s.", results->message).text
                       : results->has_clock ? summary_verdict(results).text
                                            : "This run had no clock, so it says nothing of time.",
                       0, WIDTH);
    for (int i = 0; i < results->advice.count; i++) {
        fputs(i ? "" : "\nAdvice, best first\n", out);
        advice_print(out, "", &results->advice.items[i], WIDTH);
    }
    for (int i = 0; results->findings && i < results->findings->list.count; i++) {
        fputc('\n', out);
        finding_print(out, results->launch->kernel, &results->findings->list.items[i]);
    }
}

void report_array(FILE *out, const Array *array) {
    for (int64_t i = 0; i < array->symbol->length && !ferror(out); i++)
        fprintf(out, "%s[%lld] = %s\n", array->symbol->name, (long long)i,
                type_bits_to_text(array->symbol->type, array_bits(array, i)).text);
}
