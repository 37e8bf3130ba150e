/* The arrays that the data view can show: those of the scenario, the module's variables, and the
 * shared memory that the launch adds. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    const char *name;
    StateSpace space;
    Type type;
    uint64_t address; /* global, or within the block's shared memory */
    int64_t length;
    int64_t width; /* of its rows, or 0 if it seems to have none */
} DataArray;

typedef LIST(DataArray) DataArrays;

/* The scenario has started. */
DataArrays data_arrays_list(Arena *arena, const Scenario *scenario);
/* The one that holds the address, or null. */
const DataArray *data_array_at(const DataArrays *arrays, StateSpace space, uint64_t address);
/* Its index, or -1 and an error that lists the choices. */
int data_array_named(const DataArrays *arrays, Span name, Error *error);

INLINE int64_t data_array_index(const DataArray *array, uint64_t address) {
    return (int64_t)(address - array->address) / type_bytes(array->type);
}
