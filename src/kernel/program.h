/* A kernel as the parser leaves it: one flat list of instructions, with calls and .rept expanded.
 */
#pragma once

#include "kernel/layout.h"
#include "kernel/opcodes.h"

/* X(ID, name). Those from CTAID_X on change from block to block. */
/* clang-format off */
#define SPECIALS(X) \
    X(TID_X, "%tid.x") X(TID_Y, "%tid.y") X(TID_Z, "%tid.z") X(NTID_X, "%ntid.x") \
    X(NTID_Y, "%ntid.y") X(NTID_Z, "%ntid.z") X(NCTAID_X, "%nctaid.x") X(NCTAID_Y, "%nctaid.y") \
    X(NCTAID_Z, "%nctaid.z") X(LANEID, "%laneid") X(WARPID, "%warpid") X(WARP_SZ, "WARP_SZ") \
    X(NSMID, "%nsmid") X(LANEMASK_EQ, "%lanemask_eq") X(LANEMASK_LT, "%lanemask_lt") \
    X(LANEMASK_LE, "%lanemask_le") X(LANEMASK_GT, "%lanemask_gt") X(LANEMASK_GE, "%lanemask_ge") \
    X(DYNAMIC_SMEM, "%dynamic_smem_size") X(CTAID_X, "%ctaid.x") X(CTAID_Y, "%ctaid.y") \
    X(CTAID_Z, "%ctaid.z") X(SMID, "%smid") X(CLOCK, "%clock") X(CLOCK64, "%clock64")
/* clang-format on */

typedef enum {
#define X(id, name) SPECIAL_##id,
    SPECIALS(X)
#undef X
        SPECIAL_COUNT
} Special;

typedef enum __attribute__((packed)) {
    OPERAND_NONE,
    OPERAND_REGISTER,
    OPERAND_CONSTANT,
    OPERAND_SPECIAL
} OperandKind;

typedef struct {
    OperandKind kind;
    Type type;
    bool negated;
    bool after_shared; /* counts from the end of the static shared arrays, until that is known */
    int index;         /* of a register or a special */
    uint64_t value;    /* of a constant */
} Operand;

enum { MAX_RESULTS = 4, MAX_SOURCES = 5, READ_GUARD = MAX_SOURCES, READ_MEMBERS, MAX_READS };

typedef struct {
    Opcode opcode;
    OpClass op_class;
    Form form;
    uint8_t result_count, source_count;
    bool packs; /* a mov with a list in braces */
    Operand results[MAX_RESULTS];
    Operand reads[MAX_READS]; /* the sources, of which an address is the first; the guard; the
                                 members */
    int64_t offset;           /* of an address: elements with an array, else bytes */
    int array;                /* of x[i], or -1 */
    int argument;             /* of the kernel that this loads, or -1 */
    int target, rejoin;       /* of a branch; the program's length stands for the end */
    int line;
    int origin; /* in Program.origins, or -1 */
    Span text, label;
} Instruction;

typedef struct {
    Span name;
    Type type; /* of its first write */
    bool wide, declared, predicate, loaded;
    int writes;
} Register;

/* A line of the CUDA source. */
typedef struct {
    const char *file;
    int line, indent;
    Span text;
} Origin;

typedef struct {
    Span name;
    Type type;
    int64_t bytes;
    bool is_aggregate; /* a structure, passed by value */
    bool is_pointer;
    Type element; /* what a pointer is seen to point at, if anything */
} Parameter;

typedef struct {
    LIST(Instruction) code;
    LIST(Register) registers;
    LIST(Origin) origins; /* by file and line */
    LIST(Parameter) parameters;
    Span entry; /* empty in the short form */
    int64_t local_bytes;
    int64_t dynamic_shared; /* where the launch's further shared bytes start */
    bool has_dynamic_shared;
    int64_t most_threads; /* from .maxntid or .reqntid, or 0 */
} Program;

typedef struct {
    Span text;
    int line; /* on which the text starts */
    Span entry, args;
    Span place;   /* for errors about the kernel as a whole */
    bool unbound; /* read the kernel without arguments, to describe it */
    const Names *params;
    Layout *layout; /* gains the module's variables */
} KernelText;

Program program_parse(Loader *loader, const KernelText *kernel);

/* Counts through the reads, and then the results. */
INLINE const Operand *operand_at(const Instruction *instruction, int index) {
    return index < MAX_READS ? &instruction->reads[index]
                             : &instruction->results[index - MAX_READS];
}

INLINE bool is_guarded(const Instruction *instruction) {
    return instruction->reads[READ_GUARD].kind != OPERAND_NONE;
}

/* The instruction on one line, with single spaces, its operands starting at `column` or later. */
Phrase instruction_text(const Instruction *instruction, int column);
/* "fma.f32" */
Phrase opcode_text(const Instruction *instruction);
/* "line 12", or "line 40 (scan.cu:7)". */
Phrase instruction_place(const Program *program, int pc);
/* A C++ name without its mangling, template arguments and parameters. */
Phrase plain_name(Span mangled);
