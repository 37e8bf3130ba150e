#include "simt/semantics/tensor_cores.h"

#include "simt/memory/gather_scatter.h"
#include "simt/semantics/floating_point_inline.h"
#include "simt/semantics/fragments.h"

#ifdef HAVE_TARGET_CLONES
#include <immintrin.h>
#endif

/* Matrix products. The PTX ISA leaves the order and the rounding of the sums open. Here they are in
 * double precision, which holds every sum of integers exactly, and are rounded once. */

INLINE ptrdiff_t element_count(const Fragment *fragment) {
    return (ptrdiff_t)fragment->products * fragment->rows * fragment->columns;
}

/* Every matrix has a multiple of 32 elements, and a loop with a constant count vectorizes whole. */
#define EACH_ELEMENT(i, fragment)                                                                  \
    for (ptrdiff_t first = 0, end = element_count(fragment); first < end; first += MATRIX_LANES)   \
        for (ptrdiff_t n = 0, (i) = first; n < MATRIX_LANES; n++, (i)++)

/* Unpacks integers of up to a byte. */
INLINE void unpack_integers(const Fragment *fragment, const PackedMatrix *restrict matrix, int bits,
                            double *restrict values) {
    int32_t sign = is_signed(fragment->type) << (bits - 1), mask = (1 << bits) - 1;
    ptrdiff_t per_byte = 8 / bits, bytes = element_count(fragment) / per_byte;
    for (ptrdiff_t i = 0; i < bytes; i++)
#pragma GCC unroll 8
        for (int part = 0; part < per_byte; part++)
            values[i * per_byte + part] = ((matrix->bytes[i] >> part * bits & mask) ^ sign) - sign;
}

#ifdef HAVE_TARGET_CLONES
/* Every processor with AVX2 converts f16 in one instruction, but compilers do not find it. */
__attribute__((target("avx2,f16c"))) static void
unpack_with_f16c(const Fragment *fragment, const PackedMatrix *matrix, double *values) {
#pragma GCC unroll 4
    for (ptrdiff_t i = 0, end = element_count(fragment); i < end; i += 8) {
        __m256 floats = _mm256_cvtph_ps(_mm_load_si128((const __m128i *)&matrix->halves[i]));
        _mm256_storeu_pd(values + i, _mm256_cvtps_pd(_mm256_castps256_ps128(floats)));
        _mm256_storeu_pd(values + i + 4, _mm256_cvtps_pd(_mm256_extractf128_ps(floats, 1)));
    }
}
#endif

VECTORIZED static void unpack(const Fragment *fragment, const PackedMatrix *restrict matrix,
                              double *restrict values) {
#ifdef HAVE_TARGET_CLONES
    if (fragment->type == F16 && __builtin_cpu_supports("avx2")) {
        unpack_with_f16c(fragment, matrix, values);
        return;
    }
#endif
#define UNPACK(value)                                                                              \
    EACH_ELEMENT (i, fragment)                                                                     \
    values[i] = (value)
    switch (fragment->type) {
    case F16: UNPACK(narrow_to_float(F16, matrix->halves[i])); break;
    case BF16: UNPACK(narrow_to_float(BF16, matrix->halves[i])); break;
    case TF32: UNPACK(narrow_to_float(TF32, matrix->words[i])); break;
    case F32: UNPACK(as_f32(matrix->words[i])); break;
    case F64: UNPACK(matrix->doubles[i]); break;
    case S32: UNPACK((int32_t)matrix->words[i]); break;
    case B1: unpack_integers(fragment, matrix, 1, values); break;
    case U4:
    case S4: unpack_integers(fragment, matrix, 4, values); break;
    default: unpack_integers(fragment, matrix, 8, values); break;
    }
}

/* Adding 1.5 × 2^52 leaves an integer's lower bits in those of the double. */
INLINE uint32_t integer_result(double sum, bool saturates) {
    return (uint32_t)f64_bits((saturates ? CLAMP(sum, INT32_MIN, INT32_MAX) : sum) + 0x1.8p52);
}

