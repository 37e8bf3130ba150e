/* Machine code in the terms of PTX.
 *
 * NVIDIA names the opcodes of its machine code, but does not say what they compute. PTX is
 * documented, and each of its meanings is tested here. So an instruction of machine code becomes
 * one of PTX, with as many hidden parts before it as it takes. It still issues once. So
 *
 *     LEA.HI.X R5, R0, R3, R1, 0x2, P0
 *
 * becomes the part `shf.l t, R0, R1, 2` and the instruction `addc R5, t, R3, P0`.
 *
 * An opcode's function takes the modifiers and operands that it knows, builds its value out of
 * parts, and gives it to the result. Whatever it leaves untaken refuses the kernel, so that nothing
 * is guessed. A uniform register is an ordinary one here: each lane has a copy. */
#pragma once

#include "base/limits.h"
#include "frontend/sass/sass.h"

/* Registers have these numbers until the unused ones are dropped. */
enum {
    FIRST_UNIFORM = 256,
    FIRST_PREDICATE = FIRST_UNIFORM + 64,
    FIRST_UNIFORM_PREDICATE = FIRST_PREDICATE + 8,
    FIRST_CONVERGENCE_BARRIER = FIRST_UNIFORM_PREDICATE + 8,
    BARRIER_RESULT = FIRST_CONVERGENCE_BARRIER + 16,
    FIRST_TEMPORARY,
    MAX_TEMPORARIES = 1024
};
enum { MAX_LINE_ITEMS = 16, CONSTANT_BANKS = 5, HOPPER = 90 };

typedef struct {
    int64_t start, size; /* in SassInfo.banks */
    const SassSection *section;
} ConstantBank;

typedef struct {
    ErrorContext *errors;
    const Disassembly *listing;
    Kernel *kernel;
    SassInfo *sass;
    int64_t *section_starts; /* of each segment in the kernel's code, or -1 */
    ConstantBank banks[CONSTANT_BANKS];
    Operand collective_mask; /* the members, between WARPSYNC.COLLECTIVE and its end */
    Operand exclusive_mask;  /* the members, between WARPSYNC.EXCLUSIVE and the exchange that it is
                                for */
    /* What was last put in each register, as far as that shows which routine a call means. */
    struct {
        uint32_t number;
        Span routine;
    } known[FIRST_UNIFORM];

    /* The instruction at hand. */
    const SassLine *line, *end; /* the second is the end of its segment */
    int pc;
    Instruction instruction;
    Span name, modifier_words[MAX_LINE_ITEMS], operands[MAX_LINE_ITEMS];
    Set unread_modifiers; /* modifiers */
    int operand_count, next_operand, temporaries;
} SassTranslator;

/* opcodes.c */
void sass_translate_line(SassTranslator *t);
_Noreturn void sass_reject(const SassTranslator *t);

/* modifiers.c. `names` has spaces between them, and the result counts from 1, or is 0 for none. */
bool sass_accept(SassTranslator *t, const char *name);
int sass_accept_one_of(SassTranslator *t, const char *names);
int sass_expect_one_of(SassTranslator *t, const char *names);
void sass_ignore(SassTranslator *t, const char *names);
/* Its place among the names, from 1; or 0. */
int sass_word_position(Span word, const char *names);
Type sass_accept_type(SassTranslator *t, int types, Type otherwise);
/* FTZ, SAT and the rounding. */
Modifiers sass_accept_float_modifiers(SassTranslator *t, Type type);

/* operands.c */

/* An operand as it is written: -|R4|.H1_H1, ~c[0x0][0x160], !P0 */
typedef struct {
    Span base, suffix;
    bool minus, absolute, inverted;
} OperandText;

bool sass_has_operand(const SassTranslator *t);
bool sass_at_predicate(const SassTranslator *t);
Span sass_take_text(SassTranslator *t);
OperandText sass_split_operand(Span text);
/* Without its signs. RZ is the constant 0, and PT the constant 1. */
Operand sass_operand_value(SassTranslator *t, OperandText word, Type type);
/* With them. */
Operand sass_apply_signs(SassTranslator *t, OperandText word, Operand value);
Operand sass_take_source(SassTranslator *t, Type type);
/* Only as Operand.negated says that it is inverted. */
Operand sass_take_condition(SassTranslator *t);
/* 0 or 1. */
Operand sass_take_predicate(SassTranslator *t);
/* OPERAND_NONE for RZ and PT. */
Operand sass_take_result(SassTranslator *t, Type type);
Operand sass_take_optional_predicate_result(SassTranslator *t);
int64_t sass_take_number(SassTranslator *t, int64_t most);
/* The register so many after it; a constant or no operand stays as it is. */
Operand sass_register_after(const SassTranslator *t, Operand first, int count);

INLINE Operand operand_constant(Type type, uint64_t value) {
    return (Operand){OPERAND_CONSTANT, type, .value = value};
}
INLINE Operand sass_register(int number, Type type) {
    return (Operand){OPERAND_REGISTER, type, .paired = type_bytes(type) == 8, number};
}
INLINE bool operand_equals(Operand operand, uint64_t value) {
    return operand.kind == OPERAND_CONSTANT && operand.value == value;
}
INLINE Operand sass_low_word(Operand pair) {
    return pair.paired ? sass_register(pair.index, U32) : pair;
}
INLINE Operand sass_high_word(Operand pair) {
    return sass_register(pair.index + 1, U32);
}

