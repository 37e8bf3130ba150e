/* The lanes view: one warp's active mask against time, so that divergence and reconvergence show as
 * a shape. Time runs down the screen. */
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/lane_row.h"

enum { CYCLE_WIDTH = 9, WIDTH_FOR_FILLERS = 150 };

/* One row of the view: consecutive issues from one line of code with the same active mask. */
typedef struct {
    const TracedIssue *first;
    int issues;
    bool diverges;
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
            place_of[last->first->pc] != place_of[issue->pc])
            *(last = APPEND(&scene->canvas->arena, all)) = (IssueRun){.first = issue};
        last->issues++;
        last->diverges |= issue->diverged;
    }
    return all;
}

static LaneRoles roles_of(const Scene *scene, const TracedIssue *issue) {
    LaneRoles lanes = lane_row_roles(issue->working, ROLE_LANE_ACTIVE, issue->live,
                                     sim_all_lanes(scene->sim, scene->sm, scene->slot));
    EACH_BIT (lane, issue->live & ~issue->running)
        lanes.of[lane] = ROLE_LANE_NEXT;
    return lanes;
}

static void draw_issue_run(const Scene *scene, Rect *area, const IssueRun *issue_run, int width,
                           bool reconverges) {
    canvas_add_target(scene->canvas, (ClickTarget){.rect = {.x = area->x,
                                                            .y = area->y,
                                                            .width = area->width,
                                                            .height = MIN(area->height, 1)},
                                                   .kind = CLICK_CYCLE,
                                                   .value = issue_run->first->cycle});
    LaneRoles lanes = roles_of(scene, issue_run->first);
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_MUTED, "%*s ", CYCLE_WIDTH - 1,
              phrase_number(issue_run->first->cycle).text);
    Pen cells = pen_split(&pen, width);
    lane_row_put(&cells, scene, &lanes, false);
    pen_print(&pen, ROLE_STRONG, " %2d  ", count_bits(issue_run->first->working));
    if (issue_run->diverges || reconverges)
        pen_print_right(&pen, ROLE_ACCENT, " %s", issue_run->diverges ? "splits" : "rejoined");
    pen_print(&pen, ROLE_TEXT, "%s", scene_code_text(scene, issue_run->first->pc).text);
    if (issue_run->issues > 1 && !scene->shows_source && pen_room(&pen) > 5)
        pen_print(&pen, ROLE_MUTED, " ×%d", issue_run->issues);
}

/* Shows a longer past on a wide screen. Time runs across, and each cell holds two lanes. */
static void draw_history(const Scene *scene, Rect area, IssueRuns all) {
    enum { LABEL_WIDTH = 3 };
    int shown = MIN(all.count, area.width - LABEL_WIDTH),
        width = CLAMP((area.width - LABEL_WIDTH) / MAX(shown, 1), 1, 2);
    canvas_heading(scene->canvas, &area, "Lanes down, and time across");
    for (int lane = 0; lane < scene->gpu->warp_size; lane += 2) {
        Pen pen = pen_next(scene->canvas, &area);
        pen_print(&pen, ROLE_MUTED, "%-*s", LABEL_WIDTH, lane % 8 ? "" : phrase("%d", lane).text);
        for (int i = all.count - shown; i < all.count; i++)
            pen_solid(&pen, ROLE_LANE_ACTIVE, L" ▀▄█"[all.items[i].first->working >> lane & 3],
                      width);
    }
}

static void draw_lanes_view(const Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    IssueRuns all = issue_runs_of(scene);
    if (area.width >= WIDTH_FOR_FILLERS) {
        Rect beside = rect_cut_right(&area, area.width / 2 - 5);
        rect_cut_right(&area, 2);
        draw_history(scene, rect_cut_top(&beside, (int)scene->gpu->warp_size / 2 + 2), all);
        fillers_draw(scene, beside,
                     (const Filler[]){FILLER_CODE, FILLER_DIAGNOSIS, FILLER_REGISTERS,
                                      FILLER_STATES, FILLER_RATE, FILLER_END});
    }
    int64_t issues = 0, working = 0;
    EACH (const IssueRun, issue_run, all) {
        issues += issue_run->issues;
        working += (int64_t)issue_run->issues * count_bits(issue_run->first->working);
    }
    canvas_heading(scene->canvas, &area,
                   (issues
                        ? phrase("W%d: %.1f of %ld lanes were active in its last %s", scene->slot,
                                 (double)working / (double)issues, (long)scene->gpu->warp_size,
                                 phrase_count(issues, "instruction").text)
                        : phrase("W%d has issued nothing yet", scene->slot))
                       .text);
    int width = lane_row_width(scene, false);
    width /= width > area.width * 3 / 5 ? 2 : 1;
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_MUTED, "%*s lane 0%*ld on  %s", CYCLE_WIDTH - 1, "cycle",
              MAX(width - 6, 2), (long)scene->gpu->warp_size - 1,
              scene->run->listing.lines.count ? "line" : "instruction");
    pen = pen_at(scene->canvas, rect_cut_bottom(&area, 1), 0);
    static const struct {
        ThemeRole role;
        const char *words;
    } legend[] = {{ROLE_LANE_ACTIVE, "active"},
                  {ROLE_LANE_NEXT, "on another side"},
                  {ROLE_LANE_MASKED, "masked by a guard"},
                  {ROLE_LANE_EXITED, "exited"}};
    for (size_t i = 0; i < COUNT(legend); i++) {
        pen_mark(&pen, legend[i].role, 1);
        pen_print(&pen, ROLE_MUTED, " %s  ", legend[i].words);
    }
    for (int i = MAX(0, all.count - area.height); i < all.count; i++) {
        Bitmask before = i ? all.items[i - 1].first->running : 0, now = all.items[i].first->running;
        draw_issue_run(scene, &area, &all.items[i], width,
                       i && now != before && (now & before) == before);
    }
}

const Pane LANES_VIEW = {.key = '8', .draw = draw_lanes_view};
