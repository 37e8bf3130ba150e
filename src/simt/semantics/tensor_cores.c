#include "simt/semantics/tensor_cores.h"

#include "simt/memory/gather_scatter.h"
#include "simt/semantics/fragments.h"

enum { MAX_TILES = MATRIX_LANES / TILE_ROWS };

/* Makes one access with a piece of `size` bytes in each of the first `count` lanes of `where`, and
 * finds the pieces in the host's memory. A store takes them from `stored`. Returns false after a
 * fault. */
static bool access_pieces(Warp *warp, const LoweredOp *op, LaneAddresses *where, int count,
                          ptrdiff_t size, const uint8_t *stored, Accesses *accesses) {
    where->space = op->instruction->modifiers.space;
    where->slice = 0;
    where->lanes = (uint32_t)first_bits(count);
    bool stores = op->effects & STORES;
    if (!gather_scatter_locate(warp, lane_access_begin(accesses, (int)size, stores), where))
        return false;
    for (int piece = 0; stores && piece < count; piece++)
        lane_access_write(warp, where->bytes[piece], stored + piece * size, size);
    lane_access_end(warp, accesses);
    return true;
}

/* A tile of 16-bit elements, or any other of which each lane holds one word. */
typedef uint16_t TileRow __attribute__((vector_size(TILE_ROW_BYTES), aligned(1), may_alias));
typedef struct {
    TileRow rows[TILE_ROWS];
} Tile;

#define EACH_ROW(row) _Pragma("GCC unroll 8") for (ptrdiff_t(row) = 0; (row) < TILE_ROWS; (row)++)

/* Three times, each row is interleaved with the row four below it. */
INLINE void tile_transpose(Tile *tile) {
#pragma GCC unroll 3
    for (int step = 0; step < 3; step++) {
        Tile old = *tile;
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < TILE_ROWS / 2; i++) {
            TileRow upper = old.rows[i], lower = old.rows[i + TILE_ROWS / 2];
            tile->rows[2 * i] = SHUFFLE(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11);
            tile->rows[2 * i + 1] = SHUFFLE(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15);
        }
    }
}

/* The pitch is in bytes. */
INLINE void tile_load(Tile *tile, const void *from, ptrdiff_t pitch, bool transposes) {
    EACH_ROW (row)
        tile->rows[row] = *(const TileRow *)((const uint8_t *)from + row * pitch);
    if (transposes)
        tile_transpose(tile);
}

/* The host stores two rows as quickly as one. */
INLINE void tile_write(const Tile *tile, const Warp *warp, VregPair result) {
    typedef uint64_t OneRow __attribute__((vector_size(TILE_ROW_BYTES)));
    typedef uint64_t TwoRows __attribute__((vector_size(2 * TILE_ROW_BYTES), may_alias));
    TwoRows *pairs = (TwoRows *)vreg_at(warp->files, result.low);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < TILE_ROWS / 2; i++) {
        OneRow upper = (OneRow)tile->rows[2 * i], lower = (OneRow)tile->rows[2 * i + 1];
        pairs[i] = (TwoRows){upper[0], upper[1], lower[0], lower[1]};
    }
    if (vreg_is_wide(result))
        *vreg_at(warp->files, result.high) = (VectorRegister){0};
}

/* `from` has `rows` × `columns` elements of `size` bytes. Both counts are multiples of 4. */
INLINE void transpose_elements(void *restrict to, const void *restrict from, ptrdiff_t rows,
                               ptrdiff_t columns, ptrdiff_t size) {
    for (ptrdiff_t row = 0; row < rows; row += 4)
        for (ptrdiff_t column = 0; column < columns; column++)
#pragma GCC unroll 4
            for (ptrdiff_t i = 0; i < 4; i++)
                memcpy((uint8_t *)to + (column * rows + row + i) * size,
                       (const uint8_t *)from + ((row + i) * columns + column) * size, size);
}

/* The parser lets no type of less than a byte be transposed. */
static void transpose(PackedMatrix *matrix, Type type, int rows, int columns) {
    PackedMatrix old;
    memcpy(old.bytes, matrix->bytes, (size_t)rows * columns * type_bytes(type));
    switch (type_bytes(type)) {
    case 1: transpose_elements(matrix, &old, rows, columns, 1); break;
    case 2: transpose_elements(matrix, &old, rows, columns, 2); break;
    case 4: transpose_elements(matrix, &old, rows, columns, 4); break;
    default: transpose_elements(matrix, &old, rows, columns, 8); break;
    }
}