/* parts.c */
typedef struct {
    const Operand *items;
    int count;
} OperandList;
#define OPERANDS(...)                                                                              \
    ((OperandList){(const Operand[]){__VA_ARGS__}, (int)COUNT(((const Operand[]){__VA_ARGS__}))})
#define NO_OPERANDS ((OperandList){0})
#define MODIFIERS(...) ((Modifiers){.type = __VA_ARGS__})

Operand sass_add_micro_op(SassTranslator *t, Opcode opcode, Modifiers modifiers,
                          OperandList sources);
#define MICRO_OP(t, opcode, modifiers, ...)                                                        \
    sass_add_micro_op(t, OP_##opcode, modifiers, OPERANDS(__VA_ARGS__))
/* The carry, or the other predicate, of the part that was just added. */
Operand sass_second_result(SassTranslator *t);
/* The instruction is that, with whatever parts it has by now. */
void sass_emit(SassTranslator *t, Opcode opcode, Modifiers modifiers, OperandList results,
               OperandList sources);
/* The instruction puts the values in the results. */
void sass_assign(SassTranslator *t, Operand result, Operand value);
void sass_assign_all(SassTranslator *t, OperandList results, OperandList values);
Operand sass_not(SassTranslator *t, Operand predicate);
Operand sass_select(SassTranslator *t, Operand if_true, Operand if_false, Operand condition);

/* banks.c */
void sass_build_constant_banks(SassTranslator *t);
/* "c[0x3][R2+0x10]": the index, or the constant 0, and the offset in all the banks. */
Operand sass_constant_address(SassTranslator *t, Span text, int bytes, int64_t *offset);
/* The routine of the driver whose address stands there, or an empty span. */
Span sass_driver_routine_at(const SassTranslator *t, int64_t offset);
/* "`(.L_x_3)", or "(kernel + .L_x_3@srel)", or a variable: an address. */
Operand sass_symbol_value(SassTranslator *t, Span text);
/* The pointer that machine code has for a function, for one that its PTX made. */
Operand sass_convert_function_pointer(SassTranslator *t, Operand pointer, bool is_index);

/* memory.c */
typedef struct {
    Operand base;
    int64_t offset;
} SassAddress;
SassAddress sass_take_address(SassTranslator *t, bool is_wide);
void sass_emit_access(SassTranslator *t, Opcode opcode, Modifiers modifiers, SassAddress address,
                      OperandList results, OperandList values);

/* The functions of the opcodes, by file. X(name, class, function); a name that also comes with a U
 * before it, for the uniform datapath, is marked. */
/* clang-format off */
#define SASS_OPCODES(X, UNIFORM_TOO) \
    /* integers.c */ \
    UNIFORM_TOO(IADD3, INT, translate_iadd3) X(VIADD, INT, translate_viadd) UNIFORM_TOO(LEA, INT, translate_lea) \
    UNIFORM_TOO(IMAD, IMUL, translate_imad) X(IDP, IMUL, translate_idp) X(IABS, INT, translate_iabs) \
    X(IMNMX, INT, translate_imnmx) X(VIMNMX, INT, translate_imnmx) X(VIMNMX3, INT, translate_imnmx) \
    X(VIADDMNMX, INT, translate_imnmx) X(VABSDIFF, INT, translate_vabsdiff) X(VABSDIFF4, INT, translate_vabsdiff4) \
    /* bits.c */ \
    UNIFORM_TOO(MOV, INT, translate_mov) UNIFORM_TOO(SEL, INT, translate_sel) X(FSEL, INT, translate_sel) \
    UNIFORM_TOO(LOP3, INT, translate_lop3) UNIFORM_TOO(PLOP3, INT, translate_plop3) \
    UNIFORM_TOO(SHF, INT, translate_shf) UNIFORM_TOO(PRMT, INT, translate_prmt) \
    UNIFORM_TOO(POPC, POPC, translate_popc) UNIFORM_TOO(FLO, POPC, translate_flo) UNIFORM_TOO(BREV, POPC, translate_brev) \
    UNIFORM_TOO(BMSK, INT, translate_bmsk_sgxt) UNIFORM_TOO(SGXT, INT, translate_bmsk_sgxt) \
    X(R2P, INT, translate_r2p) X(P2R, INT, translate_p2r) X(R2UR, UNIFORM, translate_r2ur) \
    X(S2R, SPECIAL, translate_s2r) X(S2UR, SPECIAL, translate_s2r) X(CS2R, INT, translate_s2r) \
    /* comparisons.c */ \
    UNIFORM_TOO(ISETP, INT, translate_isetp) X(FSETP, INT, translate_float_compare) X(FSET, INT, translate_float_compare) \
    X(DSETP, FP64, translate_float_compare) X(HSETP2, FP16, translate_float_compare) X(HSET2, FP16, translate_float_compare) \
    X(FMNMX, INT, translate_fmnmx) X(HMNMX2, INT, translate_fmnmx) X(FCHK, SFU, translate_fchk) \
    /* reals.c */ \
    X(FADD, FP32, translate_float_arithmetic) X(FMUL, FP32, translate_float_arithmetic) X(FFMA, FP32, translate_float_arithmetic) \
    X(DADD, FP64, translate_float_arithmetic) X(DMUL, FP64, translate_float_arithmetic) X(DFMA, FP64, translate_float_arithmetic) \
    X(HADD2, FP16, translate_float_arithmetic) X(HMUL2, FP16, translate_float_arithmetic) X(HFMA2, FP16, translate_float_arithmetic) \
    X(MUFU, SFU, translate_mufu) X(F2F, CONVERT, translate_conversion) X(FRND, CONVERT, translate_conversion) X(F2I, CONVERT, translate_conversion) \
    X(I2F, CONVERT, translate_conversion) X(I2FP, INT, translate_conversion) X(I2I, INT, translate_conversion) \
    X(F2FP, CONVERT16, translate_f2fp) X(I2IP, INT, translate_i2ip) \
    /* memory.c */ \
    X(LD, GLOBAL, translate_load) X(LDG, GLOBAL, translate_load) X(LDL, GLOBAL, translate_load) X(LDS, SHARED, translate_load) \
    X(ST, GLOBAL, translate_store) X(STG, GLOBAL, translate_store) X(STL, GLOBAL, translate_store) X(STS, SHARED, translate_store) \
    UNIFORM_TOO(LDC, CONSTANT, translate_ldc) X(ATOM, GLOBAL, translate_atomic) X(ATOMG, GLOBAL, translate_atomic) \
    X(ATOMS, SHARED, translate_atomic) X(RED, GLOBAL, translate_atomic) X(REDG, GLOBAL, translate_atomic) X(QSPC, INT, translate_qspc) \
    /* copies.c */ \
    X(LDGSTS, GLOBAL, translate_ldgsts) X(LDGDEPBAR, INT, translate_ldgdepbar) X(DEPBAR, INT, translate_depbar) \
    X(ARRIVES, SHARED, translate_arrives) X(SYNCS, SHARED, translate_syncs) \
    X(UBLKCP, GLOBAL, translate_ublkcp) \
    /* textures.c and matrices.c */ \
    X(TEX, TEXTURE, translate_tex) X(TLD, TEXTURE, translate_tex) \
    X(HMMA, TENSOR, translate_mma) X(IMMA, TENSOR, translate_mma) X(DMMA, TENSOR, translate_mma) \
    X(BMMA, TENSOR, translate_mma) X(LDSM, SHARED, translate_matrix_move) X(STSM, SHARED, translate_matrix_move) \
    X(MOVM, SHUFFLE, translate_matrix_move) \
    /* control.c */ \
    X(BRA, JUMP, translate_bra) X(BRX, JUMP, translate_brx) X(CALL, JUMP, translate_call) \
    X(RET, JUMP, translate_ret) X(EXIT, JUMP, translate_exit) X(BPT, INT, translate_bpt) \
    X(LEPC, INT, translate_lepc) X(NOP, INT, translate_nop) X(YIELD, INT, translate_nop) X(NANOSLEEP, INT, translate_nop) \
    X(MEMBAR, INT, translate_nop) X(FENCE, INT, translate_nop) X(ERRBAR, INT, translate_nop) \
    X(CGAERRBAR, INT, translate_nop) X(CCTL, INT, translate_nop) X(PMTRIG, INT, translate_nop) \
    X(ACQBULK, INT, translate_nop) X(PREEXIT, INT, translate_nop) X(UBLKPF, INT, translate_nop) \
    X(UTMACMDFLUSH, INT, translate_nop) \
    /* meetings.c */ \
    X(BSSY, INT, translate_bssy) X(BSYNC, INT, translate_bsync) X(BREAK, INT, translate_break) X(BMOV, INT, translate_mov) \
    X(WARPSYNC, INT, translate_warpsync) X(ENDCOLLECTIVE, INT, translate_endcollective) X(BAR, BARRIER, translate_bar) \
    X(B2R, SPECIAL, translate_b2r) X(SHFL, SHUFFLE, translate_shfl) X(VOTE, INT, translate_vote) \
    X(VOTEU, INT, translate_vote) X(MATCH, SHUFFLE, translate_match) X(REDUX, SHUFFLE, translate_redux) \
    X(ELECT, INT, translate_elect)
/* clang-format on */

#define X(name, op_class, function) void sass_##function(SassTranslator *t);
SASS_OPCODES(X, X)
#undef X

/* reals.c: the type that the opcode's first letter and its modifiers give, and a source of it. */
Type sass_float_type(SassTranslator *t);
Operand sass_take_float(SassTranslator *t, Type type);
/* meetings.c: called after each instruction. */
void sass_expire_exclusive_mask(SassTranslator *t);
/* control.c */
void sass_take_branch_condition(SassTranslator *t);
