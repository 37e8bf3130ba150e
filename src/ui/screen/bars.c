#include "ui/screen/bars.h"

#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/screen/panes.h"
#include "ui/widgets/explain.h"

enum { WIDTH_FOR_TABS = 144 };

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

void bars_draw_title(Canvas *canvas, const ScreenState *state, Rect row) {
    canvas_fill(canvas, row, ROLE_TITLE);
    Pen pen = pen_at(canvas, rect_inset(row, 1, 0), 0);
    Cycle last = screen_last_cycle(state);
    Phrase end = screen_hides_totals(state) ? (Phrase){""}
                 : last < NEVER             ? phrase_number(last)
                 : state->compared          ? (Phrase){""}
                                            : replay_end_text(state->run);
    pen_print_right(&pen, ROLE_TITLE, "  %s", motion_text(state).text);
    pen_print_right(&pen, ROLE_TITLE, "  cycle %s%s%s", phrase_number(state->cycle).text,
                    *end.text ? " of " : "", end.text);
    const Variant *variant = state->run->scenario->variant;
    bool is_variant = !state->compared && state->run->config.variant != BASE_VARIANT;
    if (is_variant)
        pen_print(&pen, ROLE_TITLE, variant->title ? "%s" : "[%s]",
                  variant->title ? variant->title : variant->name);
    if (!is_variant || pen_room(&pen) > 20)
        pen_print(&pen, ROLE_TITLE, "%s%s", is_variant ? " │ " : "", state->run->scenario->title);
}

/* The facts are in order of importance, and each is shown only if there is room for it. */
void bars_draw_gpu_summary(const Scene *scene, Rect *area) {
    const GpuConfig *gpu = scene->gpu;
    Phrase facts[16];
    int count = 0;
    facts[count++] = phrase_count(gpu->schedulers, "scheduler");
    if (gpu->issue_interval > 1)
        facts[count++] = phrase("issue every %ld", (long)gpu->issue_interval);
    if (gpu->dispatch > 1)
        facts[count++] = phrase("%ld dispatch units", (long)gpu->dispatch);
    facts[count++] = phrase("%s", POLICY_NAMES[gpu->policy]);
    if (scene_uses_class(scene, CLASS_GLOBAL))
        facts[count++] = phrase(
            area->width >= 100 || strlen(gpu->name) < 8 ? "memory takes %s cycles" : "memory %s",
            phrase_number(gpu->memory.latency).text);
    if (scene_uses_class(scene, CLASS_GLOBAL) && gpu->memory.bandwidth)
        facts[count++] = phrase("%s bytes a cycle", phrase_number(gpu->memory.bandwidth).text);
    static const OpClass by_weight[] = {CLASS_FP64,   CLASS_FP32, CLASS_SHARED, CLASS_SFU,
                                        CLASS_DIVIDE, CLASS_INT,  CLASS_IMUL,   CLASS_BRANCH};
    for (size_t i = 0; i < COUNT(by_weight); i++)
        if (scene_uses_class(scene, by_weight[i]))
            facts[count++] = phrase("%s takes %s", CLASS_NAMES[by_weight[i]],
                                    phrase_number(gpu->classes[by_weight[i]].latency).text);
    if (gpu->schedulers > 1)
        facts[count++] =
            phrase(gpu->warp_pool == POOL_COMMON ? "common warp pool" : "partitioned warps");
    Pen pen = pen_at(scene->canvas, rect_inset(rect_cut_top(area, 1), 1, 0), 0);
    const Findings *findings = scene->run->scenario->findings;
    if (findings && findings->total && !scene->hides_totals)
        pen_print_right(&pen, ROLE_ERROR, " %s%s ", phrase_count(findings->total, "hazard").text,
                        scene->state->hides_keys ? "" : ": x");
    pen_print(&pen, ROLE_TEXT, "%s, SM %d of %ld:", gpu->name, scene->sm, (long)gpu->sms);
    for (int i = 0; i < count; i++)
        if (text_width(facts[i].text) + 2 <= pen_room(&pen))
            pen_print(&pen, ROLE_TEXT, "%s %s", i ? "," : "", facts[i].text);
}

