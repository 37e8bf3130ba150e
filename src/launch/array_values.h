/* Reads the elements of an array in the GPU's memory, which `symbol` describes. */
#pragma once

#include "isa/kernel.h"

INLINE uint64_t array_element_bits(const Symbol *symbol, const uint8_t *bytes, int64_t index) {
    int size = type_bytes(symbol->type);
    return size == 4 ? load_bits(bytes + index * 4, 4) : load_bits(bytes + index * size, size);
}

/* The sum that adding the elements one after another gives, in double precision. */
double array_sum(const Symbol *symbol, const uint8_t *bytes);
