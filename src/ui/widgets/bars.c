#include "ui/widgets/bars.h"

#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

enum { WIDTH_FOR_TABS = 144 };

static Phrase motion_text(const ScreenState *state) {
    Outcome outcome = sim_outcome(state->run->sim);
    if (state->animating)
        return phrase("playing");
    if (state->playing)
        return state->speed == FULL_SPEED ? phrase("▶ full speed")
                                          : phrase("▶ %s/s", grouped((int64_t)state->speed).text);
    Phrase text = phrase("%s", outcome != OUTCOME_RUNNING && state->cycle == state->last_cycle
                                   ? OUTCOME_NAMES[outcome]
                                   : "paused");
    if (!state->is_usual_speed)
        phrase_add(&text, state->speed == FULL_SPEED ? ", full speed" : ", %s/s",
                   grouped((int64_t)state->speed).text);
    return text;
}

void draw_title(Canvas *canvas, const ScreenState *state, Rect row) {
    fill(canvas, row, ROLE_TITLE);
    Pen pen = pen_at(canvas, inset(row, 1, 0), 0);
    Cycle last = state->last_cycle;
    put_right(&pen, ROLE_TITLE, "  %s", motion_text(state).text);
    put_right(&pen, ROLE_TITLE, "  cycle %s%s", grouped(state->cycle).text,
              last < NEVER && !state->hides_totals ? phrase(" of %s", grouped(last).text).text
                                                   : "");
    const Variant *variant = state->run->scenario->variant;
    bool is_variant = !state->other && state->run->config.variant != BASE_VARIANT;
    if (is_variant)
        put(&pen, ROLE_TITLE, variant->title ? "%s" : "[%s]",
            variant->title ? variant->title : variant->name);
    if (!is_variant || pen_room(&pen) > 20)
        put(&pen, ROLE_TITLE, "%s%s", is_variant ? " │ " : "", state->run->scenario->title);
}

/* The facts are in order of weight, and show for as long as there is room. */
void draw_machine(const Scene *scene, Rect *area) {
    const Machine *machine = scene->machine;
    Phrase facts[16];
    int count = 0;
    facts[count++] = counted(machine->schedulers, "scheduler");
    if (machine->issue_interval > 1)
        facts[count++] = phrase("issue every %ld", (long)machine->issue_interval);
    if (machine->dispatch > 1)
        facts[count++] = phrase("%ld dispatch units", (long)machine->dispatch);
    facts[count++] = phrase("%s", POLICY_NAMES[machine->policy]);
    if (uses_class(scene, CLASS_GLOBAL))
        facts[count++] =
            phrase(area->width >= 100 || strlen(machine->name) < 8 ? "memory takes %s cycles"
                                                                   : "memory %s",
                   grouped(machine->memory.latency).text);
    if (uses_class(scene, CLASS_GLOBAL) && machine->memory.bandwidth)
        facts[count++] = phrase("%s bytes a cycle", grouped(machine->memory.bandwidth).text);
    static const OpClass by_weight[] = {CLASS_FP64,   CLASS_FP32, CLASS_SHARED, CLASS_SFU,
                                        CLASS_DIVIDE, CLASS_INT,  CLASS_IMUL,   CLASS_BRANCH};
    for (size_t i = 0; i < COUNT(by_weight); i++)
        if (uses_class(scene, by_weight[i]))
            facts[count++] = phrase("%s takes %s", CLASS_NAMES[by_weight[i]],
                                    grouped(machine->classes[by_weight[i]].latency).text);
    if (machine->schedulers > 1)
        facts[count++] =
            phrase(machine->warp_pool == POOL_COMMON ? "common warp pool" : "partitioned warps");
    Pen pen = pen_at(scene->canvas, inset(cut_top(area, 1), 1, 0), 0);
    const Findings *findings = scene->run->scenario->findings;
    if (findings && findings->total && !scene->state->hides_totals)
        put_right(&pen, ROLE_ERROR, " %s%s ", counted(findings->total, "hazard").text,
                  scene->state->hides_keys ? "" : ": x");
    put(&pen, ROLE_TEXT, "%s, SM %d of %ld:", machine->name, scene->sm, (long)machine->sms);
    for (int i = 0; i < count; i++)
        if (text_width(facts[i].text) + 2 <= pen_room(&pen))
            put(&pen, ROLE_TEXT, "%s %s", i ? "," : "", facts[i].text);
}

