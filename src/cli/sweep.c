#include "cli/sweep.h"

#include "cli/sweep_axes.h"
#include "host/allocation.h"
#include "host/progress_bar.h"
#include "host/threads.h"
#include "report/json.h"
#include "report/json_report.h"
#include "report/plot.h"
#include "report/table.h"

#include <stdlib.h>

typedef struct {
    Error *error;
    json_t *report;
} SweepResult;

/* The table's columns are the swept keys, then the metrics, and last the outcome. */
typedef struct {
    const Options *options;
    const Document *document;
    int variant;
    Axes axes;
    Words metrics;
    Table table;
    SweepResult *results;
    ProgressBar progress;
    int errors, printed_rows;
} Sweep;

typedef struct {
    Sweep *sweep;
    int run;
    Scenario *scenario;
    Sim *sim;
} SweepRun;

static Assignments assignments_for(Arena *arena, const Sweep *sweep, int run) {
    Words all = {0};
    Assignments given = option_assignments(sweep->options);
    EACH (const char *const, assignment, given)
        *APPEND(arena, all) = *assignment;
    for (int axis = 0; axis < sweep->axes.count; axis++)
        *APPEND(arena, all) = arena_format(arena, "%s=%s", sweep->axes.items[axis].key,
                                           axis_value(&sweep->axes, axis, run));
    return (Assignments){.items = all.items, .count = all.count, .nvcc_flags = given.nvcc_flags};
}

static json_t *json_of_settings(const Sweep *sweep, int run) {
    json_t *settings = json_object();
    for (int axis = 0; axis < sweep->axes.count; axis++) {
        const char *text = axis_value(&sweep->axes, axis, run);
        char *end = NULL;
        json_int_t number = strtoll(text, &end, 10);
        json_object_set_new(settings, sweep->axes.items[axis].key,
                            *end ? json_of_text(text) : json_integer(number));
    }
    return json_pack("{s:o}", "settings", settings);
}

static void measure(ErrorContext *errors, void *context) {
    SweepRun *run = context;
    Sweep *sweep = run->sweep;
    run->scenario = scenario_build(sweep->document, sweep->variant,
                                   assignments_for(errors->arena, sweep, run->run), errors->error);
    if (!run->scenario)
        error_propagate(errors);
    Metric *metrics = NEW(errors->arena, Metric, sweep->metrics.count);
    for (int i = 0; i < sweep->metrics.count; i++)
        metrics[i] = metric_parse(
            errors, span_from_option(errors->arena, "--metric", sweep->metrics.items[i]),
            &run->scenario->launch, &run->scenario->params.values);
    run->sim = scenario_start(run->scenario, errors->error);
    if (!run->sim)
        error_propagate(errors);
    sim_run(run->sim, NEVER, INT64_MAX);

    Results results = scenario_results(run->scenario);
    json_t *report = sweep->results[run->run].report;
    if (report)
        json_object_update_new(
            report, report_json(run->scenario->title, run->scenario->variant->name, &results));
    if (report)
        json_object_del(report, "lines");
    for (int i = 0; i < sweep->metrics.count; i++) {
        MetricValue value = metric_value(metrics[i], &results);
        *table_cell(&sweep->table, run->run + 1, sweep->axes.count + i) =
            allocation_clean_text(metric_value_text(value).text);
        /* An array's element is in the report only if --metric asks for it. */
        if (report && value.type)
            json_object_set_new(report, metric_name(metrics[i], results.launch).text,
                                json_of_value(value));
    }
}

static void run_one(void *context, int index) {
    Sweep *sweep = context;
    SweepResult *result = &sweep->results[index];
    SweepRun run = {.sweep = sweep, .run = index};
    Arena arena = {0};
    Error error;
    if (option(sweep->options, OPTION_JSON))
        result->report = json_of_settings(sweep, index);
    if (!error_try(&arena, &error, measure, &run)) {
        result->error = memcpy(allocation_zeroed(1, sizeof error), &error, sizeof error);
        if (result->report)
            json_object_set_new(result->report, "error", json_of_text(error_summary(&error).text));
    }
    for (int column = 0; column < sweep->table.columns; column++) {
        char **cell = table_cell(&sweep->table, index + 1, column);
        if (!*cell)
            *cell = allocation_clean_text(column < sweep->axes.count
                                              ? axis_value(&sweep->axes, column, index)
                                          : column + 1 < sweep->table.columns ? ""
                                          : result->error                     ? "refused"
                                                          : OUTCOME_NAMES[sim_outcome(run.sim)]);
    }
    scenario_free(run.scenario);
    arena_free(&arena);
}

/* JSON and CSV go out run by run, so an interruption keeps what is done. CSV waits for the first
 * run that is not refused. */
