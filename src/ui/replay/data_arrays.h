/* The arrays that the data view can show: the scenario's arrays, the module's variables, and the
 * launch's dynamic shared memory. */
#pragma once

#include "scenario/scenario.h"
#include "simt/address_names.h"

typedef struct {
    const char *name;
    StateSpace space;
    Type type;
    uint64_t address; /* a global address, or an offset in the block's shared memory */
    int64_t length;
    int64_t width; /* the elements in a row, or 0 if the array seems to be no matrix */
    /* Its name and type in the source. An element here is the smallest number in that type, so a
     * member of a structure may take several. */
    ArrayElement source;
} DataArray;

typedef LIST(DataArray) DataArrays;

/* The scenario must have been started, so that its arrays have addresses. */
DataArrays data_arrays_list(Arena *arena, const Scenario *scenario);
/* The array that holds the address, or null. */
const DataArray *data_array_at(const DataArrays *arrays, StateSpace space, uint64_t address);
/* The index of the array with that name, or -1 and an error that lists the names. */
int data_array_named(const DataArrays *arrays, Span name, Error *error);

/* As in "x[40]", "tile[3][7]" or "edges[2].to". */
Phrase data_array_element_name(const DataArray *array, int64_t element);
/* The type of the number that starts at the element. NO_TYPE for padding, and within a number. */
Type data_array_element_type(const DataArray *array, int64_t element);
/* As in "float[32][33]", or "1,024 f32" if the source's type is not known. */
Phrase data_array_type_text(const DataArray *array);
/* The headings of a column and of a row, in a grid with rows of `columns` elements. If those are
 * the source's own rows, a row's heading is its index, and a column's may be a member's name. */
Phrase data_array_column_heading(const DataArray *array, int64_t columns, int64_t column);
Phrase data_array_row_heading(const DataArray *array, int64_t columns, int64_t row);

INLINE AddressRange data_array_element(const DataArray *array, int64_t element) {
    uint64_t size = type_bytes(array->type);
    return (AddressRange){.address = array->address + element * size, .size = size};
}
/* The index of the element that holds the address. */
INLINE int64_t data_array_index(const DataArray *array, uint64_t address) {
    return (int64_t)(address - array->address) / type_bytes(array->type);
}
