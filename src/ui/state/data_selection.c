#include "ui/state/data_selection.h"

#include "simt/thread_names.h"
#include "timing/inspect.h"

static const DataArray *touched_array(const Replay *run, const AccessNote *note) {
    return note ? data_array_at(&run->arrays, note->access.space,
                                note->access.address[lowest_bit(note->access.lanes)])
                : NULL;
}

static uint64_t shown_address(const Access *access, const ScreenState *state) {
    return access
        ->address[has_bit(access->lanes, state->lane) ? state->lane : lowest_bit(access->lanes)];
}

DataSelection data_selection_of(const Replay *run, int sm, int slot, const ScreenState *state) {
    enum { USUAL_CELL = 8 };
    const DataChoice *choice = &state->data;
    AccessPair accesses =
        line_accesses_get(run, sm, MIN(slot, sim_warp_slots(run->sim) - 1), state->line);
    DataSelection selection = {.array = touched_array(run, accesses.main)};
    EACH (const DataArray, array, run->arrays)
        if (!selection.array || strcmp(array->name, choice->array.text) == 0)
            selection.array = array;
    if (!selection.array)
        return selection;
    const DataArray *array = selection.array;
    const AccessNote *note =
        selection.array == touched_array(run, accesses.main) ? accesses.main : accesses.other;
    selection.note = touched_array(run, note) == array ? note : NULL;
    selection.columns = choice->columns ? choice->columns
                        : array->width
                            ? array->width
                            : (int64_t)bit(highest_bit(MAX(1, state->width / USUAL_CELL - 1)));
    selection.columns = MIN(selection.columns, array->length);
    selection.has_rows = choice->columns || array->width;
    if (choice->element >= 0)
        selection.element = MIN(choice->element, array->length - 1);
    else if (selection.note)
        selection.element = CLAMP(data_array_index(array, shown_address(&note->access, state)), 0,
                                  array->length - 1);
    return selection;
}

Bitmask data_selection_lanes(const DataSelection *selection, int64_t element) {
    return selection->note ? access_lanes_at(&selection->note->access,
                                             data_array_element(selection->array, element))
                           : 0;
}

Phrase data_selection_name(const DataSelection *selection) {
    return data_array_element_name(selection->array, selection->element);
}

bool data_selection_is_at_write(const ScreenState *state, const Replay *run,
                                const ElementWrite *write) {
    return write && write->cycle - 1 == sim_cycle(run->sim) &&
           write->block == screen_block(state, run) &&
           thread_in_lane(run->launch, write->warp, write->lane) == screen_thread(state, run);
}
