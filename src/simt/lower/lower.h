/* What an engine runs: a kernel lowered so that its operands are rows and its opcodes functions.
 * It depends on no launch and no machine. */
#pragma once

#include "isa/flow.h"
#include "simt/lower/vector_registers.h"

typedef struct Op Op;
typedef struct Warp Warp;
typedef struct Accesses Accesses;
typedef void ComputeFunction(const Op *op, const RegisterFiles *files, uint32_t lanes);

typedef enum __attribute__((packed)) {
    DO_NOTHING,
    DO_COMPUTE,
    DO_ACCESS,
    DO_BRANCH,
    DO_CALL, /* or return */
    DO_JUMP, /* the branches that only machine code has */
    DO_COLLECTIVE,
    DO_BARRIER,
    DO_HANDLER
} OpAction;

/* An Op has at least this many sources, the missing ones zero, and arithmetic has no more. */
enum { LANE_OPERANDS = 4 };
/* The same for its needs, so the scoreboard can check them without a loop. */
enum { USUAL_DEPENDENCES = 4 };

/* What an op's usual needs may have to wait for; or that it has more needs than those. */
typedef enum __attribute__((packed)) { AWAITS_RESULTS, AWAITS_LOADS, AWAITS_MORE } Awaits;

enum { MAX_MOVED_VREGS = 4 };
typedef struct {
    int count;
    VregRef from[MAX_MOVED_VREGS], to[MAX_MOVED_VREGS];
} VregMoves;

struct Op {
    OpAction action;
    OpClass op_class;
    Effects effects;
    bool predicated, predicate_negated, has_member_mask, reads_clock;
    Awaits awaits;
    bool may_split;       /* a guard on it or on what follows can make some lanes wait for others */
    uint8_t access_bytes; /* for each lane */
    bool moves_vregs;     /* a plain ld or st of words or double words */
    bool loads_shared;    /* such a ld, not volatile, from a 32-bit address in shared memory */
    bool polls;           /* a loop may repeat it until another thread has acted */
    bool has_prologue;    /* it has parts, or reads the clock */
    /* A warp that has not diverged runs it in all its lanes, and simply goes on to another op. */
    bool is_straight_line;
    uint8_t alu_run; /* how many ops from this one on flow and are arithmetic, up to a limit */
    bool is_sass;    /* it is machine code */
    uint16_t micro_op_count, dependence_count, write_count;
    const int32_t
        *dependences; /* scoreboard entries, those that it writes first; 0 is never pending */
    ComputeFunction *compute;
    union {
        ComputeFunction
            *loop; /* which `compute` is, unless that first sets the direction of rounding */
        const VregMoves *moves;
        void (*access)(Warp *warp, const Op *op, Set lanes, Accesses *accesses);
    };
    const VregPair *results, *sources;
    const Instruction *instruction;
    VregPair predicate, member_mask;
    VregRef prefetched[6]; /* rows that it and the straight ops before it need, for prefetching */
    const Op *micro_ops;
    int32_t constant_offset; /* in the banks of machine code, of what it reads there; or -1 */
    int32_t access_number;   /* among the kernel's ld, st, atom and red */
};

/* A literal, a parameter or an address, and its constant rows. */
typedef struct {
    Operand operand;
    VregPair storage;
} ConstantInput;

/* A special register in the type that an instruction reads it as. It takes two rows. */
typedef struct {
    SpecialRegister special;
    Type type;
} SpecialInput;

typedef struct {
    VregPair storage;
    int entry; /* in the scoreboard */
    LiveRange lifetime;
    bool is_constant;
    bool shares_storage, shares_entry; /* then they are its own only while it is live */
} RegisterPlan;

typedef struct {
    Op *ops; /* with a blank one after the last */
    int length, accesses;
    bool has_loop, has_predicated_sync;
    RegisterPlan *registers;
    VregPair sink; /* for results that nothing reads */
    int entries;
    int rows;         /* of registers, in each half of a warp */
    int zeroed_vregs; /* the first ones, which may be read before they are written */
    int constant_vregs;
    LIST(ConstantInput) inputs;
    LIST(int) folded; /* instructions whose result is a constant, each after those that it reads */
    IntLists saved; /* for each instruction, the rows that it must keep if it calls a subroutine */
    LIST(SpecialInput) specials[RF_COUNT];
} LoweredCode;

LoweredCode lower_kernel(Arena *arena, const Kernel *kernel);
