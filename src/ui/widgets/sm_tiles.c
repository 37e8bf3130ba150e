#include "ui/widgets/sm_tiles.h"

#include "timing/inspect.h"
#include "ui/widgets/legend.h"

enum { NARROWEST_TILE = 6 };

static void put_block(Pen *pen, const Scene *scene, int sm, BlockInfo block, bool with_warps,
                      Bitmask *legend_roles) {
    if (block.state != BLOCK_RUNNING) {
        pen_print(pen, ROLE_MUTED, "%s ",
                  block.state == BLOCK_TURNOVER && scene->run->journal.residency->started <
                                                       volume(scene->run->launch->blocks)
                      ? "next…"
                      : "free");
        return;
    }
    pen_print(pen, ROLE_STRONG, "B%ld ", (long)block.block);
    EACH_BIT (slot, with_warps ? block.slots : 0) {
        ThemeRole role =
            mark_of_warp(scene->sim, sm, slot, sim_warp(scene->sim, sm, slot).status.state);
        pen_mark(pen, role, 1);
        *legend_roles |= bit(role);
    }
    pen->x += with_warps;
}

/* Draws a bar of the SM's occupancy, which is bright if the SM issues in this cycle. This is for
 * tiles too small to name the blocks. */
static void put_fullness(Pen *pen, const Scene *scene, int sm, int width) {
    WarpStatus statuses[MAX_WARPS];
    int present = 0, issuing = 0;
    sim_statuses(scene->sim, sm, statuses);
    for (int slot = 0; slot < sim_warp_slots(scene->sim); slot++) {
        present += statuses[slot].state != STATE_NONE;
        issuing += statuses[slot].state == STATE_ISSUING;
    }
    int filled = (int)divide_up((int64_t)present * width, sim_warp_slots(scene->sim));
    pen_mark(pen, issuing ? ROLE_LANE_ACTIVE : ROLE_LANE_WAITING, filled);
    pen_mark(pen, ROLE_LANE_MASKED, width - filled);
}

typedef struct {
    int blocks, name_width, block_width;
} TileContent;

static TileContent tile_content(const Scene *scene) {
    int64_t blocks = volume(scene->run->launch->blocks);
    int name_width = MAX(6, 2 + text_width(phrase("%ld", (long)blocks).text));
    return (TileContent){.blocks = replay_blocks_per_sm(scene->run),
                         .name_width = name_width,
                         .block_width = name_width + block_warps(scene->run->launch) + 1};
}

/* Draws the SM's resident blocks. Returns whether there was room to name the blocks. */
static bool draw_blocks(const Scene *scene, Rect tile, int sm, Bitmask *legend_roles) {
    TileContent content = tile_content(scene);
    bool with_warps = tile.width / content.block_width * tile.height >= content.blocks;
    int width = with_warps ? content.block_width : content.name_width, across = tile.width / width;
    Pen pen = pen_at(scene->canvas, tile, 0);
    if (across * tile.height < content.blocks) {
        put_fullness(&pen, scene, sm, tile.width - 1);
        return false;
    }
    for (int place = 0, cell = 0; place < sim_block_slots(scene->sim); place++) {
        BlockInfo block = sim_block(scene->sim, sm, place);
        if (place >= content.blocks && block.state != BLOCK_RUNNING)
            continue;
        pen = pen_at(scene->canvas, tile, cell / across);
        pen.x += cell++ % across * width;
        put_block(&pen, scene, sm, block, with_warps, legend_roles);
    }
    return true;
}

static bool draw_tile(const Scene *scene, Rect tile, int sm, Bitmask *legend_roles) {
    canvas_add_target(scene->canvas, (ClickTarget){.rect = tile, .kind = CLICK_SM, .value = sm});
    Pen pen = pen_at(scene->canvas, tile, 0);
    pen_print(&pen, sm == scene->sm ? ROLE_SELECTED : ROLE_MUTED,
              tile.width >= 16 ? "SM %-*d" : "%*d",
              text_width(phrase("%ld", (long)scene->gpu->sms - 1).text), sm);
    rect_cut_left(&tile, pen.x - tile.x + (tile.width > NARROWEST_TILE));
    return draw_blocks(scene, tile, sm, legend_roles);
}

/* Draws a box for each SM, if all SMs fit with all their warps. Returns the rows that the boxes
 * take, or 0 if they do not fit. */
static int draw_boxes(const Scene *scene, Rect area, Bitmask *legend_roles) {
    TileContent content = tile_content(scene);
    int sms = (int)scene->gpu->sms;
    for (int across = MIN(sms, area.width / MAX(16, content.block_width + 4)); across > 0;
         across--) {
        int width = area.width / across,
            height = 2 + (int)divide_up(content.blocks, (width - 4) / content.block_width);
        if (divide_up(sms, across) * height > area.height)
            continue;
        for (int sm = 0; sm < sms; sm++) {
            Rect box = {.x = area.x + sm % across * width,
                        .y = area.y + sm / across * height,
                        .width = width,
                        .height = height};
            canvas_add_target(scene->canvas,
                              (ClickTarget){.rect = box, .kind = CLICK_SM, .value = sm});
            draw_blocks(scene,
                        canvas_box(scene->canvas, box, sm == scene->sm ? ROLE_ACCENT : ROLE_FRAME,
                                   phrase("SM %d", sm).text),
                        sm, legend_roles);
        }
        return (int)divide_up(sms, across) * height;
    }
    return 0;
}

int sm_tiles_draw(const Scene *scene, Rect area) {
    int sms = (int)scene->gpu->sms, rows = MAX(1, area.height - 1),
        across = (int)MIN(divide_up(sms, rows), MAX(1, area.width / NARROWEST_TILE)),
        down = (int)MIN(divide_up(sms, across), rows);
    int shown = MIN(sms, across * down), first = scene->sm / shown * shown;
    Bitmask legend_roles = 0;
    bool named = true;
    int boxed =
            draw_boxes(scene, (Rect){.x = area.x, .y = area.y, .width = area.width, .height = rows},
                       &legend_roles),
        used = boxed ? boxed : down;
    for (int sm = first; sm < MIN(sms, first + shown) && !boxed; sm++) {
        int index = sm - first;
        named &= draw_tile(scene,
                           (Rect){.x = area.x + index / down * (area.width / across),
                                  .y = area.y + index % down,
                                  .width = area.width / across,
                                  .height = MIN(1, area.height)},
                           sm, &legend_roles);
    }
    Pen pen = pen_at(scene->canvas, area, used);
    if (shown < sms)
        pen_print_right(&pen, ROLE_MUTED, " %d SMs off screen", sms - shown);
    if (named) {
        pen_print(&pen, ROLE_MUTED, "%s", legend_roles ? "Each warp: " : "");
        legend_draw(scene->canvas,
                    (Rect){.x = pen.x, .y = pen.y, .width = pen_room(&pen), .height = 1},
                    legend_roles);
        return used + 1;
    }
    pen_mark(&pen, ROLE_LANE_ACTIVE, 1);
    pen_print(&pen, ROLE_MUTED, " warps of an SM that issues  ");
    pen_mark(&pen, ROLE_LANE_WAITING, 1);
    pen_print(&pen, ROLE_MUTED, " of one that waits  ");
    pen_mark(&pen, ROLE_LANE_MASKED, 1);
    pen_print(&pen, ROLE_MUTED, " free");
    return used + 1;
}
