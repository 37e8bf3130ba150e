/* The pictures that views are put together from. */
#pragma once

#include "report/lines.h"
#include "report/summary.h"
#include "timing/inspect.h"
#include "ui/views/scene.h"
#include "ui/widgets/explain.h"

/* lanes.c */
typedef struct {
    Role of[MAX_LANES];
} LaneRoles;

/* `chosen` lanes get the role; the others are masked, exited or absent. */
LaneRoles lanes_of(Set chosen, Role role, Set live, Set all);
/* The lanes of an instruction that holds a unit: done, at work and still to come. */
LaneRoles lanes_in_pass(const Scene *scene, const IssueRecord *record);
/* "pass 3 of 4: threads 16-23", or nothing for an instruction of one pass. */
Phrase pass_text(const Scene *scene, const IssueRecord *record);
/* In groups of 8 if there is room, and squeezed if there is too little. */
void put_lanes(Pen *pen, const Scene *scene, const LaneRoles *lanes, bool grouped);
/* The selected warp's lanes at the instruction that it is shown at. */
Set running_lanes(const Scene *scene);
int lanes_width(const Scene *scene, bool grouped);

/* schedulers.c: takes the rows that it needs, but not many more than `budget`. */
void draw_schedulers(const Scene *scene, Rect *area, int budget);

/* units.c */
int used_units(const Scene *scene);
void draw_units(const Scene *scene, Rect *area);

/* strips.c */
typedef struct {
    int cell_width;
    bool with_status, with_ruler;
    Set *seen; /* collects the roles that were drawn, for the legend */
} StripStyle;

/* The cells of the timeline view. `other` may be null. */
int strip_columns(int screen_width, const Run *run, const Run *other);
/* Whether the SM has so many warps that they may have to share rows. */
bool is_crowded(const Run *run);
/* Whether lulls are folded. */
bool folds_lulls(const Run *other, int64_t scale);
int strips_rows(const Scene *scene, StripStyle strips);
/* Returns the rows that it took. */
int draw_strips(const Scene *scene, Rect area, StripStyle strips);

/* groups.c */
typedef struct {
    Phrase name;
    Set slots;
} WarpGroup;

/* Shares the SM's warps out over at most `rows` groups, by block or by scheduler if it can. */
WarpGroup *group_warps(const Scene *scene, int rows, int *count);
/* The state of each in this cycle. */
void put_warp_marks(Pen *pen, const Scene *scene, Set slots, Set *seen);

/* lulls.c */
/* "all 32 warps wait for memory", of a column of the timeline. */
Phrase lull_text(const Scene *scene, const TimelineColumn *column, Role *commonest);
/* The lull that the present lies in, or else how many issue slots were used. */
void put_progress_line(Pen *pen, const Scene *scene, const Totals *totals);
/* The whole run in one row, with the present marked. */
void draw_run_overview(const Scene *scene, Rect *area);

/* legend.c */
int legend_height(Set roles, int width);
/* The same for all that this kernel's timeline can show. */
int legend_rows(const Scene *scene, int width);
void draw_legend(Canvas *canvas, Rect area, Set roles);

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
void put_pipeline(Pen *pen, const Scene *scene, WarpOps results);
void put_memory_path(Pen *pen, const Scene *scene);
void draw_requests(const Scene *scene, Rect area);
bool uses_class(const Scene *scene, OpClass op_class);

/* code_lines.c */
/* The row of the listing that the warp stands at, or -1. */
int row_of_warp(const Scene *scene, int slot);
Set warps_at(const Scene *scene, int (*place_of)(const Scene *scene, int slot), int place);
/* Their names, in the colours of their states. */
void put_warps(Pen *pen, const Scene *scene, Set here);
void put_line(Pen *pen, const Scene *scene, int row, bool is_current);
void draw_short_listing(const Scene *scene, Rect area);
int short_listing_rows(const Scene *scene);
/* Whether a finding names an instruction of that line or row; `place_of` has each one's. */
bool has_hazard(const Scene *scene, const int *place_of, int place);
/* The mark before a line. */
void put_pointer(Pen *pen, bool is_current, bool is_hazard);
/* The CUDA line that the warp stands at, or -1. */
int line_of_warp(const Scene *scene, int slot);
/* "6: y[i] += x[i];" in the source, or else the instruction. */
Phrase shown_text(const Scene *scene, int pc);

/* figures.c: the headed columns beside each line of code. */
typedef struct {
    bool in_full, with_sectors, with_passes;
    int64_t most_stalls;
} FigureColumns;

FigureColumns figure_columns(const Scene *scene, bool in_full);
int figures_width(FigureColumns columns);
/* Row 0 or 1 of the headings. */
void put_figure_headings(Pen *pen, FigureColumns columns, int row);
void put_figures(Pen *pen, const Scene *scene, FigureColumns columns, const LineCounts *counts);
/* In sentences: the line that stalls most, and those that waste work. */
void draw_findings(const Scene *scene, Rect area);
void draw_costliest(const Scene *scene, Rect area);

/* source.c */
void draw_source(const Scene *scene, Rect area);
int source_rows(const Scene *scene, int width);

/* extras.c: panels that fill the room which a view leaves. */
typedef enum {
    EXTRA_END,
    EXTRA_CODE,
    EXTRA_FINDINGS,
    EXTRA_ACCESS,
    EXTRA_STATES,
    EXTRA_UNITS,
    EXTRA_REGISTERS,
    EXTRA_REQUESTS,
    EXTRA_BLOCKS,
    EXTRA_RATE,
    EXTRA_COUNT
} Extra;

/* Draws as many as fit, of a list in order of weight that ends with EXTRA_END. */
void draw_extras(const Scene *scene, Rect area, const Extra *wanted);

/* tiles.c: returns the rows that it took. */
int draw_sms(const Scene *scene, Rect area);

/* waves.c */
void draw_waves(const Scene *scene, Rect area);
int waves_rows(const Scene *scene);

/* output_panel.c */
void draw_last_output(const Scene *scene, Rect row);

/* registers.c */
void draw_warp_details(const Scene *scene, Rect area);

/* charts.c */
void put_share(Pen *pen, const char *name, Role role, double share);
void draw_state_bars(const Scene *scene, Rect *area, const Totals *totals);
void draw_issue_rate(const Scene *scene, Rect area, Cycle cycles);
/* Labels from cycle 0 to `span`, over all of the pen's room. */
void put_time_axis(Pen *pen, Cycle span);
/* The share of issue slots that were used from `from` up to `to`. */
double issue_rate(const Scene *scene, const IssueHistogram *histogram, Cycle from, Cycle to);
/* False if there is nothing to draw. */
bool draw_roofline(const Scene *scene, Rect area, const Totals *totals);
int percent_of_slots(const Launch *launch, const Totals *totals);
/* " on 3 SMs", or nothing if the GPU has just one. */
Phrase slots_scope(const Launch *launch);
Phrase slots_used(const Scene *scene, const Totals *totals);

/* access.c */
void draw_access(const Scene *scene, Rect *area);
