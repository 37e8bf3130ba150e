#include "ui/widgets/issue_stage.h"

#include "timing/inspect.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/lane_row.h"
#include "ui/widgets/slab.h"

/* A scheduler has one port, or with dual issue one for each instruction that it can dispatch. A
 * port takes a row for its name, one for its instruction, one for the lanes, and two for the pass
 * of a narrow execution pipe. With fewer rows it leaves out the pass, then the name, and last it
 * puts the lanes beside the instruction. */
enum { PORT_ROWS = 3, PASS_ROWS = 2, TALL_TOKEN = 3, LEAST_INSTRUCTION = 20 };

typedef struct {
    int scheduler, order;
} Port;

static int port_count(const Scene *scene) {
    return (int)(scene->gpu->schedulers * scene->gpu->dispatch);
}

static int pass_rows(const Scene *scene) {
    EACH_BIT (op_class, scene->run->listing.classes) {
        const ClassTiming *timing = &scene->gpu->classes[op_class];
        if (timing->pipe_count && scene->gpu->pipes[timing->pipes[0]].lanes < scene->gpu->warp_size)
            return PASS_ROWS;
    }
    return 0;
}

int issue_stage_height(const Scene *scene, int most) {
    int count = port_count(scene);
    return count * CLAMP(most / count, 1, PORT_ROWS + pass_rows(scene));
}

/* The instruction that the port issued in this cycle, or else its latest instruction that still
 * occupies an execution pipe, or null. */
static const IssueRecord *at_work(const Scene *scene, Port port) {
    const Journal *journal = &scene->run->journal;
    const IssueRecord *latest = journal_dispatched(journal, scene->sm, port.scheduler, port.order);
    if (latest && latest->issue.cycle == scene->now)
        return latest;
    latest = NULL;
    for (int instance = 0; instance < journal->instances; instance++) {
        const IssueRecord *record = journal_holder(journal, scene->sm, instance);
        if (record && record->issue.scheduler == port.scheduler &&
            record->issue.order == port.order &&
            (!latest || record->issue.cycle > latest->issue.cycle))
            latest = record;
    }
    return latest;
}

static Phrase idle_text(const Scene *scene, Port port, int room) {
    Cycle next = sim_next_issue(scene->sim, scene->sm, port.scheduler);
    if (port.order)
        return phrase("%s", room > 22 ? "no further instruction" : "unused");
    Phrase text = next > scene->now ? phrase("may issue in cycle %s", phrase_number(next).text)
                  : scene_warps_in(scene, STATE_READY) && scene->gpu->warp_pool == POOL_PARTITIONED
                      ? phrase("idle: no warp of its own")
                      : phrase("idle: no warp is ready");
    return text_width(text.text) <= room ? text : phrase("idle");
}

static void put_name(Pen pen, const Scene *scene, Port port, const IssueRecord *record) {
    pen_print(&pen, ROLE_MUTED, "Scheduler %d", port.scheduler);
    if (scene->gpu->dispatch > 1)
        pen_print(&pen, ROLE_MUTED, ", dispatch %d", port.order);
    else if (pen_room(&pen) > (int)strlen(" (fetch/decode)"))
        pen_print(&pen, ROLE_MUTED, " (fetch/decode)");
    pen.x++;
    if (record && record->issue.pipe >= 0) {
        Phrase unit = phrase(" %s unit", scene->gpu->pipes[record->issue.pipe].name);
        if (text_width(unit.text) >= pen_room(&pen))
            unit = phrase(" %s", scene->gpu->pipes[record->issue.pipe].name);
        if (text_width(unit.text) < pen_room(&pen))
            pen_print_right(&pen, ROLE_MUTED, "%s", unit.text);
    }
    pen_glyph(&pen, ROLE_FRAME, L'─', pen_room(&pen));
}

/* A warp whose instruction is only still in its pipe has its token in another place by now. */
static void draw_instruction(const Scene *scene, Rect area, Port port, const IssueRecord *record) {
    if (!record) {
        Pen pen = slab_pen(scene->canvas, area);
        pen_print(&pen, ROLE_MUTED, "%s", idle_text(scene, port, area.width).text);
        return;
    }
    const IssueEvent *issue = &record->issue;
    bool is_fresh = issue->cycle == scene->now;
    Phrase name = phrase("W%d", issue->slot), code = scene_code_text(scene, issue->pc);
    canvas_add_target(scene->canvas, area, CLICK_WARP, issue->slot);
    Pen pointer = slab_pen(scene->canvas,
                           (Rect){.x = area.x - 1, .y = area.y, .width = 1, .height = area.height});
    pen_glyph(&pointer, ROLE_ACCENT, L'▶', is_fresh && issue->slot == scene->slot);
    if (is_fresh)
        slab_draw(scene->canvas,
                  rect_cut_left(&area, area.height >= TALL_TOKEN ? 6 : 4 + (scene->warps > 10)),
                  (Slab){.role = ROLE_ARITHMETIC, .word = name.text, .is_name = true});
    Pen pen = slab_pen(scene->canvas, area);
    if (!is_fresh)
        pen_print(&pen, ROLE_MUTED,
                  pen_room(&pen) > LEAST_INSTRUCTION + 8 ? "no issue: still busy with"
                                                         : "busy with");
    pen.x++;
    if (text_width(code.text) > pen_room(&pen))
        code = scene->shows_source
                   ? listing_place_name(&scene->run->listing, scene->kernel, issue->pc)
                   : instruction_mnemonic(&scene->kernel->code.items[issue->pc]);
    if (text_width(code.text) > pen_room(&pen))
        code = explain_opcode_name(&scene->kernel->code.items[issue->pc]);
    pen_print(&pen,
              !is_fresh                                           ? ROLE_MUTED
              : number_ranges_hold(scene->lit_warps, issue->slot) ? ROLE_LIT
                                                                  : ROLE_TEXT,
              "%s", code.text);
}

