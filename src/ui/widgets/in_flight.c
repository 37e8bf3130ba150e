#include "ui/widgets/in_flight.h"

#include "timing/inspect.h"
#include "ui/widgets/explain.h"

#include <stdlib.h>

typedef struct {
    InFlightOp op;
    int slot;
} WarpOp;

typedef struct {
    WarpOp *items;
    int count;
} WarpOps;

static int by_issue(const void *left, const void *right) {
    const WarpOp *a = left, *b = right;
    return a->op.issued != b->op.issued ? (a->op.issued < b->op.issued ? -1 : 1)
           : a->slot != b->slot         ? a->slot - b->slot
                                        : a->op.pc - b->op.pc;
}

/* The SM's operations in flight, oldest first: its global accesses if `global`, or else all others.
 */
static WarpOps ops_in_flight(const Scene *scene, bool global) {
    WarpOps found = {
        NEW(&scene->canvas->arena, WarpOp, (size_t)sim_warp_slots(scene->sim) * MAX_IN_FLIGHT), 0};
    EACH_BIT (slot, first_bits(sim_warp_slots(scene->sim))) {
        const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, slot);
        for (int i = 0; notes && i < MAX_IN_FLIGHT; i++) {
            const InFlightOp *op = &notes->in_flight[i];

            if (in_flight_is_global(op) == global && op->ready > scene->now)
                found.items[found.count++] = (WarpOp){*op, slot};
        }
    }
    qsort(found.items, found.count, sizeof *found.items, by_issue);
    return found;
}

static ThemeRole role_of(const Scene *scene, const WarpOp *entry) {
    return mark_of_instruction(&scene->kernel->code.items[entry->op.pc]);
}

static double progress(const Scene *scene, Cycle from, Cycle to) {
    return ratio((double)(scene->now - from), (double)(to - from));
}

/* The part of an operation's time that a track shows: all of it, the wait in the memory queue, or
 * the way back from memory. */
typedef enum { LEG_WHOLE, LEG_OUT, LEG_BACK } Leg;

/* Claims the `length` free columns nearest to `wanted`, preferring the left. Returns the first of
 * those columns, or -1 if none are near. */
static int find_room(bool *taken, int width, int wanted, int length) {
    for (int step = 0; step <= 8 * length; step++) {
        int place = wanted + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (place < 0 || place + length > width || memchr(taken + place, true, length))
            continue;
        memset(taken + place, true, length);
        return place;
    }
    return -1;
}

/* Draws a dotted line, with each operation on that leg as far along the line as it has got.
 * Operations are named by their warp, or shown as single marks if there are many. */
static void put_track(Pen *pen, const Scene *scene, WarpOps all, Leg leg, int width) {
    Pen track = pen_split(pen, width), line = track;
    bool *taken = NEW(&scene->canvas->arena, bool, MAX(width, 0));
    pen_glyph(&line, ROLE_FRAME, L'·', width);
    Cycle longest_wait = scene->gpu->memory.bandwidth ? scene->gpu->memory.latency / 2 : 0;
    for (int i = 0; i < all.count; i++)
        longest_wait = MAX(longest_wait, all.items[i].op.moved - scene->now);
    EACH (const WarpOp, at, all) {
        const InFlightOp *op = &at->op;
        if (leg != LEG_WHOLE && (leg == LEG_OUT) != (scene->now <= op->moved))
            continue;
        double share =
            leg == LEG_OUT
                ? 1 - ratio((double)(op->moved - scene->now), (double)longest_wait)
                : progress(scene, leg == LEG_BACK ? op->moved : op->issued, op->ready - 1);
        bool named = all.count * 2 <= MIN(width, 24);
        int length = named ? 2 + (at->slot > 9) : 1,
            place = find_room(taken, width, (int)(share * (width - length)), length);
        pen_move(&track, place);
        if (place >= 0 && named)
            pen_print(&track, role_of(scene, at), "W%d", at->slot);
        else if (place >= 0)
            pen_mark(&track, role_of(scene, at), 1);
    }
}

