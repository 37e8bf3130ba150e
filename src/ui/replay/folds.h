/* Folded time. A real load takes hundreds of cycles, so a timeline with a cell for each would show
 * nothing but waiting. A long lull of the SM takes one wide cell instead. */
#pragma once

#include "ui/replay/journal.h"

enum { FOLD_WIDTH = 14 };

/* The cycles from `first` up to `end`. */
typedef struct {
    Cycle first, end;
    bool is_fold;
} TimeCell;

/* The lull that the present lies in. It ends when a warp can first issue again, or NEVER. */
TimeCell folds_current_idle_span(const Journal *journal, int sm);
/* Fills `width` columns backwards from the present, and returns how many cells that takes. */
int folds_lay_out(const Journal *journal, int sm, int width, int cell_width, TimeCell *cells);
