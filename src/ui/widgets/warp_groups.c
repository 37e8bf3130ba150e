#include "ui/widgets/warp_groups.h"

#include "timing/inspect.h"

enum { LARGEST_GROUP = 16 };

WarpGroup *warp_groups_make(const Scene *scene, int rows, int *count) {
    int total = replay_warp_rows(scene->run, scene->sm), each = block_warps(scene->run->launch),
        schedulers = (int)scene->gpu->schedulers;
    bool by_block = each > 1 && each < total && each <= LARGEST_GROUP && total / each <= rows,
         by_scheduler = !by_block && scene->gpu->warp_pool == POOL_PARTITIONED &&
                        schedulers <= rows && total <= schedulers * LARGEST_GROUP && schedulers > 1;
    if (!by_block)
        for (each = 2; each * MAX(rows, 1) < total;)
            each *= 2;
    *count = by_scheduler ? schedulers : (int)divide_up(total, each);
    WarpGroup *groups = NEW(&scene->canvas->arena, WarpGroup, *count);
    for (int slot = 0; slot < total; slot++)
        groups[by_scheduler ? slot % schedulers : slot / each].slots |= bit(slot);
    for (int i = 0; i < *count; i++) {
        BlockInfo block = by_block ? sim_block(scene->sim, scene->sm, i) : (BlockInfo){0};
        groups[i].name = by_scheduler ? phrase("sched %d", i)
                         : block.state == BLOCK_RUNNING
                             ? phrase(block.block < 10 ? "block %ld" : "B%ld", (long)block.block)
                             : phrase("W%d-%d", i * each, MIN(total, (i + 1) * each) - 1);
    }
    return groups;
}

void warp_groups_put_marks(Pen *pen, const Scene *scene, Bitmask slots, Bitmask *legend_roles) {
    int in_cell = (int)divide_up(count_bits(slots), MAX(1, pen_room(pen))), taken = 0, shown = 0;
    ThemeRole role = ROLE_TEXT;
    EACH_BIT (slot, slots) {
        ThemeRole own = mark_of_warp(scene->sim, scene->sm, slot,
                                     sim_warp(scene->sim, scene->sm, slot).status.state);
        if (role == ROLE_TEXT || mark_is_issue(own)) {
            role = own;
            shown = slot;
        }
        if (++taken % in_cell && slot != highest_bit(slots))
            continue;
        canvas_add_target(
            scene->canvas,
            (ClickTarget){
                .rect = {.x = pen->x, .y = pen->y, .width = pen_room(pen) > 0, .height = 1},
                .kind = CLICK_WARP,
                .value = shown});
        role = role == ROLE_TEXT ? ROLE_EMPTY_SLOT : role;
        pen_mark(pen, role, 1);
        *legend_roles |= bit(role);
        role = ROLE_TEXT;
    }
}
