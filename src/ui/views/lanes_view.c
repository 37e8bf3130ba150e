/* The lanes view: one warp's active mask against time, so that divergence and reconvergence show as
 * a shape. Time runs down the screen. */
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/lane_row.h"

enum { CYCLE_WIDTH = 9, COUNT_WIDTH = 5, TALLEST_ROW = 5, USUAL_ROWS = 8 };

/* One row of the view: consecutive issues from one line of code with the same active mask. */
typedef struct {
    const TracedIssue *first;
    int issues;
    bool diverges, rejoins;
} IssueRun;
typedef LIST(IssueRun) IssueRuns;

static IssueRuns issue_runs_of(const Scene *scene) {
    const WarpTrace *trace = &scene->run->trace;
    const Listing *listing = &scene->run->listing;
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    const int *place_of = scene->shows_source ? listing->line_of : listing->row_of;
    IssueRuns all = {0};
    if (!notes || trace->sm != scene->sm || trace->slot != scene->slot ||
        trace->block != notes->block)
        return all;
    IssueRun *last = NULL;
    for (const TracedIssue *issue = trace->issues;
         issue < trace->issues + trace->count && issue->cycle <= scene->now; issue++) {
        if (!last || last->first->working != issue->working || last->first->live != issue->live ||
            place_of[last->first->pc] != place_of[issue->pc]) {
            Bitmask before = last ? last->first->running : issue->running;
            *(last = APPEND(&scene->canvas->arena, all)) = (IssueRun){
                .first = issue,
                .rejoins = issue->running != before && (issue->running & before) == before};
        }
        last->issues++;
        last->diverges |= issue->diverged;
    }
    return all;
}

static LaneRoles roles_of(const Scene *scene, const TracedIssue *issue) {
    LaneRoles lanes = lane_row_roles(issue->working, ROLE_LANE_ACTIVE, issue->live,
                                     sim_all_lanes(scene->sim, scene->sm, scene->slot));
    EACH_BIT (lane, issue->live & ~issue->running)
        lanes.of[lane] = ROLE_LANE_WAITING;
    return lanes;
}

static const char *event_of(const IssueRun *issue_run) {
    return issue_run->diverges ? " splits" : issue_run->rejoins ? " rejoined" : "";
}

static Phrase code_of(const Scene *scene, const IssueRun *issue_run) {
    int pc = issue_run->first->pc;
    Phrase code = scene->run->listing.lines.count || scene->kernel->sass
                      ? (Phrase){""}
                      : phrase("%d: ", breakpoint_line_of(scene->kernel, pc));
    phrase_add(&code, "%s", scene_code_text(scene, pc).text);
    if (issue_run->issues > 1 && !scene->shows_source)
        phrase_add(&code, " ×%d", issue_run->issues);
    return code;
}

/* A line that is longer than `room` wraps, and so makes its run taller than `pitch`. */
static int rows_of(const Scene *scene, const IssueRun *issue_run, int room, int pitch) {
    int rows = canvas_paragraph_rows(code_of(scene, issue_run).text,
                                     MAX(room - text_width(event_of(issue_run)), 1));
    return CLAMP(rows, pitch, TALLEST_ROW);
}

static void draw_issue_run(const Scene *scene, Rect place, const IssueRun *issue_run, int width) {
    const TracedIssue *issue = issue_run->first;
    LaneRoles lanes = roles_of(scene, issue);
    canvas_add_target(scene->canvas, place, CLICK_CYCLE, issue->cycle);
    Pen pen = pen_at(scene->canvas, rect_cut_left(&place, CYCLE_WIDTH), 0);
    pen_print_right(&pen, ROLE_MUTED, "%s ", phrase_number(issue->cycle).text);
    Rect cells = rect_cut_left(&place, width);
    for (int row = 0; row < cells.height; row++) {
        pen = pen_at(scene->canvas, cells, row);
        lane_row_put(&pen, scene, &lanes);
    }
    pen = pen_at(scene->canvas, place, 0);
    pen_print(&pen, ROLE_TEXT, "%*d  ", COUNT_WIDTH - 2, count_bits(issue->working));
    pen_print_right(&pen, ROLE_ACCENT, "%s", event_of(issue_run));
    bool is_lit =
        number_ranges_hold(scene->lit_lines, breakpoint_line_of(scene->kernel, issue->pc));
    Rect text = {.x = pen.x, .y = place.y, .width = pen_room(&pen), .height = place.height};
    canvas_paragraph(scene->canvas, text, is_lit ? ROLE_LIT : ROLE_TEXT,
                     code_of(scene, issue_run).text);
}

static void put_key(Pen pen) {
    static const struct {
        ThemeRole role;
        const char *words;
    } key[] = {{ROLE_LANE_ACTIVE, "active"},
               {ROLE_LANE_WAITING, "waits on another side"},
               {ROLE_LANE_MASKED, "masked by a guard"},
               {ROLE_LANE_EXITED, "exited"}};
    for (size_t i = 0; i < COUNT(key); i++) {
        lane_row_put_lane(&pen, key[i].role, 1);
        pen_print(&pen, ROLE_MUTED, " %s  ", key[i].words);
    }
}

static void draw_lanes_view(const Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    IssueRuns all = issue_runs_of(scene);
    canvas_heading(scene->canvas, &area,
                   phrase("The lanes of W%d, with time running down", scene->slot).text);
    put_key(pen_at(scene->canvas, rect_cut_bottom(&area, 1), 0));
    /* The lanes get the columns that the code does not need, and at least one for two lanes. */
    int for_code = scene->shows_source ? 64 : 32, warp_size = (int)scene->gpu->warp_size,
        room = MAX(area.width - CYCLE_WIDTH - for_code, MIN(warp_size, 32)),
        width = lane_row_width(scene, room < warp_size ? room : room / warp_size * warp_size);
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_MUTED, "%*s lane 0%*lld on  line", CYCLE_WIDTH - 1, "cycle",
              MAX(width - 6, 2), (long long)warp_size - 1);
    int pitch = CLAMP(area.height / MAX(all.count, USUAL_ROWS), 1, TALLEST_ROW);
    int for_text = area.width - CYCLE_WIDTH - width - COUNT_WIDTH, first = all.count;
    for (int rows = 0; first > 0; first--)
        if ((rows += rows_of(scene, &all.items[first - 1], for_text, pitch)) > area.height)
            break;
    for (int i = first; i < all.count; i++)
        draw_issue_run(scene, rect_cut_top(&area, rows_of(scene, &all.items[i], for_text, pitch)),
                       &all.items[i], width);
}

static Phrase lanes_view_sentence(const Scene *scene) {
    int64_t issues = 0, working = 0;
    IssueRuns all = issue_runs_of(scene);
    EACH (const IssueRun, issue_run, all) {
        issues += issue_run->issues;
        working += (int64_t)issue_run->issues * count_bits(issue_run->first->working);
    }
    return issues ? phrase("On average %.1f of the %lld lanes of W%d were active in its last %s.",
                           (double)working / (double)issues, (long long)scene->gpu->warp_size,
                           scene->slot, phrase_count(issues, "instruction").text)
                  : phrase("W%d has issued nothing yet.", scene->slot);
}

const Pane LANES_VIEW = {.key = '8', .draw = draw_lanes_view, .sentence = lanes_view_sentence};
