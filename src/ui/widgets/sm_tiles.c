#include "ui/widgets/sm_tiles.h"

#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/widgets/slab.h"
#include "ui/widgets/stacked_shares.h"

enum { NARROWEST_TILE = 6, NARROWEST_BOX = 16, BOX_MARGIN = 4, WIDEST_WARP = 14 };

/* How the blocks of an SM are drawn: each as its name, and then its warps. */
typedef struct {
    int name_width;
    int warp_width;
    int pitch; /* the rows of a block */
} BlockLook;

static BlockLook look_of(const Scene *scene, int warp_width) {
    const Launch *launch = scene->run->launch;
    return (BlockLook){
        .name_width = MAX(5, text_width(block_label(launch, volume(launch->blocks) - 1).text) + 1),
        .warp_width = warp_width,
        .pitch = warp_width > 3 ? MIN(warp_width / 4 * 2 + 1, TALLEST_SLAB) : MIN(warp_width, 2)};
}

static int block_width(const Scene *scene, BlockLook look) {
    return look.name_width + block_warps(scene->run->launch) * look.warp_width + 1;
}

/* The rows that an SM's blocks take in that width, or INT16_MAX if not even one block fits. */
static int blocks_height(const Scene *scene, BlockLook look, int width) {
    int across = (width + 1) / block_width(scene, look);
    return across <= 0 ? INT16_MAX
                       : (int)divide_up(replay_blocks_per_sm(scene->run), across) * look.pitch;
}

/* Returns the states of the block's warps. */
static Bitmask draw_block(const Scene *scene, Rect place, int sm, BlockInfo block, BlockLook look) {
    Pen name = slab_pen(scene->canvas, rect_cut_left(&place, look.name_width));
    if (block.state != BLOCK_RUNNING) {
        bool has_next = block.state == BLOCK_TURNOVER &&
                        sim_blocks_started(scene->sim) < volume(scene->run->launch->blocks);
        pen_print(&name, ROLE_MUTED, "%s", has_next ? "next" : "free");
        return 0;
    }
    pen_print(&name, ROLE_TEXT, "%s", block_label(scene->run->launch, block.block).text);
    Bitmask states = 0;
    EACH_BIT (slot, block.slots) {
        WarpState state = sim_warp(scene->sim, sm, slot).status.state;
        Rect seat = rect_cut_left(&place, look.warp_width);
        Pen pen = slab_pen(scene->canvas, seat);
        states |= bit(state);
        if (state == STATE_NONE)
            pen_mark(&pen, ROLE_EMPTY_SLOT, 1);
        else if (look.warp_width == 1 && !canvas_is_lettered(scene->canvas, (ThemeRole)state))
            pen_solid(&pen, (ThemeRole)state, L'▊', 1);
        else
            slab_draw(scene->canvas, seat,
                      (Slab){.role = (ThemeRole)state,
                             .word = look.warp_width > 4 ? phrase("W%d", slot).text : NULL,
                             .has_gap = look.warp_width > 1});
    }
    return states;
}

static Bitmask draw_blocks(const Scene *scene, Rect tile, int sm, BlockLook look) {
    int width = block_width(scene, look), across = MAX(1, (tile.width + 1) / width), index = 0;
    Bitmask states = 0;
    Rect row = {0};
    for (int place = 0; place < sim_block_slots(scene->sim); place++) {
        BlockInfo block = sim_block(scene->sim, sm, place);
        if (place >= replay_blocks_per_sm(scene->run) && block.state != BLOCK_RUNNING)
            continue;
        row = index++ % across ? row : rect_cut_top(&tile, look.pitch);
        states |= draw_block(scene, rect_cut_left(&row, width), sm, block, look);
    }
    return states;
}

static StateShares shares_now(const Scene *scene, int sm) {
    WarpStatus statuses[MAX_WARPS];
    StateShares shares = {0};
    sim_statuses(scene->sim, sm, statuses);
    for (int slot = 0; slot < sim_warp_slots(scene->sim); slot++)
        if (statuses[slot].state != STATE_NONE)
            shares.of[statuses[slot].state]++;
    return shares;
}

/* Draws each block as one slab, with no warps. */
static void draw_block_names(const Scene *scene, Rect tile, int sm, int width) {
    for (int place = 0; place < replay_blocks_per_sm(scene->run); place++) {
        BlockInfo block = sim_block(scene->sim, sm, place);
        Rect part = rect_cut_left(&tile, width);
        if (block.state == BLOCK_RUNNING)
            slab_draw(scene->canvas, part,
                      (Slab){.role = ROLE_BAR,
                             .word = block_label(scene->run->launch, block.block).text,
                             .is_name = true,
                             .has_gap = true});
    }
}