/* How a matrix lies in memory: in lines, which are its rows or its columns, and each line in pieces
 * of up to 16 bytes. A lane moves one piece in each access. */
typedef struct {
    uint64_t start, stride; /* in bytes */
    bool by_rows;
    int lines, length; /* `length` counts the elements of a line */
    int piece_bytes, per_line;
} MatrixLayout;

INLINE MatrixLayout layout_of(const Warp *warp, const LoweredOp *op) {
    const Fragment *fragment = op->fragments;
    bool by_rows = (op->instruction->modifiers.layout == ROW_MAJOR) != (fragment->role == MATRIX_B);
    int bits = type_bits(fragment->type), length = by_rows ? fragment->columns : fragment->rows,
        line_bytes = length * bits / 8;
    return (MatrixLayout){
        .start = warp_read_lane(warp, op->sources[0], 0) + op->instruction->offset,
        .stride = (uint64_t)(uint32_t)warp_read_lane(warp, op->sources[1], 0) * bits / 8,
        .by_rows = by_rows,
        .lines = by_rows ? fragment->rows : fragment->columns,
        .length = length,
        .piece_bytes = MIN(line_bytes, TILE_ROW_BYTES),
        .per_line = MAX(line_bytes / TILE_ROW_BYTES, 1)};
}

/* The addresses of 32 pieces from `first` on. No line has more than 8 pieces, so each lane group
 * lies as far from the one before it. */
INLINE void find_pieces(const MatrixLayout *layout, int first, uint64_t *restrict addresses) {
    typedef uint64_t Quad __attribute__((vector_size(4 * sizeof(uint64_t)), aligned(1), may_alias));
    const int shift = lowest_bit(layout->per_line);
    const uint64_t step = (GROUP_LANES >> shift) * layout->stride;
#pragma GCC unroll 2
    for (int lane = 0; lane < GROUP_LANES; lane += 4) {
        Quad pieces = (Quad){0, 1, 2, 3} + (uint64_t)(first + lane),
             at = layout->start + (pieces >> shift) * layout->stride +
                  (pieces & (uint64_t)(layout->per_line - 1)) * TILE_ROW_BYTES;
#pragma GCC unroll 4
        for (int group = 0; group < MATRIX_LANES; group += GROUP_LANES, at += step)
            *(Quad *)&addresses[group + lane] = at;
    }
}

/* Moves a matrix of any type and at any address, by way of a packed copy. */
VECTORIZED static void move_packed(Warp *warp, const LoweredOp *op, Accesses *accesses) {
    const Fragment *fragment = op->fragments;
    MatrixLayout layout = layout_of(warp, op);
    ptrdiff_t size = layout.piece_bytes;
    PackedMatrix matrix;
    if (op->effects & STORES) {
        fragment_read(warp, fragment, op->sources + 2, &matrix);
        if (!layout.by_rows)
            transpose(&matrix, fragment->type, layout.length, layout.lines);
    }
    for (int first = 0, end = layout.lines * layout.per_line; first < end; first += MATRIX_LANES) {
        LaneAddresses where;
        int count = MIN(end - first, MATRIX_LANES);
        uint8_t *bytes = matrix.bytes + first * size;
        find_pieces(&layout, first, where.addresses);
        if (!access_pieces(warp, op, &where, count, size, bytes, accesses))
            return;
        for (int i = 0; i < count && (op->effects & LOADS); i++)
            if (size == TILE_ROW_BYTES)
                memcpy(bytes + i * size, where.bytes[i], TILE_ROW_BYTES);
            else
                memcpy(bytes + i * size, where.bytes[i], size);
    }
    if (op->effects & LOADS) {
        if (!layout.by_rows)
            transpose(&matrix, fragment->type, layout.lines, layout.length);
        fragment_write(warp, fragment, op->results, &matrix);
    }
}

/* Makes the accesses of a load whose addresses are known to be good. */
INLINE void describe_load(Warp *warp, const MatrixLayout *layout, StateSpace space,
                          Accesses *accesses) {
    for (int first = 0, end = layout->lines * layout->per_line; first < end;
         first += MATRIX_LANES) {
        int count = MIN(end - first, MATRIX_LANES), last = first + count - 1,
            shift = lowest_bit(layout->per_line);
        Access *access = lane_access_begin(accesses, TILE_ROW_BYTES, false);
        access->space = space;
        access->lanes = first_bits(count);
        access->lowest = layout->start + (first >> shift) * layout->stride;
        access->highest = layout->start + (last >> shift) * layout->stride +
                          (uint64_t)(layout->per_line - 1) * TILE_ROW_BYTES;
        find_pieces(layout, first, access->address);
        lane_access_end(warp, accesses);
    }
}

