#include "ui/screen/bars.h"

#include "grading/verdict.h"
#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/screen/panes.h"
#include "ui/state/time_change.h"

enum { WIDTH_FOR_SPACED_TABS = 72, DEBUG_WARNING_WIDTH = 28, WIDTH_FOR_DIGITS = 140 };

static Phrase motion_text(const ScreenState *state) {
    Outcome outcome = sim_outcome(state->run->sim);
    if (state->animating)
        return phrase("playing");
    if (state->playing)
        return SPEEDS[state->speed] == FULL_SPEED
                   ? phrase("▶ full speed")
                   : phrase("▶ %s/s", phrase_number((int64_t)SPEEDS[state->speed]).text);
    Phrase text =
        phrase("%s", outcome != OUTCOME_RUNNING && state->cycle == screen_last_cycle(state)
                         ? OUTCOME_NAMES[outcome]
                         : "paused");
    if (state->speed != FIRST_SPEED)
        phrase_add(&text, SPEEDS[state->speed] == FULL_SPEED ? ", full speed" : ", %s/s",
                   phrase_number((int64_t)SPEEDS[state->speed]).text);
    return text;
}

static void put_time(Pen *pen, const ScreenState *state) {
    Cycle last = screen_last_cycle(state);
    Phrase end = screen_hides_totals(state) ? (Phrase){""}
                 : last < NEVER             ? phrase_number(last)
                 : state->compared          ? (Phrase){""}
                                            : replay_end_text(state->run);
    /* A recording plays and pauses by itself, so its frames say only how the run ended. */
    if (!state->hides_keys || state->cycle == last)
        pen_print_right(pen, ROLE_TITLE, "  %s", motion_text(state).text);
    if (state->run->focus != NO_FOCUS)
        end = phrase("block %s", block_name(state->run->launch, state->run->focus).text);
    pen_print_right(pen, ROLE_TITLE, "  cycle %s%s%s", phrase_number(state->cycle).text,
                    state->run->focus != NO_FOCUS ? " since "
                    : *end.text                   ? " of "
                                                  : "",
                    end.text);
}

void bars_draw_title(Canvas *canvas, const ScreenState *state, Rect row) {
    canvas_fill(canvas, row, ROLE_TITLE);
    Pen pen = pen_at(canvas, rect_inset(row, 1, 0), 0);
    if (state->view != VIEW_PROGRAM)
        put_time(&pen, state);
    if (kernel_ptx(state->run->launch->kernel)->is_debug_build)
        pen_print_right(&pen, ROLE_WARNING, " debug%s ",
                        pen_room(&pen) >=
                                text_width(state->run->scenario->title) + DEBUG_WARNING_WIDTH
                            ? ": times mean nothing"
                            : "");
    const Variant *variant = state->run->scenario->variant;
    bool is_variant = !state->compared && state->run->config.variant != BASE_VARIANT;
    if (is_variant)
        pen_print(&pen, ROLE_TITLE, variant->title ? "%s" : "[%s]",
                  variant->title ? variant->title : variant->name);
    if (!is_variant || pen_room(&pen) >= text_width(state->run->scenario->title) + 3)
        pen_print(&pen, ROLE_TITLE, "%s%s", is_variant ? " │ " : "", state->run->scenario->title);
}

void bars_draw_program_title(Canvas *canvas, const ScreenState *state, Rect row) {
    const Program *program = state->program;
    int hazards = 0;
    EACH (const ProgramProblem, problem, program->problems)
        hazards += problem->is_hazard;
    canvas_fill(canvas, row, ROLE_TITLE);
    Pen pen = pen_at(canvas, row, 0);
    if (program->problems.count > hazards)
        pen_print_right(&pen, ROLE_ERROR, " %s ",
                        phrase_count(program->problems.count - hazards, "error").text);
    if (hazards)
        pen_print_right(&pen, ROLE_ERROR, " %s ", phrase_count(hazards, "hazard").text);
    if (state->earlier)
        pen_print_right(
            &pen, ROLE_TITLE, "  kernels: %s ",
            time_change_text(state->earlier->kernels.microseconds, program->kernels.microseconds)
                .text);
    pen_print(&pen, ROLE_TITLE, " %s: %s on the %s", path_name(program->execution.command[0]),
              phrase_count(program->kernels.launches, "launch").text, program->execution.gpu);
}

