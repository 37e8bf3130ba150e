#include "ui/widgets/access_diagram.h"

#include "ui/widgets/bank_diagram.h"
#include "ui/widgets/sector_diagram.h"

static void draw_one(const Scene *scene, Rect *area, const AccessNote *note) {
    const Access *access = &note->access;
    const char *verb = !access->stores ? "load" : access->loads ? "atomic" : "store";
    int for_words =
        area->width < 160 && (note->response.passes > 2 || scene->gpu->l2.bytes) ? 2 : 1;
    Rect picture = *area;
    rect_cut_bottom(&picture, for_words);
    Phrase words = access->space == SPACE_SHARED ? bank_diagram_draw(scene, &picture, note, verb)
                                                 : sector_diagram_draw(scene, &picture, note, verb);
    rect_cut_top(area, picture.y - area->y);
    canvas_paragraph(scene->canvas,
                     rect_cut_top(area, canvas_paragraph_rows(words.text, area->width)),
                     ROLE_STRONG, words.text);
}

void access_diagram_draw(const Scene *scene, Rect *area) {
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    const AccessNote *note = journal_last_access(notes);
    if (!note) {
        canvas_heading(scene->canvas, area,
                       phrase("W%d has not touched memory yet", scene->slot).text);
        Pen pen = pen_next(scene->canvas, area);
        pen_print(&pen, ROLE_MUTED, "Its last load or store will be drawn here, lane by lane.");
        return;
    }
    canvas_heading(
        scene->canvas, area,
        phrase(scene->run->listing.lines.count ? "W%d, cycle %s, line %s" : "W%d, cycle %s: %s",
               scene->slot, phrase_number(note->cycle).text, scene_code_text(scene, note->pc).text)
            .text);
    /* One instruction can touch both global and shared memory: a generic access, or an asynchronous
     * copy. */
    bool has_both = notes->shared.access.lanes && notes->global.access.lanes &&
                    notes->shared.cycle == notes->global.cycle;
    Rect part = *area;
    part.height = has_both ? (area->height + 1) / 2 : area->height;
    draw_one(scene, &part, note);
    rect_cut_top(area, part.y - area->y);
    if (has_both)
        draw_one(scene, area, &notes->shared);
}
