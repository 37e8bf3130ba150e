/* The GPU view: what limits occupancy, every SM with its resident blocks, and the blocks against
 * time. */
#include "report/summary.h"
#include "ui/state/pane.h"
#include "ui/widgets/fillers.h"
#include "ui/widgets/sm_tiles.h"
#include "ui/widgets/waves.h"

enum { BAR_WIDTH = 16 };

static Phrase limit_detail(const Launch *launch, Limiter limiter) {
    const GpuConfig *gpu = launch->gpu;
    switch (limiter) {
    case LIMITER_WARPS:
        return phrase("%d of %ld warps each", block_warps(launch), (long)gpu->limits.warps);
    case LIMITER_REGISTERS:
        return launch->registers ? phrase("%ld a thread, of %s", (long)launch->registers,
                                          phrase_number(gpu->limits.registers).text)
                                 : phrase("the kernel gives no count");
    case LIMITER_SHARED:
        return phrase("%s of %s each", phrase_bytes(block_shared_bytes(launch)).text,
                      phrase_bytes(gpu->limits.shared_bytes).text);
    default: return (Phrase){""};
    }
}

static void draw_limits(const Scene *scene, Rect *area, bool in_full) {
    const Launch *launch = scene->run->launch;
    Occupancy occupancy = launch_occupancy(launch);
    canvas_heading(scene->canvas, area,
                   phrase("An SM has %s", summary_occupancy(launch).text).text);
    /* Each bar shows how much of one resource the resident blocks take. The full bar is the limit
     * that applies. */
    for (int limiter = 0; limiter < LIMITER_COUNT && in_full; limiter++) {
        bool binds = limiter == (int)occupancy.limiter;
        int64_t allowed = occupancy.allowed[limiter];
        Pen pen = pen_next(scene->canvas, area);
        pen_print(&pen, binds ? ROLE_STRONG : ROLE_TEXT, "%-10s", LIMITER_NAMES[limiter]);
        pen_bar(&pen, binds ? ROLE_WARNING : ROLE_MUTED,
                allowed == NEVER ? 0 : ratio(occupancy.blocks, (double)allowed), BAR_WIDTH);
        pen_print(&pen, binds ? ROLE_STRONG : ROLE_TEXT, " %-14s%-9s",
                  allowed == NEVER ? "no limit"
                                   : phrase("room for %s", phrase_number(allowed).text).text,
                  binds ? "< binds" : "");
        pen_print(&pen, ROLE_MUTED, "%s", limit_detail(launch, (Limiter)limiter).text);
    }
}

static void draw_grid_progress(const Scene *scene, Rect *area) {
    Totals totals = sim_totals(scene->sim);
    int64_t blocks = volume(scene->run->launch->blocks),
            running = totals.blocks_started - totals.blocks_done;
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_STRONG, "Blocks: %s done, %s running, %s waiting  ",
              phrase_number(totals.blocks_done).text, phrase_number(running).text,
              phrase_number(blocks - totals.blocks_started).text);
    int width = blocks * 2 <= pen_room(&pen) ? 2 : 1, cells = (int)MIN(blocks, pen_room(&pen));
    for (int cell = 0; cell < cells; cell++) {
        int64_t block = cell * blocks / cells;
        pen_mark(&pen,
                 block < totals.blocks_done      ? ROLE_LANE_DONE
                 : block < totals.blocks_started ? ROLE_LANE_ACTIVE
                                                 : ROLE_LANE_NEXT,
                 1);
        pen.x += width - 1;
    }
}

static void draw_gpu_view(const Scene *scene, Rect area) {
    enum { FEW_SMS = 4, FEW_ROWS = 4, TALL = 26, TILE_WIDTH = 12 };
    area = rect_inset(area, 1, 0);
    int sms = (int)scene->gpu->sms;
    if (scene->shared_legend && sms > 1) {
        if (area.height > MIN(waves_height(scene), 2 * FEW_ROWS))
            draw_limits(scene, &area, area.height > LIMITER_COUNT + waves_height(scene));
        waves_draw(scene, area);
        return;
    }
    draw_limits(scene, &area, area.height >= LIMITER_COUNT + (sms == 1 ? 3 : 2 + 2 * FEW_ROWS));
    draw_grid_progress(scene, &area);
    /* A small screen with many SMs has room for only one picture. It shows the SMs until the first
     * block ends, and then the blocks against time, which have little to show before that. */
    int for_sms = area.height >= TALL
                      ? (int)MIN(MAX(divide_up(sms, area.width / TILE_WIDTH), 2 * FEW_SMS) + 1,
                                 area.height / 2)
                  : sms <= FEW_SMS ? MAX(FEW_ROWS, area.height - FEW_ROWS - sms + 1 - (sms == 1))
                  : sim_totals(scene->sim).blocks_done ? 0
                                                       : area.height;
    if (for_sms)
        rect_cut_top(&area, sm_tiles_draw(scene, (Rect){.x = area.x,
                                                        .y = area.y,
                                                        .width = area.width,
                                                        .height = MIN(for_sms, area.height)}) +
                                (area.height >= TALL));
    if (area.height >= FEW_ROWS)
        waves_draw(scene, rect_cut_top(&area, waves_height(scene)));
    rect_cut_top(&area, 1);
    fillers_draw(scene, area,
                 (const Filler[]){FILLER_RATE, FILLER_STATES, FILLER_CODE, FILLER_END});
}

const Pane GPU_VIEW = {
    .key = '5', .draw = draw_gpu_view, .scroll = CMD_SELECT_SM, .shows_waiting = true};