/* The facts are in order of importance, and each is shown only if there is room for it. */
static Phrase gpu_summary(const Scene *scene, int room) {
    const GpuConfig *gpu = scene->gpu;
    Phrase facts[16];
    int count = 0;
    if (gpu->issue_interval > 1)
        facts[count++] = phrase("issue every %lld cycles", (long long)gpu->issue_interval);
    if (scene->warps > 1)
        facts[count++] = phrase("%s", POLICY_NAMES[gpu->policy]);
    if (scene_uses_class(scene, CLASS_GLOBAL))
        facts[count++] = phrase("memory takes %s cycles", phrase_number(gpu->memory.latency).text);
    if (scene_uses_class(scene, CLASS_GLOBAL) && gpu->memory.bandwidth)
        facts[count++] = phrase("%s bytes a cycle", phrase_number(gpu->memory.bandwidth).text);
    static const OpClass by_weight[] = {CLASS_FP64,   CLASS_FP32, CLASS_SHARED, CLASS_SFU,
                                        CLASS_DIVIDE, CLASS_INT,  CLASS_IMUL,   CLASS_BRANCH};
    for (size_t i = 0; i < COUNT(by_weight); i++)
        if (scene_uses_class(scene, by_weight[i]))
            facts[count++] = phrase("%s takes %s", CLASS_NAMES[by_weight[i]],
                                    phrase_count(gpu->classes[by_weight[i]].latency, "cycle").text);
    if (gpu->schedulers > 1)
        facts[count++] =
            phrase(gpu->warp_pool == POOL_COMMON ? "common warp pool" : "partitioned warps");
    Phrase text = phrase("%s, SM %d of %lld", gpu->name, scene->sm, (long long)gpu->sms);
    if (text_width(text.text) > room)
        text = phrase("%.*s, SM %d", (int)strcspn(gpu->name, ","), gpu->name, scene->sm);
    if (text_width(text.text) > room)
        return phrase("SM %d", scene->sm);
    for (int i = 0; i < count; i++)
        if (text_width(text.text) + text_width(facts[i].text) + 2 <= room)
            phrase_add(&text, ", %s", facts[i].text);
    return text;
}

void bars_draw_tabs(const Scene *scene, Rect row) {
    const ScreenState *state = scene->state;
    Pen pen = pen_at(scene->canvas, row, 0);
    for (int tab = 0; tab < TAB_COUNT + (scene->run->commands.count > 0); tab++) {
        int view = tab < TAB_COUNT ? (tab + VIEW_PROFILE) % TAB_COUNT : VIEW_PROGRAM;
        bool is_open = view == (int)state->view, has_brackets = is_open && scene->canvas->is_plain;
        Phrase name = state->width < WIDTH_FOR_DIGITS || state->hides_keys
                          ? phrase("%s", VIEW_NAMES[view])
                          : phrase("%c %s", PANES[view]->key, VIEW_NAMES[view]);
        name = phrase(has_brackets                                       ? "[%s]"
                      : is_open || state->width >= WIDTH_FOR_SPACED_TABS ? " %s "
                                                                         : " %s",
                      name.text);
        canvas_add_target(scene->canvas, rect_cut_left(&row, text_width(name.text)), CLICK_VIEW,
                          view);
        pen_print(&pen, is_open ? ROLE_SELECTED : ROLE_MUTED, "%s", name.text);
    }
    const Findings *findings = scene->run->scenario->findings;
    if (findings && findings->total && !scene->hides_totals)
        pen_print_right(&pen, ROLE_ERROR, " %s%s ", phrase_count(findings->total, "hazard").text,
                        state->hides_keys ? "" : ": x");
    Phrase summary = gpu_summary(scene, pen_room(&pen) - 2);
    if (!state->compared && text_width(summary.text) < pen_room(&pen))
        pen_print_right(&pen, ROLE_MUTED, "%s ", summary.text);
}

static void put_hint(Pen *pen, const char *key, const char *action) {
    if (text_width(key) + text_width(action) + 1 > pen_room(pen))
        return;
    pen_print(pen, ROLE_ACCENT, "%s", key);
    pen_print(pen, ROLE_MUTED, " %s  ", action);
}

static void put_panel_hint(Pen *pen, Panel panel) {
    put_hint(pen, phrase("%c", PANES[panel]->key).text, PANES[panel]->name);
}

static void put_program_hints(Pen *pen) {
    put_hint(pen, pen->canvas->unicode ? "↑↓←→" : "arrows", "choose");
    put_hint(pen, "Enter", "open");
    put_hint(pen, "r", "rerun");
    put_hint(pen, "c", "compare");
    put_hint(pen, "d", "debug");
    put_hint(pen, "Z z", "zoom in, out");
    put_hint(pen, "m", "mark");
}

