#include "ui/app/prompt.h"

#include "simt/thread_names.h"
#include "ui/app/break_search.h"
#include "ui/app/element_search.h"
#include "ui/app/playback.h"
#include "ui/app/run_changes.h"
#include "ui/app/thread_search.h"
#include "ui/app/trail.h"
#include "ui/canvas/keycodes.h"
#include "ui/screen/panes.h"

#include <stdlib.h>

enum { LONGEST_TYPED = 200 };

static bool typed_number(App *app, const char *text, int64_t *number) {
    Phrase digits = {""};
    for (const char *at = text; *at; at++)
        if (*at != ',' && *at != ' ')
            phrase_add(&digits, "%c", *at);
    char *end = NULL;
    *number = strtoll(digits.text, &end, 10);
    if (!*end && end > digits.text && *number >= 0)
        return true;
    app_notify(app, "'%s' is not a number.", text);
    app->screen.notice_is_error = true;
    return false;
}

/* Takes a leading word, such as "block", off the text. */
static Span without_word(Span text, const char *word) {
    text = span_trim(text);
    return span_find(text, word) == text.at
               ? span_trim(span_between(text, text.at + strlen(word), span_end(text)))
               : text;
}

/* A thread may be followed by its block, as messages name it. Otherwise it is of the selected
 * block. */
static bool go_to_typed_thread(App *app, Prompt prompt, Span text, Error *error) {
    const ScreenState *screen = &app->screen;
    const Launch *launch = screen->run->launch;
    int64_t block = MAX(screen_block(screen, screen->run), 0), thread = 0;
    if ((prompt == PROMPT_THREAD || span_find(text, "of")) &&
        !thread_name_read(launch, without_word(span_cut(&text, "of"), "thread"), &thread, error))
        return false;
    if (text.at && !block_name_read(launch, without_word(text, "block"), &block, error))
        return false;
    if (!app_go_to_thread(app, block, thread))
        return true;
    app->screen.view = PANES[screen->view]->is_timeless ? VIEW_CODE : screen->view;
    app_notify(app, "Lane %d of W%d on SM %d is %s. Press ) for its next line.", screen->lane,
               screen->warp, screen->sm, thread_full_name(launch, block, thread).text);
    return true;
}

static void submit(App *app, Prompt prompt, const char *text) {
    int64_t number = 0;
    Error error;
    if (prompt == PROMPT_SETTING) {
        app_apply_assignment(app, text);
    } else if (prompt == PROMPT_CYCLE && span_is(span_literal(text), "end")) {
        app_go_to_end(app);
    } else if (prompt == PROMPT_CYCLE && typed_number(app, text, &number)) {
        app_go_to(app, number);
    } else if (prompt == PROMPT_COLUMNS && typed_number(app, text, &number)) {
        app->screen.data.columns = number;
    } else if (prompt == PROMPT_ELEMENT) {
        if (!app_choose_element(app, span_literal(text), &error))
            app_complain(app, &error);
    } else if (prompt == PROMPT_BLOCK || prompt == PROMPT_THREAD) {
        if (!go_to_typed_thread(app, prompt, span_literal(text), &error))
            app_complain(app, &error);
    } else if (prompt == PROMPT_LINE) {
        /* A new condition may well hold for a moment that is already past. */
        if (app_set_breakpoint(app, span_literal(text), &error))
            app_run_to_breakpoint(app, app->breakpoint.condition.at);
        else
            app_complain(app, &error);
    }
}

void app_press_in_prompt(App *app, int key) {
    size_t length = strlen(app->screen.typed.text);
    if (key == PRESS_ENTER || key == PRESS_ESCAPE) {
        Phrase text = app->screen.typed;
        Prompt prompt = app->screen.prompt;
        app->screen.typed = (Phrase){""};
        app->screen.prompt = PROMPT_NONE;
        TrailMark from = trail_mark(app);
        if (key == PRESS_ENTER && length > 0)
            submit(app, prompt, text.text);
        if (prompt != PROMPT_SETTING)
            trail_push(app, &from);
    } else if (key == PRESS_BACKSPACE) {
        while (length > 0 && (app->screen.typed.text[--length] & 0xc0) == 0x80)
            continue;
        app->screen.typed.text[length] = '\0';
    } else if (key >= ' ' && key < PRESS_LEFT && length < LONGEST_TYPED) {
        phrase_add(&app->screen.typed, "%lc", (wint_t)key);
    }
}
