/* The execution units that the kernel uses, with the warp that holds each. */
#include "ui/widgets/widgets.h"

static bool is_used(const Scene *scene, int unit) {
    EACH_BIT (op_class, scene->run->listing.classes)
        for (int i = 0; i < scene->machine->classes[op_class].unit_count; i++)
            if (scene->machine->classes[op_class].units[i] == unit)
                return true;
    return false;
}

int used_units(const Scene *scene) {
    int count = 0;
    for (int unit = 0; unit < scene->machine->unit_count; unit++)
        count += is_used(scene, unit);
    return count;
}

void draw_units(const Scene *scene, Rect *area) {
    const Machine *machine = scene->machine;
    draw_heading(scene->canvas, area, "Execution units");
    for (int unit = 0, instance = 0; unit < machine->unit_count; unit++) {
        int count = unit_instances(machine, unit), lanes = (int)machine->units[unit].lanes;
        if (!is_used(scene, unit)) {
            instance += count;
            continue;
        }
        Pen pen = pen_next(scene->canvas, area);
        put(&pen, ROLE_TEXT, "%-8s", machine->units[unit].name);
        put(&pen, ROLE_MUTED, " %d×%-4d", count, lanes);
        int width = MIN(pen_room(&pen) / count, lanes + 5);
        for (int i = 0; i < count; i++) {
            const IssueRecord *record = journal_holder(&scene->run->journal, scene->sm, instance++);
            Pen part = pen_split(&pen, width);
            if (width > 5)
                put(&part, ROLE_STRONG, "%-4s",
                    record ? phrase("W%d", record->issue.slot).text : "");
            put_mark(&part, record ? ROLE_LANE_ACTIVE : ROLE_LANE_MASKED,
                     MAX(1, pen_room(&part) - 1));
        }
    }
}
