/* The table of all views and panels. */
#pragma once

#include "ui/state/pane.h"

/* Indexed by a View or a Panel. */
extern const Pane *const PANES[PANE_COUNT];
/* The range of keys that open the views, as in "1-8". */
extern const char VIEW_KEYS[];
