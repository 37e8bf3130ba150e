/* D = A × B + C, computed in the layout that the registers already have (isa/matrices.h).
 *
 * A plane is one element from each of the 32 lanes. A plane of A is 8 rows with 4 values of k, and
 * a plane of B is 8 columns with the same 4 values. For f16, register 0 of A gives two planes:
 *
 *     lower halves: rows 0 to 7, k = 0, 2, 4, 6        upper halves: rows 0 to 7, k = 1, 3, 5, 7
 *
 * So a tile of A × B is a sum of products of planes, whatever the type. That tile is two planes
 * too, one of its even columns and one of its odd columns, just as in C and D.
 *
 * The PTX ISA asks for at least single precision, and leaves the order of the sums open. Here the
 * products are summed as floats, plane by plane, and C is added last. A float holds every such sum
 * of integers exactly, since the largest is 32 × 255 × 255. */
#include "simt/semantics/matrix_products.h"

#include "isa/matrices.h"
#include "simt/semantics/floating_point_inline.h"

#ifdef HAVE_TARGET_CLONES
#include <immintrin.h>
#endif

enum {
    PLANE_DEPTH = MATRIX_LANES / TILE_ROWS, /* the values of k in a plane */
    MAX_FACTOR_PLANES = 16 * 256 / MATRIX_LANES,
    MAX_SUM_PLANES = 16 * 16 / MATRIX_LANES,
    GROUPS = MATRIX_LANES / GROUP_LANES,
};

typedef union {
    _Alignas(CACHE_LINE) float lane[MATRIX_LANES];
    uint32_t bits[MATRIX_LANES];
    LaneGroup groups[GROUPS];
} Plane;

#ifdef HAVE_TARGET_CLONES
/* Every processor with AVX2 converts f16 in one instruction, but compilers do not find it. */
__attribute__((target("avx2,f16c"))) static void unpack_with_f16c(const uint32_t *words,
                                                                  Plane *planes) {
    const __m128i lower_first = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15),
                  *rows = (const __m128i *)words;
#pragma GCC unroll 4
    for (int lane = 0; lane < MATRIX_LANES; lane += GROUP_LANES, rows += 2) {
        __m128i one = _mm_shuffle_epi8(rows[0], lower_first),
                other = _mm_shuffle_epi8(rows[1], lower_first);
        _mm256_store_ps(&planes[0].lane[lane], _mm256_cvtph_ps(_mm_unpacklo_epi64(one, other)));
        _mm256_store_ps(&planes[1].lane[lane], _mm256_cvtph_ps(_mm_unpackhi_epi64(one, other)));
    }
}
#endif

INLINE void unpack_floats(Type type, const uint32_t *words, Plane *planes) {
    EACH_LANE (lane)
        planes[0].lane[lane] =
            narrow_to_float(type, type == TF32 ? words[lane] : words[lane] & UINT16_MAX);
    if (type != TF32)
        EACH_LANE (lane)
            planes[1].lane[lane] = narrow_to_float(type, words[lane] >> 16);
}

/* Makes a plane of floats from each element of a register of A or B, or of an f16 C. */
INLINE void unpack_register(Type type, const uint32_t *words, Plane *planes) {
#ifdef HAVE_TARGET_CLONES
    if (type == F16 && __builtin_cpu_supports("avx2")) {
        unpack_with_f16c(words, planes);
        return;
    }
#endif
    switch (type) {
    case F16: unpack_floats(F16, words, planes); return;
    case BF16: unpack_floats(BF16, words, planes); return;
    case TF32: unpack_floats(TF32, words, planes); return;
    default: break;
    }
    int bits = type_bits(type);
    int32_t sign = is_signed(type) << (bits - 1), mask = (1 << bits) - 1;
    for (int shift = 0; shift < 32; shift += bits, planes++)
        EACH_LANE (lane)
            planes->lane[lane] = (float)((((int32_t)(words[lane] >> shift) & mask) ^ sign) - sign);
}

