#include "ui/widgets/execution_units.h"

static bool is_used(const Scene *scene, int unit) {
    EACH_BIT (op_class, scene->run->listing.classes)
        for (int i = 0; i < scene->gpu->classes[op_class].pipe_count; i++)
            if (scene->gpu->classes[op_class].pipes[i] == unit)
                return true;
    return false;
}

int execution_units_used(const Scene *scene) {
    int count = 0;
    for (int unit = 0; unit < scene->gpu->pipe_count; unit++)
        count += is_used(scene, unit);
    return count;
}

void execution_units_draw(const Scene *scene, Rect area) {
    const GpuConfig *gpu = scene->gpu;
    canvas_heading(scene->canvas, &area, "Execution units");
    for (int unit = 0, instance = 0; unit < gpu->pipe_count; unit++) {
        int count = gpu_pipe_instances(gpu, unit), lanes = (int)gpu->pipes[unit].lanes;
        if (!is_used(scene, unit)) {
            instance += count;
            continue;
        }
        Pen pen = pen_next(scene->canvas, &area);
        pen_print(&pen, ROLE_TEXT, "%-8s", gpu->pipes[unit].name);
        pen_print(&pen, ROLE_MUTED, " %d×%-4d", count, lanes);
        int width = MIN(pen_room(&pen) / count, lanes + 5);
        for (int i = 0; i < count; i++) {
            const IssueRecord *record = journal_holder(&scene->run->journal, scene->sm, instance++);
            Pen part = pen_split(&pen, width);
            if (width > 5)
                pen_print(&part, ROLE_STRONG, "%-4s",
                          record ? phrase("W%d", record->issue.slot).text : "");
            pen_mark(&part, record ? ROLE_LANE_ACTIVE : ROLE_LANE_MASKED,
                     MAX(1, pen_room(&part) - 1));
        }
    }
}
