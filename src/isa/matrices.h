/* How the 32 lanes of a warp hold the matrices of D = A × B + C, for the tensor cores.
 *
 * A lane's share of a matrix is a fragment. The matrix is cut into tiles of 8 rows, and each
 * register of the fragment belongs to one tile. Lanes 4 r to 4 r + 3 hold the tile's row r, and
 * each lane holds as many adjacent elements as fit in its register. So a tile of f16 is 8 × 8,
 * and if A is 16 × 16, lane 5 holds
 *
 *     register 0: row 1, columns 2 and 3        register 2: row 1, columns 10 and 11
 *     register 1: row 9, columns 2 and 3        register 3: row 9, columns 10 and 11
 *
 * B is held as its transpose would be. A lane has two elements of each tile of C and D, whatever
 * their size. The PTX ISA defines this layout for mma. It leaves the layout of wmma open, and
 * Warploom gives wmma the layout of mma. */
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
    SHAPE_TILE = 1, /* m8n8, the shape of ldmatrix */
#define X(m, n, k) SHAPE_##m##_##n##_##k,
    MATRIX_SHAPES(X)
#undef X
        SHAPE_COUNT
};

typedef struct {
    int m, n, k;
} MatrixShape;
extern const MatrixShape SHAPES[SHAPE_COUNT];

enum { MATRIX_LANES = 32, TILE_ROWS = 8, TILE_ROW_BYTES = 16 };

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D } MatrixRole;

typedef struct Fragment {
    MatrixRole role;
    Type type;
    int rows, columns; /* for B, those of its transpose */
    int per_register;  /* the elements in one register */
    int per_tile;      /* the elements that one lane holds of one tile */
    int distinct;      /* the registers that hold different elements */
    int registers;     /* more than `distinct` for wmma on f16, which repeats them */
    int products;      /* 4 in Volta's mma, whose quad pairs each hold a matrix, and else 1 */
    bool is_across;    /* in Volta's mma, a lane holds part of a column and not a row */
} Fragment;

/* The fragment of one of an instruction's matrices. An mma lists the types of D, A, B and C, in
 * that order. */
Fragment fragment_of(const Instruction *instruction, MatrixRole role);

/* The first compute capability, such as 75, that has the instruction's shape with its types.
 * Returns 0 if the PTX ISA has no such instruction. */
int matrix_min_compute_capability(const Instruction *instruction);
/* Whether the instruction is Volta's mma.m8n8k4 on f16. Each of the warp's four quad pairs
 * computes a separate product, and the fragments have a different layout. */
bool matrix_is_quad_pair_mma(const Instruction *instruction);
/* The multiply-adds that the whole warp does in one mma. */
int64_t matrix_multiply_adds(const Instruction *instruction);
/* The number of f16 multiply-adds that would keep a tensor core busy for as long as the
 * instruction does. */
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