VECTORIZED static void pack(const Fragment *fragment, const double *restrict sums, bool saturates,
                            PackedMatrix *restrict matrix) {
#define PACK(field, value)                                                                         \
    EACH_ELEMENT (i, fragment)                                                                     \
    matrix->field[i] = (value)
    switch (fragment->type) {
    case F16: PACK(halves, narrow_from_float(F16, round_to_odd(sums[i], 0), ROUND_NEAREST)); break;
    case F32: PACK(words, result_f32((Modifiers){0}, (float)sums[i])); break;
    case F64: PACK(doubles, as_f64(result_f64((Modifiers){0}, sums[i], 0))); break;
    default: PACK(words, integer_result(sums[i], saturates)); break;
    }
}

/* The sums of a block of D stay in the host's SIMD registers while k runs. */
enum { BLOCK_ROWS = 4, BLOCK_COLUMNS = 8, GROUP_DOUBLES = sizeof(LaneGroup) / sizeof(double) };

/* `differs` counts the bits that differ, in place of multiplying. */
INLINE void multiply_block(bool differs, MatrixShape shape, const double *restrict a,
                           const double *restrict b, double *restrict c) {
#define EACH_GROUP                                                                                 \
    _Pragma("GCC unroll 4") for (ptrdiff_t row = 0; row < BLOCK_ROWS; row++) _Pragma(              \
        "GCC unroll 2") for (ptrdiff_t first = 0; first < BLOCK_COLUMNS; first += GROUP_DOUBLES)
    double sums[BLOCK_ROWS][BLOCK_COLUMNS];
    EACH_GROUP {
        *(LaneGroup *)&sums[row][first] = *(LaneGroup *)&c[row * shape.n + first];
    }
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < shape.k; k++, a++, b += shape.n) {
        EACH_GROUP {
            double factor = a[row * shape.k], *group = &sums[row][first];
#pragma GCC unroll 1
            for (int i = 0; i < GROUP_DOUBLES; i++)
                group[i] = differs ? group[i] + fabs(factor - b[first + i])
                                   : fused_f64(factor, b[first + i], group[i]);
        }
    }
    EACH_GROUP {
        *(LaneGroup *)&c[row * shape.n + first] = *(LaneGroup *)&sums[row][first];
    }
}

/* Transposes 4 × 4 doubles, each of which is two words of a lane group. The pitches count doubles.
 */
INLINE void transpose_block(double *to, ptrdiff_t to_pitch, const double *from, ptrdiff_t pitch) {
    LaneGroup pairs[2][2];
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        LaneGroup upper = *(const LaneGroup *)(from + 2 * i * pitch),
                  lower = *(const LaneGroup *)(from + (2 * i + 1) * pitch);
        pairs[0][i] = SHUFFLE(upper, lower, 0, 1, 8, 9, 4, 5, 12, 13);
        pairs[1][i] = SHUFFLE(upper, lower, 2, 3, 10, 11, 6, 7, 14, 15);
    }
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        *(LaneGroup *)(to + i * to_pitch) =
            SHUFFLE(pairs[i][0], pairs[i][1], 0, 1, 2, 3, 8, 9, 10, 11);
        *(LaneGroup *)(to + (i + 2) * to_pitch) =
            SHUFFLE(pairs[i][0], pairs[i][1], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Adds A × B to C. Each sum takes its terms in the order of k. */
VECTORIZED_FMA static void multiply(const Modifiers *modifiers, const double *a,
                                    const double *transposed_b, double *c) {
    MatrixShape shape = SHAPES[modifiers->shape];
    _Alignas(CACHE_LINE) double b[MAX_MATRIX_ELEMENTS];
    for (ptrdiff_t n = 0; n < shape.n; n += 4)
        for (ptrdiff_t k = 0; k < shape.k; k += 4)
            transpose_block(b + k * shape.n + n, shape.n, transposed_b + n * shape.k + k, shape.k);
    for (ptrdiff_t row = 0; row < shape.m; row += BLOCK_ROWS) {
        for (ptrdiff_t column = 0; column < shape.n; column += BLOCK_COLUMNS) {
            const double *rows = a + row * shape.k;
            double *block = c + row * shape.n + column;
            if (modifiers->combine == REDUCE_XOR)
                multiply_block(true, shape, rows, b + column, block);
            else
                multiply_block(false, shape, rows, b + column, block);
        }
    }
}

OP_HANDLER(tensor_mma) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    _Alignas(CACHE_LINE) double values[MATRIX_D][MAX_MATRIX_ELEMENTS];
    PackedMatrix matrix;
    const VregPair *registers = op->sources;
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        const Fragment fragment = op->fragments[role];
        fragment_read(warp, &fragment, registers, &matrix);
        unpack(&fragment, &matrix, values[role]);
        registers += fragment.registers;
    }
    MatrixShape shape = SHAPES[modifiers->shape];
    const Fragment result = op->fragments[MATRIX_D];
    for (ptrdiff_t i = 0; i < result.products; i++)
        multiply(modifiers, values[MATRIX_A] + i * shape.m * shape.k,
                 values[MATRIX_B] + i * shape.n * shape.k,
                 values[MATRIX_C] + i * shape.m * shape.n);
    pack(&result, values[MATRIX_C], modifiers->satfinite, &matrix);
    fragment_write(warp, &result, op->results, &matrix);
}

