#include "simt/semantics/tensor_cores.h"

#include "isa/matrices.h"
#include "simt/memory/lane_access.h"
#include "simt/semantics/lane_operands.h"

/* Moving between fragments in registers and whole matrices. Each element is kept as its bits. */

static uint64_t element_in(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                           int lane, int element) {
    int bits = type_bits(fragment->type);
    return warp_read_lane(warp, registers[element / fragment->per_register], lane) >>
               element % fragment->per_register * bits &
           first_bits(bits);
}

static void read_matrix(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                        uint64_t *matrix) {
    for (int lane = 0; lane < MATRIX_LANES; lane++)
        for (int i = 0; i < fragment->distinct * fragment->per_register; i++)
            matrix[fragment_element_index(fragment, lane, i)] =
                element_in(warp, fragment, registers, lane, i);
}

static void write_matrix(const Warp *warp, const Fragment *fragment, const VregPair *registers,
                         const uint64_t *matrix) {
    for (int lane = 0; lane < MATRIX_LANES; lane++) {
        for (int reg = 0; reg < fragment->registers; reg++) {
            uint64_t packed = 0;
            for (int i = 0; i < fragment->per_register; i++)
                packed |=
                    matrix[fragment_element_index(
                        fragment, lane, reg % fragment->distinct * fragment->per_register + i)]
                    << i * type_bits(fragment->type);
            warp_write_lane(warp, registers[reg], lane, packed);
        }
    }
}

/* Matrix products. The PTX ISA leaves the order and the rounding of the sums open. Here they are in
 * double precision, which holds every sum of integers exactly, and are rounded once. */

static double value_of(Type type, uint64_t bits) {
    return is_float(type) ? type_bits_to_double(type, bits)
                          : (double)bit_field(type, bits, 0, type_bits(type));
}

static uint64_t bits_of(const Modifiers *modifiers, double sum) {
    if (is_float(modifiers->type) && isnan(sum))
        return modifiers->type == F64 ? f64_bits(sum) : first_bits(type_bits(modifiers->type) - 1);
    if (is_float(modifiers->type))
        return type_number_to_bits(modifiers->type, (Number){.real = sum}, true);
    return (uint32_t)(modifiers->satfinite ? clamp_to(S32, (int64_t)sum) : (uint64_t)(int64_t)sum);
}

static double dot(const Modifiers *modifiers, const double *a, const double *b, int count,
                  double sum) {
    if (modifiers->combine == REDUCE_XOR)
        for (int k = 0; k < count; k++)
            sum += a[k] != b[k];
    else if (modifiers->type == F64)
        for (int k = 0; k < count; k++)
            sum = fma(a[k], b[k], sum);
    else
        for (int k = 0; k < count; k++)
            sum += a[k] * b[k];
    return sum;
}

/* Returns an element's index in Volta's mma.m8n8k4, which computes four products. The quad pair of
 * lanes 4q to 4q + 3 and the lanes 16 above them works on product q. The lower quad holds the first
 * four rows of A or columns of B, and the upper quad the last four. The four products' matrices lie
 * one after the other. */
static int quad_place(const Modifiers *modifiers, const Fragment *fragment, int lane, int element) {
    int own = lane % 4, upper = lane / 16 * 4, row = own + upper, column = element;
    bool is_across = fragment->role == MATRIX_A   ? modifiers->layout == COLUMN_MAJOR
                     : fragment->role == MATRIX_B ? modifiers->second_layout == ROW_MAJOR
                                                  : false;
    if (is_across) {
        row = element + upper;
        column = own;
    } else if (fragment->type == F32) {
        row = (lane & 1) + (element & 2) + upper;
        column = (element & 4) + (lane & 2) + (element & 1);
    }
    return (lane % 16 / 4 * fragment->rows + row) * fragment->columns + column;
}

static int place_in_product(const Instruction *product, const Fragment *fragment, int lane,
                            int element) {
    return matrix_is_quad_pair_mma(product)
               ? quad_place(&product->modifiers, fragment, lane, element)
               : fragment_element_index(fragment, lane, element);
}

OP_HANDLER(tensor_mma) {
    const Instruction *product = op->instruction;
    double matrices[MATRIX_D][MAX_MATRIX_ELEMENTS];
    const VregPair *registers = op->sources;
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        Fragment fragment = fragment_of(product, role);
        for (int i = 0; i < fragment.distinct * fragment.per_register; i++)
            for (int lane = 0; lane < MATRIX_LANES; lane++)
                matrices[role][place_in_product(product, &fragment, lane, i)] =
                    value_of(fragment.type, element_in(warp, &fragment, registers, lane, i));
        registers += fragment.registers;
    }
    MatrixShape shape = SHAPES[product->modifiers.shape];
    Fragment result = fragment_of(product, MATRIX_D);
    for (int lane = 0; lane < MATRIX_LANES; lane++) {
        for (int reg = 0; reg < result.registers; reg++) {
            uint64_t packed = 0;
            for (int i = 0; i < result.per_register; i++) {
                int place = place_in_product(product, &result, lane, reg * result.per_register + i);
                ptrdiff_t row = place / shape.n, column = row / shape.m * shape.n + place % shape.n;
                double sum =
                    dot(&product->modifiers, matrices[MATRIX_A] + row * shape.k,
                        matrices[MATRIX_B] + column * shape.k, shape.k, matrices[MATRIX_C][place]);
                packed |= bits_of(&product->modifiers, sum) << i * type_bits(result.type);
            }
            warp_write_lane(warp, op->results[reg], lane, packed);
        }
    }
}