static void draw_lanes(const Scene *scene, Rect area, const IssueRecord *record, bool is_small) {
    LaneRoles lanes = record ? lane_row_roles_in_pass(scene, record)
                             : lane_row_roles(0, ROLE_TEXT, ~(Bitmask)0, 0);
    lanes.is_small = is_small;
    for (int row = 0; row < area.height; row++) {
        Pen pen = pen_at(scene->canvas, area, row);
        lane_row_put(&pen, scene, &lanes);
    }
}

/* Points at the threads that are in the pipe's lanes now, and says which pass this is. */
static void draw_pass(const Scene *scene, Rect area, const IssueRecord *record) {
    if (!record || record->issue.initiation_interval == 1 || record->issue.pipe < 0)
        return;
    Bitmask threads = lane_row_threads_in_pass(scene, &record->issue);
    if (area.height >= PASS_ROWS && count_bits(threads) < scene->gpu->warp_size) {
        Pen pen = pen_next(scene->canvas, &area), words = pen;
        int first = lane_row_column(scene, area.width, lowest_bit(threads)),
            last = lane_row_column(scene, area.width, highest_bit(threads));
        Phrase lanes = phrase_count(count_bits(threads), "lane");
        pen_move(&pen, first);
        pen_glyph(&pen, ROLE_ACCENT, L'▲', last - first + 1);
        pen_move(&words, 2 * first < area.width ? last + 2 : first - 1 - text_width(lanes.text));
        if (text_width(lanes.text) <= pen_room(&words))
            pen_print(&words, ROLE_TEXT, "%s", lanes.text);
    }
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_TEXT, "%s", lane_row_pass_text(scene, record).text);
}

static void draw_port(const Scene *scene, Rect area, Port port) {
    const IssueRecord *record = at_work(scene, port);
    bool is_small = area.height < PORT_ROWS;
    if (!is_small) {
        put_name(pen_next(scene->canvas, &area), scene, port, record);
    } else {
        /* The number must not take the columns in which the lanes would just fit. */
        Rect number = rect_cut_left(
            &area, area.height > 1 && area.width / 2 == scene->gpu->warp_size / 2 ? 0 : 2);
        Pen pen = pen_at(scene->canvas, number, 0);
        pen_print(&pen, ROLE_MUTED, "%s", port.order ? "" : phrase("%d", port.scheduler).text);
    }
    if (area.height == 1) {
        draw_lanes(scene, rect_cut_right(&area, record ? area.width / 4 : 0), record, true);
        rect_cut_right(&area, record != NULL);
        draw_instruction(scene, area, port, record);
        return;
    }
    int for_pass = MIN(pass_rows(scene), area.height - 2), spare = area.height - 2 - for_pass,
        token = spare >= TALL_TOKEN - 1 ? TALL_TOKEN : 1;
    Rect instruction = rect_cut_top(&area, token);
    if (for_pass == 0 && record && record->issue.initiation_interval > 1) {
        Pen pen = slab_pen(scene->canvas, instruction);
        Phrase pass = phrase(" pass %lld/%lld", (long long)scene->now - record->issue.cycle + 1,
                             (long long)record->issue.initiation_interval);
        if (pen_room(&pen) >= text_width(pass.text) + LEAST_INSTRUCTION)
            pen_print_right(&pen, ROLE_TEXT, "%s", pass.text);
        instruction.width = pen_room(&pen);
    }
    draw_instruction(scene, instruction, port, record);
    draw_lanes(scene, rect_cut_top(&area, CLAMP(spare - token + 1, 1, TALL_TOKEN)), record,
               is_small);
    draw_pass(scene, rect_top(area, for_pass), record);
}

static void put_lane_key(Pen pen) {
    bool is_wide = pen_room(&pen) >= (int)strlen(" # lane at work  . idle ");
    pen_print(&pen, ROLE_MUTED, " ");
    lane_row_put_lane(&pen, ROLE_LANE_ACTIVE, 1);
    pen_print(&pen, ROLE_MUTED, is_wide ? " lane at work  " : " lane at work ");
    if (!is_wide)
        return;
    lane_row_put_lane(&pen, ROLE_LANE_MASKED, 1);
    pen_print(&pen, ROLE_MUTED, " idle ");
}

void issue_stage_draw(const Scene *scene, Rect box) {
    Rect area = rect_inset(box, 1, 1);
    put_lane_key(pen_at(scene->canvas, rect_inset(box, 2, 0), box.height - 1));
    int count = port_count(scene), dispatch = (int)scene->gpu->dispatch,
        shown = count <= area.height ? count : area.height - 1, rows = MAX(1, area.height / count);
    area = rect_inset(area, area.width > scene->gpu->warp_size + 1, 0);
    for (int i = 0; i < shown; i++)
        draw_port(scene, rect_cut_top(&area, rows),
                  (Port){.scheduler = i / dispatch, .order = i % dispatch});
    Pen pen = pen_next(scene->canvas, &area);
    if (shown < count)
        pen_print(&pen, ROLE_MUTED, "and %d more", count - shown);
}
