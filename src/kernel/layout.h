/* Where arrays lie in global and shared memory, and what they hold at the start. */
#pragma once

#include "kernel/types.h"

/* Small addresses are left unused, so that a null pointer or a shared address faults. */
enum { GLOBAL_BASE = 32 << 20, PAGE_BYTES = 4096 };

typedef struct {
    const char *name;
    Span declared;
    Space space; /* global or shared; constant data counts as global */
    Type type;
    int64_t length;
    uint32_t address;
    const Expr *fill;
    const uint64_t *values; /* repeated to the length */
    int64_t value_count;
    const Expr *expect;
} Array;

typedef struct {
    LIST(Array) arrays; /* global ones in the order of their addresses */
    Names by_name;
    int64_t array_bytes;  /* of all global arrays */
    int64_t global_bytes; /* from GLOBAL_BASE, with the gaps between arrays */
    int64_t shared_bytes;
} Layout;

INLINE int64_t array_bytes(const Array *array) {
    return array->length * type_bytes(array->type);
}

/* Gives the array its address, and returns its index. */
int layout_add(Loader *loader, Layout *layout, Array array, int64_t alignment);
const Array *layout_find(const Layout *layout, Span name);
/* The array of that space that holds the address or lies closest to it; null if there is none. */
const Array *layout_nearest(const Layout *layout, Space space, int64_t address);
/* Writes the first values of elements `first` up to `end` into the array's zeroed bytes. */
bool array_fill(const Array *array, uint8_t *bytes, int64_t first, int64_t end, Error *error);
