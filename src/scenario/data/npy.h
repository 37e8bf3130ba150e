/* NumPy's format for one array: a header that names a type and a shape, and then the elements. */
#pragma once

#include "host/files.h"
#include "isa/types.h"

/* An array has at most 2^31 elements, and so at most this many dimensions that are longer than 1.
 */
enum { MAX_NPY_RANK = 31 };

typedef struct {
    Type type;
    int64_t length;
    int64_t width; /* the last of several dimensions, or 0 */
    size_t header_bytes;
    bool is_big_endian;
    int column_rank; /* the count of `sides` in Fortran order, if there are several; else 0 */
    int64_t sides[MAX_NPY_RANK]; /* the dimensions that are longer than 1 */
} NpyHeader;

enum { MAX_NPY_HEADER = 65536 + 10 };

bool npy_has_magic(Bytes start);
/* `start` is the first bytes of a file of `size` bytes. Errors are about `place`. */
NpyHeader npy_read_header(ErrorContext *errors, Bytes start, int64_t size, Span place);
/* Makes the elements little-endian and row-major. `from` may be `to`, unless the file is in Fortran
 * order. */
void npy_put_in_order(const NpyHeader *header, const uint8_t *from, uint8_t *to);
/* Writes a one-dimensional array. `type` must not be BF16, which NumPy lacks. */
void npy_write(FILE *out, Type type, const void *bytes, int64_t length);
