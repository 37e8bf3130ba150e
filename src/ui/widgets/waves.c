#include "ui/widgets/waves.h"

#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/widgets/slab.h"

enum { LABEL_WIDTH = 11, FRAME_ROWS = 2, TALLEST_BAR = 3 };

/* Waves take turns in two hues, neither of which is a state's. */
static ThemeRole wave_role(const Scene *scene, double block) {
    int64_t wave = (int64_t)(block / (double)(scene->gpu->sms * replay_blocks_per_sm(scene->run)));
    return wave % 2 ? ROLE_SELECTED : ROLE_BAR;
}

int waves_height(const Scene *scene) {
    return FRAME_ROWS +
           replay_sms_in_use(scene->run) * (volume(scene->run->launch->blocks) <= SPANS_KEPT
                                                ? replay_blocks_per_sm(scene->run)
                                                : 1);
}

/* Labels the cycles from 0 to `span` across the rest of the pen's row. */
static void put_time_axis(Pen *pen, Cycle span) {
    int width = pen_room(pen), start = pen->x, longest = text_width(phrase_number(span).text);
    Cycle every = 1;
    for (int turn = 0; (double)every * width < (double)span * (longest + 4) && every < span; turn++)
        every = turn % 3 == 1 ? every / 2 * 5 : every * 2;
    for (Cycle cycle = 0; cycle < span; cycle += every) {
        pen->x = start + (int)((double)cycle / (double)span * width);
        if (pen_room(pen) >= longest)
            pen_print(pen, ROLE_MUTED, "%s", phrase_number(cycle).text);
    }
}

/* Names the SMs of a row, and removes the name's columns from the row. */
static void draw_label(const Scene *scene, Rect *row, int first, int last) {
    Rect label = rect_cut_left(row, LABEL_WIDTH);
    canvas_add_target(scene->canvas, label, CLICK_SM, first);
    Pen pen = slab_pen(scene->canvas, label);
    pen_print(&pen, first <= scene->sm && scene->sm <= last ? ROLE_SELECTED : ROLE_MUTED,
              first == last ? "SM %d" : "SM %d-%d", first, last);
}

static void draw_bars(const Scene *scene, Rect rows, int sm, double step, int pitch) {
    const Residency *residency = scene->run->journal.residency;
    Cycle free_at[MAX_WARPS] = {0};
    draw_label(scene, &rows, sm, sm);
    for (int block = (int)MAX(scene->run->focus, 0); block < sim_blocks_started(scene->sim);
         block++) {
        const BlockSpan *span = &residency->spans[block];
        int row = 0;
        if (span->sm != sm)
            continue;
        while (row + 1 < rows.height / pitch && free_at[row] > span->start)
            row++;
        free_at[row] = span->end;
        int from = (int)((double)span->start / step),
            width = MAX(1, (int)((double)MIN(span->end, scene->now + 1) / step) - from);
        Rect bar = rows;
        rect_cut_top(&bar, row * pitch);
        rect_cut_left(&bar, from);
        slab_draw(scene->canvas, rect_top(rect_cut_left(&bar, width), pitch),
                  (Slab){.role = wave_role(scene, block),
                         .word = block_label(scene->run->launch, block).text,
                         .has_gap = span->end < NEVER && width > 4});
    }
}

static void draw_levels(const Scene *scene, Rect row, int first, int end, double step) {
    draw_label(scene, &row, first, end - 1);
    Pen pen = pen_at(scene->canvas, row, 0);
    for (int x = 0; pen_room(&pen) > 0 && (Cycle)(x * step) <= scene->now; x++) {
        Cycle from = (Cycle)(x * step),
              to = CLAMP((Cycle)((x + 1) * step), from + 1, scene->now + 1);
        double blocks = 0, index_sum = 0;
        for (int sm = first; sm < end; sm++) {
            BlockLoad load = residency_load(scene->run->journal.residency, sm, from, to);
            blocks += load.blocks;
            index_sum += load.index_sum;
        }
        /* The top eighth of a cell stays empty, to keep the rows apart. */
        pen_level(
            &pen, wave_role(scene, ratio(index_sum, blocks)),
            MIN(blocks / (double)((to - from) * (end - first) * replay_blocks_per_sm(scene->run)),
                1) *
                7 / 8);
    }
}

void waves_draw(const Scene *scene, Rect area) {
    int64_t blocks = volume(scene->run->launch->blocks),
            wave = scene->gpu->sms * launch_occupancy(scene->run->launch).blocks;
    Cycle last = scene->last_cycle,
          span = (last < NEVER && !scene->hides_totals ? last : scene->now) + 1;
    bool has_bars = blocks <= SPANS_KEPT && waves_height(scene) <= area.height;
    Phrase waves = blocks <= wave ? phrase("all fit in one wave")
                                  : phrase("%s waves of %s",
                                           phrase_figure((double)blocks / (double)wave, 3).text,
                                           phrase_number(wave).text);
    canvas_heading(scene->canvas, &area,
                   phrase("%s against time: %s",
                          has_bars ? "Blocks on SMs" : "How full the SMs are,", waves.text)
                       .text);
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_MUTED, "%-*s", LABEL_WIDTH, "cycle");
    span = last < NEVER && !scene->hides_totals ? span : MAX(span, pen_room(&pen));
    double step = (double)span / MAX(1, pen_room(&pen));
    put_time_axis(&pen, span);
    int sms = replay_sms_in_use(scene->run), in_row = (int)divide_up(sms, MAX(1, area.height)),
        each = replay_blocks_per_sm(scene->run),
        pitch = CLAMP(area.height / (sms * each), 1, TALLEST_BAR);
    for (int sm = 0; sm < sms; sm += in_row) {
        if (has_bars)
            draw_bars(scene, rect_cut_top(&area, each * pitch), sm, step, pitch);
        else
            draw_levels(scene, rect_cut_top(&area, 1), sm, MIN(sms, sm + in_row), step);
    }
}
