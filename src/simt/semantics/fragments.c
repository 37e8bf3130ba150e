/* A vector register's 32 words are a whole tile, row by row. Where a lane's share of a tile has
 * several words, the tile interleaves as many vector registers. So no element needs a place of its
 * own worked out. */
#include "simt/semantics/fragments.h"

enum { MAX_VREGS = MAX_MATRIX_BYTES / sizeof(VectorRegister), MAX_TILE_VREGS = 4 };

typedef enum { TO_MATRIX, TO_VREGS } Direction;

INLINE void copy(Direction direction, void *in_vregs, void *in_matrix, size_t size) {
    void *to = direction == TO_MATRIX ? in_matrix : in_vregs,
         *from = direction == TO_MATRIX ? in_vregs : in_matrix;
    if (size == sizeof(LaneGroup))
        *(LaneGroup *)to = *(LaneGroup *)from;
    else
        memcpy(to, from, size);
}

INLINE void interleave(Direction direction, VectorRegister *const *vregs, ptrdiff_t count,
                       uint32_t *tile) {
    INDEPENDENT_LANES for (int lane = 0; lane < VREG_LANES; lane++) {
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            if (direction == TO_MATRIX)
                tile[lane * count + i] = vregs[i]->lane[lane];
            else
                vregs[i]->lane[lane] = tile[lane * count + i];
        }
    }
}

/* The tile takes `count` vector registers, and `pitch` is the bytes of a row of the matrix. */
INLINE void copy_tile(Direction direction, VectorRegister *const *vregs, ptrdiff_t count,
                      uint8_t *corner, ptrdiff_t pitch) {
    uint32_t woven[VREG_LANES * MAX_TILE_VREGS], *tile = count > 1 ? woven : vregs[0]->lane;
    if (count > 1 && direction == TO_MATRIX)
        interleave(direction, vregs, count, tile);
    ptrdiff_t row_bytes = count * TILE_ROW_BYTES;
#pragma GCC unroll 8
    for (int row = 0; row < TILE_ROWS; row++)
        copy(direction, (uint8_t *)tile + row * row_bytes, corner + row * pitch, row_bytes);
    if (count > 1 && direction == TO_VREGS)
        interleave(direction, vregs, count, tile);
}

/* The tiles of B are numbered row by row, and those of the other matrices column by column. */
INLINE void copy_tiles(Direction direction, const Fragment *fragment, VectorRegister *const *vregs,
                       ptrdiff_t count, uint8_t *matrix) {
    ptrdiff_t pitch = fragment->columns * type_bits(fragment->type) / 8,
              down = fragment->rows / TILE_ROWS, across = pitch / (count * TILE_ROW_BYTES);
    for (ptrdiff_t y = 0; y < down; y++)
        for (ptrdiff_t x = 0; x < across; x++)
            copy_tile(direction,
                      vregs + count * (fragment->role == MATRIX_B ? y * across + x : x * down + y),
                      count, matrix + y * TILE_ROWS * pitch + x * count * TILE_ROW_BYTES, pitch);
}

/* Each size is a constant in a call of its own, so that its loops unroll and vectorize. */
INLINE void copy_matrix(Direction direction, const Warp *warp, const Fragment *fragment,
                        const VregPair *registers, uint8_t *matrix) {
    VectorRegister *vregs[MAX_VREGS], **next = vregs, dropped;
    for (int i = 0; i < fragment->distinct; i++) {
        *next++ = vreg_at(warp->files, registers[i].low);
        if (fragment->type == F64)
            *next++ = direction == TO_MATRIX || vreg_is_wide(registers[i])
                          ? vreg_at(warp->files, registers[i].high)
                          : &dropped;
    }
    int share = fragment->per_tile * type_bits(fragment->type);
    if (share == 32)
        copy_tiles(direction, fragment, vregs, 1, matrix);
    else if (share == 64)
        copy_tiles(direction, fragment, vregs, 2, matrix);
    else
        copy_tiles(direction, fragment, vregs, MAX_TILE_VREGS, matrix);
}

/* This is static because clang cannot call a function with clones from another file. */
VECTORIZED static void copy_fragment(Direction direction, const Warp *warp,
                                     const Fragment *fragment, const VregPair *registers,
                                     uint8_t *matrix) {
    if (direction == TO_MATRIX) {
        copy_matrix(TO_MATRIX, warp, fragment, registers, matrix);
        return;
    }
    copy_matrix(TO_VREGS, warp, fragment, registers, matrix);
    for (int i = fragment->distinct; i < fragment->registers; i++)
        vreg_write(vreg_at(warp->files, registers[i].low),
                   vreg_at(warp->files, registers[i - fragment->distinct].low), UINT32_MAX);
}

void fragment_read(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                   PackedMatrix *matrix) {
    copy_fragment(TO_MATRIX, warp, fragment, registers, matrix->bytes);
}

void fragment_write(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                    const PackedMatrix *matrix) {
    copy_fragment(TO_VREGS, warp, fragment, registers, (uint8_t *)matrix->bytes);
    for (int i = 0; i < fragment->registers && fragment->type != F64; i++)
        if (vreg_is_wide(registers[i]))
            *vreg_at(warp->files, registers[i].high) = (VectorRegister){0};
}
