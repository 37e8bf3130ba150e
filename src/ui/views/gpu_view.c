/* The GPU view: what limits occupancy, every SM with its resident blocks, and the blocks against
 * time. */
#include "report/summary.h"
#include "ui/state/pane.h"
#include "ui/widgets/run_chart.h"
#include "ui/widgets/sm_tiles.h"
#include "ui/widgets/waves.h"

static Phrase limit_detail(const Launch *launch, Limiter limiter) {
    const GpuConfig *gpu = launch->gpu;
    switch (limiter) {
    case LIMITER_WARPS:
        return phrase("%d of %lld warps each", block_warps(launch), (long long)gpu->limits.warps);
    case LIMITER_REGISTERS:
        return launch->registers ? phrase("%lld a thread, of %s", (long long)launch->registers,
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
        pen_print(&pen, ROLE_TEXT, "%-10s", LIMITER_NAMES[limiter]);
        pen_bar(&pen, binds ? ROLE_WARNING : ROLE_BAR,
                allowed == NEVER ? 0 : ratio(occupancy.blocks, (double)allowed), area->width / 5);
        pen_print(&pen, ROLE_TEXT, " %-14s",
                  allowed == NEVER ? "no limit"
                                   : phrase("room for %s", phrase_number(allowed).text).text);
        pen_print(&pen, binds ? ROLE_WARNING : ROLE_TEXT, "%-11s", binds ? " the limit " : "");
        pen_print(&pen, ROLE_MUTED, " %s", limit_detail(launch, (Limiter)limiter).text);
    }
}

static void draw_grid_progress(const Scene *scene, Rect *area) {
    Totals totals = sim_totals(scene->sim);
    int64_t blocks = volume(scene->run->launch->blocks),
            running = totals.blocks_started - totals.blocks_done;
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_STRONG, "Blocks: %s done, %s running, %s waiting ",
              phrase_number(totals.blocks_done).text, phrase_number(running).text,
              phrase_number(blocks - totals.blocks_started).text);
    pen_glyph(&pen, ROLE_FRAME, L'─', pen_room(&pen));
}

static void draw_gpu_view(const Scene *scene, Rect area) {
    enum { FEW_SMS = 4, FEW_ROWS = 4, TALL = 26 };
    area = rect_inset(area, 1, 0);
    int sms = (int)scene->gpu->sms;
    if (scene->state->compared && sms > 1) {
        if (area.height > LIMITER_COUNT + 3 * waves_height(scene))
            draw_limits(scene, &area, true);
        waves_draw(scene, area);
        return;
    }
    bool is_tall = area.height >= TALL, is_roomy = area.height >= TALL - FEW_ROWS;
    if (scene->shows_panels || scene->state->compared) {
        draw_limits(scene, &area, area.height >= LIMITER_COUNT + (sms == 1 ? 3 : 2 + 2 * FEW_ROWS));
        rect_cut_top(&area, is_roomy);
    }
    draw_grid_progress(scene, &area);
    /* Alone, the picture leaves out time if all blocks run in one wave. */
    if (!scene->shows_panels &&
        volume(scene->run->launch->blocks) <= (int64_t)sms * replay_blocks_per_sm(scene->run)) {
        sm_tiles_draw(scene, area);
        return;
    }
    /* A small screen with many SMs has room for only one picture. It shows the SMs until the first
     * block ends, and then the blocks against time, which have little to show before that. */
    int for_sms = is_tall || (sms > 1 && sms <= FEW_SMS)
                      ? MIN(area.height / 2, area.height - FEW_SMS - 2)
                  : sms == 1 ? area.height - (waves_height(scene) <= FEW_ROWS ? FEW_ROWS : 0)
                  : sim_totals(scene->sim).blocks_done ? 0
                                                       : area.height;
    if (for_sms > 0)
        rect_cut_top(&area, sm_tiles_draw(scene, rect_top(area, for_sms)) + is_roomy);
    if (scene->shows_panels && area.height > 3 * waves_height(scene) + RUN_CHART_ROWS)
        run_chart_draw(scene, rect_cut_bottom(&area, area.height - 3 * waves_height(scene)));
    if (area.height >= MIN(waves_height(scene), FEW_ROWS + 2))
        waves_draw(scene, area);
}

const Pane GPU_VIEW = {
    .key = '5', .draw = draw_gpu_view, .scroll = CMD_SELECT_SM, .shows_waiting = true};
