#include "ui/replay/data_arrays.h"

#include "debug/types.h"

#include <math.h>

/* Guesses the length of an array's rows, where the source does not declare it. A two-dimensional
 * grid mostly works on a square matrix. Its blocks mostly work on shared tiles as wide as the
 * block, perhaps with one column of padding. */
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

/* What one row of the grid is in the source: the last dimension of a matrix, or else a structure.
 * Null if the source has no rows. */
static const DebugType *row_type(const DataArray *array) {
    const DebugType *whole = &array->source.declared, *row = NULL;
    for (const DebugType *type = whole; type->kind == DEBUG_ARRAY; type = type->target)
        row = type->target->kind == DEBUG_SCALAR || type->target->kind == DEBUG_POINTER
                  ? row
                  : type->target;
    return row && row->bytes >= type_bytes(array->type) ? row : NULL;
}

static int64_t source_width(const DataArray *array) {
    const DebugType *row = row_type(array);
    return row ? row->bytes / type_bytes(array->type) : 0;
}

static ArrayElement find_in_source(const Scenario *scenario, const Symbol *symbol,
                                   uint64_t address) {
    if (symbol->is_hidden || !symbol->length)
        return (ArrayElement){0};
    ArrayElement source = array_element_declared(&scenario->launch, &scenario->device->memory,
                                                 symbol->space, (int64_t)address, U8);
    /* A scenario may know more about an array than a pointer to bytes does. */
    bool is_of_bytes = source.declared.kind && debug_type_innermost(&source.declared)->bytes == 1 &&
                       type_bytes(symbol->type) > 1;
    return source.offset == 0 && source.bytes == symbol_bytes(symbol) && !is_of_bytes
               ? source
               : (ArrayElement){0};
}

static void add_array(Arena *arena, DataArrays *arrays, const Scenario *scenario,
                      const Symbol *symbol, uint64_t address, int64_t width) {
    ArrayElement source = find_in_source(scenario, symbol, address);
    Type type = source.declared.kind ? debug_type_smallest_number(&source.declared)
                                     : symbol_element(symbol);
    DataArray array = {
        .name = arena_format(arena, "%s", demangle_variable(span_literal(symbol->name)).text),
        .space = symbol->space,
        .type = type,
        .address = address,
        .length = symbol_bytes(symbol) / type_bytes(type),
        .source = source};
    array.source.name = phrase("%s", array.name);
    array.source.type = type;
    array.width = width                  ? width
                  : source_width(&array) ? source_width(&array)
                                         : likely_width(&scenario->launch, &array);
    if (array.length > 0 && !symbol->is_hidden)
        *APPEND(arena, *arrays) = array;
}

DataArrays data_arrays_list(Arena *arena, const Scenario *scenario) {
    const Launch *launch = &scenario->launch;
    const Kernel *kernel = launch->kernel;
    DataArrays arrays = {0};
    for (int i = 0; i < kernel->symbols.list.count; i++)
        add_array(arena, &arrays, scenario, &kernel->symbols.list.items[i], launch->addresses[i],
                  i < scenario->arrays.count ? scenario->arrays.items[i].width : 0);
    add_array(arena, &arrays, scenario,
              &(Symbol){.name = kernel->dynamic.declared.length &&
                                        debug_symbol_type(debug_source_info(kernel->debug),
                                                          kernel->dynamic.declared)
                                    ? span_string(arena, kernel->dynamic.declared)
                                    : "shared",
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

Phrase data_array_element_name(const DataArray *array, int64_t element) {
    return array_element_text(&array->source, element * type_bytes(array->type), 0);
}

Type data_array_element_type(const DataArray *array, int64_t element) {
    if (!array->source.declared.kind)
        return array->type;
    int64_t size = type_bytes(array->type);
    DebugPart part = debug_type_part_at(&array->source.declared, element * size, 0);
    return part.offset || part.type->bytes > (array->length - element) * size ? NO_TYPE
           : part.type->scalar == PRED                                        ? U8
                                                                              : part.type->scalar;
}

Phrase data_array_type_text(const DataArray *array) {
    return array->source.declared.kind
               ? debug_type_text(&array->source.declared)
               : phrase("%s %s", phrase_number(array->length).text, type_name(array->type));
}

Phrase data_array_column_heading(const DataArray *array, int64_t columns, int64_t column) {
    const DebugType *row = columns == source_width(array) ? row_type(array) : NULL;
    if (!row || row->kind != DEBUG_STRUCT)
        return phrase("%lld", (long long)column);
    DebugPart part = debug_type_part_at(row, column * type_bytes(array->type), 0);
    return part.offset ? (Phrase){""} : part.path;
}

Phrase data_array_row_heading(const DataArray *array, int64_t columns, int64_t row) {
    if (columns != source_width(array))
        return phrase_number(row * columns);
    const DebugType *type = row_type(array);
    return debug_type_part_at(&array->source.declared, row * type->bytes, type->bytes).path;
}