/* Moves a matrix between `bytes` and the addresses, as `count` pieces of `size` bytes. Each access
 * moves one piece in each lane. Returns false after a fault. */
static bool move_pieces(Warp *warp, const Op *op, const uint64_t *addresses, int count, int size,
                        uint8_t *bytes, Accesses *accesses) {
    bool stores = op->effects & STORES;
    for (int first = 0; first < count; first += MATRIX_LANES) {
        Access *access = lane_access_begin(accesses, size, stores);
        for (int piece = first; piece < MIN(count, first + MATRIX_LANES); piece++, bytes += size) {
            uint8_t *there =
                lane_access_add(warp, access, piece - first, op->instruction->modifiers.space,
                                addresses[piece], size);
            if (!there)
                return false;
            if (stores)
                lane_access_write(warp, there, bytes, size);
            else
                memcpy(bytes, there, size);
        }
        lane_access_end(warp, accesses);
    }
    return true;
}

enum { MAX_MATRIX_BYTES = 1024, MAX_PIECES = 2 * MATRIX_LANES, MAX_MOVED_ELEMENTS = 8 * 128 };

/* Converts between a row-major matrix and its packed elements as they lie in memory, by rows or by
 * columns. `packs` says that the conversion goes from the matrix to the bytes. */
static void repack(const Fragment *fragment, bool by_rows, uint64_t *matrix, uint8_t *bytes,
                   bool packs) {
    int bits = type_bits(fragment->type), size = type_bytes(fragment->type);
    for (int i = 0; i < fragment->rows * fragment->columns; i++) {
        uint64_t *element =
            &matrix[by_rows ? i : i % fragment->rows * fragment->columns + i / fragment->rows];
        if (packs)
            store_bits(bytes + (ptrdiff_t)i * size, *element, size);
        else
            *element = load_bits(bytes + i * bits / 8, size) >> i * bits % 8 & first_bits(bits);
    }
}

OP_HANDLER(tensor_load_store_fragment) {
    const Instruction *move = op->instruction;
    Fragment fragment = fragment_of(move, wmma_moved_matrix(move));
    bool by_rows = (move->modifiers.layout == ROW_MAJOR) != (fragment.role == MATRIX_B);
    int bits = type_bits(fragment.type), lines = by_rows ? fragment.rows : fragment.columns;
    int line_bytes = fragment.rows * fragment.columns / lines * bits / 8,
        size = MIN(line_bytes, TILE_ROW_BYTES), per_line = line_bytes / size;
    uint64_t start = warp_read_lane(warp, op->sources[0], 0) + move->offset,
             stride = (uint64_t)(uint32_t)warp_read_lane(warp, op->sources[1], 0) * bits / 8;
    uint64_t addresses[MAX_PIECES], matrix[MAX_MOVED_ELEMENTS];
    uint8_t bytes[MAX_MATRIX_BYTES];
    for (int piece = 0; piece < lines * per_line; piece++)
        addresses[piece] = start + piece / per_line * stride + (uint64_t)(piece % per_line) * size;
    if (op->effects & STORES) {
        read_matrix(warp, &fragment, op->sources + 2, matrix);
        repack(&fragment, by_rows, matrix, bytes, true);
    }
    if (move_pieces(warp, op, addresses, lines * per_line, size, bytes, accesses) &&
        (op->effects & LOADS)) {
        repack(&fragment, by_rows, matrix, bytes, false);
        write_matrix(warp, &fragment, op->results, matrix);
    }
}

static const Fragment TILE = {.role = MATRIX_A,
                              .type = B16,
                              .rows = TILE_ROWS,
                              .columns = TILE_ROWS,
                              .per_register = 2,
                              .per_tile = 2,
                              .distinct = 1,
                              .registers = 1};
enum { TILE_BYTES = TILE_ROWS * TILE_ROW_BYTES };

/* ldmatrix and stmatrix: each of eight consecutive lanes gives the address of one row of an 8×8
 * tile. */
OP_HANDLER(tensor_load_store_tiles) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    uint64_t addresses[MATRIX_LANES], matrix[TILE_ROWS * TILE_ROWS];
    uint8_t bytes[MATRIX_LANES / TILE_ROWS][TILE_BYTES];
    for (int lane = 0; lane < MATRIX_LANES; lane++)
        addresses[lane] = warp_read_lane(warp, op->sources[0], lane) + op->instruction->offset;
    for (int tile = 0; tile < modifiers->tiles && (op->effects & STORES); tile++) {
        read_matrix(warp, &TILE, op->sources + 1 + tile, matrix);
        repack(&TILE, !modifiers->transposes, matrix, bytes[tile], true);
    }
    if (!move_pieces(warp, op, addresses, modifiers->tiles * TILE_ROWS, TILE_ROW_BYTES,
                     (uint8_t *)bytes, accesses))
        return;
    for (int tile = 0; tile < modifiers->tiles && (op->effects & LOADS); tile++) {
        repack(&TILE, !modifiers->transposes, matrix, bytes[tile], false);
        write_matrix(warp, &TILE, op->results + tile, matrix);
    }
}

OP_HANDLER(tensor_movmatrix) {
    uint64_t matrix[TILE_ROWS * TILE_ROWS];
    uint8_t bytes[TILE_BYTES];
    read_matrix(warp, &TILE, op->sources, matrix);
    repack(&TILE, true, matrix, bytes, true);
    repack(&TILE, false, matrix, bytes, false);
    write_matrix(warp, &TILE, op->results, matrix);
}
