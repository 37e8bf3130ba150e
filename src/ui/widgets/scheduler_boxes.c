#include "ui/widgets/scheduler_boxes.h"

#include "timing/inspect.h"
#include "ui/widgets/in_flight.h"
#include "ui/widgets/lane_row.h"

enum { LABEL_WIDTH = 12, LEAST_BOX_WIDTH = 39, WIDE_BOX = 76 };

/* The instruction that dispatch unit number `order` issued in this cycle, or else its latest
 * instruction that still occupies an execution pipe, or null. */
static const IssueRecord *at_work(const Scene *scene, int scheduler, int order) {
    const Journal *journal = &scene->run->journal;
    const IssueRecord *latest = journal_dispatched(journal, scene->sm, scheduler, order);
    if (latest && latest->issue.cycle == scene->now)
        return latest;
    latest = NULL;
    for (int instance = 0; instance < journal->instances; instance++) {
        const IssueRecord *record = journal_holder(journal, scene->sm, instance);
        if (record && record->issue.scheduler == scheduler && record->issue.order == order &&
            (!latest || record->issue.cycle > latest->issue.cycle))
            latest = record;
    }
    return latest;
}

static const IssueRecord *picked_now(const Scene *scene, int scheduler) {
    const IssueRecord *record = journal_dispatched(&scene->run->journal, scene->sm, scheduler, 0);
    return record && record->issue.cycle == scene->now ? record : NULL;
}

static Phrase idle_text(const Scene *scene, int scheduler) {
    Cycle next = sim_next_issue(scene->sim, scene->sm, scheduler);
    return next > scene->now ? phrase("may issue again in %s", phrase_number(next).text)
                             : phrase("empty slot: no warp can issue");
}

static const Instruction *instruction_of(const Scene *scene, const IssueRecord *record) {
    return &scene->kernel->code.items[record->issue.pc];
}

static void put_instruction(Pen *pen, const Scene *scene, const IssueRecord *record,
                            bool with_warp) {
    const IssueEvent *issue = &record->issue;
    bool fresh = issue->cycle == scene->now;

    if (pen_room(pen) >= 34)
        pen_print_right(pen, ROLE_MUTED, " %s %d/%d",
                        issue->pipe < 0 ? "" : scene->gpu->pipes[issue->pipe].name,
                        count_bits(lane_row_working(scene, issue)), (int)scene->gpu->warp_size);
    if (with_warp)
        pen_print(pen, fresh ? mark_of_instruction(instruction_of(scene, record)) : ROLE_MUTED,
                  "W%d", issue->slot);
    if (with_warp)
        pen_print(pen, ROLE_TEXT, issue->slot < 10 ? "  " : " ");
    pen_print(pen, fresh ? ROLE_STRONG : ROLE_MUTED, "%s", scene_code_text(scene, issue->pc).text);
}

static void put_threads(Pen *pen, const Scene *scene, const IssueRecord *record) {
    LaneRoles lanes = record ? lane_row_roles_in_pass(scene, record)
                             : lane_row_roles(0, ROLE_TEXT, ~(Bitmask)0, 0);
    lane_row_put(pen, scene, &lanes, true);
}

static bool has_narrow_pipe(const Scene *scene) {
    for (int op_class = 0; op_class < CLASS_COUNT; op_class++) {
        const ClassTiming *timing = &scene->gpu->classes[op_class];
        if (timing->pipe_count &&
            scene->gpu->pipes[timing->pipes[0]].lanes < scene->gpu->warp_size &&
            scene_uses_class(scene, (OpClass)op_class))
            return true;
    }
    return false;
}