static void put_profile_hints(Pen *pen, const ScreenState *state) {
    int items = state->compared ? 0 : state->run->whole.results.advice.count;
    if (items > 1)
        put_hint(pen, pen->canvas->unicode ? "↑↓" : "arrows", "advice");
    if (items)
        put_hint(pen, "Enter", "watch it");
    if (state->program)
        put_hint(pen, "r", "rerun");
}

static bool has_expected_arrays(const Scenario *scenario) {
    EACH (const Array, array, scenario->arrays)
        if (expectations_know_array(scenario, array))
            return true;
    return false;
}

/* The keys that lead from a wrong value to its cause. */
static void put_debugging_hints(Pen *pen, const ScreenState *state) {
    if (state->view == VIEW_DATA) {
        put_hint(pen, "Enter", "last write");
        if (has_expected_arrays(state->run->scenario))
            put_hint(pen, "E", "next wrong");
    }
    if (state->view == VIEW_CODE)
        put_hint(pen, "( )", "line");
    if (state->view == VIEW_CODE && state->run->launch->kernel->scopes)
        put_hint(pen, "b", "break");
    else if (state->view == VIEW_CODE && screen_has_cuda_file(state))
        put_hint(pen, "d", "variables");
    if (state->trail_length)
        put_hint(pen, "Bksp", "back");
    if (state->view == VIEW_CODE)
        put_hint(pen, "T", "thread");
    if (state->view == VIEW_CODE || state->view == VIEW_GPU)
        put_hint(pen, "G", "block");
}

/* An example of what to type, with a space after it. */
static Phrase prompt_example(const ScreenState *state) {
    const Launch *launch = state->run->launch;
    switch (state->prompt) {
    case PROMPT_SETTING: return phrase("as in memory.latency=40; ");
    case PROMPT_LINE:
        return phrase("as in 15 if %s; ", launch->kernel->scopes ? "row == 99" : "blockIdx.x == 3");
    case PROMPT_ELEMENT: return phrase("as in 1189 or [37][5]; ");
    case PROMPT_BLOCK:
        return phrase("up to %s; ", block_name(launch, volume(launch->blocks) - 1).text);
    case PROMPT_THREAD:
        return phrase("up to %s; ", thread_name(launch, volume(launch->threads) - 1).text);
    default: return (Phrase){""};
    }
}

void bars_draw_key_hints(Canvas *canvas, const ScreenState *state, Rect row) {
    static const char *const prompts[] = {
        [PROMPT_CYCLE] = "Go to cycle",    [PROMPT_LINE] = "Run to line",
        [PROMPT_SETTING] = "Set",          [PROMPT_COLUMNS] = "Elements in a row",
        [PROMPT_BLOCK] = "Go to block",    [PROMPT_THREAD] = "Go to thread",
        [PROMPT_ELEMENT] = "Go to element"};
    Pen pen = pen_at(canvas, rect_inset(row, 1, 0), 0);
    if (state->prompt) {
        if (!*state->typed.text)
            pen_print_right(&pen, ROLE_MUTED, "%sEnter confirms, Esc cancels",
                            prompt_example(state).text);
        pen_print(&pen, ROLE_ACCENT, "%s: ", prompts[state->prompt]);
        pen_print(&pen, ROLE_TEXT, "%s", state->typed.text);
        pen_glyph(&pen, ROLE_SELECTED, '_', 1);
        return;
    }
    put_panel_hint(&pen, PANEL_HELP);
    put_hint(&pen, "q", "quit");
    if (screen_shows_program(state)) {
        put_program_hints(&pen);
        return;
    }
    if (state->view == VIEW_PROFILE)
        put_profile_hints(&pen, state);
    if (!PANES[state->view]->is_timeless) {
        put_hint(&pen, "space", state->playing ? "pause" : "play");
        put_hint(&pen, canvas->unicode ? "←→↑↓" : "arrows", "cycle/warp");
    }
    if (state->document->steps.count)
        put_hint(&pen, "PgDn",
                 state->step < 0
                     ? "first step"
                     : phrase("step %d/%d", state->step + 1, state->document->steps.count).text);
    if (state->view == VIEW_MEMORY)
        put_hint(&pen, "< >", "line");
    put_hint(&pen, VIEW_KEYS, "views");
    put_debugging_hints(&pen, state);
    if (state->program)
        put_hint(&pen, "L", "program");
    if (state->run->listing.lines.count)
        put_hint(&pen, "i",
                 !state->run->launch->kernel->sass
                     ? state->detail ? "source" : "PTX"
                     : (const char *[]){"machine code", "in order", "source"}[state->detail]);
    put_panel_hint(&pen, PANEL_KNOBS);
    put_hint(&pen, "c", "compare");
    put_hint(&pen, "v", "variant");
    put_hint(&pen, "w", "cause");
}
