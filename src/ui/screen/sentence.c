#include "ui/screen/sentence.h"

#include "timing/inspect.h"
#include "ui/screen/panes.h"
#include "ui/widgets/explain.h"

enum { WIDTH_FOR_ONE_ROW = 170, MOST_EXTRA_ROWS = 2, LONG_SENTENCE = 300 };

static Phrase on_the_run(const Scene *scene) {
    const ScreenState *state = scene->state;
    const Pane *view = PANES[state->view];
    bool is_running = sim_outcome(scene->sim) == OUTCOME_RUNNING;
    if (is_running && sim_drain_cycles(scene->sim))
        return phrase("Every warp has finished, but their stores or atomics are still queued. The "
                      "kernel ends in %s, when memory has done them.",
                      phrase_count(sim_drain_cycles(scene->sim), "cycle").text);
    Phrase own = view->sentence ? view->sentence(scene) : (Phrase){""};
    if (*own.text)
        return own;
    if (is_running)
        return explain_warp(scene->run, scene->sm, scene->slot, scene->shows_source);
    if (scene->hides_totals || state->compared || scene->run->focus != NO_FOCUS)
        return phrase("Every warp has finished.");
    return phrase("Finished in %s. %s", replay_total_text(scene->run).text,
                  whole_run_verdict(scene->run).text);
}

/* A scenario's description introduces it, on the screen that it opens with. */
static bool introduces(const ScreenState *state) {
    return state->step < 0 && state->cycle == 0 && state->view == VIEW_SM && state->warp == 0 &&
           state->sm == 0 && !state->compared && *state->run->scenario->about;
}

Sentence sentence_of(const Scene *scene) {
    const ScreenState *state = scene->state;
    const LectureStep *step = screen_speaking_step(state);
    if (*state->notice.text)
        return (Sentence){.text = state->notice.text,
                          .role = state->notice_is_error ? ROLE_ERROR : ROLE_SAY};
    if (step && step->words)
        return (Sentence){.text = step->words, .role = step->asks ? ROLE_ASK : ROLE_SAY};
    if (PANES[state->view]->is_timeless)
        return (Sentence){.text = arena_format(&scene->canvas->arena, "%s",
                                               PANES[state->view]->sentence(scene).text),
                          .role = ROLE_SAY};
    Outcome outcome = sim_outcome(scene->sim);
    if (outcome > OUTCOME_FINISHED)
        return (Sentence){.text = arena_format(&scene->canvas->arena, "%s: %s.",
                                               OUTCOME_NAMES[outcome], sim_message(scene->sim)),
                          .role = ROLE_ERROR};
    return (Sentence){.text = introduces(state) ? state->run->scenario->about
                                                : arena_format(&scene->canvas->arena, "%s",
                                                               on_the_run(scene).text),
                      .role = ROLE_SAY};
}

int sentence_rows(const Scene *scene, Rect area) {
    const ScreenState *state = scene->state;
    const char *words = state->step < 0 ? NULL : state->document->steps.items[state->step].words;
    if (state->hides_narration)
        return 0;
    /* The rows of a program take turns in the sentence, and must not be covered by it. */
    if (screen_shows_program(state))
        return CLAMP((int)divide_up(LONG_SENTENCE, area.width), 2, area.height / 5);
    Phrase own =
        PANES[state->view]->is_timeless ? PANES[state->view]->sentence(scene) : (Phrase){""};
    return CLAMP(canvas_paragraph_rows(words ? words : own.text, area.width - 2),
                 area.width < WIDTH_FOR_ONE_ROW ? 2 : 1, area.height / 3);
}

void sentence_draw(const Scene *scene, Rect *area, int rows) {
    if (rows == 0)
        return;
    Sentence sentence = sentence_of(scene);
    Rect place = rect_cut_bottom(area, CLAMP(canvas_paragraph_rows(sentence.text, area->width - 2),
                                             rows, rows + MOST_EXTRA_ROWS));
    canvas_fill(scene->canvas, place, sentence.role);
    canvas_paragraph(scene->canvas, rect_inset(place, 1, 0), sentence.role, sentence.text);
}
