/* A kernel as the PTX and SASS front ends produce it: one flat list of instructions, with calls
 * inlined and .rept expanded. A kernel refers to its parameters and variables by name and not by
 * address, so any number of launches can share it. */
#pragma once

#include "isa/demangle.h"
#include "isa/opcodes.h"
#include "isa/sass_info.h"
#include "isa/symbols.h"

/* The special registers, as X(ID, name). The registers from CTAID_X on differ from block to
 * block, and the registers from CLOCK on change with time. WORKSPACE_HIGH and WORKSPACE_LOW hold
 * the address of the memory that grid.sync uses. */
/* clang-format off */
#define SPECIALS(X) \
    X(TID_X, "%tid.x") X(TID_Y, "%tid.y") X(TID_Z, "%tid.z") X(NTID_X, "%ntid.x") \
    X(NTID_Y, "%ntid.y") X(NTID_Z, "%ntid.z") X(NCTAID_X, "%nctaid.x") X(NCTAID_Y, "%nctaid.y") \
    X(NCTAID_Z, "%nctaid.z") X(LANEID, "%laneid") X(WARPID, "%warpid") X(WARP_SZ, "WARP_SZ") \
    X(NSMID, "%nsmid") X(LANEMASK_EQ, "%lanemask_eq") X(LANEMASK_LT, "%lanemask_lt") \
    X(LANEMASK_LE, "%lanemask_le") X(LANEMASK_GT, "%lanemask_gt") X(LANEMASK_GE, "%lanemask_ge") \
    X(DYNAMIC_SMEM, "%dynamic_smem_size") X(TOTAL_SMEM, "%total_smem_size") \
    X(NWARPID, "%nwarpid") X(WORKSPACE_HIGH, "%envreg1") X(WORKSPACE_LOW, "%envreg2") \
    X(CTAID_X, "%ctaid.x") X(CTAID_Y, "%ctaid.y") X(CTAID_Z, "%ctaid.z") X(SMID, "%smid") \
    X(CLOCK, "%clock") X(CLOCK64, "%clock64") X(CLOCK_HIGH, "%clock_hi") \
    X(TIMER, "%globaltimer") X(TIMER_LOW, "%globaltimer_lo") X(TIMER_HIGH, "%globaltimer_hi")
/* clang-format on */

typedef enum {
#define X(id, name) SPECIAL_##id,
    SPECIALS(X)
#undef X
        SPECIAL_COUNT
} SpecialRegister;

typedef enum __attribute__((packed)) {
    OPERAND_NONE,
    OPERAND_REGISTER,  /* register `index`; the parser also adds `value` to it */
    OPERAND_SPECIAL,   /* special register `index` */
    OPERAND_CONSTANT,  /* `value`; this kind and the later kinds are equal in all threads */
    OPERAND_ADDRESS,   /* the address of symbol `index`, plus `value` */
    OPERAND_PARAMETER, /* parameter `index`, at byte `value` of the launch's parameters */
} OperandKind;

/* The symbol index that stands for the dynamic shared memory of a launch. */
enum { DYNAMIC_SHARED = -1 };

typedef struct {
    OperandKind kind;
    Type type;
    bool negated;
    bool paired; /* a SASS register pair: this register and the next hold 64 bits */
    int index;
    uint64_t value;
} Operand;

INLINE Operand operand_constant(Type type, uint64_t value) {
    return (Operand){.kind = OPERAND_CONSTANT, .type = type, .value = value};
}

enum { FRAME_ALIGNMENT = 16 };

/* An argument or a result of a subroutine, with its offsets in the caller's and the callee's
 * frames. */
typedef struct {
    int64_t in_caller, in_callee, bytes;
} PassedValue;

typedef struct {
    LIST(PassedValue) passed; /* the arguments, then the results */
    int arguments;
    int64_t caller_bytes, callee_bytes; /* how much of each frame the call uses */
} Call;

