/* The memory view: the selected warp's last access, the caches' hit rates, and the requests that
 * are on their way to memory and back. */
#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/state/pane.h"
#include "ui/widgets/access_diagram.h"
#include "ui/widgets/code_lines.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/in_flight.h"

static void draw_cache(const Scene *scene, Rect *area, const Totals *totals, MemoryLevel level) {
    int64_t bytes = level == LEVEL_L1 ? scene->gpu->l1.bytes : scene->gpu->l2.bytes;
    if (bytes == 0)
        return;
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_TEXT, "%-8s", explain_level_name(scene->gpu, level));
    pen_bar(&pen, ROLE_ARITHMETIC, totals_hit_rate(totals, level), 16);
    pen_print(&pen, ROLE_TEXT, " %3d%% hits", percent(totals_hit_rate(totals, level)));
    pen_print(
        &pen, ROLE_MUTED, "; %s, %s; moved %s", phrase_bytes(bytes).text,
        phrase_count(level == LEVEL_L1 ? scene->gpu->l1.latency : scene->gpu->l2.latency, "cycle")
            .text,
        phrase_bytes(totals_bytes_moved(scene->run->launch, totals, level)).text);
}

static int64_t queue_cycles(const Scene *scene, MemoryLevel level) {
    return divide_up(sim_queued_bytes(scene->sim, level),
                     MAX(hierarchy_bandwidth(scene->gpu, level), 1));
}

/* Draws the queue to L2 or the queue to DRAM, whichever takes longer. */
static void draw_queue(const Scene *scene, Rect *area) {
    MemoryLevel level =
        queue_cycles(scene, LEVEL_L2) > queue_cycles(scene, LEVEL_DRAM) ? LEVEL_L2 : LEVEL_DRAM;
    int64_t bandwidth = hierarchy_bandwidth(scene->gpu, level), cycles = queue_cycles(scene, level);
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_TEXT, "%-8s", "queue");
    if (bandwidth == 0) {
        pen_print(&pen, ROLE_MUTED, "always empty: bandwidth is unlimited, and a load takes %s",
                  phrase_count(scene->gpu->memory.latency, "cycle").text);
        return;
    }
    /* The bar is half full when the wait in the queue equals the latency of memory. */
    pen_bar(&pen, ROLE_UNIT, ratio((double)cycles, (double)(cycles + scene->gpu->memory.latency)),
            16);
    pen_print(&pen, ROLE_TEXT, " %s wait%s, %s",
              phrase_bytes(sim_queued_bytes(scene->sim, level)).text,
              level == LEVEL_L2 ? " for L2" : "", phrase_count(cycles, "cycle").text);
    pen_print(&pen, ROLE_MUTED, " at %s bytes a cycle", phrase_number(bandwidth).text);
}

static void draw_atomics(const Scene *scene, Rect *area, const Totals *totals) {
    if (totals->counters.traffic.atomic_busy_cycles == 0)
        return;
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_TEXT, "%-8s", "atomics");
    pen_bar(&pen, ROLE_ATOMIC, totals_atomic_utilization(totals), 16);
    pen_print(&pen, ROLE_TEXT, " %3d%% busy", percent(totals_atomic_utilization(totals)));
    pen_print(&pen, ROLE_MUTED, "; the unit that has the most contended address");
}

static void draw_memory_view(const Scene *scene, Rect area) {
    enum { WIDTH_FOR_FILLERS = 150, ROWS_FOR_FILLERS = 30 };
    static const Filler fillers[] = {FILLER_CODE, FILLER_DIAGNOSIS, FILLER_STATES, FILLER_RATE,
                                     FILLER_END};
    area = rect_inset(area, 1, 0);
    if (area.width >= WIDTH_FOR_FILLERS && area.height >= ROWS_FOR_FILLERS)
        fillers_draw(scene, rect_inset(rect_cut_bottom(&area, area.height * 2 / 5), 0, 1), fillers);
    bool has_global = scene_uses_class(scene, CLASS_GLOBAL);
    int levels = 3 + (scene->gpu->l1.bytes > 0) + (scene->gpu->l2.bytes > 0);
    int for_access =
        !has_global || area.height < 12
            ? area.height
            : MAX(area.height - levels - 3 - (area.height > 24 ? area.height / 4 : 0), 7);
    Rect rest = area;
    rest.height = for_access;
    access_diagram_draw(scene, &rest);
    rect_cut_top(&area, rest.y - area.y + (rest.height > 0));
    Totals totals = sim_totals(scene->sim);
    if (has_global && area.height >= levels) {
        canvas_heading(scene->canvas, &area, "To memory and back");
        Pen pen = pen_next(scene->canvas, &area);
        in_flight_put_memory_path(&pen, scene);
        draw_cache(scene, &area, &totals, LEVEL_L1);
        draw_cache(scene, &area, &totals, LEVEL_L2);
        draw_queue(scene, &area);
        draw_atomics(scene, &area, &totals);
        rect_cut_top(&area, area.height > 8);
        in_flight_draw_requests(scene, area);
    } else if (area.height >= 4) {
        canvas_heading(scene->canvas, &area, "Code");
        code_lines_draw(scene, area);
    }
}

const Pane MEMORY_VIEW = {.key = '4', .draw = draw_memory_view, .shows_waiting = true};