/* A tile shows its blocks with their warps, or else their names, or else a bar of the warps'
 * states. */
static Bitmask draw_tile(const Scene *scene, Rect tile, int sm) {
    canvas_add_target(scene->canvas, tile, CLICK_SM, sm);
    Pen pen = pen_at(scene->canvas, tile, 0);
    pen_print(&pen, sm == scene->sm ? ROLE_SELECTED : ROLE_MUTED,
              tile.width >= 16 ? "SM %-*d" : "%*d",
              text_width(phrase("%lld", (long long)scene->gpu->sms - 1).text), sm);
    rect_cut_left(&tile, pen.x - tile.x + (tile.width > NARROWEST_TILE));
    rect_cut_right(&tile, 1);
    if (blocks_height(scene, look_of(scene, 1), tile.width) == 1)
        return draw_blocks(scene, tile, sm, look_of(scene, 1));
    int each = tile.width / replay_blocks_per_sm(scene->run);
    if (each >= look_of(scene, 1).name_width && replay_blocks_per_sm(scene->run) > 1) {
        draw_block_names(scene, tile, sm, each);
        return 0;
    }
    StateShares shares = shares_now(scene, sm);
    pen = pen_at(scene->canvas, tile, 0);
    stacked_shares_put_across(&pen, &shares, sim_warp_slots(scene->sim));
    return stacked_shares_states(&shares);
}

static Bitmask draw_box(const Scene *scene, Rect box, int sm, BlockLook look) {
    StateShares shares = shares_now(scene, sm);
    Phrase title = phrase("SM %d: %.0f of %lld warps", sm, state_shares_sum(&shares),
                          (long long)scene->gpu->limits.warps);
    if (text_width(title.text) + 6 > box.width)
        title = phrase("SM %d", sm);
    canvas_add_target(scene->canvas, box, CLICK_SM, sm);
    return draw_blocks(
        scene,
        canvas_box(scene->canvas, box, sm == scene->sm ? ROLE_ACCENT : ROLE_FRAME, title.text), sm,
        look);
}

/* Draws a box for each SM, with warps as large as fit. Returns the rows that the boxes take, or 0
 * if even the smallest do not fit. */
static int draw_boxes(const Scene *scene, Rect area, Bitmask *states) {
    int sms = (int)scene->gpu->sms;
    for (int warp_width = WIDEST_WARP; warp_width > 0; warp_width--) {
        BlockLook look = look_of(scene, warp_width);
        for (int across = MIN(sms, area.width / NARROWEST_BOX); across > 0; across--) {
            across = (int)divide_up(sms, divide_up(sms, across)); /* evens out the rows */
            int width = area.width / across,
                height = 2 + blocks_height(scene, look, width - BOX_MARGIN),
                rows = (int)divide_up(sms, across) * height;
            for (int sm = 0; sm < sms && rows <= area.height; sm++)
                *states |= draw_box(scene,
                                    (Rect){.x = area.x + sm % across * width,
                                           .y = area.y + sm / across * height,
                                           .width = width,
                                           .height = height},
                                    sm, look);
            if (rows <= area.height)
                return rows;
        }
    }
    return 0;
}

int sm_tiles_draw(const Scene *scene, Rect area) {
    int sms = (int)scene->gpu->sms, rows = MAX(1, area.height - 1),
        across = (int)MIN(divide_up(sms, rows), MAX(1, area.width / NARROWEST_TILE)),
        down = (int)MIN(divide_up(sms, across), rows);
    int shown = MIN(sms, across * down), first = scene->sm / shown * shown;
    Bitmask states = 0;
    int boxed = draw_boxes(scene, rect_top(area, rows), &states), used = boxed ? boxed : down;
    for (int index = 0; index < MIN(sms - first, shown) && !boxed; index++)
        states |= draw_tile(scene,
                            (Rect){.x = area.x + index / down * (area.width / across),
                                   .y = area.y + index % down,
                                   .width = area.width / across,
                                   .height = MIN(1, area.height)},
                            first + index);
    Pen pen = pen_at(scene->canvas, area, used);
    if (shown < sms && !boxed)
        pen_print_right(&pen, ROLE_MUTED, " %d SMs off screen", sms - shown);
    pen_print(&pen, ROLE_MUTED, "%s", states & first_bits(STATE_COUNT) ? "Warps:" : "");
    stacked_shares_put_key(&pen, states);
    return used + 1;
}
