/* The instruction set, as a table: each opcode's operands, types and modifiers, its side
 * effects, and the class that times it. The opcodes are those of PTX, with a few more that only
 * SASS needs. */
#pragma once

#include "isa/classes.h"
#include "isa/narrow_floats.h"

/* Bit sets of the types that an opcode accepts. */
enum {
    INT32 = 1 << B32 | 1 << U32 | 1 << S32,
    INT32_64 = INT32 | 1 << B64 | 1 << U64 | 1 << S64,
    INTS = INT32_64 | 1 << B16 | 1 << U16 | 1 << S16,
    FLOATS = 1 << F32 | 1 << F64,
    NUMBERS = INTS | FLOATS,
    HALVES = 1 << F16 | 1 << F16X2 | 1 << BF16 | 1 << BF16X2,
    ALL_NUMBERS = NUMBERS | HALVES,
    INT_PAIRS = 1 << U16X2 | 1 << S16X2,
    STORED = ALL_NUMBERS | 1 << B8 | 1 << U8 | 1 << S8,
    PACKED = 1 << U16 | 1 << S16 | 1 << U8 | 1 << S8 | 1 << U4 | 1 << S4 | 1 << U2 | 1 << S2,
    WORDS = 1 << U32 | 1 << S32,
    LOGIC = INTS | 1 << PRED,
    TEXELS = WORDS | 1 << F32 | 1 << F16,
    BITS = 1 << B8 | 1 << B16 | 1 << B32 | 1 << B64,
    MATRICES = FLOATS | 1 << F16 | 1 << BF16 | 1 << TF32 | 1 << S32 | 1 << U8 | 1 << S8 | 1 << U4 |
               1 << S4 | 1 << B1 | 1 << B16,
    UNTYPED = 1 << NO_TYPE,
    SASS_ONLY = 0, /* PTX has no such opcode */
};

/* The groups of modifiers that an opcode accepts; frontend/ptx/mnemonics.c lists the members of
 * each group. An opcode that accepts a group in M_MODES must be given a modifier of that group. */
enum {
    M_ROUND = 1 << 0,
    M_ROUND_INTEGER = 1 << 1,
    M_FTZ = 1 << 2,
    M_SAT = 1 << 3,
    M_PART = 1 << 4,
    M_CARRY = 1 << 5,
    M_APPROX = 1 << 6,
    M_COMBINE = 1 << 7,
    M_SPACE = 1 << 8,
    M_VECTOR = 1 << 9,
    M_ORDER = 1 << 10,
    M_SYNC = 1 << 11,
    M_NAN = 1 << 12,
    M_CLAMP = 1 << 13,
    M_TO = 1 << 14,
    M_AMOUNT = 1 << 15,
    M_PERMUTE = 1 << 16,
    M_COMPARE = 1 << 17,
    M_REDUCE = 1 << 18,
    M_SHUFFLE = 1 << 19,
    M_VOTE = 1 << 20,
    M_TEST = 1 << 21,
    M_SHIFT = 1 << 22,
    M_RELU = 1 << 23,
    M_NARROW = 1 << 24,
    M_NOFTZ = 1 << 25,
    M_SECOND = 1 << 26, /* the secondary operation of a video instruction */
    M_SCALE = 1 << 27,
    M_MODES = M_COMPARE | M_REDUCE | M_SHUFFLE | M_VOTE | M_TEST | M_SHIFT,
    M_FLOAT = M_ROUND | M_FTZ | M_SAT,
    M_ESTIMATE = M_APPROX | M_FTZ,
    M_MEMORY = M_SPACE | M_ORDER,
    M_ATOMIC = M_MEMORY | M_REDUCE | M_VECTOR | M_NOFTZ,
    M_VIDEO = M_SAT | M_SECOND,
};
/* The remaining groups are macros, because an enum constant has only the bits of an int. */
#define M_COPY (UINT64_C(1) << 28)
#define M_PHASE (UINT64_C(1) << 29)
#define M_SHAPE (UINT64_C(1) << 30)
#define M_TILES (UINT64_C(1) << 31)
#define M_BITWISE (UINT64_C(1) << 32)
#define M_GEOMETRY (UINT64_C(1) << 33)
#define M_CHANNEL (UINT64_C(1) << 34)
#define M_BULK (UINT64_C(1) << 35)
#define M_EXPECT (UINT64_C(1) << 36)
#define M_READ (UINT64_C(1) << 37)
#define M_BOUNDARY (UINT64_C(1) << 38)
#define M_SURFACE (M_VECTOR | M_GEOMETRY | M_BOUNDARY | M_ORDER)
#define M_MATRIX (M_SHAPE | M_SYNC)
#define M_PRODUCT (M_MATRIX | M_BITWISE | M_ROUND | M_NARROW)