void bars_draw_status(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    Outcome outcome = sim_outcome(scene->sim);
    if (*state->notice.text) {
        canvas_paragraph(scene->canvas, area, state->notice_is_error ? ROLE_ERROR : ROLE_ACCENT,
                         state->notice.text);
    } else if (outcome == OUTCOME_RUNNING && sim_drain_cycles(scene->sim)) {
        canvas_paragraph(scene->canvas, area, ROLE_STRONG,
                         phrase("Every warp has finished, but their stores or atomics are still "
                                "queued. The kernel ends in %s, when memory has done them.",
                                phrase_count(sim_drain_cycles(scene->sim), "cycle").text)
                             .text);
    } else if (outcome == OUTCOME_RUNNING) {
        canvas_paragraph(
            scene->canvas, area, ROLE_STRONG,
            explain_warp(scene->run, scene->sm, scene->slot, scene->shows_source).text);
    } else if (outcome != OUTCOME_FINISHED) {
        canvas_paragraph(scene->canvas, area, ROLE_ERROR,
                         phrase("%s: %s.", OUTCOME_NAMES[outcome], sim_message(scene->sim)).text);
    } else if (screen_hides_totals(state) || state->compared || PANES[state->view]->gives_verdict) {
        canvas_paragraph(scene->canvas, area, ROLE_STRONG, "Every warp has finished.");
    } else {
        canvas_paragraph(scene->canvas, area, ROLE_STRONG,
                         phrase("Finished in %s. %s", replay_total_text(scene->run).text,
                                summary_bottleneck(scene->run->launch, &scene->run->totals).text)
                             .text);
    }
}

/* The narration always gets the rows that the longest step needs, so that the view above it does
 * not move from step to step. */
void bars_draw_narration(Canvas *canvas, const ScreenState *state, Rect *area) {
    const LectureStep *steps = state->document->steps.items;
    const char *words = state->step < 0            ? state->run->scenario->about
                        : steps[state->step].words ? steps[state->step].words
                                                   : "";
    int width = area->width - 2, rows = canvas_paragraph_rows(words, width), usual = 0;
    for (int i = 0; i < MIN(state->document->steps.count, 32); i++) {
        int needed = steps[i].words ? canvas_paragraph_rows(steps[i].words, width) : 0;
        usual = CLAMP(needed, usual, 3);
    }
    Rect place =
        rect_cut_bottom(area, CLAMP(rows, usual, area->height / (state->step < 0 ? 6 : 3)));
    ThemeRole role = state->step < 0 ? ROLE_MUTED : steps[state->step].asks ? ROLE_ASK : ROLE_SAY;
    canvas_fill(canvas, place, role);
    canvas_paragraph(canvas, rect_inset(place, 1, 0), role, words);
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

void bars_draw_key_hints(Canvas *canvas, const ScreenState *state, Rect row) {
    static const char *const prompts[] = {[PROMPT_CYCLE] = "Go to cycle",
                                          [PROMPT_LINE] = "Run to line",
                                          [PROMPT_SETTING] = "Set",
                                          [PROMPT_COLUMNS] = "Elements in a row",
                                          [PROMPT_ELEMENT] = "Go to element"};
    Pen pen = pen_at(canvas, rect_inset(row, 1, 0), 0);
    if (state->prompt) {
        if (!*state->typed.text)
            pen_print_right(&pen, ROLE_MUTED, "%sEnter confirms, Esc cancels",
                            state->prompt == PROMPT_SETTING ? "as in memory.latency=40; " : "");
        pen_print(&pen, ROLE_ACCENT, "%s: ", prompts[state->prompt]);
        pen_print(&pen, ROLE_STRONG, "%s", state->typed.text);
        pen_glyph(&pen, ROLE_SELECTED, '_', 1);
        return;
    }
    for (int view = VIEW_COUNT - 1; view >= 0 && row.width >= WIDTH_FOR_TABS; view--) {
        int right = pen.right;
        pen_print_right(&pen, view == (int)state->view ? ROLE_SELECTED : ROLE_MUTED, " %c %s ",
                        PANES[view]->key, VIEW_NAMES[view]);
        canvas_add_target(
            canvas,
            (ClickTarget){
                .rect = {.x = pen.right, .y = row.y, .width = right - pen.right, .height = 1},
                .kind = CLICK_VIEW,
                .value = view});
    }
    put_panel_hint(&pen, PANEL_HELP);
    put_hint(&pen, "q", "quit");
    put_hint(&pen, "space", state->playing ? "pause" : "play");
    put_hint(&pen, canvas->unicode ? "←→↑↓" : "arrows", "cycle/warp");
    if (state->document->steps.count)
        put_hint(&pen, "PgDn",
                 state->step < 0
                     ? "first step"
                     : phrase("step %d/%d", state->step + 1, state->document->steps.count).text);
    if (row.width < WIDTH_FOR_TABS)
        put_hint(&pen, VIEW_KEYS, "views");
    if (state->program)
        put_hint(&pen, "L", "launches");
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