/* Draws lines from the threads of the current pass down to the lanes of the execution pipe. */
static void draw_wires(const Scene *scene, Rect *inside, const IssueRecord *record) {
    Pen wires = pen_next(scene->canvas, inside), unit = pen_next(scene->canvas, inside);
    if (!record || record->issue.pipe < 0) {
        pen_print(&unit, ROLE_MUTED, "lanes idle");
        return;
    }
    int width = (int)MIN(scene->gpu->pipes[record->issue.pipe].lanes, scene->gpu->warp_size);
    int first = (int)((scene->now - record->issue.cycle) * divide_up(scene->gpu->warp_size, width) /
                      record->issue.initiation_interval) *
                width;
    bool spaced = lane_row_width(scene, true) <= inside->width - LABEL_WIDTH;
    LaneRoles lanes = lane_row_roles_in_pass(scene, record);
    pen_print(&unit, ROLE_TEXT, "%s", phrase_count(width, "lane").text);
    for (int lane = first; lane < MIN(first + width, scene->gpu->warp_size); lane++) {
        pen_move(&wires, LABEL_WIDTH + lane + (spaced ? lane / 8 : 0));
        unit.x = wires.x;
        pen_glyph(&wires, ROLE_FRAME, L'│', 1);
        pen_mark(&unit, lanes.of[lane] == ROLE_LANE_ACTIVE ? ROLE_LANE_ACTIVE : ROLE_LANE_MASKED,
                 1);
    }
    pen_print(&unit, ROLE_MUTED, "  %s", scene->gpu->pipes[record->issue.pipe].name);
}

static void put_last_issue(Pen *pen, const Scene *scene, int scheduler) {
    const IssueRecord *last = journal_dispatched(&scene->run->journal, scene->sm, scheduler, 0);
    Cycle next = sim_next_issue(scene->sim, scene->sm, scheduler);
    if (picked_now(scene, scheduler)) {
        put_instruction(pen, scene, last, true);
    } else if (last && next > scene->now) {
        pen_print(
            pen, ROLE_TEXT, "issued W%d %s in cycle %s; may issue again in %s", last->issue.slot,
            (scene->shows_source ? listing_line_name(&scene->run->listing,
                                                     scene->run->listing.line_of[last->issue.pc])
                                 : instruction_mnemonic(instruction_of(scene, last)))
                .text,
            phrase_number(last->issue.cycle).text, phrase_number(next).text);
    } else {
        pen_print(pen, ROLE_MUTED, "%s", idle_text(scene, scheduler).text);
    }
}

static Pen labelled_row(const Scene *scene, Rect *inside, const char *label) {
    Pen pen = pen_next(scene->canvas, inside);
    pen_print(&pen, ROLE_TEXT, "%s", label);
    pen_move(&pen, LABEL_WIDTH);
    return pen;
}

/* For an SM with one scheduler, draws every stage of an instruction: the scheduler, the warp's
 * threads, the pipe's lanes, and the results in flight. */
static void draw_in_full(const Scene *scene, Rect inside) {
    const IssueRecord *record = at_work(scene, 0, 0);
    Pen pen = labelled_row(scene, &inside, "scheduler");
    put_last_issue(&pen, scene, 0);
    pen = labelled_row(scene, &inside,
                       record ? phrase("W%d threads", record->issue.slot).text : "threads");
    put_threads(&pen, scene, record);
    if (record)
        pen_print(&pen, ROLE_TEXT, "   %s", lane_row_pass_text(scene, record).text);
    if (inside.height >= 3)
        draw_wires(scene, &inside, record);
    pen = labelled_row(scene, &inside, "in flight");
    in_flight_put_results(&pen, scene);
}

static void draw_dispatch_units(const Scene *scene, Rect inside, int scheduler) {
    const IssueRecord *picked = picked_now(scene, scheduler);
    bool one_line = inside.width >= WIDE_BOX;
    Pen pen = labelled_row(scene, &inside, "scheduler");
    pen_print(&pen, picked ? ROLE_TEXT : ROLE_MUTED, "%s",
              picked ? "picks " : idle_text(scene, scheduler).text);
    if (picked)
        pen_print(&pen, mark_of_instruction(instruction_of(scene, picked)), "W%d",
                  picked->issue.slot);
    for (int order = 0; order < scene->gpu->dispatch; order++) {
        const IssueRecord *record = at_work(scene, scheduler, order);
        pen = labelled_row(scene, &inside, phrase("dispatch %d", order).text);
        Pen text = pen_split(
            &pen,
            pen_room(&pen) -
                (one_line ? MIN(lane_row_width(scene, true), pen_room(&pen) / 2 + 4) + 1 : 0));
        if (record)
            put_instruction(&text, scene, record, record->issue.cycle != scene->now);
        else
            pen_print(&text, ROLE_MUTED, "idle");
        if (one_line)
            pen.x++;
        else
            pen = pen_next(scene->canvas, &inside);
        put_threads(&pen, scene, record);
    }
}

