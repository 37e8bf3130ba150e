/* The arrays that the data view can show: the scenario's arrays, the module's variables, and the
 * launch's dynamic shared memory. */
#pragma once

#include "scenario/scenario.h"

typedef struct {
    const char *name;
    StateSpace space;
    Type type;
    uint64_t address; /* a global address, or an offset in the block's shared memory */
    int64_t length;
    int64_t width; /* the elements in a row, or 0 if the array seems to be no matrix */
} DataArray;

typedef LIST(DataArray) DataArrays;

/* The scenario must have been started, so that its arrays have addresses. */
DataArrays data_arrays_list(Arena *arena, const Scenario *scenario);
/* The array that holds the address, or null. */
const DataArray *data_array_at(const DataArrays *arrays, StateSpace space, uint64_t address);
/* The index of the array with that name, or -1 and an error that lists the names. */
int data_array_named(const DataArrays *arrays, Span name, Error *error);
/* The lanes of an access that touch any of the bytes. */
Bitmask access_lanes_at(const Access *access, AddressRange bytes);

INLINE AddressRange data_array_element(const DataArray *array, int64_t element) {
    uint64_t size = type_bytes(array->type);
    return (AddressRange){.address = array->address + element * size, .size = size};
}
/* The index of the element that holds the address. */
INLINE int64_t data_array_index(const DataArray *array, uint64_t address) {
    return (int64_t)(address - array->address) / type_bytes(array->type);
}
