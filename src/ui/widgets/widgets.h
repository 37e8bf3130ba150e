/* The pictures that views are put together from. */
#pragma once

#include "report/line_costs.h"
#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/state/scene.h"
#include "ui/widgets/explain.h"

/* lanes.c */
typedef struct {
    ThemeRole of[MAX_LANES];
} LaneRoles;

/* `chosen` lanes get the role; the others are masked, exited or absent. */
LaneRoles lane_row_roles(Set chosen, ThemeRole role, Set live, Set all);
/* The lanes of an instruction that holds a unit: done, at work and still to come. */
LaneRoles lane_row_roles_in_pass(const Scene *scene, const IssueRecord *record);
/* "pass 3 of 4: threads 16-23", or nothing for an instruction of one pass. */
Phrase lane_row_pass_text(const Scene *scene, const IssueRecord *record);
/* In groups of 8 if there is room, and squeezed if there is too little. */
void lane_row_put(Pen *pen, const Scene *scene, const LaneRoles *lanes, bool grouped);
/* The selected warp's lanes at the instruction that it is shown at. */
Set scene_active_lanes(const Scene *scene);
int lane_row_width(const Scene *scene, bool grouped);

/* schedulers.c: takes the rows that it needs, but not many more than `budget`. */
void scheduler_boxes_draw(const Scene *scene, Rect *area, int budget);

/* units.c */
int execution_units_used(const Scene *scene);
void execution_units_draw(const Scene *scene, Rect *area);

/* strips.c */
typedef struct {
    int cell_width;
    bool with_status, with_ruler;
    Set *seen; /* collects the roles that were drawn, for the legend */
} TimelineStyle;

/* The cells of the timeline view. `other` may be null. */
int timeline_rows_cell_count(int screen_width, const Replay *run, const Replay *other);
/* Whether the SM has so many warps that they may have to share rows. */
bool timeline_rows_are_crowded(const Replay *run);
/* Whether lulls are folded. */
bool timeline_rows_fold_idle(const Replay *other, int64_t scale);
int timeline_rows_height(const Scene *scene, TimelineStyle strips);
/* Returns the rows that it took. */
int timeline_rows_draw(const Scene *scene, Rect area, TimelineStyle strips);

/* groups.c */
typedef struct {
    Phrase name;
    Set slots;
} WarpGroup;

/* Shares the SM's warps out over at most `rows` groups, by block or by scheduler if it can. */
WarpGroup *warp_groups_make(const Scene *scene, int rows, int *count);
/* The state of each in this cycle. */
void warp_groups_put_marks(Pen *pen, const Scene *scene, Set slots, Set *seen);

/* lulls.c */
/* "all 32 warps wait for memory", of a column of the timeline. */
Phrase run_progress_idle_text(const Scene *scene, const TimelineColumn *column,
                              ThemeRole *commonest);
/* The lull that the present lies in, or else how many issue slots were used. */
void run_progress_put_line(Pen *pen, const Scene *scene, const Totals *totals);
/* The whole run in one row, with the present marked. */
void run_progress_draw_overview(const Scene *scene, Rect *area);

/* legend.c */
int legend_height(Set roles, int width);
/* The same for all that this kernel's timeline can show. */
int legend_height_for_kernel(const Scene *scene, int width);
void legend_draw(Canvas *canvas, Rect area, Set roles);

/* in_flight.c */
typedef struct {
    InFlightOp op;
    int slot;
} WarpOp;
typedef struct {
    WarpOp *items;
    int count;
} WarpOps;

/* What is under way on the SM, oldest first: global accesses, or else all other results. */
WarpOps ops_in_flight(const Scene *scene, bool global, Set slots);
void in_flight_put_results(Pen *pen, const Scene *scene, WarpOps results);
void in_flight_put_memory_path(Pen *pen, const Scene *scene);
void in_flight_draw_requests(const Scene *scene, Rect area);
bool scene_uses_class(const Scene *scene, OpClass op_class);

