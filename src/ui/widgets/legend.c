#include "ui/widgets/legend.h"

/* Each mark has a full and a brief description. */
static const struct {
    ThemeRole role;
    const char *words[2];
} ENTRIES[] = {
    {ROLE_ARITHMETIC, {"arithmetic", "arithmetic"}},
    {ROLE_LOAD, {"load", "load"}},
    {ROLE_STORE, {"store", "store"}},
    {ROLE_ATOMIC, {"atomic", "atomic"}},
    {ROLE_JUMP, {"branch", "branch"}},
    {ROLE_ARRIVE, {"barrier", "barrier"}},
    {ROLE_MEMORY, {"waits for memory", "memory wait"}},
    {ROLE_SHARED, {"waits for shared", "shared wait"}},
    {ROLE_DEPENDENCY, {"waits for a result", "result wait"}},
    {ROLE_BRANCH, {"held by a branch", "branch wait"}},
    {ROLE_BARRIER, {"at the barrier", "at barrier"}},
    {ROLE_UNIT, {"waits for a unit", "unit wait"}},
    {ROLE_READY, {"ready, not picked", "not picked"}},
    {ROLE_EMPTY_SLOT, {"empty slot", "empty slot"}},
    {ROLE_LANE_ACTIVE, {"active lane", "active"}},
    {ROLE_LANE_WAITING, {"waiting lane", "waiting"}},
    {ROLE_LANE_MASKED, {"masked lane", "masked"}},
    {ROLE_LANE_EXITED, {"exited lane", "exited"}},
    {ROLE_LANE_ABSENT, {"no thread", "no thread"}},
};

enum { GAP = 2 };

static int entry_width(size_t entry, bool is_brief) {
    return 2 + (int)strlen(ENTRIES[entry].words[is_brief]);
}

static int rows_for(Bitmask roles, int width, bool is_brief) {
    int rows = 1, used = 0;
    for (size_t i = 0; i < COUNT(ENTRIES); i++) {
        if (!has_bit(roles, ENTRIES[i].role))
            continue;
        if (used + entry_width(i, is_brief) > width) {
            rows++;
            used = 0;
        }
        used += entry_width(i, is_brief) + GAP;
    }
    return rows;
}

int legend_height(Bitmask roles, int width) {
    return rows_for(roles, width, true);
}

int legend_height_for_kernel(const Scene *scene, int width) {
    Bitmask roles = bit(ROLE_READY) | bit(ROLE_EMPTY_SLOT);
    for (int row = 0; row < scene->run->listing.rows.count; row++) {
        const Instruction *instruction =
            &scene->kernel->code.items[scene->run->listing.rows.items[row].pc];
        ThemeRole role = mark_of_instruction(instruction);
        const ClassTiming *timing = &scene->gpu->classes[instruction->op_class];
        roles |= bit(role) | (timing->pipe_count ? bit(ROLE_UNIT) : 0);
        if (role != ROLE_STORE && instruction->op_class != CLASS_GLOBAL && timing->latency > 1)
            roles |= bit(role == ROLE_JUMP                       ? ROLE_BRANCH
                         : instruction->op_class == CLASS_SHARED ? ROLE_SHARED
                                                                 : ROLE_DEPENDENCY);
        roles |= role == ROLE_ARRIVE                     ? bit(ROLE_BARRIER)
                 : instruction->op_class == CLASS_GLOBAL ? bit(ROLE_MEMORY)
                                                         : 0;
    }
    return rows_for(roles, width, true);
}

void legend_draw(Canvas *canvas, Rect area, Bitmask roles) {
    bool is_brief = rows_for(roles, area.width, false) > area.height;
    int width = area.width;
    Pen pen = pen_next(canvas, &area);
    for (size_t i = 0; i < COUNT(ENTRIES); i++) {
        if (!has_bit(roles, ENTRIES[i].role))
            continue;
        if (pen.x - pen.left + entry_width(i, is_brief) > width)
            pen = pen_next(canvas, &area);
        pen_mark(&pen, ENTRIES[i].role, 1);
        pen_print(&pen, ROLE_MUTED, " %s", ENTRIES[i].words[is_brief]);
        pen.x += GAP;
    }
}
