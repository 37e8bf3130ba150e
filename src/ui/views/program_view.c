/* The program view, which a CUDA program opens on: its commands against time, all that has gone
 * wrong, its kernels, and the advice on it as a whole. The sentence is about the chosen row. Of a
 * scenario that names a trace, it shows only the commands. */
#include "report/summary.h"
#include "ui/state/pane.h"
#include "ui/state/program_rows.h"
#include "ui/widgets/command_chart.h"
#include "ui/widgets/menu.h"
#include "ui/widgets/program_lists.h"

#include <math.h>

enum { MOST_ZOOM = 30, LEAST_CHART = 4 };

/* Draws the summary and under it the chart. Returns the rows that they took. */
static int draw_commands(Canvas *canvas, Rect area, const CommandChart *chart,
                         const TimeTable *times, ThemeRole role) {
    Phrase summary = command_chart_summary(times);
    int rows = canvas_paragraph_rows(summary.text, area.width);
    canvas_paragraph(canvas, rect_cut_top(&area, rows), role, summary.text);
    return rows + command_chart_draw(canvas, area, chart);
}

/* A zoomed chart has the start of the chosen launch in sight. */
static CommandChart chart_of(const ScreenState *state) {
    const Program *program = state->program;
    double whole = program->times.microseconds;
    CommandChart chart = {.timeline = &program->timeline,
                          .span = ldexp(whole, -state->choice.zoom),
                          .problems = &program->problems};
    if (state->choice.launch < 0)
        return chart;
    chart.chosen = program->launches.items[state->choice.launch].number;
    EACH (const TimelineEntry, entry, program->timeline)
        if (entry->launch == chart.chosen && entry->kind == TIMELINE_LAUNCH)
            chart.from = fmax(fmin(entry->start - chart.span / 4, whole - chart.span), 0);
    return chart;
}

typedef struct {
    int chart, problems, kernels, advice, gap;
} ProgramLayout;

/* Gives a part as many of the spare rows as it needs to have `wanted`. */
static void grow(int *part, int wanted, int *spare) {
    int more = CLAMP(wanted - *part, 0, *spare);
    *part += more;
    *spare -= more;
}

static int list_rows(int count, int most) {
    return count ? 1 + MIN(count, most) : 0;
}

/* Rows go first to a glimpse of each list and to every problem, and only then to the chart. */
static ProgramLayout layout_of(const Program *program, Rect area) {
    ProgramLayout layout = {0};
    int spare = area.height, problems = program->problems.count,
        kernels = program->kernels.rows.count,
        summary = canvas_paragraph_rows(command_chart_summary(&program->times).text, area.width),
        tracks = command_chart_height(&program->timeline);
    grow(&layout.kernels, list_rows(kernels, 1), &spare);
    grow(&layout.advice, list_rows(program->advice.count, 1), &spare);
    grow(&layout.problems, list_rows(problems, problems), &spare);
    if (spare >= summary + MIN(tracks, LEAST_CHART + 1))
        grow(&layout.chart, summary + MIN(tracks, LEAST_CHART + 1), &spare);
    grow(&layout.kernels, list_rows(kernels, 4), &spare);
    grow(&layout.chart, layout.chart ? summary + tracks : 0, &spare);
    grow(&layout.advice, list_rows(program->advice.count, MOST_ADVICE), &spare);
    grow(&layout.kernels, list_rows(kernels, kernels), &spare);
    int whole = program_lists_problem_height(program, area.width),
        gaps = (problems > 0) + (kernels > 0) + (program->advice.count > 0);
    if (whole - layout.problems <= spare)
        grow(&layout.problems, whole, &spare);
    layout.gap = spare >= gaps;
    layout.chart += layout.chart ? spare - layout.gap * gaps : 0;
    return layout;
}

static void draw_program(const Scene *scene, Rect area) {
    const Program *program = scene->state->program;
    ProgramLayout layout = layout_of(program, area);
    CommandChart chart = chart_of(scene->state);
    if (layout.chart)
        rect_cut_top(&area, draw_commands(scene->canvas, rect_top(area, layout.chart), &chart,
                                          &program->times, ROLE_STRONG) +
                                layout.gap);
    const struct {
        int rows;
        void (*draw)(const Scene *scene, Rect area);
    } lists[] = {{layout.problems, program_lists_draw_problems},
                 {layout.kernels, program_lists_draw_kernels},
                 {layout.advice, program_lists_draw_advice}};
    for (size_t i = 0; i < COUNT(lists); i++) {
        if (lists[i].rows == 0)
            continue;
        lists[i].draw(scene, rect_cut_top(&area, lists[i].rows));
        rect_cut_top(&area, layout.gap);
    }
}

