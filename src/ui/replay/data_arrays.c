#include "ui/replay/data_arrays.h"

#include <math.h>

/* Guesses the length of an array's rows, which PTX does not declare. A two-dimensional grid mostly
 * works on a square matrix. Its blocks mostly work on shared tiles as wide as the block, perhaps
 * with one column of padding. */
static int64_t likely_width(const Launch *launch, const DataArray *array) {
    int64_t across = launch->threads[0], side = llround(sqrt((double)array->length));
    if (launch->threads[1] == 1 && launch->blocks[1] == 1)
        return 0;
    if (array->space == SPACE_GLOBAL)
        return side * side == array->length ? side : 0;
    return array->length % (across + 1) == 0 ? across + 1
           : array->length % across == 0     ? across
                                             : 0;
}

static void add_array(Arena *arena, DataArrays *arrays, const Launch *launch, const Symbol *symbol,
                      uint64_t address, int64_t width) {
    Type type = symbol_element(symbol);
    DataArray array = {
        .name = arena_format(arena, "%s", demangle_variable(span_literal(symbol->name)).text),
        .space = symbol->space,
        .type = type,
        .address = address,
        .length = symbol_bytes(symbol) / type_bytes(type),
        .width = width};
    array.width = width ? width : likely_width(launch, &array);
    if (array.length > 0 && !symbol->is_hidden)
        *APPEND(arena, *arrays) = array;
}

DataArrays data_arrays_list(Arena *arena, const Scenario *scenario) {
    const Launch *launch = &scenario->launch;
    const Kernel *kernel = launch->kernel;
    DataArrays arrays = {0};
    for (int i = 0; i < kernel->symbols.list.count; i++)
        add_array(arena, &arrays, launch, &kernel->symbols.list.items[i], launch->addresses[i],
                  i < scenario->arrays.count ? scenario->arrays.items[i].width : 0);
    add_array(arena, &arrays, launch,
              &(Symbol){.name = kernel->dynamic.name ? kernel->dynamic.name : "shared",
                        .space = SPACE_SHARED,
                        .type = U8,
                        .element = kernel->dynamic.element ? kernel->dynamic.element : S32,
                        .length = launch->shared_bytes},
              (uint64_t)kernel->dynamic_shared, 0);
    return arrays;
}

const DataArray *data_array_at(const DataArrays *arrays, StateSpace space, uint64_t address) {
    EACH (const DataArray, array, *arrays)
        if (array->space == (space == SPACE_CONST ? SPACE_GLOBAL : space) &&
            address >= array->address && data_array_index(array, address) < array->length)
            return array;
    return NULL;
}

int data_array_named(const DataArrays *arrays, Span name, Error *error) {
    Nearest nearest = {.typed = name};
    Phrase all = {""};
    for (int i = 0; i < arrays->count; i++) {
        if (span_equals(name, arrays->items[i].name))
            return i;
        nearest_offer(&nearest, arrays->items[i].name);
        phrase_add(&all, "%s%s", i ? ", " : "", arrays->items[i].name);
    }
    error_set(error, name, "unknown array '%.*s' (choices: %.200s)%s", QUOTE(name),
              *all.text ? all.text : "none", nearest_hint(&nearest).text);
    return -1;
}

Bitmask access_lanes_at(const Access *access, AddressRange bytes) {
    Bitmask lanes = 0;
    EACH_BIT (lane, access->lanes)
        if (access->address[lane] < bytes.address + bytes.size &&
            bytes.address < access->address[lane] + access->bytes)
            lanes |= bit(lane);
    return lanes;
}
