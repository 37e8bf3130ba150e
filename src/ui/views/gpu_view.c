/* Every SM with its blocks, the blocks that wait, and the limit on occupancy. */
#include "ui/views/panes.h"
#include "ui/widgets/widgets.h"

enum { BAR_WIDTH = 16 };

static Phrase limit_detail(const Launch *launch, Limiter limiter) {
    const Machine *machine = launch->machine;
    switch (limiter) {
    case LIMITER_WARPS:
        return phrase("%d of %ld warps each", block_warps(launch), (long)machine->limits.warps);
    case LIMITER_REGISTERS:
        return launch->registers ? phrase("%ld a thread, of %s", (long)launch->registers,
                                          grouped(machine->limits.registers).text)
                                 : phrase("the kernel gives no count");
    case LIMITER_SHARED:
        return phrase("%s of %s each", byte_size(block_shared_bytes(launch)).text,
                      byte_size(machine->limits.shared_bytes).text);
    default: return (Phrase){""};
    }
}

static void draw_limits(const Scene *scene, Rect *area, bool in_full) {
    const Launch *launch = scene->run->launch;
    Occupancy occupancy = launch_occupancy(launch);
    draw_heading(scene->canvas, area, phrase("An SM has %s", occupancy_summary(launch).text).text);
    /* A bar is how much of the limit those blocks take, so the one that binds is full. */
    for (int limiter = 0; limiter < LIMITER_COUNT && in_full; limiter++) {
        bool binds = limiter == (int)occupancy.limiter;
        int64_t allowed = occupancy.allowed[limiter];
        Pen pen = pen_next(scene->canvas, area);
        put(&pen, binds ? ROLE_STRONG : ROLE_TEXT, "%-10s", LIMITER_NAMES[limiter]);
        put_bar(&pen, binds ? ROLE_WARNING : ROLE_MUTED,
                allowed == NEVER ? 0 : ratio(occupancy.blocks, (double)allowed), BAR_WIDTH);
        put(&pen, binds ? ROLE_STRONG : ROLE_TEXT, " %-14s%-9s",
            allowed == NEVER ? "no limit" : phrase("room for %s", grouped(allowed).text).text,
            binds ? "< binds" : "");
        put(&pen, ROLE_MUTED, "%s", limit_detail(launch, (Limiter)limiter).text);
    }
}

static void draw_grid_progress(const Scene *scene, Rect *area) {
    Totals totals = sim_totals(scene->sim);
    int64_t blocks = volume(scene->run->launch->blocks),
            running = totals.blocks_started - totals.blocks_done;
    Pen pen = pen_next(scene->canvas, area);
    put(&pen, ROLE_STRONG, "Blocks: %s done, %s running, %s waiting  ",
        grouped(totals.blocks_done).text, grouped(running).text,
        grouped(blocks - totals.blocks_started).text);
    int width = blocks * 2 <= pen_room(&pen) ? 2 : 1, cells = (int)MIN(blocks, pen_room(&pen));
    for (int cell = 0; cell < cells; cell++) {
        int64_t block = cell * blocks / cells;
        put_mark(&pen,
                 block < totals.blocks_done      ? ROLE_LANE_DONE
                 : block < totals.blocks_started ? ROLE_LANE_ACTIVE
                                                 : ROLE_LANE_NEXT,
                 1);
        pen.x += width - 1;
    }
}

void draw_gpu_view(const Scene *scene, Rect area) {
    enum { FEW_SMS = 4, FEW_ROWS = 4, TALL = 26, TILE_WIDTH = 12 };
    area = inset(area, 1, 0);
    int sms = (int)scene->machine->sms;
    if (scene->seen && sms > 1) {
        if (area.height > MIN(waves_rows(scene), 2 * FEW_ROWS))
            draw_limits(scene, &area, area.height > LIMITER_COUNT + waves_rows(scene));
        draw_waves(scene, area);
        return;
    }
    draw_limits(scene, &area, area.height >= LIMITER_COUNT + (sms == 1 ? 3 : 2 + 2 * FEW_ROWS));
    draw_grid_progress(scene, &area);
    /* Where only one of the two pictures fits, time has little to show until a block is done. */
    int for_sms = area.height >= TALL
                      ? (int)MIN(MAX(divide_up(sms, area.width / TILE_WIDTH), 2 * FEW_SMS) + 1,
                                 area.height / 2)
                  : sms <= FEW_SMS ? MAX(FEW_ROWS, area.height - FEW_ROWS - sms + 1 - (sms == 1))
                  : sim_totals(scene->sim).blocks_done ? 0
                                                       : area.height;
    if (for_sms)
        cut_top(&area,
                draw_sms(scene, (Rect){area.x, area.y, area.width, MIN(for_sms, area.height)}) +
                    (area.height >= TALL));
    if (area.height >= FEW_ROWS)
        draw_waves(scene, cut_top(&area, waves_rows(scene)));
    cut_top(&area, 1);
    draw_extras(scene, area, (const Extra[]){EXTRA_RATE, EXTRA_STATES, EXTRA_CODE, EXTRA_END});
}

UiCommand handle_gpu_view(const ScreenState *state, KeyPress press) {
    (void)state;
    return (UiCommand){press.usual.kind == CMD_SCROLL ? CMD_SELECT_SM : CMD_NONE,
                       press.usual.value};
}