/* Loads and stores */

/* Moves `count` pieces of `size` bytes between `bytes` and the addresses, as one access with a
 * piece in each lane. Returns false after a fault. */
static bool move_pieces(Warp *warp, const LoweredOp *op, const uint64_t *addresses, int count,
                        ptrdiff_t size, uint8_t *bytes, Accesses *accesses) {
    LaneAddresses where;
    where.space = op->instruction->modifiers.space;
    where.slice = 0;
    where.lanes = (uint32_t)first_bits(count);
    memcpy(where.addresses, addresses, count * sizeof *addresses);
    bool stores = op->effects & STORES;
    if (!gather_scatter_locate(warp, lane_access_begin(accesses, (int)size, stores), &where))
        return false;
    if (stores)
        for (int piece = 0; piece < count; piece++)
            lane_access_write(warp, where.bytes[piece], bytes + piece * size, size);
    else if (size == TILE_ROW_BYTES)
        for (int piece = 0; piece < count; piece++)
            memcpy(bytes + piece * size, where.bytes[piece], TILE_ROW_BYTES);
    else
        for (int piece = 0; piece < count; piece++)
            memcpy(bytes + piece * size, where.bytes[piece], size);
    lane_access_end(warp, accesses);
    return true;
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

/* Transposes 8 × 8 halves. Three times, each row is interleaved with the row four below it. */
INLINE void transpose_tile(uint16_t *to, ptrdiff_t to_pitch, const uint16_t *from,
                           ptrdiff_t pitch) {
    typedef uint16_t TileRow __attribute__((vector_size(TILE_ROW_BYTES), aligned(1), may_alias));
    TileRow rows[4][TILE_ROWS];
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++)
        rows[0][i] = *(const TileRow *)(from + i * pitch);
#pragma GCC unroll 3
    for (int step = 0; step < 3; step++)
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < TILE_ROWS / 2; i++) {
            TileRow upper = rows[step][i], lower = rows[step][i + TILE_ROWS / 2];
            rows[step + 1][2 * i] = SHUFFLE(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11);
            rows[step + 1][2 * i + 1] = SHUFFLE(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15);
        }
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++)
        *(TileRow *)(to + i * to_pitch) = rows[3][i];
}

static void transpose_halves(void *to, const void *from, ptrdiff_t rows, ptrdiff_t columns) {
    for (ptrdiff_t row = 0; row < rows; row += TILE_ROWS)
        for (ptrdiff_t column = 0; column < columns; column += TILE_ROWS)
            transpose_tile((uint16_t *)to + column * rows + row, rows,
                           (const uint16_t *)from + row * columns + column, columns);
}

/* The parser lets no type of less than a byte be transposed. */
static void transpose(PackedMatrix *matrix, Type type, int rows, int columns) {
    PackedMatrix old;
    memcpy(old.bytes, matrix->bytes, (size_t)rows * columns * type_bytes(type));
    switch (type_bytes(type)) {
    case 1: transpose_elements(matrix, &old, rows, columns, 1); break;
    case 2: transpose_halves(matrix, &old, rows, columns); break;
    case 4: transpose_elements(matrix, &old, rows, columns, 4); break;
    default: transpose_elements(matrix, &old, rows, columns, 8); break;
    }
}

