/* How the 32 lanes of a warp hold the matrices of D = A × B + C, for the tensor cores.
 *
 * A lane's share of a matrix is a fragment. The matrix is cut into tiles of 8 rows, and each
 * register of the fragment stands for one tile. Lanes 4 r to 4 r + 3 hold the tile's row r, each
 * with as many elements in a row as its register has room for. So a tile of f16 is 8 × 8, and with
 * an A of 16 × 16, lane 5 holds
 *
 *     register 0: row 1, columns 2 and 3        register 2: row 1, columns 10 and 11
 *     register 1: row 9, columns 2 and 3        register 3: row 9, columns 10 and 11
 *
 * B is held as its transpose is, and a lane has two elements of each tile of C and D, whatever
 * their size. The PTX ISA gives this for mma and leaves it open for wmma, which follows it here
 * too. */
#pragma once

#include "isa/kernel.h"

/* X(m, n, k): A is m × k, and B is k × n. */
/* clang-format off */
#define MATRIX_SHAPES(X) \
    X(8, 8, 4) X(8, 8, 16) X(8, 8, 32) X(8, 8, 128) X(16, 8, 4) X(16, 8, 8) X(16, 8, 16) \
    X(16, 8, 32) X(16, 8, 64) X(16, 8, 128) X(16, 8, 256) X(16, 16, 8) X(16, 16, 16) X(8, 32, 16) \
    X(32, 8, 16)
/* clang-format on */

enum {
    SHAPE_TILE = 1, /* m8n8, of ldmatrix */
#define X(m, n, k) SHAPE_##m##_##n##_##k,
    MATRIX_SHAPES(X)
#undef X
        SHAPE_COUNT
};

typedef struct {
    int m, n, k;
} MatrixShape;
extern const MatrixShape SHAPES[SHAPE_COUNT];

enum { MATRIX_LANES = 32, TILE_ROWS = 8, TILE_ROW_BYTES = 16, MAX_MATRIX_ELEMENTS = 16 * 256 };

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D } MatrixRole;

typedef struct {
    MatrixRole role;
    Type type;
    int rows, columns; /* of B's transpose */
    int per_register;  /* elements */
    int per_tile;      /* of one lane's elements */
    int distinct;      /* registers; wmma gives f16 more, which repeat these */
    int registers;     /* more than `distinct` for wmma on f16, which repeats them */
} Fragment;

/* An instruction that multiplies has the types of D, A, B and C, in that order. */
Fragment fragment_of(const Instruction *instruction, MatrixRole role);
/* Where one of a lane's elements lies in the matrix, row by row. */
int fragment_element_index(const Fragment *fragment, int lane, int element);

/* The compute capability that brought the instruction's shape with its types, such as 75; or 0 if
 * there is no such instruction. */
int matrix_capability(const Instruction *instruction);
/* Volta's own mma, which is four products of 8 × 8 × 4, with fragments of another kind. */
bool matrix_is_quad_pair_mma(const Instruction *instruction);
int64_t matrix_multiply_adds(const Instruction *instruction);
/* The same, counted as the number of f16 ones that keep a tensor core busy as long. */
int64_t matrix_tensor_work(const Instruction *instruction);

INLINE bool is_mma(const Instruction *instruction) {
    return instruction->opcode == OP_mma || instruction->opcode == OP_wmma_mma;
}
INLINE bool is_wmma_load_or_store(const Instruction *instruction) {
    return instruction->opcode >= OP_wmma_load_a && instruction->opcode <= OP_wmma_store_d;
}
INLINE MatrixRole wmma_moved_matrix(const Instruction *instruction) {
    return (MatrixRole)(instruction->opcode - OP_wmma_load_a);
}