typedef struct Instruction {
    Opcode opcode;
    OpClass op_class;
    Effects effects;
    Modifiers modifiers;
    bool packs;                     /* a mov that packs or unpacks a list in braces */
    bool in_library;                /* it comes from Thrust, CUB or cooperative groups */
    LIST(Operand) results, sources; /* an address is the first source */
    Operand predicate;              /* the p of @p, or OPERAND_NONE */
    Operand member_mask;            /* the lanes of a .sync instruction, or OPERAND_NONE */
    int64_t offset; /* of an address: in elements if it has an `indexed_symbol`, else in bytes */
    int indexed_symbol; /* the symbol x of x[i], or -1 */
    /* Where a branch goes, and where its lanes meet again. The kernel's length means its end. */
    int target, reconvergence_pc;
    const Call *call; /* of a subroutine, whose frame pointer and address are the sources */
    int line;         /* in the PTX or in the SASS listing */
    int source_line;  /* an index into Kernel.source_lines, or -1 */
    Span text, label;
    /* The remaining fields are for SASS only. The micro-ops are arithmetic that prepares the
     * operands within the instruction's one issue. They run first, in all active lanes, whatever
     * the predicate is. */
    LIST(struct Instruction) micro_ops;
    ControlBits control;
    uint32_t address; /* in its section of the listing */
} Instruction;

typedef struct {
    Span name;
    Type type;     /* of its first write */
    bool wide;     /* it holds 64 bits */
    bool declared; /* by .reg, so reading it with no write is no error */
    bool is_predicate;
    bool loaded;         /* a memory access writes it */
    bool holds_variable; /* of the source, so its value must outlast its last use */
    int writes;          /* how many instructions write it */
} Register;

/* A line of the CUDA source. */
typedef struct {
    const char *file;
    int line, indent;
    Span text;
} SourceLocation;

/* A variable that nvcc has seen used before it is set. */
typedef struct {
    Span name; /* empty for none */
    SourceLocation place;
} UnsetVariable;

typedef struct {
    Span name;  /* in the PTX */
    Span label; /* its name in the CUDA source, or empty */
    Type type;
    int64_t offset, bytes;
    bool is_aggregate; /* a structure, passed by value */
    bool is_pointer;   /* it is certainly a pointer */
    bool is_address;   /* it is a pointer, or an offset that is added to a pointer */
    bool is_texture;
    Type element; /* the inferred type that it points at, if any */
} Parameter;

/* A function that cannot be inlined, because it is recursive or is called through a pointer. */
typedef struct {
    Span name;
    uint64_t address;
    int first; /* the pc of its first instruction */
    int64_t frame_bytes;
} Subroutine;

typedef struct Kernel {
    Span entry;       /* the mangled name; empty in the short form, which has no .entry */
    const char *name; /* the shortest demangled name that is unique in the module */
    LIST(Instruction) code;
    LIST(Subroutine) subroutines; /* their code follows the kernel's own code, in this order */
    LIST(Subroutine) children;    /* the kernels whose addresses it takes, to launch them */
    LIST(Register) registers;
    LIST(SourceLocation) source_lines; /* sorted by file and line */
    UnsetVariable unset_variable;
    LIST(Parameter) parameters;
    Symbols symbols;
    int heap, workspace; /* the hidden symbols for malloc and for grid.sync, or -1 */
    /* Pseudo-registers that stand for pending asynchronous copies, so that a wait for copies is an
     * ordinary wait on the scoreboard. Entry 0 stands for all copies, entry 1 for all committed
     * groups, entry 2 for all groups but the newest, and so on. */
    LIST(int) copy_groups;
    bool prints, has_mbarriers;
    bool is_of_library;                /* it is in the namespace of CUB or Thrust */
    bool is_debug_build;               /* it was compiled with -G */
    const struct DebugSource *debug;   /* gives the names and types of the source; or null */
    const struct KernelScopes *scopes; /* null unless it is the PTX of a build with -G */
    int64_t parameter_bytes;
    int64_t local_bytes;         /* of each thread, without the stack for subroutines */
    Symbol dynamic;              /* the dynamic shared array; only its name and types are set */
    int64_t dynamic_alignment;   /* 0 if the kernel declares no dynamic shared memory */
    int64_t dynamic_shared;      /* the offset at which dynamic shared memory starts */
    int64_t most_threads;        /* from .maxntid or .reqntid, or 0 */
    int64_t required_threads[3]; /* from .reqntid, or 0 */
    int barriers;                /* one more than the highest block barrier that it uses */
    const SassInfo *sass;        /* null for PTX */
} Kernel;

