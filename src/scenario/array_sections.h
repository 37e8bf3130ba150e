/* The [array.NAME] sections: variables for the kernel, with what they hold and what is expected. */
#pragma once

#include "gpu/texture.h"
#include "isa/kernel.h"
#include "launch/array_values.h"
#include "scenario/data/data_file.h"
#include "scenario/settings.h"

/* How far an element may be from what is expected: the sum of the two. */
typedef struct {
    double absolute, relative;
} Tolerance;

typedef struct {
    const Symbol *symbol;
    const Expr *fill;
    const uint64_t *values; /* repeated to the length */
    int64_t value_count;
    const DataFile *file;
    bool has_unwritten_bytes;     /* for the hazard checker */
    const DataFile *written_file; /* a bit for each byte that is written; null if none is */
    const Expr *expect;
    const DataFile *expect_file;
    uint8_t *expected; /* the bytes of that file, once the scenario has started */
    Tolerance tolerance;
    ExprArray *start;       /* its first values, for formulas; null for a module's variable */
    int64_t width;          /* of a row, or 0 */
    const Texture *texture; /* with no address yet, or null */
    uint8_t *bytes; /* once the scenario has started; of a shared array, as a block starts */
} Array;

/* In the order of the kernel's symbols, where a module's own variables follow the scenario's. */
typedef LIST(Array) Arrays;

/* Reads the sections through all layers, and declares a symbol for each. */
Arrays arrays_build(ErrorContext *errors, const Layer *layers, int count, const Names *params,
                    Symbols *symbols);
/* Ties each array to its symbol in the kernel, and adds one for each of the module's variables. */
void arrays_adopt(Arena *arena, Arrays *arrays, const Kernel *kernel);
/* Reads its files, fills it, and keeps the first values if a formula uses them. */
void array_start(ErrorContext *errors, Array *array);
/* Writes the first values of elements `first` up to `end` into the array's zeroed bytes. */
bool array_fill(const Array *array, int64_t first, int64_t end, Error *error);

/* How the text writes "plus or minus". */
INLINE const char *tolerance_sign(Span text) {
    return span_find(text, "\u00b1") ? "\u00b1" : span_find(text, "+/-") ? "+/-" : "+-";
}

INLINE uint64_t array_bits(const Array *array, int64_t index) {
    return array_element_bits(array->symbol, array->bytes, index);
}
