/* Moves a matrix between the registers of a warp and a packed array. isa/matrices.h says which lane
 * holds which element. */
#pragma once

#include "isa/matrices.h"
#include "simt/warp.h"

/* The largest matrix is 16 × 16 of f64. */
enum { MAX_MATRIX_BYTES = 16 * 16 * 8 };

/* A matrix row by row, with its elements as close together as they lie in memory. */
typedef union {
    _Alignas(CACHE_LINE) uint8_t bytes[MAX_MATRIX_BYTES];
    uint16_t halves[MAX_MATRIX_BYTES / 2];
    uint32_t words[MAX_MATRIX_BYTES / 4];
    double doubles[MAX_MATRIX_BYTES / 8];
} PackedMatrix;

void fragment_read(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                   PackedMatrix *matrix);
void fragment_write(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                    const PackedMatrix *matrix);