/* A PTX kernel itself, or the PTX kernel that a SASS kernel was assembled from. */
INLINE const Kernel *kernel_ptx(const Kernel *kernel) {
    return kernel->sass ? kernel->sass->ptx : kernel;
}
/* The kernel's static shared memory as a GPU's limit counts it: without the bytes that the
 * system reserves. */
INLINE int64_t kernel_static_shared_bytes(const Kernel *kernel) {
    return kernel->dynamic_shared - (kernel->sass ? kernel->sass->shared_start : 0);
}

/* An instruction's operands are numbered in this order: the sources, the predicate, the member
 * mask, and the results. All but the results are read. */
INLINE int instruction_read_count(const Instruction *instruction) {
    return instruction->sources.count + 2;
}
INLINE int instruction_operand_count(const Instruction *instruction) {
    return instruction_read_count(instruction) + instruction->results.count;
}
INLINE const Operand *instruction_operand(const Instruction *instruction, int index) {
    int past = index - instruction->sources.count;
    return past < 0    ? &instruction->sources.items[index]
           : past == 0 ? &instruction->predicate
           : past == 1 ? &instruction->member_mask
                       : &instruction->results.items[past - 2];
}

INLINE bool kernel_in_subroutine(const Kernel *kernel, int pc) {
    return kernel->subroutines.count && pc >= kernel->subroutines.items[0].first &&
           pc < kernel->code.count;
}

INLINE bool kernel_is_copy_group_register(const Kernel *kernel, int reg) {
    EACH (const int, group, kernel->copy_groups)
        if (*group == reg)
            return true;
    return false;
}

INLINE void instruction_set_opcode(Instruction *instruction, Opcode opcode) {
    instruction->opcode = opcode;
    instruction->effects = OPCODES[opcode].effects;
}

INLINE bool is_predicated(const Instruction *instruction) {
    return instruction->predicate.kind != OPERAND_NONE;
}
INLINE bool has_member_mask(const Instruction *instruction) {
    return instruction->member_mask.kind != OPERAND_NONE;
}
INLINE bool is_access(const Instruction *instruction) {
    return instruction->effects & (LOADS | STORES);
}
INLINE bool is_atomic(const Instruction *instruction) {
    return instruction->opcode == OP_atom || instruction->opcode == OP_red;
}
/* A load, a store or an atomic, and not a copy, a texture fetch or the like. */
INLINE bool is_plain_access(const Instruction *instruction) {
    return instruction->opcode == OP_ld || instruction->opcode == OP_st || is_atomic(instruction);
}
/* A fence whose scope is wider than a block. */
INLINE bool is_gpu_fence(const Instruction *instruction) {
    return (instruction->opcode == OP_membar || instruction->opcode == OP_fence) &&
           !instruction->modifiers.cta_scope;
}
INLINE bool is_branch(const Instruction *instruction) {
    return instruction->effects & BRANCHES;
}

/* The instruction's text on one line, with single spaces. The operands start at `column` or
 * later. */
Phrase instruction_text(const Instruction *instruction, int column);
/* The kind of instruction in plain words: "shared load", "atomic", "matrix product",
 * "arithmetic". */
const char *instruction_noun(const Instruction *instruction);
/* The opcode with its modifiers, as it was written: "fma.f32". */
Phrase instruction_mnemonic(const Instruction *instruction);
/* Writes the pseudo-registers of the scoreboard barriers that a SASS instruction waits for, and
 * returns their number. */
int sass_awaited_registers(const SassInfo *sass, ControlBits control,
                           int registers[SCOREBOARD_BARRIERS + 1]);
/* Where an instruction is, for messages: "line 12", "line 40 (scan.cu:7)", or just "scan.cu:7"
 * if the user has never seen the PTX. */
Phrase instruction_place(const Kernel *kernel, int pc);
/* The kernel's name and parameter types: "saxpy(u32, f32, u64 pointer)". */
Phrase kernel_signature_text(const Kernel *kernel);
/* A parameter's name in the CUDA source, or "arg3" if the name is not known. */
Phrase kernel_parameter_name(const Kernel *kernel, int index);
/* Records that the kernel uses the block barrier `number`. A number in a register may be any
 * barrier. */
void kernel_note_barrier(Kernel *kernel, Operand number);
