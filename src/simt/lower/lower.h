/* The code that an engine runs: a kernel lowered so that each instruction is an op, whose operands
 * are vector registers and whose opcode is a function. Lowered code depends on no launch and no
 * GPU. */
#pragma once

#include "isa/flow.h"
#include "isa/liveness.h"
#include "simt/lower/vector_registers.h"

typedef struct LoweredOp LoweredOp;
typedef struct Warp Warp;
typedef struct Accesses Accesses;
/* Runs an arithmetic op in the given lanes of one 32-lane slice of a warp. */
typedef void ComputeFunction(const LoweredOp *op, const RegisterFiles *files, uint32_t lanes);

/* Which case of warp_execute runs an op. */
typedef enum __attribute__((packed)) {
    DO_NOTHING,
    DO_COMPUTE,
    DO_ACCESS,
    DO_BRANCH,
    DO_CALL, /* a call or a return */
    DO_JUMP, /* a branch that only SASS has */
    DO_COLLECTIVE,
    DO_BARRIER,
    DO_HANDLER
} OpAction;

/* An op has at least this many sources, of which the missing ones read zero. No arithmetic
 * instruction has more. */
enum { LANE_OPERANDS = 4 };
/* An op has at least this many dependences, padded if need be, so that the scoreboard can check
 * them without a loop. */
enum { USUAL_DEPENDENCES = 4 };

/* What an op's dependences may wait for: only results of arithmetic, or loads too. AWAITS_MORE says
 * that it has more than USUAL_DEPENDENCES. */
typedef enum __attribute__((packed)) { AWAITS_RESULTS, AWAITS_LOADS, AWAITS_MORE } Awaits;

/* The vector registers that a vector mov, or a mov that packs or unpacks words, copies. */
enum { MAX_MOVED_VREGS = 4 };
typedef struct {
    int count;
    VregRef from[MAX_MOVED_VREGS], to[MAX_MOVED_VREGS];
} VregMoves;

struct LoweredOp {
    OpAction action;
    OpClass op_class;
    Effects effects;
    bool predicated, predicate_negated, has_member_mask, reads_clock;
    Awaits awaits;
    /* Whether a predicate on this op or on its successor can make some lanes wait for others. */
    bool may_split;
    uint8_t access_bytes; /* per lane */
    bool moves_vregs;     /* it is a plain ld or st of 32-bit or 64-bit values */
    /* It is such a ld, not volatile, from a 32-bit address in shared memory. */
    bool loads_shared : 1;
    bool keeps_base : 1;      /* a later load in its straight line has the same address register */
    bool is_reduction : 1;    /* see reduction_is_loggable */
    bool ends_delay_loop : 1; /* see control/delay_loops.h */
    bool polls;               /* a loop may repeat it until another thread has acted */
    bool has_prologue;        /* it has micro-ops, or reads the clock */
    /* Whether a converged warp runs the op in all its lanes and simply goes on to the next op. */
    bool is_straight_line;
    /* The number of straight-line arithmetic ops in a row from this op on, up to 255. */
    uint8_t alu_run;
    bool is_sass; /* it comes from SASS, and so has control bits */
    uint16_t micro_op_count, dependence_count, write_count;
    /* The scoreboard entries that the op waits for. The first `write_count` are those that it
     * writes. Entry 0 is never pending. */
    const int32_t *dependences;
    ComputeFunction *compute;
    union {
        const VregMoves *moves;
        const struct Fragment *fragments; /* a product's, by role, or the one that it moves */
        void (*access)(Warp *warp, const LoweredOp *op, Bitmask lanes, Accesses *accesses);
    };
    const VregPair *results, *sources;
    const Instruction *instruction;
    VregPair predicate, member_mask;
    /* The vector registers that this op and the arithmetic run before it use, for the timed engine
     * to prefetch. */
    VregRef prefetched[6];
    const LoweredOp *micro_ops;
    int32_t constant_offset; /* the offset that SASS reads in its constant banks, or -1 */
    int32_t access_number;   /* the index of its address pattern, if it is a ld, st, atom or red */
};

/* A literal, a kernel parameter or a symbol's address, and the constant vector registers that hold
 * it. */
typedef struct {
    Operand operand;
    VregPair storage;
} ConstantInput;

/* A special register, in the type that an instruction reads it as. It takes two vector
 * registers. */
typedef struct {
    SpecialRegister special;
    Type type;
} SpecialInput;

typedef struct {
    VregPair storage;
    int entry; /* its scoreboard entry */
    LiveRange lifetime;
    bool is_folded;   /* its one value lies outside the warp's general registers from the start */
    bool is_constant; /* it is folded, and the same in every thread */
    /* A register that shares its storage or its scoreboard entry with others owns it only while the
     * register is live. */
    bool shares_storage, shares_entry;
} RegisterPlan;

typedef struct {
    LoweredOp *ops; /* with a blank op after the last */
    int length, accesses;
    bool has_loop, has_predicated_sync;
    RegisterPlan *registers;
    VregPair sink; /* takes the results that nothing reads */
    /* The size of a warp's scoreboard. */
    int entries;
    int vregs;        /* the general vector registers in each slice of a warp */
    int zeroed_vregs; /* the first ones, which may be read before they are written */
    int constant_vregs;
    LIST(ConstantInput) inputs;
    /* The instructions whose result is a constant, each after the instructions that it reads
     * from. */
    LIST(int) folded;
    /* For each call instruction, the vector registers that it must save. */
    IntLists saved;
    LIST(SpecialInput) specials[RF_COUNT];
} LoweredCode;

LoweredCode lower_kernel(Arena *arena, const Kernel *kernel);