/* The planes of each 8 rows of A, or of each 8 columns of B, come together. */
INLINE void unpack_factor(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                          Plane *planes) {
    int runs = fragment->role == MATRIX_A ? fragment->rows / TILE_ROWS : 1;
    for (int first = 0; first < runs; first++)
        for (int i = first; i < fragment->distinct; i += runs, planes += fragment->per_register)
            unpack_register(fragment->type, vreg_at(warp->files, registers[i].low)->lane, planes);
}

/* Makes each lane group of a plane of B one value of k, with the even columns before the odd. */
INLINE void transpose_plane(Plane *plane) {
    LaneGroup pairs[2][2];
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        LaneGroup one = plane->groups[2 * i], other = plane->groups[2 * i + 1];
        pairs[0][i] = SHUFFLE(one, other, 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[1][i] = SHUFFLE(one, other, 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        plane->groups[2 * i] = SHUFFLE(pairs[i][0], pairs[i][1], 0, 1, 8, 9, 4, 5, 12, 13);
        plane->groups[2 * i + 1] = SHUFFLE(pairs[i][0], pairs[i][1], 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

/* Sums the products of `count` planes of A and as many transposed planes of B. Each row of the tile
 * stays in a SIMD register of the host. `differs` counts the bits that differ, in place of
 * multiplying. */
INLINE void multiply_planes(bool differs, const Plane *a, const Plane *b, int count, Plane *tile) {
    typedef union {
        float column[GROUP_LANES];
        LaneGroup group;
    } Row;
    Row rows[TILE_ROWS];
    /* Only -0 changes nothing that it is added to. */
#pragma GCC unroll 8
    for (int row = 0; row < TILE_ROWS; row++)
        rows[row].group = (LaneGroup){0} + f32_bits(-0.0F);
    for (const Plane *end = a + count; a < end; a++, b++) {
#pragma GCC unroll 4
        for (ptrdiff_t k = 0; k < PLANE_DEPTH; k++)
#pragma GCC unroll 8
            for (int row = 0; row < TILE_ROWS; row++) {
                const float factor = a->lane[row * PLANE_DEPTH + k],
                            *line = &b->lane[k * GROUP_LANES];
                float *sums = rows[row].column;
#pragma GCC unroll 1
                for (int i = 0; i < GROUP_LANES; i++)
                    sums[i] = differs ? sums[i] + fabsf(factor - line[i])
                                      : fused_f32(factor, line[i], sums[i]);
            }
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < GROUPS; i++) {
        LaneGroup upper = rows[2 * i].group, lower = rows[2 * i + 1].group;
        tile[0].groups[i] = SHUFFLE(upper, lower, 0, 1, 2, 3, 8, 9, 10, 11);
        tile[1].groups[i] = SHUFFLE(upper, lower, 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* The tiles of the product are numbered column by column. */
VECTORIZED_FMA static void multiply(MatrixShape shape, bool differs, const Plane *a, Plane *b,
                                    Plane *sums) {
    ptrdiff_t count = shape.k / PLANE_DEPTH;
    for (int x = 0; x < shape.n / TILE_ROWS; x++, b += count) {
        for (int i = 0; i < count; i++)
            transpose_plane(&b[i]);
        for (int y = 0; y < shape.m / TILE_ROWS; y++, sums += 2) {
            if (differs)
                multiply_planes(true, a + y * count, b, (int)count, sums);
            else
                multiply_planes(false, a + y * count, b, (int)count, sums);
        }
    }
}

/* Volta's mma.m8n8k4 computes four products. The quad pair of lanes 4q to 4q + 3 and the lanes 16
 * above them works on product q. The lower quad holds the first four rows of A or columns of B, and
 * the upper quad the last four. Returns where a lane's element lies among the planes of the four
 * products, which follow one another. */
INLINE int quad_pair_place(const Fragment *fragment, int lane, int element) {
    int own = lane % 4, upper = lane / 16 * 4, row = own + upper, column = element,
        product = lane % 16 / 4;
    if (fragment->is_across) {
        row = element + upper;
        column = own;
    } else if (fragment->type == F32) {
        row = (lane & 1) + (element & 2) + upper;
        column = (element & 4) + (lane & 2) + (element & 1);
    }
    return fragment->role < MATRIX_C
               ? product * MATRIX_LANES + row * PLANE_DEPTH + column
               : (2 * product + column % 2) * MATRIX_LANES + row * PLANE_DEPTH + column / 2;
}

/* Moves the elements from the lanes of the quad pairs to their products, or back. */
INLINE void arrange_quad_pairs(const Fragment *fragment, Plane *planes, bool goes_back) {
    Plane old[MAX_SUM_PLANES];
    int count = fragment->distinct * fragment->per_register;
    memcpy(old, planes, count * sizeof *planes);
    for (int element = 0; element < count; element++)
        for (int lane = 0; lane < MATRIX_LANES; lane++) {
            unsigned place = (unsigned)quad_pair_place(fragment, lane, element);
            if (goes_back)
                planes[element].bits[lane] = old[place / MATRIX_LANES].bits[place % MATRIX_LANES];
            else
                planes[place / MATRIX_LANES].bits[place % MATRIX_LANES] = old[element].bits[lane];
        }
}

/* The layout of Volta's sums depends on their type, so C is moved if D's type differs. */
static void multiply_quad_pairs(const Fragment *fragments, Plane *a, Plane *b, Plane *c,
                                Plane *sums) {
    arrange_quad_pairs(&fragments[MATRIX_A], a, false);
    arrange_quad_pairs(&fragments[MATRIX_B], b, false);
    for (ptrdiff_t i = 0; i < fragments->products; i++)
        multiply(SHAPES[SHAPE_8_8_4], false, a + i, b + i, sums + 2 * i);
    arrange_quad_pairs(&fragments[MATRIX_D], sums, true);
    if (fragments[MATRIX_C].type != fragments[MATRIX_D].type) {
        arrange_quad_pairs(&fragments[MATRIX_C], c, false);
        arrange_quad_pairs(&fragments[MATRIX_D], c, true);
    }
}

INLINE uint32_t add_integers(uint32_t c, uint32_t term, bool saturates) {
    uint32_t sum = c + term, overflows = (sum ^ c) & (sum ^ term) & (uint32_t)saturates << 31;
    return overflows ? (uint32_t)INT32_MAX + (c >> 31) : sum;
}

INLINE uint32_t add_halves(float c, float term) {
    return narrow_from_float(F16, c + term, ROUND_NEAREST);
}

INLINE void write_sums(const Warp *warp, const LoweredOp *op, const Plane *c, const Plane *sums) {
    const Fragment *result = &op->fragments[MATRIX_D];
    bool saturates = op->instruction->modifiers.satfinite;
    for (int i = 0; i < result->registers;
         i++, c += result->per_register, sums += result->per_register) {
        uint32_t *words = vreg_at(warp->files, op->results[i].low)->lane;
        if (result->type == F32)
            EACH_LANE (lane)
                words[lane] =
                    (uint32_t)result_f32((Modifiers){0}, c->lane[lane] + sums->lane[lane]);
        else if (result->type == F16)
            EACH_LANE (lane)
                words[lane] = add_halves(c[0].lane[lane], sums[0].lane[lane]) |
                              add_halves(c[1].lane[lane], sums[1].lane[lane]) << 16;
        else
            EACH_LANE (lane)
                words[lane] =
                    add_integers(c->bits[lane], (uint32_t)(int32_t)sums->lane[lane], saturates);
        if (vreg_is_wide(op->results[i]))
            *vreg_at(warp->files, op->results[i].high) = (VectorRegister){0};
    }
}

VECTORIZED static void product_in_floats(const Warp *warp, const LoweredOp *op) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    const Fragment *fragments = op->fragments;
    const VregPair *of_b = op->sources + fragments[MATRIX_A].registers,
                   *of_c = of_b + fragments[MATRIX_B].registers;
    Plane a[MAX_FACTOR_PLANES], b[MAX_FACTOR_PLANES], c[MAX_SUM_PLANES], sums[MAX_SUM_PLANES];
    unpack_factor(warp, &fragments[MATRIX_A], op->sources, a);
    unpack_factor(warp, &fragments[MATRIX_B], of_b, b);
    for (ptrdiff_t i = 0; i < fragments[MATRIX_C].registers; i++) {
        const uint32_t *words = vreg_at(warp->files, of_c[i].low)->lane;
        if (fragments[MATRIX_C].type == F16)
            unpack_register(F16, words, &c[2 * i]);
        else
#pragma GCC unroll 4
            for (int group = 0; group < GROUPS; group++)
                c[i].groups[group] = ((const LaneGroup *)words)[group];
    }
    if (fragments->products > 1)
        multiply_quad_pairs(fragments, a, b, c, sums);
    else
        multiply(SHAPES[modifiers->shape], modifiers->combine == REDUCE_XOR, a, b, sums);
    write_sums(warp, op, c, sums);
}

/* In f64 a register is one plane. Each sum starts with C, and takes its terms in the order of k. */

enum { MAX_DOUBLE_SUMS = 4 };

INLINE void read_doubles(const Warp *warp, VregPair storage, double *values) {
    const uint32_t *lows = vreg_at(warp->files, storage.low)->lane,
                   *highs = vreg_at(warp->files, storage.high)->lane;
    EACH_LANE (lane)
        values[lane] = as_f64(lows[lane] | (uint64_t)highs[lane] << 32);
}

INLINE void write_doubles(const Warp *warp, VregPair storage, const double *values) {
    VectorRegister dropped;
    uint32_t *lows = vreg_at(warp->files, storage.low)->lane,
             *highs = (vreg_is_wide(storage) ? vreg_at(warp->files, storage.high) : &dropped)->lane;
    EACH_LANE (lane) {
        uint64_t bits = result_f64((Modifiers){0}, values[lane], 0);
        lows[lane] = (uint32_t)bits;
        highs[lane] = (uint32_t)(bits >> 32);
    }
}

/* `b` starts at the first of the tile's even columns, or of its odd ones. */
INLINE void multiply_doubles(const double *restrict a, const double *restrict b,
                             double *restrict sums) {
    double lines[PLANE_DEPTH][PLANE_DEPTH];
#pragma GCC unroll 16
    for (int i = 0; i < PLANE_DEPTH * PLANE_DEPTH; i++)
        lines[i / PLANE_DEPTH][i % PLANE_DEPTH] =
            b[i % PLANE_DEPTH * 2 * PLANE_DEPTH + i / PLANE_DEPTH];
    for (int first = 0; first < MATRIX_LANES; first += PLANE_DEPTH)
#pragma GCC unroll 4
        for (int k = 0; k < PLANE_DEPTH; k++)
#pragma GCC unroll 1
            for (int i = 0; i < PLANE_DEPTH; i++)
                sums[first + i] = fused_f64(a[first + k], lines[k][i], sums[first + i]);
}

/* Every shape for f64 has 8 columns, so each register of B goes with each 8 rows of A. */
VECTORIZED_FMA static void product_in_doubles(const Warp *warp, const LoweredOp *op) {
    const Fragment *fragments = op->fragments;
    const VregPair *of_a = op->sources, *of_b = of_a + fragments[MATRIX_A].registers,
                   *of_c = of_b + fragments[MATRIX_B].registers;
    int count = fragments[MATRIX_C].registers;
    _Alignas(CACHE_LINE) double a[MATRIX_LANES], b[MATRIX_LANES],
        sums[MAX_DOUBLE_SUMS][MATRIX_LANES];
    for (int i = 0; i < count; i++)
        read_doubles(warp, of_c[i], sums[i]);
    for (; of_b < of_c; of_b++) {
        read_doubles(warp, *of_b, b);
        for (int i = 0; i < count; i += 2, of_a++) {
            read_doubles(warp, *of_a, a);
            multiply_doubles(a, b, sums[i]);
            multiply_doubles(a, b + PLANE_DEPTH, sums[i + 1]);
        }
    }
    for (int i = 0; i < count; i++)
        write_doubles(warp, op->results[i], sums[i]);
}

OP_HANDLER(matrix_product) {
    if (op->fragments->type == F64)
        product_in_doubles(warp, op);
    else
        product_in_floats(warp, op);
}