static void draw_boxed(const Scene *scene, Rect box, int scheduler, bool in_full) {
    Rect inside =
        canvas_box(scene->canvas, box, picked_now(scene, scheduler) ? ROLE_ACCENT : ROLE_FRAME,
                   phrase("Fetch/decode %d", scheduler).text);
    if (in_full) {
        draw_in_full(scene, inside);
    } else if (scene->gpu->dispatch > 1) {
        draw_dispatch_units(scene, inside, scheduler);
    } else {
        const IssueRecord *record = at_work(scene, scheduler, 0);
        Pen text = pen_at(scene->canvas, inside, 0), threads = pen_at(scene->canvas, inside, 1),
            edge = pen_at(scene->canvas, rect_inset(box, 2, 0), box.height - 1);
        if (record)
            put_instruction(&text, scene, record, true);
        else
            pen_print(&text, ROLE_MUTED, "%s", idle_text(scene, scheduler).text);
        put_threads(&threads, scene, record);
        if (record && *lane_row_pass_text(scene, record).text)
            pen_print_right(&edge, ROLE_MUTED, " %s ", lane_row_pass_text(scene, record).text);
    }
}

/* If boxes do not fit, each scheduler gets one row, with its dispatch units side by side. */
static void draw_as_rows(const Scene *scene, Rect box) {
    int count = (int)scene->gpu->schedulers, dispatch = (int)scene->gpu->dispatch,
        shown = MIN(count, box.height - 2);
    Phrase title =
        phrase("%s%s", dispatch > 1 ? "Schedulers and their dispatch units" : "Fetch/decode units",
               shown < count ? phrase(" (%d off screen)", count - shown).text : "");
    Rect inside = canvas_box(scene->canvas, box, ROLE_FRAME, title.text);
    for (int scheduler = 0; scheduler < shown; scheduler++) {
        Pen pen = pen_next(scene->canvas, &inside);
        pen_print(&pen, ROLE_MUTED, "%-2d", scheduler);
        int width = pen_room(&pen) / dispatch,
            lanes =
                MIN(lane_row_width(scene, true),
                    dispatch > 1 || (scene->run->listing.lines.count && width < 110) ? width / 4
                                                                                     : width / 2);
        for (int order = 0; order < dispatch; order++) {
            const IssueRecord *record = at_work(scene, scheduler, order);
            Pen part = pen_split(&pen, width), text = pen_split(&part, width - lanes - 2);
            if (dispatch > 1)
                pen_print(&text, ROLE_MUTED, "d%d ", order);
            if (record)
                put_instruction(&text, scene, record, true);
            else
                pen_print(&text, ROLE_MUTED, "%s",
                          order ? "idle" : idle_text(scene, scheduler).text);
            part.x++;
            part.right = MIN(part.right, part.x + lanes);
            put_threads(&part, scene, record);
        }
    }
}

void scheduler_boxes_draw(const Scene *scene, Rect *area, int budget) {
    int count = (int)scene->gpu->schedulers, dispatch = (int)scene->gpu->dispatch;
    int across = CLAMP(area->width / LEAST_BOX_WIDTH, 1, count),
        down = (int)divide_up(count, across);
    across = (int)divide_up(count, down);
    bool in_full = count == 1 && dispatch == 1;
    int height =
        2 + (in_full         ? has_narrow_pipe(scene) ? 5 : 3
             : dispatch == 1 ? 2
                             : 1 + dispatch * (area->width / across - 4 >= WIDE_BOX ? 1 : 2));
    if (down * height > budget) {
        draw_as_rows(scene, rect_cut_top(area, MIN(count + 2, MAX(budget, 3))));
        return;
    }
    for (int row = 0; row < down; row++) {
        Rect band = rect_cut_top(area, height);
        for (int i = 0; i < across && row * across + i < count; i++)
            draw_boxed(scene, rect_cut_left(&band, band.width / (across - i)), row * across + i,
                       in_full);
    }
}