static void print_run(Sweep *sweep, int index) {
    json_t *report = sweep->results[index].report;
    if (report) {
        json_print_item(stdout, report, index, 0);
        json_decref(report);
    }
    while (option(sweep->options, OPTION_CSV) && sweep->errors <= index &&
           sweep->printed_rows <= index + 1)
        table_print_csv_row(stdout, &sweep->table, sweep->printed_rows++);
    fflush(stdout);
}

static void note_run(void *context, int index) {
    enum { ERRORS_SHOWN = 3 };
    Sweep *sweep = context;
    Error *error = sweep->results[index].error;
    if (error && sweep->errors++ < ERRORS_SHOWN) {
        progress_bar_clear(&sweep->progress);
        error_print(stderr, error);
    }
    free(error);
    if (option(sweep->options, OPTION_CSV) || option(sweep->options, OPTION_JSON))
        progress_bar_clear(&sweep->progress);
    print_run(sweep, index);
    progress_bar_show(&sweep->progress, (index + 1.0) / sweep->axes.runs,
                      phrase("%d of %d runs", index + 1, sweep->axes.runs).text);
}

static void print_sweep(const Sweep *sweep) {
    const Options *options = sweep->options;
    if (option(options, OPTION_JSON)) {
        json_end_list(stdout, sweep->axes.runs, 0);
    } else if (sweep->errors < sweep->axes.runs && !option(options, OPTION_CSV)) {
        /* With no --metric the plot shows `ipc`, which is the second of the usual metrics. */
        Plot plot = plot_of(&sweep->table, sweep->axes.count,
                            sweep->axes.count + !option(options, OPTION_METRIC));
        if (option(options, OPTION_SVG)) {
            plot_print_svg(stdout, &plot);
            return;
        }
        table_print(stdout, &sweep->table);
        plot_print(stdout, &plot, options->unicode);
    }
}

static void plan(ErrorContext *errors, void *context) {
    static const char *const usual[] = {"cycles", "ipc", "issue_utilization"};
    Sweep *sweep = context;
    const Options *options = sweep->options;
    if (option(options, OPTION_CSV) && option(options, OPTION_JSON))
        error_raise(errors, (Span){0}, "give --csv or --json, not both");
    if (!options_exclude(options, bit(OPTION_CSV) | bit(OPTION_JSON) | bit(OPTION_SVG),
                         errors->error))
        error_propagate(errors);
    Params params = params_resolve(errors, &sweep->document->layer, 1);
    sweep->axes = axes_parse(errors, options->operands.items + 1, options->operands.count - 1,
                             &params.values);
    const Words *asked = &options->given[OPTION_METRIC];
    for (int i = 0; i < (asked->count ? asked->count : (int)COUNT(usual)); i++)
        if (!asked->count || strcmp(asked->items[i], "outcome") != 0)
            *APPEND(errors->arena, sweep->metrics) = asked->count ? asked->items[i] : usual[i];
    sweep->results = NEW(errors->arena, SweepResult, sweep->axes.runs);
    Table *table = &sweep->table;
    *table = (Table){.rows = sweep->axes.runs + 1,
                     .columns = sweep->axes.count + sweep->metrics.count + 1};
    table->cells = NEW(errors->arena, char *, (size_t)table->rows * table->columns);
    for (int column = 0, keys = sweep->axes.count; column < table->columns; column++)
        table->cells[column] = allocation_clean_text(column < keys ? sweep->axes.items[column].key
                                                     : column + 1 < table->columns
                                                         ? sweep->metrics.items[column - keys]
                                                         : "outcome");
}

ExitStatus command_sweep(const Options *options, Error *error) {
    int threads = 0;
    Document *document = option_threads(options, &threads, error)
                             ? document_open(options->operands.items[0], error)
                             : NULL;
    if (!document)
        return STATUS_BAD_INPUT;
    Sweep sweep = {.options = options,
                   .document = document,
                   .variant = document_variant(document, option(options, OPTION_VARIANT), error),
                   .progress = progress_bar_start()};
    Arena arena = {0};
    bool planned = sweep.variant >= 0 && error_try(&arena, error, plan, &sweep);
    if (planned) {
        json_object_seed(0);
        threads_run_jobs(&(ThreadJobs){.count = sweep.axes.runs,
                                       .threads = threads,
                                       .context = &sweep,
                                       .work = run_one,
                                       .done = note_run});
        progress_bar_clear(&sweep.progress);
        print_sweep(&sweep);
        for (size_t i = 0; i < (size_t)sweep.table.rows * sweep.table.columns; i++)
            free(sweep.table.cells[i]);
    }
    if (sweep.errors > 1)
        error_set(error, (Span){0}, "%d of %d runs were refused", sweep.errors, sweep.axes.runs);
    arena_free(&arena);
    document_free(document);
    return planned && sweep.errors == 0 ? STATUS_OK : STATUS_BAD_INPUT;
}