/* X(name, operands, class, types, modifier groups). `by_type(C)` gives the class C for integers,
 * and the float's own class for floats. `operands` has a letter for each operand:
 *
 * Results:  d the instruction's type (doubled by .wide)   u 32 bits   p a predicate
 *           | an optional second result "|p"
 * Sources:  a the instruction's type   w the type doubled by .wide   s the second type
 *           n 32 bits   f an f32   q a predicate   m an address   v a value to store
 *           k a member mask   l a label   c the implicit carry flag
 *
 * All operands after a ? are optional, and so is the one operand after a *. */
#define ARITHMETIC_OPCODES(X)                                                                      \
    X(add, "daa", by_type(INT), ALL_NUMBERS | INT_PAIRS, M_FLOAT | M_CARRY)                        \
    X(sub, "daa", by_type(INT), ALL_NUMBERS, M_FLOAT | M_CARRY)                                    \
    X(addc, "daac", always(INT), INT32_64, M_CARRY)                                                \
    X(subc, "daac", always(INT), INT32_64, M_CARRY)                                                \
    X(mul, "daa", by_type(IMUL), ALL_NUMBERS, M_FLOAT | M_PART)                                    \
    X(mad, "daaw", by_type(IMUL), NUMBERS, M_FLOAT | M_PART | M_CARRY)                             \
    X(madc, "daaac", always(IMUL), INT32_64, M_PART | M_CARRY)                                     \
    X(mul24, "daa", always(MUL24), INT32, M_PART)                                                  \
    X(mad24, "daaa", always(MUL24), INT32, M_PART | M_SAT)                                         \
    X(dp4a, "uasn", always(IMUL), INT32, 0)                                                        \
    X(dp2a, "uasn", always(IMUL), INT32, M_PART)                                                   \
    X(fma, "daaa", by_type(FP32), FLOATS | HALVES, M_FLOAT | M_RELU)                               \
    X(div, "daa", always(DIVIDE), NUMBERS, M_ROUND | M_ESTIMATE)                                   \
    X(rem, "daa", always(DIVIDE), INTS, 0)                                                         \
    X(sad, "daaa", always(INT), INTS, 0)                                                           \
    X(abs, "da", by_type(INT), ALL_NUMBERS, M_FTZ)                                                 \
    X(neg, "da", by_type(INT), ALL_NUMBERS, M_FTZ)                                                 \
    X(min, "daa?a", by_type(INT), ALL_NUMBERS | INT_PAIRS, M_FTZ | M_NAN | M_RELU)                 \
    X(max, "daa?a", by_type(INT), ALL_NUMBERS | INT_PAIRS, M_FTZ | M_NAN | M_RELU)                 \
    X(copysign, "daa", always(INT), FLOATS, 0)                                                     \
    X(rcp, "da", always(SFU), FLOATS, M_ROUND | M_ESTIMATE)                                        \
    X(sqrt, "da", always(SFU), FLOATS, M_ROUND | M_ESTIMATE)                                       \
    X(rsqrt, "da", always(SFU), FLOATS, M_ESTIMATE)                                                \
    X(sin, "da", always(SFU), FLOATS, M_ESTIMATE)                                                  \
    X(cos, "da", always(SFU), FLOATS, M_ESTIMATE)                                                  \
    X(lg2, "da", always(SFU), FLOATS, M_ESTIMATE)                                                  \
    X(ex2, "da", always(SFU), FLOATS | HALVES, M_ESTIMATE)                                         \
    X(tanh, "da", always(SFU), FLOATS | HALVES, M_APPROX)                                          \
    X(and, "daa", always(INT), LOGIC, 0)                                                           \
    X(or, "daa", always(INT), LOGIC, 0)                                                            \
    X(xor, "daa", always(INT), LOGIC, 0)                                                           \
    X(not, "da", always(INT), LOGIC, 0)                                                            \
    X(cnot, "da", always(INT), INTS, 0)                                                            \
    X(lop3, "daaan", always(INT), INT32, 0)                                                        \
    X(shl, "dan", always(INT), INTS, 0)                                                            \
    X(shr, "dan", always(INT), INTS, 0)                                                            \
    X(shf, "daan", always(INT), INT32, M_SHIFT | M_CLAMP)                                          \
    X(popc, "ua", always(INT), INT32_64, 0)                                                        \
    X(clz, "ua", always(INT), INT32_64, 0)                                                         \
    X(bfind, "ua", always(INT), INT32_64, M_AMOUNT)                                                \
    X(fns, "daaa", always(INT), INT32, 0)                                                          \
    X(bmsk, "daa", always(INT), INT32, M_CLAMP)                                                    \
    X(szext, "dan", always(INT), INT32, M_CLAMP)                                                   \
    X(brev, "da", always(INT), INT32_64, 0)                                                        \
    X(bfe, "dann", always(INT), INT32_64, 0)                                                       \
    X(bfi, "daann", always(INT), INT32_64, 0)                                                      \
    X(prmt, "daan", always(INT), INT32, M_PERMUTE)                                                 \
    X(setp, "p|aa?q", by_type(INT), ALL_NUMBERS, M_COMPARE | M_COMBINE | M_FTZ)                    \
    X(set, "dss?q", by_type(INT), ALL_NUMBERS, M_COMPARE | M_COMBINE | M_FTZ)                      \
    X(testp, "pa", by_type(INT), FLOATS, M_TEST)                                                   \
    X(selp, "daaq", always(INT), ALL_NUMBERS, 0)                                                   \
    X(slct, "daas", always(INT), NUMBERS, M_FTZ)                                                   \
    X(mov, "da", always(INT), ALL_NUMBERS | LOGIC, M_VECTOR)                                       \
    X(cvt, "ds?s", always(INT), STORED | 1 << TF32, M_FLOAT | M_ROUND_INTEGER | M_RELU | M_NARROW) \
    X(cvt_pack, "uss?n", always(INT), PACKED, M_SAT)                                               \
    VIDEO_OPCODES(X)                                                                               \
    X(fchk, "paa", always(SFU), SASS_ONLY, 0)                                                      \
    X(cvta, "da", always(INT), INT32_64, M_SPACE | M_TO)

