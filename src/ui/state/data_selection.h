/* Decides which array and element the data view shows. Whatever the user has not chosen follows the
 * access of the selected warp that the memory view shows. */
#pragma once

#include "ui/state/screen_state.h"

typedef struct {
    const DataArray *array; /* null if the kernel has no arrays */
    const AccessNote *note; /* the warp's access if it was to this array, or null */
    int64_t columns, element;
    bool has_rows; /* `columns` is the array's width, and not just what fits on the screen */
} DataSelection;

DataSelection data_selection_of(const Replay *run, int sm, int slot, const ScreenState *state);
/* The lanes of the selection's access that touch the element. */
Bitmask data_selection_lanes(const DataSelection *selection, int64_t element);
/* As in "out[66]". */
Phrase data_selection_name(const DataSelection *selection);
/* Whether the screen shows the very moment and thread of a write, which may be null. */
bool data_selection_is_at_write(const ScreenState *state, const Replay *run,
                                const ElementWrite *write);
