/* The selected warp's last access, and all that is on its way to memory and back. */
#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

static void draw_cache(const Scene *scene, Rect *area, const Totals *totals, Level level) {
    int64_t bytes = level == LEVEL_L1 ? scene->machine->l1.bytes : scene->machine->l2.bytes;
    if (bytes == 0)
        return;
    Pen pen = pen_next(scene->canvas, area);
    put(&pen, ROLE_TEXT, "%-8s", level_name(scene->machine, level));
    put_bar(&pen, ROLE_ARITHMETIC, hit_rate(totals, level), 16);
    put(&pen, ROLE_TEXT, " %3d%% hits", percent(hit_rate(totals, level)));
    put(&pen, ROLE_MUTED, "; %s, %s; moved %s", byte_size(bytes).text,
        counted(level == LEVEL_L1 ? scene->machine->l1.latency : scene->machine->l2.latency,
                "cycle")
            .text,
        byte_size(bytes_moved(scene->run->launch, totals, level)).text);
}

static int64_t queue_cycles(const Scene *scene, Level level) {
    return divide_up(sim_queued_bytes(scene->sim, level),
                     MAX(bandwidth_of(scene->machine, level), 1));
}

/* The longer of the queues to L2 and to DRAM. */
static void draw_queue(const Scene *scene, Rect *area) {
    Level level =
        queue_cycles(scene, LEVEL_L2) > queue_cycles(scene, LEVEL_DRAM) ? LEVEL_L2 : LEVEL_DRAM;
    int64_t bandwidth = bandwidth_of(scene->machine, level), cycles = queue_cycles(scene, level);
    Pen pen = pen_next(scene->canvas, area);
    put(&pen, ROLE_TEXT, "%-8s", "queue");
    if (bandwidth == 0) {
        put(&pen, ROLE_MUTED, "always empty: bandwidth is unlimited, and a load takes %s",
            counted(scene->machine->memory.latency, "cycle").text);
        return;
    }
    /* The bar is half full when the queue takes as long as the memory itself. */
    put_bar(&pen, ROLE_UNIT,
            ratio((double)cycles, (double)(cycles + scene->machine->memory.latency)), 16);
    put(&pen, ROLE_TEXT, " %s wait%s, %s", byte_size(sim_queued_bytes(scene->sim, level)).text,
        level == LEVEL_L2 ? " for L2" : "", counted(cycles, "cycle").text);
    put(&pen, ROLE_MUTED, " at %s bytes a cycle", grouped(bandwidth).text);
}

static void draw_atomics(const Scene *scene, Rect *area, const Totals *totals) {
    if (totals->counters.traffic.atomic_held == 0)
        return;
    Pen pen = pen_next(scene->canvas, area);
    put(&pen, ROLE_TEXT, "%-8s", "atomics");
    put_bar(&pen, ROLE_ATOMIC, atomic_utilization(totals), 16);
    put(&pen, ROLE_TEXT, " %3d%% busy", percent(atomic_utilization(totals)));
    put(&pen, ROLE_MUTED, "; the unit that has the most contended address");
}

void draw_memory_view(const Scene *scene, Rect area) {
    enum { WIDTH_FOR_PANELS = 150, ROWS_FOR_PANELS = 30 };
    static const Extra extras[] = {EXTRA_CODE, EXTRA_FINDINGS, EXTRA_STATES, EXTRA_RATE, EXTRA_END};
    area = inset(area, 1, 0);
    if (area.width >= WIDTH_FOR_PANELS && area.height >= ROWS_FOR_PANELS)
        draw_extras(scene, inset(cut_bottom(&area, area.height * 2 / 5), 0, 1), extras);
    bool has_global = uses_class(scene, CLASS_GLOBAL);
    int levels = 3 + (scene->machine->l1.bytes > 0) + (scene->machine->l2.bytes > 0);
    int for_access =
        !has_global || area.height < 12
            ? area.height
            : MAX(area.height - levels - 3 - (area.height > 24 ? area.height / 4 : 0), 7);
    Rect rest = area;
    rest.height = for_access;
    draw_access(scene, &rest);
    cut_top(&area, rest.y - area.y + (rest.height > 0));
    Totals totals = sim_totals(scene->sim);
    if (has_global && area.height >= levels) {
        draw_heading(scene->canvas, &area, "To memory and back");
        Pen pen = pen_next(scene->canvas, &area);
        put_memory_path(&pen, scene);
        draw_cache(scene, &area, &totals, LEVEL_L1);
        draw_cache(scene, &area, &totals, LEVEL_L2);
        draw_queue(scene, &area);
        draw_atomics(scene, &area, &totals);
        cut_top(&area, area.height > 8);
        draw_requests(scene, area);
    } else if (area.height >= 4) {
        draw_heading(scene->canvas, &area, "Code");
        draw_short_listing(scene, area);
    }
}