static void put_progress(Pen *pen, ThemeRole role, double share, int width) {
    int done = (int)(share * width);
    pen_solid(pen, role, L'━', done);
    pen_solid(pen, role, L'╸', done < width);
    pen_glyph(pen, ROLE_FRAME, L'·', width - done - 1);
}

void in_flight_put_results(Pen *pen, const Scene *scene) {
    enum { WIDTH_OF_ONE = 30 };
    WarpOps results = ops_in_flight(scene, false);
    if (results.count * WIDTH_OF_ONE > pen_room(pen)) {
        pen_print_right(pen, ROLE_TEXT, " %2d results", results.count);
        put_track(pen, scene, results, LEG_WHOLE, pen_room(pen));
        return;
    }
    int width = MIN(pen_room(pen) / MAX(results.count, 2), 40);
    EACH (const WarpOp, at, results) {
        Pen part = pen_split(pen, width);
        pen_print(&part, ROLE_STRONG, "W%d ", at->slot);
        pen_print_right(&part, ROLE_TEXT, " %2s to go  ",
                        phrase_number(at->op.ready - scene->now).text);
        put_progress(&part, role_of(scene, at), progress(scene, at->op.issued, at->op.ready),
                     pen_room(&part));
    }
}

void in_flight_put_memory_path(Pen *pen, const Scene *scene) {
    WarpOps all = ops_in_flight(scene, true);
    pen_print(pen, ROLE_MUTED, " out ▸  ");
    pen_print_right(pen, ROLE_MUTED, " ▸ back, %2d in flight", all.count);
    put_track(pen, scene, all, LEG_OUT, (pen_room(pen) - 8) / 3);
    pen_print(pen, ROLE_STRONG, " memory ");
    put_track(pen, scene, all, LEG_BACK, pen_room(pen));
}

static void draw_request(const Scene *scene, Pen pen, const WarpOp *at) {
    const InFlightOp *op = &at->op;
    const Instruction *instruction = &scene->kernel->code.items[op->pc];
    bool returns = instruction->results.count > 0 || instruction->opcode == OP_cp_async;
    const char *phase = scene->now == op->issued                             ? "leaving"
                        : scene->now <= op->moved + op->serialization.queued ? "queued"
                                                                             : "returning";
    pen_print(&pen, at->slot == scene->slot ? ROLE_SELECTED : ROLE_TEXT, "W%-3d", at->slot);
    Pen text = pen_split(&pen, MIN(pen_room(&pen) / 4 + 1, 34));
    pen_print(&text, ROLE_TEXT, " %s", scene_code_text(scene, op->pc).text);
    pen_print(&pen, ROLE_STRONG, " %-10s", phase);
    pen_print_right(&pen, ROLE_MUTED, " %-7s",
                    returns ? explain_level_name(scene->gpu, op->level) : "");
    pen_print_right(&pen, ROLE_TEXT, " %5s to go", phrase_number(op->ready - scene->now).text);
    put_progress(
        &pen, scene->now <= op->moved && scene->now > op->issued ? ROLE_UNIT : role_of(scene, at),
        progress(scene, op->issued, op->ready), pen_room(&pen));
}

void in_flight_draw_requests(const Scene *scene, Rect area) {
    WarpOps all = ops_in_flight(scene, true);
    int room = area.height - 1, shown = MIN(all.count, MAX(room, 0)), first = 0;
    while (first + shown < all.count &&
           all.items[first + shown - (shown > 0)].op.issued < scene->now &&
           all.items[first].slot != scene->slot)
        first++;
    canvas_heading(
        scene->canvas, &area,
        phrase("Requests in flight from SM %d: %d%s", scene->sm, all.count,
               shown < all.count ? phrase(", %d off screen", all.count - shown).text : "")
            .text);
    for (int i = first; i < first + shown; i++)
        draw_request(scene, pen_next(scene->canvas, &area), &all.items[i]);
}