/* code_lines.c */
/* The row of the listing that the warp stands at, or -1. */
int scene_row_of_warp(const Scene *scene, int slot);
Set scene_warps_at(const Scene *scene, int (*place_of)(const Scene *scene, int slot), int place);
/* Their names, in the colours of their states. */
void code_lines_put_warps(Pen *pen, const Scene *scene, Set here);
void code_lines_put_row(Pen *pen, const Scene *scene, int row, bool is_current);
void code_lines_draw(const Scene *scene, Rect area);
int code_lines_height(const Scene *scene);
/* Whether a finding names an instruction of that line or row; `place_of` has each one's. */
bool scene_has_hazard(const Scene *scene, const int *place_of, int place);
/* The mark before a line. */
void code_lines_put_pointer(Pen *pen, bool is_current, bool is_hazard);
/* The CUDA line that the warp stands at, or -1. */
int scene_line_of_warp(const Scene *scene, int slot);
/* "6: y[i] += x[i];" in the source, or else the instruction. */
Phrase scene_code_text(const Scene *scene, int pc);

/* figures.c: the headed columns beside each line of code. */
typedef struct {
    bool in_full, with_sectors, with_passes;
    int64_t most_stalls;
} LineStatColumns;

LineStatColumns line_stats_columns(const Scene *scene, bool in_full);
int line_stats_width(LineStatColumns columns);
/* Row 0 or 1 of the headings. */
void line_stats_put_headings(Pen *pen, LineStatColumns columns, int row);
void line_stats_put(Pen *pen, const Scene *scene, LineStatColumns columns,
                    const LineCounts *counts);
/* In sentences: the line that stalls most, and those that waste work. */
void line_stats_draw_diagnosis(const Scene *scene, Rect area);
void line_stats_draw_costliest(const Scene *scene, Rect area);

/* source.c */
void annotated_source_draw(const Scene *scene, Rect area);
int annotated_source_height(const Scene *scene, int width);

/* extras.c: panels that fill the room which a view leaves. */
typedef enum {
    FILLER_END,
    FILLER_CODE,
    FILLER_DIAGNOSIS,
    FILLER_ACCESS,
    FILLER_STATES,
    FILLER_UNITS,
    FILLER_REGISTERS,
    FILLER_REQUESTS,
    FILLER_BLOCKS,
    FILLER_RATE,
    FILLER_COUNT
} Filler;

/* Draws as many as fit, of a list in order of weight that ends with EXTRA_END. */
void fillers_draw(const Scene *scene, Rect area, const Filler *wanted);

/* tiles.c: returns the rows that it took. */
int sm_tiles_draw(const Scene *scene, Rect area);

/* waves.c */
void waves_draw(const Scene *scene, Rect area);
int waves_height(const Scene *scene);

/* registers.c */
void warp_details_draw(const Scene *scene, Rect area);

/* charts.c */
void charts_put_share(Pen *pen, const char *name, ThemeRole role, double share);
void charts_draw_states(const Scene *scene, Rect *area, const Totals *totals);
void charts_draw_issue_rate(const Scene *scene, Rect area, Cycle cycles);
/* Labels from cycle 0 to `span`, over all of the pen's room. */
void put_time_axis(Pen *pen, Cycle span);
/* The share of issue slots that were used from `from` up to `to`. */
double issue_slots_rate(const Scene *scene, const IssueHistogram *histogram, Cycle from, Cycle to);
/* False if there is nothing to draw. */
bool charts_draw_roofline(const Scene *scene, Rect area, const Totals *totals);
int issue_slots_percent(const Launch *launch, const Totals *totals);
/* " on 3 SMs", or nothing if the GPU has just one. */
Phrase issue_slots_scope(const Launch *launch);
Phrase issue_slots_text(const Scene *scene, const Totals *totals);

/* access.c */
void access_diagram_draw(const Scene *scene, Rect *area);
