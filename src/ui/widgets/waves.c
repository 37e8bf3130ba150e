#include "ui/widgets/waves.h"

enum { LABEL_WIDTH = 11, FRAME_ROWS = 3 };

static const ThemeRole WAVE_ROLES[] = {ROLE_LOAD, ROLE_STORE, ROLE_ARITHMETIC, ROLE_JUMP};

static ThemeRole wave_role(const Scene *scene, double block) {
    return WAVE_ROLES[(int64_t)(block /
                                (double)(scene->gpu->sms * replay_blocks_per_sm(scene->run))) %
                      (int64_t)COUNT(WAVE_ROLES)];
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

static Pen start_row(const Scene *scene, Rect *area, int first, int last) {
    canvas_add_target(scene->canvas, (ClickTarget){.rect = {.x = area->x,
                                                            .y = area->y,
                                                            .width = LABEL_WIDTH,
                                                            .height = MIN(area->height, 1)},
                                                   .kind = CLICK_SM,
                                                   .value = first});
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, first <= scene->sm && scene->sm <= last ? ROLE_SELECTED : ROLE_MUTED,
              first == last ? "SM %d" : "SM %d-%d", first, last);
    pen_move(&pen, LABEL_WIDTH);
    return pen;
}

static void draw_bars(const Scene *scene, Rect *area, int sm, double step) {
    const Residency *residency = scene->run->journal.residency;
    Cycle free_at[MAX_WARPS] = {0};
    Rect rows = rect_cut_top(area, replay_blocks_per_sm(scene->run)), label = rows;
    start_row(scene, &label, sm, sm);
    rect_cut_left(&rows, LABEL_WIDTH);
    for (int block = 0; block < residency->started; block++) {
        const BlockSpan *span = &residency->spans[block];
        int row = 0;
        if (span->sm != sm)
            continue;
        while (row + 1 < rows.height && free_at[row] > span->start)
            row++;
        free_at[row] = span->end;
        Pen pen = pen_at(scene->canvas, rows, row);
        pen_move(&pen, (int)((double)span->start / step));
        int width =
            MAX(1, (int)((double)MIN(span->end, scene->now + 1) / step) - (pen.x - pen.left));
        Phrase name = phrase("B%d", block);
        pen_print(&pen, wave_role(scene, block), "%-*s", width - (span->end < NEVER && width > 4),
                  (int)strlen(name.text) <= width ? name.text : "");
    }
}

static void draw_levels(const Scene *scene, Rect *area, int first, int end, double step) {
    Pen pen = start_row(scene, area, first, end - 1);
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
            wave = scene->gpu->sms * replay_blocks_per_sm(scene->run);
    Cycle last = scene->last_cycle,
          span = (last < NEVER && !scene->hides_totals ? last : scene->now) + 1;
    bool has_bars = blocks <= SPANS_KEPT && waves_height(scene) <= area.height;
    canvas_heading(scene->canvas, &area,
                   phrase("Blocks on SMs against time: %.3g %s of %s",
                          (double)blocks / (double)wave, blocks == wave ? "wave" : "waves",
                          phrase_number(wave).text)
                       .text);
    Pen pen = pen_next(scene->canvas, &area);
    pen_print(&pen, ROLE_MUTED, "%-*s", LABEL_WIDTH, "cycle");
    span = last < NEVER && !scene->hides_totals ? span : MAX(span, pen_room(&pen));
    double step = (double)span / MAX(1, pen_room(&pen));
    put_time_axis(&pen, span);
    int sms = replay_sms_in_use(scene->run), in_row = (int)divide_up(sms, MAX(1, area.height - 1));
    for (int sm = 0; sm < sms; sm += in_row) {
        if (has_bars)
            draw_bars(scene, &area, sm, step);
        else
            draw_levels(scene, &area, sm, MIN(sms, sm + in_row), step);
    }
    pen = pen_next(scene->canvas, &area);
    pen_move(&pen, LABEL_WIDTH);
    for (int64_t i = 0; i < MIN(divide_up(blocks, wave), (int64_t)COUNT(WAVE_ROLES)); i++) {
        pen_solid(&pen, WAVE_ROLES[i], L'■', 1);
        pen_print(&pen, ROLE_MUTED, " wave %d  ", (int)i + 1);
    }
    pen_print(&pen, ROLE_MUTED, "%s", has_bars ? "" : "height: how full");
}
