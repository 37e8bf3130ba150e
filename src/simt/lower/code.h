/* What an engine runs: a kernel lowered so that its operands are rows and its opcodes functions.
 * It depends on no launch and no machine. */
#pragma once

#include "isa/flow.h"
#include "simt/lower/rows.h"

typedef struct Op Op;
typedef struct Warp Warp;
typedef struct Accesses Accesses;
typedef void Compute(const Op *op, const Frame *frame, uint32_t lanes);

typedef enum __attribute__((packed)) {
    DO_NOTHING,
    DO_COMPUTE,
    DO_ACCESS,
    DO_BRANCH,
    DO_CALL, /* or return */
    DO_JUMP, /* the branches that only machine code has */
    DO_EXCHANGE,
    DO_BARRIER,
    DO_PERFORM
} Action;

/* An Op has at least this many sources, the missing ones zero, and arithmetic has no more. */
enum { LANE_OPERANDS = 4 };
/* The same for its needs, so the scoreboard can check them without a loop. */
enum { USUAL_NEEDS = 4 };

/* What an op's usual needs may have to wait for; or that it has more needs than those. */
typedef enum __attribute__((packed)) { AWAITS_RESULTS, AWAITS_LOADS, AWAITS_MORE } Awaits;

enum { MAX_MOVED_ROWS = 4 };
typedef struct {
    int count;
    RowRef from[MAX_MOVED_ROWS], to[MAX_MOVED_ROWS];
} Moves;

struct Op {
    Action action;
    OpClass op_class;
    Effects effects;
    bool guarded, guard_negated, has_members, reads_clock;
    Awaits awaits;
    bool may_split;       /* a guard on it or on what follows can make some lanes wait for others */
    uint8_t access_bytes; /* for each lane */
    bool moves_rows;      /* a plain ld or st of words or double words */
    bool loads_shared;    /* such a ld, not volatile, from a 32-bit address in shared memory */
    bool polls;           /* a loop may repeat it until another thread has acted */
    bool prepares;        /* it has parts, or reads the clock */
    /* A warp that has not diverged runs it in all its lanes, and simply goes on to another op. */
    bool flows;
    uint8_t straight; /* how many ops from this one on flow and are arithmetic, up to a limit */
    bool has_control; /* it is machine code */
    uint16_t part_count, need_count, write_count;
    const int32_t *needs; /* scoreboard entries, those that it writes first; 0 is never pending */
    Compute *compute;
    union {
        Compute *loop; /* which `compute` is, unless that first sets the direction of rounding */
        const Moves *moves;
        void (*access)(Warp *warp, const Op *op, Set lanes, Accesses *accesses);
    };
    const Storage *results, *sources;
    const Instruction *instruction;
    Storage guard, members;
    RowRef touched[6]; /* rows that it and the straight ops before it need, for prefetching */
    const Op *parts;
    int32_t constant_offset; /* in the banks of machine code, of what it reads there; or -1 */
    int32_t access_number;   /* among the kernel's ld, st, atom and red */
};

/* A literal, a parameter or an address, and its constant rows. */
typedef struct {
    Operand operand;
    Storage storage;
} Input;

/* A special register in the type that an instruction reads it as. It takes two rows. */
typedef struct {
    Special special;
    Type type;
} SpecialRows;

typedef struct {
    Storage storage;
    int entry; /* in the scoreboard */
    Lifetime lifetime;
    bool is_constant;
    bool shares_storage, shares_entry; /* then they are its own only while it is live */
} RegisterPlan;

typedef struct {
    Op *ops; /* with a blank one after the last */
    int length, accesses;
    bool has_loop, has_guarded_sync;
    RegisterPlan *registers;
    Storage sink; /* for results that nothing reads */
    int entries;
    int rows;        /* of registers, in each half of a warp */
    int zeroed_rows; /* the first ones, which may be read before they are written */
    int constant_rows;
    LIST(Input) inputs;
    LIST(int) folded; /* instructions whose result is a constant, each after those that it reads */
    Lists saved; /* for each instruction, the rows that it must keep if it calls a subroutine */
    LIST(SpecialRows) specials[BANK_COUNT];
} Code;

Code lower_kernel(Arena *arena, const Kernel *kernel);
