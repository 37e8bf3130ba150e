#include "ui/screen/panes.h"

/* Scenarios name views too, so VIEWS declares the names. One with no row here is an unused
 * variable, which the compiler reports. */
#define X(id, name) static const char id##_NAME[] = #name;
VIEWS(X)
#undef X

const Pane PANES[PANE_COUNT] = {
    [VIEW_SM] = {SM_NAME, '1', draw_sm_view, .timeline = TIMELINE_FIXED},
    [VIEW_TIMELINE] = {TIMELINE_NAME, '2', draw_timeline_view, .timeline = TIMELINE_ZOOMED},
    [VIEW_CODE] = {CODE_NAME, '3', draw_code_view, .handle = handle_code_view},
    [VIEW_MEMORY] = {MEMORY_NAME, '4', draw_memory_view, .shows_waiting = true},
    [VIEW_GPU] = {GPU_NAME, '5', draw_gpu_view, .handle = handle_gpu_view, .shows_waiting = true},
    [VIEW_STATS] = {STATS_NAME, '6', draw_stats_view, .gives_verdict = true, .shows_waiting = true},
    [VIEW_DATA] = {DATA_NAME, '7', draw_data_view, .handle = handle_data_view},
    [VIEW_LANES] = {LANES_NAME, '8', draw_lanes_view, .handle = NULL},

    [PANEL_HELP] = {"help", '?', draw_help_panel, .handle = handle_help_panel,
                    .fills_screen = true},
    [PANEL_LESSONS] = {"lessons", 'L', draw_lessons_panel, .handle = handle_lessons_panel,
                       .on_open = open_lessons_panel, .fills_screen = true},
    [PANEL_KNOBS] = {"knobs", 'o', draw_knobs_panel, .handle = handle_knobs_panel,
                     .on_open = open_knobs_panel},
    [PANEL_BREAKPOINTS] = {"breakpoints", 'b', draw_breakpoints_panel,
                           .handle = handle_breakpoints_panel},
    [PANEL_OUTPUT] = {"printf", 'p', draw_output_panel, .handle = handle_output_panel,
                      .fills_screen = true},
};

_Static_assert(VIEW_COUNT <= 9, "each view has a digit");
const char VIEW_KEYS[] = {'1', '-', '0' + VIEW_COUNT, '\0'};