/* A product's loop moves on along k. Where k runs across the lines, the next matrix lies in lines
 * that the host's caches do not expect. */
INLINE void prefetch_next_lines(const MatrixLayout *layout, const MemoryRegion *region) {
    uint64_t next = layout->start + layout->lines * layout->stride;
    if (!layout->by_rows && region->allocation &&
        region_holds(region, next, (int64_t)(layout->lines * layout->stride)))
        for (int line = 0; line < layout->lines; line++)
            __builtin_prefetch(region_bytes(region, next + line * layout->stride, 0), 0, 2);
}

/* The commonest loads lie in one array, and their pieces are rows of tiles, which go straight to
 * their registers. Returns false, and does nothing, for any other load. */
VECTORIZED static bool load_tiles(Warp *warp, const LoweredOp *op, Accesses *accesses) {
    const Fragment *fragment = op->fragments;
    MatrixLayout layout = layout_of(warp, op);
    int bits = type_bits(fragment->type), bands = layout.lines / TILE_ROWS;
    ResolvedAddress target = address_resolve(warp, op->instruction->modifiers.space, layout.start);
    layout.start = target.address;
    if ((layout.by_rows ? fragment->per_tile * bits != 32 : bits != 16) ||
        (layout.start | layout.stride) % TILE_ROW_BYTES ||
        !gather_scatter_is_free(warp, &target.region, false) ||
        !region_holds(&target.region, layout.start,
                      (int64_t)((layout.lines - 1) * layout.stride) +
                          (int64_t)layout.per_line * TILE_ROW_BYTES))
        return false;
    /* The tiles of B are numbered row by row, and those of the other matrices column by column. */
    bool counts_along_lines = layout.by_rows == (fragment->role == MATRIX_B);
    const uint8_t *bytes = region_bytes(&target.region, layout.start, 0);
    for (ptrdiff_t band = 0, pitch = (ptrdiff_t)layout.stride; band < bands; band++)
        for (ptrdiff_t piece = 0; piece < layout.per_line; piece++) {
            Tile tile;
            tile_load(&tile, bytes + band * TILE_ROWS * pitch + piece * TILE_ROW_BYTES, pitch,
                      !layout.by_rows);
            for (ptrdiff_t i = counts_along_lines ? band * layout.per_line + piece
                                                  : piece * bands + band;
                 i < fragment->registers; i += fragment->distinct)
                tile_write(&tile, warp, op->results[i]);
        }
    prefetch_next_lines(&layout, &target.region);
    describe_load(warp, &layout, target.region.space, accesses);
    return true;
}

OP_HANDLER(tensor_load_store_fragment) {
    if ((op->effects & STORES) || !load_tiles(warp, op, accesses))
        move_packed(warp, op, accesses);
}

/* The matrices of ldmatrix, stmatrix and movmatrix are tiles, so each is one vector register. Each
 * of eight consecutive lanes gives the address of one row of a tile. */
VECTORIZED static void move_tiles(Warp *warp, const LoweredOp *op, Accesses *accesses) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    LaneAddresses where;
    where.slice = 0;
    gather_scatter_read_operand(warp, op->sources[0], op->instruction->offset, &where);
    Tile stored[MAX_TILES];
    for (int i = 0; i < modifiers->tiles && (op->effects & STORES); i++)
        tile_load(&stored[i], vreg_at(warp->files, op->sources[1 + i].low), TILE_ROW_BYTES,
                  modifiers->transposes);
    if (!access_pieces(warp, op, &where, modifiers->tiles * TILE_ROWS, TILE_ROW_BYTES,
                       (const uint8_t *)stored, accesses))
        return;
    for (ptrdiff_t i = 0; i < modifiers->tiles && (op->effects & LOADS); i++) {
        Tile tile;
        EACH_ROW (row)
            tile.rows[row] = *(const TileRow *)where.bytes[i * TILE_ROWS + row];
        if (modifiers->transposes)
            tile_transpose(&tile);
        tile_write(&tile, warp, op->results[i]);
    }
}

OP_HANDLER(tensor_load_store_tiles) {
    move_tiles(warp, op, accesses);
}

OP_HANDLER(tensor_movmatrix) {
    Tile tile;
    tile_load(&tile, vreg_at(warp->files, op->sources[0].low), TILE_ROW_BYTES, true);
    tile_write(&tile, warp, op->results[0]);
}
