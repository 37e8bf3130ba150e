/* Reads the [array.NAME] sections. Each declares a variable for the kernel, with its initial values
 * and the values that are expected after the run. */
#pragma once

#include "gpu/texture.h"
#include "isa/kernel.h"
#include "launch/array_values.h"
#include "scenario/data/data_file.h"
#include "scenario/settings.h"

/* An element may differ from its expected value by `absolute` + `relative` * |expected|. */
typedef struct {
    double absolute, relative;
} Tolerance;

typedef struct {
    const Symbol *symbol;
    const Expr *fill;
    const uint64_t *values; /* repeated to the length */
    int64_t value_count;
    const DataFile *file;
    const DataFile *pages_file;   /* null unless `file` and `written_file` hold only some pages */
    const uint32_t *pages;        /* the numbers of those pages */
    bool has_unwritten_bytes;     /* the hazard checker counts some bytes as uninitialized */
    const DataFile *written_file; /* a bit for each byte that is written; null if none is */
    const Expr *expect;
    const DataFile *expect_file;
    uint8_t *expected; /* the bytes of `expect_file`, once the scenario has started */
    Tolerance tolerance;
    ExprArray *start;       /* initial values for formulas; null for a variable of the PTX module */
    int64_t width;          /* of a row, or 0 */
    const Texture *texture; /* with no address yet, or null */
    uint8_t *bytes;         /* set at the start; for shared memory, what each block starts with */
} Array;

/* In the order of the kernel's symbols: the scenario's arrays, and then the PTX module's variables.
 */
typedef LIST(Array) Arrays;

/* Reads the sections through all layers, and declares a symbol for each. */
Arrays arrays_build(ErrorContext *errors, const Layer *layers, int count, const Names *params,
                    Symbols *symbols);
/* Ties each array to its symbol in the kernel, and adds one for each of the module's variables. */
void arrays_adopt(Arena *arena, Arrays *arrays, const Kernel *kernel);
/* Gives the array its initial values and reads its expected ones. Keeps a copy of the initial
 * values if a formula indexes the array. */
void array_start(ErrorContext *errors, Array *array);
/* Reads the array's `file` or `written_file` into `size` bytes of zeros. */
void array_read_file(ErrorContext *errors, const Array *array, const DataFile *file, uint8_t *to,
                     int64_t size);
/* Writes the initial values of the elements from `first` to before `end`, whose bytes must be zero.
 */
bool array_fill(const Array *array, int64_t first, int64_t end, Error *error);

/* Returns the spelling of "plus or minus" that the text uses, or "+-" if it has none. */
INLINE const char *tolerance_sign(Span text) {
    return span_find(text, "\u00b1") ? "\u00b1" : span_find(text, "+/-") ? "+/-" : "+-";
}

INLINE uint64_t array_bits(const Array *array, int64_t index) {
    return array_element_bits(array->symbol, array->bytes, index);
}