static void draw_trace(const Scene *scene, Rect area, double span, ThemeRole role) {
    TimeTable times = time_table_of(&scene->run->commands);
    if (scene->run->commands.count)
        draw_commands(scene->canvas, area,
                      &(CommandChart){.timeline = &scene->run->commands,
                                      .span = fmax(span, times.microseconds)},
                      &times, role);
}

static void draw_program_view(const Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    if (scene->state->program)
        draw_program(scene, area);
    else
        draw_trace(scene, area, 0, ROLE_STRONG);
}

/* Both have one scale of time, and share the rows by their tracks. */
static void draw_two_traces(const Scene scenes[2], const Phrase labels[2], Rect area) {
    enum { FRAME_ROWS = 3 }; /* the heading, the summary and the ruler */
    const Timeline *first = &scenes[0].run->commands, *second = &scenes[1].run->commands;
    double span = fmax(time_table_of(first).microseconds, time_table_of(second).microseconds);
    int tracks[2] = {command_chart_height(first) - 1, command_chart_height(second) - 1},
        pitch = MAX((area.height - 2 * FRAME_ROWS) / (tracks[0] + tracks[1]), 1);
    area = rect_inset(area, 1, 0);
    for (int i = 0; i < 2; i++) {
        Rect part = rect_cut_top(&area, FRAME_ROWS + tracks[i] * pitch);
        rect_cut_top(&area, area.height > FRAME_ROWS + tracks[1] * pitch);
        canvas_heading(scenes->canvas, &part, labels[i].text);
        draw_trace(&scenes[i], part, span, ROLE_TEXT);
    }
}

static Phrase words_on_launch(const ScreenState *state) {
    const LaunchRecord *launch = &state->program->launches.items[state->choice.launch];
    Phrase words =
        phrase("Launch %s%s, %s, ", phrase_number(launch->number).text,
               state->choice.launch == state->choice.marked ? " (marked)" : "", launch->shape);
    if (launch->outcome == OUTCOME_FINISHED)
        phrase_add(&words, "takes %s%s.", launch->is_estimated ? "~" : "",
                   summary_time(launch->microseconds).text);
    else
        phrase_add(&words, "stopped at %s.", launch->message);
    if (!launch->is_saved)
        phrase_add(&words, " Its data was not kept, so opening it runs the program again.");
    if (launch->outcome == OUTCOME_FINISHED)
        phrase_add(&words, " %s", launch->bottleneck);
    return words;
}

static Phrase program_view_sentence(const Scene *scene) {
    const ScreenState *state = scene->state;
    if (!state->program)
        return phrase(scene->run->commands.count
                          ? "These are the commands of the program that this launch is part of."
                          : "This scenario is one launch, and names no trace of a whole program.");
    ProgramRow row = program_rows_get(state->program, state->choice.row);
    if (row.problem)
        return phrase("%s%s%s: %s", row.problem->place, *row.problem->place ? ": " : "",
                      row.problem->kind, row.problem->message);
    if (row.advice)
        return phrase("%s %s", row.advice->cause, row.advice->repair);
    if (!row.kernel)
        return phrase("The program launched no kernel of its own.");
    return program_rows_launch(state->program, state->choice.row) < 0
               ? phrase("No launch of this kernel could be kept. %s",
                        row.kernel->longest.bottleneck)
               : words_on_launch(state);
}

static UiCommand handle_program_view(const ScreenState *state, int key) {
    const ProgramChoice *choice = &state->choice;
    if (!state->program)
        return (UiCommand){.kind = CMD_NONE};
    int row = menu_moved(choice->row, key, program_rows_count(state->program)),
        last = state->program->launches.count - 1;
    switch (key) {
    case PRESS_ENTER:
    case PRESS_PAGE_DOWN:
    case ' ': return (UiCommand){.kind = CMD_OPEN_ROW};
    case PRESS_LEFT:
    case 'h': return (UiCommand){CMD_CHOOSE_LAUNCH, MIN(MAX(choice->launch - 1, 0), last)};
    case PRESS_RIGHT:
    case 'l': return (UiCommand){CMD_CHOOSE_LAUNCH, MIN(choice->launch + 1, last)};
    case 'Z': return (UiCommand){CMD_ZOOM_PROGRAM, MIN(choice->zoom + 1, MOST_ZOOM)};
    case 'z': return (UiCommand){CMD_ZOOM_PROGRAM, MAX(choice->zoom - 1, 0)};
    case 'f': return (UiCommand){CMD_ZOOM_PROGRAM, 0};
    default: return (UiCommand){.kind = row < 0 ? CMD_NONE : CMD_CHOOSE_ITEM, .value = row};
    }
}

const Pane PROGRAM_VIEW = {.key = 'P',
                           .draw = draw_program_view,
                           .handle = handle_program_view,
                           .is_timeless = true,
                           .draw_both = draw_two_traces,
                           .sentence = program_view_sentence};