void draw_status(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    Outcome outcome = sim_outcome(scene->sim);
    if (*state->notice) {
        draw_paragraph(scene->canvas, area, state->notice_is_error ? ROLE_ERROR : ROLE_ACCENT,
                       state->notice);
    } else if (outcome == OUTCOME_RUNNING && sim_drain_cycles(scene->sim)) {
        draw_paragraph(scene->canvas, area, ROLE_STRONG,
                       phrase("Every warp has finished, but their stores or atomics are still "
                              "queued. The kernel ends in %s, when memory has done them.",
                              counted(sim_drain_cycles(scene->sim), "cycle").text)
                           .text);
    } else if (outcome == OUTCOME_RUNNING) {
        draw_paragraph(scene->canvas, area, ROLE_STRONG,
                       explain_warp(scene->run, scene->sm, scene->slot, scene->in_source).text);
    } else if (outcome != OUTCOME_FINISHED) {
        draw_paragraph(scene->canvas, area, ROLE_ERROR,
                       phrase("%s: %s.", OUTCOME_NAMES[outcome], sim_message(scene->sim)).text);
    } else if (state->hides_totals || state->other || PANES[state->view].gives_verdict) {
        draw_paragraph(scene->canvas, area, ROLE_STRONG, "Every warp has finished.");
    } else {
        draw_paragraph(scene->canvas, area, ROLE_STRONG,
                       phrase("Finished in %s. %s", total_text(scene->run).text,
                              bottleneck(scene->run->launch, &scene->run->totals).text)
                           .text);
    }
}

/* The room is that of the longest step, so that the picture stays put from step to step. */
void draw_words(Canvas *canvas, const ScreenState *state, Rect *area) {
    const Step *steps = state->document->steps.items;
    const char *words = state->step < 0            ? state->run->scenario->about
                        : steps[state->step].words ? steps[state->step].words
                                                   : "";
    int width = area->width - 2, rows = paragraph_rows(words, width), usual = 0;
    for (int i = 0; i < MIN(state->document->steps.count, 32); i++) {
        int needed = steps[i].words ? paragraph_rows(steps[i].words, width) : 0;
        usual = CLAMP(needed, usual, 3);
    }
    Rect place = cut_bottom(area, CLAMP(rows, usual, area->height / (state->step < 0 ? 6 : 3)));
    Role role = state->step < 0 ? ROLE_MUTED : steps[state->step].asks ? ROLE_ASK : ROLE_SAY;
    fill(canvas, place, role);
    draw_paragraph(canvas, inset(place, 1, 0), role, words);
}

static void put_hint(Pen *pen, const char *key, const char *action) {
    if (text_width(key) + text_width(action) + 1 > pen_room(pen))
        return;
    put(pen, ROLE_ACCENT, "%s", key);
    put(pen, ROLE_MUTED, " %s  ", action);
}

static void put_panel_hint(Pen *pen, Panel panel) {
    put_hint(pen, phrase("%c", PANES[panel].key).text, PANES[panel].name);
}

void draw_keys(Canvas *canvas, const ScreenState *state, Rect row) {
    static const char *const prompts[] = {[PROMPT_CYCLE] = "Go to cycle",
                                          [PROMPT_LINE] = "Run to line",
                                          [PROMPT_SETTING] = "Set",
                                          [PROMPT_COLUMNS] = "Elements in a row",
                                          [PROMPT_ELEMENT] = "Go to element"};
    Pen pen = pen_at(canvas, inset(row, 1, 0), 0);
    if (state->prompt) {
        if (!*state->typed)
            put_right(&pen, ROLE_MUTED, "%sEnter confirms, Esc cancels",
                      state->prompt == PROMPT_SETTING ? "as in memory.latency=40; " : "");
        put(&pen, ROLE_ACCENT, "%s: ", prompts[state->prompt]);
        put(&pen, ROLE_STRONG, "%s", state->typed);
        put_glyph(&pen, ROLE_SELECTED, '_', 1);
        return;
    }
    for (int view = VIEW_COUNT - 1; view >= 0 && row.width >= WIDTH_FOR_TABS; view--) {
        int right = pen.right;
        put_right(&pen, view == (int)state->view ? ROLE_SELECTED : ROLE_MUTED, " %c %s ",
                  PANES[view].key, PANES[view].name);
        canvas_target(canvas, (ClickTarget){.rect = {pen.right, row.y, right - pen.right, 1},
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
                 !state->run->launch->kernel->machine
                     ? state->detail ? "source" : "PTX"
                     : (const char *[]){"machine code", "in order", "source"}[state->detail]);
    put_panel_hint(&pen, PANEL_KNOBS);
    put_hint(&pen, "c", "compare");
    put_hint(&pen, "v", "variant");
    put_hint(&pen, "w", "cause");
}