/* isa/video.h relies on this order: the scalar opcodes, then the 2-way, then the 4-way SIMD
 * opcodes. */
/* clang-format off */
#define VIDEO(X, name, modifier_groups) X(name, "daa?a", always(INT), WORDS, modifier_groups)
#define VIDEO_FAMILY(X, ways) \
    VIDEO(X, vadd##ways, M_VIDEO) VIDEO(X, vsub##ways, M_VIDEO) VIDEO(X, vabsdiff##ways, M_VIDEO) \
    VIDEO(X, vmin##ways, M_VIDEO) VIDEO(X, vmax##ways, M_VIDEO)
#define VIDEO_OPCODES(X) \
    VIDEO_FAMILY(X, ) VIDEO(X, vshl, M_VIDEO | M_CLAMP) VIDEO(X, vshr, M_VIDEO | M_CLAMP) \
    VIDEO(X, vmad, M_SAT | M_SCALE) VIDEO(X, vset, M_COMPARE | M_SECOND) \
    VIDEO_FAMILY(X, 2) VIDEO(X, vavrg2, M_VIDEO) VIDEO(X, vset2, M_COMPARE | M_SECOND) \
    VIDEO_FAMILY(X, 4) VIDEO(X, vavrg4, M_VIDEO) VIDEO(X, vset4, M_COMPARE | M_SECOND)
/* clang-format on */

/* What an instruction does besides computing its results. Effects say nothing about timing. */
typedef enum __attribute__((packed)) {
    LOADS = 1 << 0,
    STORES = 1 << 1,
    MEMORY_REQUEST = 1 << 2, /* the access goes through the memory system */
    BRANCHES = 1 << 3,
    WARP_COLLECTIVE = 1 << 4, /* a lane's result depends on other lanes */
    SYNCS_BLOCK = 1 << 5,
    TRAPS = 1 << 6,
    ARRIVES = 1 << 7, /* at a block barrier, without waiting there */
    CALLS = 1 << 8,   /* a subroutine, which returns to the next instruction */
    RETURNS = 1 << 9,
    ASYNC_COPY = 1 << 10,            /* starts, commits or waits for asynchronous copies */
    MBARRIER = 1 << 11,              /* works on an mbarrier object in shared memory */
    WARP_MATRIX = 1 << 12,           /* all 32 lanes hold fragments of its matrices */
    ORDERED_ACROSS_BLOCKS = 1 << 13, /* the order in which blocks run changes its result */
    JUMPS_INDIRECTLY = 1 << 14,      /* to the address in its source operand */
} Effects;

/* X(name, operands, class, types, modifier groups, effects). In a name, one underscore stands
 * for a dot, and two stand for an underscore. */
/* clang-format off */
#define MBARRIER_OPCODE(X, name, operands, effects) \
    X(name, operands, always(SHARED), 1 << B64, M_MEMORY | M_PHASE, MBARRIER | MEMORY_REQUEST | (effects))
#define ARRIVAL_OPCODE(X, name) \
    X(name, "dm?n", always(SHARED), 1 << B64, M_MEMORY | M_PHASE | M_EXPECT, \
      MBARRIER | MEMORY_REQUEST | STORES)
#define COPY_OPCODES(X) \
    X(cp_async, "", always(GLOBAL), UNTYPED, M_COPY | M_ORDER, ASYNC_COPY | LOADS | STORES | MEMORY_REQUEST) \
    X(cp_async_commit__group, "", always(INT), UNTYPED, 0, ASYNC_COPY | MEMORY_REQUEST) \
    X(cp_async_wait__group, "n", always(INT), UNTYPED, 0, ASYNC_COPY | MEMORY_REQUEST) \
    X(cp_async_wait__all, "", always(INT), UNTYPED, 0, ASYNC_COPY | MEMORY_REQUEST) \
    X(cp_async_bulk, "", always(GLOBAL), UNTYPED, M_BULK | M_COPY | M_ORDER, \
      ASYNC_COPY | LOADS | STORES | MEMORY_REQUEST) \
    X(cp_async_bulk_commit__group, "", always(INT), UNTYPED, 0, 0) \
    X(cp_async_bulk_wait__group, "n", always(INT), UNTYPED, M_READ, 0) \
    MBARRIER_OPCODE(X, cp_async_mbarrier_arrive, "m", ASYNC_COPY | STORES) \
    MBARRIER_OPCODE(X, mbarrier_init, "mn", STORES) \
    MBARRIER_OPCODE(X, mbarrier_inval, "m", STORES) \
    ARRIVAL_OPCODE(X, mbarrier_arrive) ARRIVAL_OPCODE(X, mbarrier_arrive__drop) \
    MBARRIER_OPCODE(X, mbarrier_expect__tx, "mn", STORES) \
    MBARRIER_OPCODE(X, mbarrier_complete__tx, "mn", STORES) \
    MBARRIER_OPCODE(X, mbarrier_test__wait, "pma", LOADS) \
    MBARRIER_OPCODE(X, mbarrier_try__wait, "pma?n", LOADS) \
    X(mbarrier_pending__count, "ua", always(INT), 1 << B64, 0, 0)
#define FRAGMENT_OPCODE(X, name, modifier_groups, effects) \
    X(name, "", always(GLOBAL), MATRICES, M_MATRIX | M_SPACE | (modifier_groups), \
      WARP_MATRIX | MEMORY_REQUEST | (effects))
#define MATRIX_OPCODES(X) \
    X(mma, "", always(TENSOR), MATRICES, M_PRODUCT, WARP_MATRIX) \
    X(wmma_mma, "", always(TENSOR), MATRICES, M_PRODUCT, WARP_MATRIX) \
    FRAGMENT_OPCODE(X, wmma_load_a, 0, LOADS) FRAGMENT_OPCODE(X, wmma_load_b, 0, LOADS) \
    FRAGMENT_OPCODE(X, wmma_load_c, 0, LOADS) FRAGMENT_OPCODE(X, wmma_store_d, 0, STORES) \
    FRAGMENT_OPCODE(X, ldmatrix, M_TILES, LOADS) FRAGMENT_OPCODE(X, stmatrix, M_TILES, STORES) \
    X(movmatrix, "un", always(SHUFFLE), 1 << B16, M_MATRIX | M_TILES, WARP_MATRIX)
/* These opcodes have no effect in Warploom. They advise the caches or a profiler, or they order
 * operations that Warploom never reorders. */
#define HINT_OPCODE(X, name, operands, modifier_groups) \
    X(name, operands, always(INT), UNTYPED, modifier_groups, 0)
#define POLICY_OPCODE(X, name, operands) X(name, operands, always(INT), 1 << B64, M_MEMORY, 0)
#define HINT_OPCODES(X) \
    HINT_OPCODE(X, prefetch, "m", M_MEMORY) HINT_OPCODE(X, prefetchu, "m", M_ORDER) \
    HINT_OPCODE(X, cp_async_bulk_prefetch, "mn", M_MEMORY) \
    HINT_OPCODE(X, applypriority, "mn", M_MEMORY) HINT_OPCODE(X, discard, "mn", M_MEMORY) \
    POLICY_OPCODE(X, createpolicy_fractional, "d?f") POLICY_OPCODE(X, createpolicy_range, "dmnn") \
    POLICY_OPCODE(X, createpolicy_cvt, "da") \
    HINT_OPCODE(X, pmevent, "n", 0) HINT_OPCODE(X, pmevent_mask, "n", 0) \
    HINT_OPCODE(X, griddepcontrol_wait, "", 0) \
    HINT_OPCODE(X, griddepcontrol_launch__dependents, "", 0) \
    HINT_OPCODE(X, fence_proxy_async, "", M_SPACE) HINT_OPCODE(X, fence_proxy_alias, "", 0) \
    HINT_OPCODE(X, fence_mbarrier__init, "", M_ORDER)
#define OTHER_OPCODES(X) \
    X(ld, "dm", always(GLOBAL), STORED, M_MEMORY | M_VECTOR, LOADS | MEMORY_REQUEST) \
    X(st, "mv", always(GLOBAL), STORED, M_MEMORY | M_VECTOR, STORES | MEMORY_REQUEST) \
    X(atom, "dma?a", always(GLOBAL), ALL_NUMBERS, M_ATOMIC, LOADS | STORES | MEMORY_REQUEST) \
    X(red, "ma", always(GLOBAL), ALL_NUMBERS, M_ATOMIC, LOADS | STORES | MEMORY_REQUEST) \
    X(shfl, "d|an?nk", always(SHUFFLE), INT32 | 1 << F32 | UNTYPED, M_SHUFFLE | M_SYNC, WARP_COLLECTIVE) \
    X(vote, "dq?k", always(SHUFFLE), INT32_64 | 1 << PRED | UNTYPED, M_VOTE | M_SYNC, WARP_COLLECTIVE) \
    X(match, "u|a?k", always(SHUFFLE), INT32_64, M_VOTE | M_SYNC, WARP_COLLECTIVE) \
    X(redux, "da?k", always(SHUFFLE), INT32, M_REDUCE | M_SYNC, WARP_COLLECTIVE) \
    X(elect, "u|k", always(SHUFFLE), UNTYPED, M_SYNC, WARP_COLLECTIVE) \
    X(activemask, "d", always(INT), INT32_64 | UNTYPED, 0, WARP_COLLECTIVE) \
    X(bar_warp, "?k", always(INT), UNTYPED, M_SYNC, WARP_COLLECTIVE) \
    X(bar_red, "dn*nq", always(BARRIER), INT32 | 1 << PRED, M_REDUCE | M_SYNC, SYNCS_BLOCK) \
    X(bar, "?nn", always(BARRIER), UNTYPED, M_SYNC, SYNCS_BLOCK) \
    X(bar_arrive, "nn", always(BARRIER), UNTYPED, M_SYNC, SYNCS_BLOCK | ARRIVES) \
    X(nop, "", always(INT), SASS_ONLY, 0, 0) \
    X(break, "k", always(INT), SASS_ONLY, 0, 0) \
    X(r2ur, "d|aq", always(INT), SASS_ONLY, 0, 0) \
    X(unmodelled, "", always(INT), SASS_ONLY, 0, TRAPS) \
    X(membar, "", always(INT), UNTYPED, M_ORDER, 0) \
    X(fence, "", always(INT), UNTYPED, M_ORDER, 0) \
    X(nanosleep, "a", always(INT), INT32, 0, 0) \
    X(isspacep, "pa", always(INT), UNTYPED, M_SPACE, 0) \
    X(trap, "", always(INT), UNTYPED, 0, TRAPS) \
    X(brkpt, "", always(INT), UNTYPED, 0, TRAPS) \
    X(call_assertfail, "aana", always(INT), 1 << U64, 0, TRAPS) \
    X(call_vprintf, "uaa", always(INT), 1 << U64, 0, ORDERED_ACROSS_BLOCKS) \
    X(call_malloc, "da", always(INT), 1 << U64, 0, ORDERED_ACROSS_BLOCKS) \
    X(call_free, "a", always(INT), 1 << U64, 0, ORDERED_ACROSS_BLOCKS) \
    COPY_OPCODES(X) MATRIX_OPCODES(X) HINT_OPCODES(X) \
    X(tex, "", always(TEXTURE), TEXELS, M_VECTOR | M_GEOMETRY, LOADS | MEMORY_REQUEST) \
    X(tld4, "", always(TEXTURE), TEXELS, M_VECTOR | M_GEOMETRY | M_CHANNEL, LOADS | MEMORY_REQUEST) \
    X(suld_b, "", always(TEXTURE), BITS, M_SURFACE, LOADS | MEMORY_REQUEST) \
    X(sust_b, "", always(TEXTURE), BITS, M_SURFACE, STORES | MEMORY_REQUEST) \
    X(bra, "l", always(BRANCH), UNTYPED, M_SYNC, BRANCHES) \
    X(call, "", always(BRANCH), UNTYPED, M_SYNC, BRANCHES) \
    X(ret, "", always(BRANCH), UNTYPED, M_SYNC, BRANCHES) \
    X(exit, "", always(BRANCH), UNTYPED, 0, BRANCHES)
/* clang-format on */

typedef enum __attribute__((packed)) {
#define X(name, ...) OP_##name,
    ARITHMETIC_OPCODES(X) OTHER_OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

typedef struct {
    const char *name, *operands;
    OpClass op_class;
    bool class_by_type;
    int types;
    uint64_t modifier_groups;
    Effects effects;
} OpcodeInfo;

extern const OpcodeInfo OPCODES[OPCODE_COUNT];

INLINE bool is_surface_access(Opcode opcode) {
    return opcode == OP_suld_b || opcode == OP_sust_b;
}

INLINE bool is_arithmetic(Opcode opcode) {
    return opcode < OP_ld;
}

/* The values of the fields of Modifiers. Each list starts at 1, since 0 means "not given". */
enum { PART_LOW = 1, PART_HIGH, PART_WIDE };
/* A comparison is the set of relations for which it holds. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8, AS_UNSIGNED = 16 };
enum {
    REDUCE_ADD = 1,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_INC,
    REDUCE_DEC,
    REDUCE_EXCH,
    REDUCE_CAS,
    REDUCE_POPC,
    REDUCE_ARRIVE /* an arrival at an mbarrier, in the layout that SASS uses before sm_90 */
};
/* The modes of SASS branches that either all lanes take or no lane takes. */
enum { BRANCH_IF_ALL = 1, BRANCH_IF_ANY, BRANCH_IF_DIVERGED, BRANCH_IF_CONVERGED };
enum { SHUFFLE_UP = 1, SHUFFLE_DOWN, SHUFFLE_BFLY, SHUFFLE_IDX };
enum { VOTE_ALL = 1, VOTE_ANY, VOTE_UNI, VOTE_BALLOT };
enum { TEST_ZERO = 1, TEST_SUBNORMAL = 2, TEST_NORMAL = 4, TEST_INFINITE = 8, TEST_NAN = 16 };
enum { SHIFT_LEFT = 1, SHIFT_RIGHT };
enum { PERMUTE_F4E = 1, PERMUTE_B4E, PERMUTE_RC8, PERMUTE_ECL, PERMUTE_ECR, PERMUTE_RC16 };

enum { ORDER_VOLATILE = 1, ORDER_RELAXED, ORDER_RELEASE }; /* an acquire counts as relaxed */

enum { ROW_MAJOR = 1, COLUMN_MAJOR };
enum { TEXTURE_1D = 1, TEXTURE_2D, TEXTURE_3D };
enum { LOD_LEVEL = 1, LOD_GRADIENTS };
enum { CUBE_SINGLE = 1, CUBE_LAYERED };
/* What an access outside a surface does. */
enum { BOUNDARY_TRAP = 1, BOUNDARY_CLAMP, BOUNDARY_ZERO };

/* The positions of the sources of cp.async and cp.async.bulk. Only in SASS does cp.async.bulk
 * have its mbarrier as a source. */
enum { COPY_TO, COPY_FROM, COPY_OFFSET, COPY_SIZE, COPY_READ, COPY_MBARRIER = COPY_READ };
enum { BULK_ALIGNMENT = 16 }; /* of a bulk copy's addresses and size */

enum { MAX_VECTOR = 8 };

/* The types and modifiers that follow an opcode's name. A field is 0 if the mnemonic does not set
 * it. */
typedef struct {
    Type type, second_type, third_type, fourth_type; /* in the order of the mnemonic */
    StateSpace space;
    uint8_t round;          /* a ROUND_ mode */
    uint8_t part;           /* of a product: a PART_ value for .lo, .hi or .wide */
    uint8_t mode;           /* a comparison, or a REDUCE_, SHUFFLE_, VOTE_ or similar value */
    uint8_t combine;        /* a REDUCE_ value for a second operation, such as the .and of setp */
    uint8_t vector;         /* .v2, .v4 or .v8 */
    bool rounds_to_integer; /* .rni, .rzi, .rmi or .rpi */
    bool ftz, saturate;
    bool carry; /* .cc */
    bool approximate;
    bool keep_nan; /* .NaN */
    bool clamp;
    bool to_space;     /* cvta.to */
    bool shift_amount; /* bfind.shiftamt */
    bool full_range;   /* div.full */
    bool relu, satfinite;
    bool absolute, xor_signs, has_third; /* min and max with .abs, .xorsign or three sources */
    uint8_t scale, plus_one;             /* vmad with .shr7 or .shr15, and with .po */
    uint8_t order;                       /* an ORDER_ value */
    bool cta_scope;                      /* .cta */
    bool system_scope;                   /* .sys */
    bool skips_l1;                       /* .cg or .L1::no_allocate */
    bool has_policy;                     /* .L2::cache_hint, whose operand is parsed and dropped */
    bool by_parity, noinc;               /* an mbarrier's .parity and .noinc */
    bool expects_bytes; /* an arrival with .expect_tx, whose operand counts bytes */
    /* For matrices: an index into SHAPES, the layouts of A and B, and .x1, .x2 or .x4. */
    uint8_t shape, layout, second_layout, tiles;
    bool transposes;
    /* For textures: .1d to .3d, .a1d or .a2d, a LOD_ value and a CUBE_ value. The direction that
     * picks a cube map's texel has three dimensions. */
    uint8_t dimensions, layered_dimensions, lod, cube;
    /* No instruction has this flag. A vectorized loop sets it on its first try, in which any NaN
     * will do for a result, since the loop then computes that lane again. */
    bool is_first_try;
    /* The remaining fields are for SASS only. */
    bool is_bsync;     /* a bar.warp.sync that gives way to any other wait */
    bool reports_swap; /* a cas whose result is whether it stored */
    bool counts_lanes; /* an atomic that adds the count of all lanes on one word at once */
    uint8_t steps;     /* the HMMA steps of a Volta mma, each with a part of the result */
} Modifiers;

INLINE bool is_volatile(const Modifiers *modifiers) {
    return modifiers->order == ORDER_VOLATILE || modifiers->order == ORDER_RELAXED;
}

/* Finds the opcode of a mnemonic, or returns OPCODE_COUNT. The mnemonic must start with the
 * first dotted part of the opcode's name and hold the other parts in order; the match with the
 * most parts wins. `parts` gets the positions of the parts that make up the name: 0 and 2 in
 * "bar.cta.red.popc". */
Opcode opcode_find(Span mnemonic, Bitmask *parts);
/* Finds the opcode whose whole name, with no modifiers, is `name`; or returns OPCODE_COUNT. */
Opcode opcode_named(Span name);
/* The opcode's name as PTX writes it, with dots. */
Phrase opcode_name(Opcode opcode);