enum { MAX_PIECES = 2 * MATRIX_LANES };

OP_HANDLER(tensor_load_store_fragment) {
    const Instruction *move = op->instruction;
    const Fragment fragment = op->fragments[0];
    bool by_rows = (move->modifiers.layout == ROW_MAJOR) != (fragment.role == MATRIX_B);
    int bits = type_bits(fragment.type), lines = by_rows ? fragment.rows : fragment.columns,
        length = by_rows ? fragment.columns : fragment.rows, line_bytes = length * bits / 8,
        size = MIN(line_bytes, TILE_ROW_BYTES), per_line = MAX(line_bytes / TILE_ROW_BYTES, 1),
        pieces = lines * per_line;
    uint64_t start = warp_read_lane(warp, op->sources[0], 0) + move->offset,
             stride = (uint64_t)(uint32_t)warp_read_lane(warp, op->sources[1], 0) * bits / 8,
             addresses[MAX_PIECES];
    for (int first = 0; first < per_line; first++) {
        uint64_t address = start + (uint64_t)first * size;
#pragma GCC unroll 8
        for (int piece = first; piece < pieces; piece += per_line, address += stride)
            addresses[piece] = address;
    }
    PackedMatrix matrix;
    if (op->effects & STORES) {
        fragment_read(warp, &fragment, op->sources + 2, &matrix);
        if (!by_rows)
            transpose(&matrix, fragment.type, length, lines);
    }
    for (int first = 0; first < pieces; first += MATRIX_LANES)
        if (!move_pieces(warp, op, addresses + first, MIN(pieces - first, MATRIX_LANES), size,
                         matrix.bytes + (ptrdiff_t)first * size, accesses))
            return;
    if (op->effects & LOADS) {
        if (!by_rows)
            transpose(&matrix, fragment.type, lines, length);
        fragment_write(warp, &fragment, op->results, &matrix);
    }
}

/* The matrices of ldmatrix, stmatrix and movmatrix are tiles, so each is one vector register. */

enum { MAX_TILES = MATRIX_LANES / TILE_ROWS };

static void read_tile(const Warp *warp, VregPair source, bool transposes, VectorRegister *tile) {
    if (transposes)
        transpose_halves(tile, vreg_at(warp->files, source.low), TILE_ROWS, TILE_ROWS);
    else
        *tile = *vreg_at(warp->files, source.low);
}

static void write_tile(const Warp *warp, VregPair result, bool transposes,
                       const VectorRegister *tile) {
    if (transposes)
        transpose_halves(vreg_at(warp->files, result.low), tile, TILE_ROWS, TILE_ROWS);
    else
        *vreg_at(warp->files, result.low) = *tile;
    if (vreg_is_wide(result))
        *vreg_at(warp->files, result.high) = (VectorRegister){0};
}

/* Each of eight consecutive lanes gives the address of one row of a tile. */
OP_HANDLER(tensor_load_store_tiles) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    uint64_t addresses[MATRIX_LANES];
    VectorRegister tiles[MAX_TILES];
    for (int lane = 0; lane < MATRIX_LANES; lane++)
        addresses[lane] = warp_read_lane(warp, op->sources[0], lane) + op->instruction->offset;
    for (int i = 0; i < modifiers->tiles && (op->effects & STORES); i++)
        read_tile(warp, op->sources[1 + i], modifiers->transposes, &tiles[i]);
    if (!move_pieces(warp, op, addresses, modifiers->tiles * TILE_ROWS, TILE_ROW_BYTES,
                     (uint8_t *)tiles, accesses))
        return;
    for (int i = 0; i < modifiers->tiles && (op->effects & LOADS); i++)
        write_tile(warp, op->results[i], modifiers->transposes, &tiles[i]);
}

OP_HANDLER(tensor_movmatrix) {
    VectorRegister tile;
    read_tile(warp, op->sources[0], true, &tile);
    write_tile(warp, op->results[0], false, &tile);
}
