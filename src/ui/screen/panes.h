/* The table of panes. A pane is a view, which shows a run, or a panel, which opens on top. */
#pragma once

#include "ui/state/scene.h"

typedef enum {
    TIMELINE_NONE,
    TIMELINE_FIXED, /* a cycle in each cell, unless two runs are compared */
    TIMELINE_ZOOMED
} TimelineUse;

typedef struct {
    const char *name;
    int key; /* opens it, and closes a panel again */
    void (*draw)(const Scene *scene, Rect area);
    /* Gives CMD_NONE for a key that it has no use of its own for. May be null. */
    UiCommand (*handle)(const ScreenState *state, KeyPress press);

    /* Views only. */
    TimelineUse timeline;
    bool shows_waiting; /* so play does not skip the cycles in which nothing issues */
    bool gives_verdict; /* so the status line need not repeat it */

    /* Panels only. */
    UiCommand (*on_open)(const ScreenState *state); /* may be null */
    bool fills_screen;
} Pane;

/* Indexed by a View or a Panel. */
extern const Pane PANES[PANE_COUNT];
/* The keys of the views, as in "1-8". */
extern const char VIEW_KEYS[];

#define X(id, name) void draw_##name##_view(const Scene *scene, Rect area);
VIEWS(X)
#undef X
UiCommand handle_code_view(const ScreenState *state, KeyPress press);
UiCommand handle_data_view(const ScreenState *state, KeyPress press);
UiCommand handle_gpu_view(const ScreenState *state, KeyPress press);

void draw_help_panel(const Scene *scene, Rect box);
UiCommand handle_help_panel(const ScreenState *state, KeyPress press);

void draw_lessons_panel(const Scene *scene, Rect box);
/* In its place, for a program. */
void launches_panel_draw(const Scene *scene, Rect box);
UiCommand handle_lessons_panel(const ScreenState *state, KeyPress press);
UiCommand open_lessons_panel(const ScreenState *state);

void draw_knobs_panel(const Scene *scene, Rect area);
UiCommand handle_knobs_panel(const ScreenState *state, KeyPress press);
UiCommand open_knobs_panel(const ScreenState *state);

void draw_breakpoints_panel(const Scene *scene, Rect area);
UiCommand handle_breakpoints_panel(const ScreenState *state, KeyPress press);

void draw_output_panel(const Scene *scene, Rect box);
UiCommand handle_output_panel(const ScreenState *state, KeyPress press);
