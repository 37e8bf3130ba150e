#include "ui/screen/panes.h"

/* Each of these is defined in the file of its name. Scenarios name views too, so the list VIEWS
 * belongs to the scenario format. */
#define X(id, name) extern const Pane id##_VIEW;
VIEWS(X)
#undef X
extern const Pane HELP_PANEL, LESSONS_PANEL, KNOBS_PANEL, BREAKPOINTS_PANEL, OUTPUT_PANEL,
    VARIABLES_PANEL;

const Pane *const PANES[PANE_COUNT] = {[PANEL_HELP] = &HELP_PANEL,
                                       [PANEL_LESSONS] = &LESSONS_PANEL,
                                       [PANEL_KNOBS] = &KNOBS_PANEL,
                                       [PANEL_BREAKPOINTS] = &BREAKPOINTS_PANEL,
                                       [PANEL_OUTPUT] = &OUTPUT_PANEL,
                                       [PANEL_VARIABLES] = &VARIABLES_PANEL,
#define X(id, name) [VIEW_##id] = &id##_VIEW,
                                       VIEWS(X)
#undef X
};
