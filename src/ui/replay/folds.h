/* Folds idle time out of a timeline, as an editor folds code. A real load takes hundreds of cycles,
 * so a timeline with a cell for each cycle would show nothing but waiting. A long span in which the
 * SM issues nothing takes one wide cell instead, which is called a fold. */
#pragma once

#include "ui/replay/journal.h"

enum { FOLD_WIDTH = 14 };

/* One cell of a timeline. It covers the cycles from `first` up to, but not including, `end`. */
typedef struct {
    Cycle first, end;
    bool is_fold;
} TimeCell;

/* The SM's idle span around the current cycle. Its end is the first cycle in which a warp could
 * issue again, or NEVER. */
TimeCell folds_current_idle_span(const Journal *journal, int sm);
/* Fills `width` screen columns with cells, from the current cycle backwards. Returns the number of
 * cells. */
int folds_lay_out(const Journal *journal, int sm, int width, int cell_width, TimeCell *cells);
