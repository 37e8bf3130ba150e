#include "ui/widgets/advice_list.h"

#include "report/summary.h"
#include "ui/widgets/menu.h"

enum { INDENT = 2, WIDTH_FOR_DETAILS = 50 };

Phrase advice_list_factor_text(const Advice *advice) {
    Phrase gain = advice_gain_text(advice);
    text_shorten(gain.text, " faster", "");
    text_shorten(gain.text, "at most ", "≤");
    return gain;
}

void advice_list_put_item(Pen *pen, ThemeRole role, const Advice *advice) {
    bool is_wide = pen_room(pen) >= WIDTH_FOR_DETAILS;
    Phrase gain = is_wide ? advice_gain_text(advice) : advice_list_factor_text(advice);
    if (*gain.text)
        pen_print(pen, role == ROLE_TEXT ? ROLE_STRONG : role, "%s: ", gain.text);
    pen_print(pen, role, "%s", ADVICE_SUBJECTS[advice->kind]);
    if (is_wide && *advice->array)
        pen_print(pen, role, " in `%s`", advice->array);
    if (advice->place_count && is_wide)
        pen_print(pen, role, ", at %s", advice_place_text(advice).text);
    else if (advice->place_count)
        pen_print(pen, role, ", line %d", advice->places->line);
}

/* The cause is left out if the verdict under the view quotes all of it. The verdict has its first
 * letter in lower case. */
static Phrase words_of(const Results *results, const Advice *advice) {
    return *advice->cause && strstr(summary_verdict(results).text, advice->cause + 1)
               ? phrase("%s", advice->repair)
               : phrase("%s %s", advice->cause, advice->repair);
}

static int rows_of_words(const Results *results, int index, int width) {
    return canvas_paragraph_rows(words_of(results, &results->advice.items[index]).text,
                                 MAX(width - INDENT, 1));
}

int advice_list_height(const Results *results, int width) {
    int most = 0;
    for (int i = 0; i < results->advice.count; i++)
        most = MAX(most, rows_of_words(results, i, width));
    return 1 + MAX(results->advice.count, 1) + most;
}

/* The words of the chosen item come before the other items. */
void advice_list_draw(Canvas *canvas, Rect area, const Results *results, int chosen) {
    const AdviceList *list = &results->advice;
    int for_words = chosen >= 0 && list->count ? rows_of_words(results, chosen, area.width) : 0,
        shown = MAX(area.height - 1 - for_words, 1),
        first = menu_page_start(MAX(chosen, 0), shown, list->count);
    canvas_heading(canvas, &area,
                   shown < list->count ? phrase("What would help: %d repairs", list->count).text
                                       : "What would help");
    if (list->count == 0) {
        Pen pen = pen_next(canvas, &area);
        pen_print(&pen, ROLE_MUTED, "No repair was found that gains %s.",
                  phrase_percent(ADVICE_LEAST_SPEEDUP - 1).text);
    }
    for (int i = first; i < MIN(first + shown, list->count); i++) {
        Pen pen = menu_item(canvas, &area, i, i == chosen);
        advice_list_put_item(&pen, i == chosen ? ROLE_SELECTED : ROLE_TEXT, &list->items[i]);
        Rect words = rect_cut_top(&area, i == chosen ? for_words : 0);
        rect_cut_left(&words, INDENT);
        canvas_paragraph(canvas, words, ROLE_TEXT, words_of(results, &list->items[i]).text);
    }
}
