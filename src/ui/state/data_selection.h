/* What the data view shows: the user's choices, with the rest taken from the selected warp. */
#pragma once

#include "ui/state/screen_state.h"

typedef struct {
    const DataArray *array; /* null if the kernel has none */
    const AccessNote *note; /* the warp's last access to that memory, or null */
    int64_t columns, element;
} DataSelection;

DataSelection data_selection_of(const Replay *run, int sm, int slot, const DataChoice *choice,
                                int screen_width);
/* The lanes of that access that touch the element. */
Set data_selection_lanes(const DataSelection *selection, int64_t element);
