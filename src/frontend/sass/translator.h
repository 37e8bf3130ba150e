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
    FIRST_BARRIER = FIRST_UNIFORM_PREDICATE + 8,
    BARRIER_RESULT = FIRST_BARRIER + 16,
    FIRST_TEMPORARY,
    MAX_TEMPORARIES = 1024
};
enum { MAX_WORDS_IN_LINE = 16, BANKS = 5, HOPPER = 90 };

typedef struct {
    int64_t start, size; /* in SassInfo.banks */
    const SassSection *segment;
} ConstantBank;

typedef struct {
    ErrorContext *errors;
    const Disassembly *all;
    Kernel *kernel;
    SassInfo *sass;
    int64_t *bases; /* of each segment in the kernel's code, or -1 */
    ConstantBank banks[BANKS];
    Operand collective; /* the members, between WARPSYNC.COLLECTIVE and its end */
    Operand exclusive; /* the members, between WARPSYNC.EXCLUSIVE and the exchange that it is for */
    /* What was last put in each register, as far as that shows which routine a call means. */
    struct {
        uint32_t number;
        Span routine;
    } known[FIRST_UNIFORM];

    /* The instruction at hand. */
    const Line *line, *end; /* the second is the end of its segment */
    int pc;
    Instruction made;
    Span name, modifier_words[MAX_WORDS_IN_LINE], words[MAX_WORDS_IN_LINE];
    Set untaken; /* modifiers */
    int word_count, next_word, temporaries;
} Translator;

/* opcodes.c */
void translate(Translator *t);
_Noreturn void refuse_instruction(const Translator *t);

/* modifiers.c. `names` has spaces between them, and the result counts from 1, or is 0 for none. */
bool takes(Translator *t, const char *name);
int takes_one_of(Translator *t, const char *names);
int needs_one_of(Translator *t, const char *names);
void ignore(Translator *t, const char *names);
/* Its place among the names, from 1; or 0. */
int place_in(Span word, const char *names);
Type takes_type(Translator *t, int types, Type otherwise);
/* FTZ, SAT and the rounding. */
Modifiers float_form(Translator *t, Type type);

/* operands.c */

/* An operand as it is written: -|R4|.H1_H1, ~c[0x0][0x160], !P0 */
typedef struct {
    Span core, suffix;
    bool minus, absolute, inverted;
} Word;

bool has_word(const Translator *t);
bool at_predicate(const Translator *t);
Span take_text(Translator *t);
Word parse_word(Span text);
/* Without its signs. RZ is the constant 0, and PT the constant 1. */
Operand word_value(Translator *t, Word word, Type type);
/* With them. */
Operand signed_value(Translator *t, Word word, Operand value);
Operand take_source(Translator *t, Type type);
/* Only as Operand.negated says that it is inverted. */
Operand take_condition(Translator *t);
/* 0 or 1. */
Operand take_predicate(Translator *t);
/* OPERAND_NONE for RZ and PT. */
Operand take_result(Translator *t, Type type);
Operand optional_predicate_result(Translator *t);
int64_t take_number(Translator *t, int64_t most);
/* The register so many after it; a constant or no operand stays as it is. */
Operand register_after(const Translator *t, Operand first, int count);

INLINE Operand literal(Type type, uint64_t value) {
    return (Operand){OPERAND_CONSTANT, type, .value = value};
}
INLINE Operand numbered(int number, Type type) {
    return (Operand){OPERAND_REGISTER, type, .paired = type_bytes(type) == 8, number};
}
INLINE bool is_literal(Operand operand, uint64_t value) {
    return operand.kind == OPERAND_CONSTANT && operand.value == value;
}
INLINE Operand lower_half(Operand pair) {
    return pair.paired ? numbered(pair.index, U32) : pair;
}
INLINE Operand upper_half(Operand pair) {
    return numbered(pair.index + 1, U32);
}

/* parts.c */
typedef struct {
    const Operand *items;
    int count;
} OperandList;
#define OPERANDS(...)                                                                              \
    ((OperandList){(const Operand[]){__VA_ARGS__}, (int)COUNT(((const Operand[]){__VA_ARGS__}))})
#define NO_OPERANDS ((OperandList){0})
#define AS(...) ((Modifiers){.type = __VA_ARGS__})

Operand add_part(Translator *t, Opcode opcode, Modifiers modifiers, OperandList sources);
#define PART(t, opcode, modifiers, ...) add_part(t, OP_##opcode, modifiers, OPERANDS(__VA_ARGS__))
/* The carry, or the other predicate, of the part that was just added. */
Operand second_result(Translator *t);
/* The instruction is that, with whatever parts it has by now. */
void become(Translator *t, Opcode opcode, Modifiers modifiers, OperandList results,
            OperandList sources);
/* The instruction puts the values in the results. */
void give(Translator *t, Operand result, Operand value);
void give_all(Translator *t, OperandList results, OperandList values);
Operand inverse(Translator *t, Operand predicate);
Operand choice(Translator *t, Operand if_true, Operand if_false, Operand condition);

/* banks.c */
void build_banks(Translator *t);
/* "c[0x3][R2+0x10]": the index, or the constant 0, and the offset in all the banks. */
Operand bank_address(Translator *t, Span text, int bytes, int64_t *offset);
/* The routine of the driver whose address stands there, or an empty span. */
Span routine_at(const Translator *t, int64_t offset);
/* "`(.L_x_3)", or "(kernel + .L_x_3@srel)", or a variable: an address. */
Operand symbol_value(Translator *t, Span text);
/* The pointer that machine code has for a function, for one that its PTX made. */
Operand native_pointer(Translator *t, Operand pointer, bool is_index);

/* memory.c */
typedef struct {
    Operand base;
    int64_t offset;
} Address;
Address take_address(Translator *t, bool is_wide);
void become_access(Translator *t, Opcode opcode, Modifiers modifiers, Address address,
                   OperandList results, OperandList values);

/* The functions of the opcodes, by file. X(name, class, function); a name that also comes with a U
 * before it, for the uniform datapath, is marked. */
/* clang-format off */
#define MACHINE_OPCODES(X, UNIFORM_TOO) \
    /* integers.c */ \
    UNIFORM_TOO(IADD3, INT, add_three) X(VIADD, INT, add_two) UNIFORM_TOO(LEA, INT, shift_and_add) \
    UNIFORM_TOO(IMAD, IMUL, multiply_and_add) X(IDP, IMUL, dot_bytes) X(IABS, INT, magnitude) \
    X(IMNMX, INT, extreme_integer) X(VIMNMX, INT, extreme_integer) X(VIMNMX3, INT, extreme_integer) \
    X(VIADDMNMX, INT, extreme_integer) X(VABSDIFF, INT, difference) X(VABSDIFF4, INT, byte_differences) \
    /* bits.c */ \
    UNIFORM_TOO(MOV, INT, move) UNIFORM_TOO(SEL, INT, select_value) X(FSEL, INT, select_value) \
    UNIFORM_TOO(LOP3, INT, logic) UNIFORM_TOO(PLOP3, INT, predicate_logic) \
    UNIFORM_TOO(SHF, INT, funnel_shift) UNIFORM_TOO(PRMT, INT, permute) \
    UNIFORM_TOO(POPC, POPC, count_ones) UNIFORM_TOO(FLO, POPC, find_one) UNIFORM_TOO(BREV, POPC, reverse) \
    UNIFORM_TOO(BMSK, INT, bit_field) UNIFORM_TOO(SGXT, INT, bit_field) \
    X(R2P, INT, bits_to_predicates) X(P2R, INT, predicates_to_bits) X(R2UR, UNIFORM, to_uniform) \
    X(S2R, SPECIAL, read_special) X(S2UR, SPECIAL, read_special) X(CS2R, INT, read_special) \
    /* comparisons.c */ \
    UNIFORM_TOO(ISETP, INT, compare_integers) X(FSETP, INT, compare_reals) X(FSET, INT, compare_reals) \
    X(DSETP, FP64, compare_reals) X(HSETP2, FP16, compare_reals) X(HSET2, FP16, compare_reals) \
    X(FMNMX, INT, extreme_real) X(HMNMX2, INT, extreme_real) X(FCHK, SFU, check_division) \
    /* reals.c */ \
    X(FADD, FP32, calculate) X(FMUL, FP32, calculate) X(FFMA, FP32, calculate) \
    X(DADD, FP64, calculate) X(DMUL, FP64, calculate) X(DFMA, FP64, calculate) \
    X(HADD2, FP16, calculate) X(HMUL2, FP16, calculate) X(HFMA2, FP16, calculate) \
    X(MUFU, SFU, approximate) X(F2F, CONVERT, convert) X(FRND, CONVERT, convert) X(F2I, CONVERT, convert) \
    X(I2F, CONVERT, convert) X(I2FP, INT, convert) X(I2I, INT, convert) \
    X(F2FP, CONVERT16, pack_reals) X(I2IP, INT, pack_integers) \
    /* memory.c */ \
    X(LD, GLOBAL, load) X(LDG, GLOBAL, load) X(LDL, GLOBAL, load) X(LDS, SHARED, load) \
    X(ST, GLOBAL, store) X(STG, GLOBAL, store) X(STL, GLOBAL, store) X(STS, SHARED, store) \
    UNIFORM_TOO(LDC, CONSTANT, load_constant) X(ATOM, GLOBAL, atomic) X(ATOMG, GLOBAL, atomic) \
    X(ATOMS, SHARED, atomic) X(RED, GLOBAL, atomic) X(REDG, GLOBAL, atomic) X(QSPC, INT, query_space) \
    /* copies.c */ \
    X(LDGSTS, GLOBAL, copy_async) X(LDGDEPBAR, INT, commit_copies) X(DEPBAR, INT, await_counter) \
    X(ARRIVES, SHARED, arrive_after_copies) X(SYNCS, SHARED, use_barrier) \
    X(UBLKCP, GLOBAL, copy_in_bulk) \
    /* textures.c and matrices.c */ \
    X(TEX, TEXTURE, fetch_texture) X(TLD, TEXTURE, fetch_texture) \
    X(HMMA, TENSOR, multiply_tiles) X(IMMA, TENSOR, multiply_tiles) X(DMMA, TENSOR, multiply_tiles) \
    X(BMMA, TENSOR, multiply_tiles) X(LDSM, SHARED, move_matrix) X(STSM, SHARED, move_matrix) \
    X(MOVM, SHUFFLE, move_matrix) \
    /* control.c */ \
    X(BRA, JUMP, branch) X(BRX, JUMP, branch_by_table) X(CALL, JUMP, call_function) \
    X(RET, JUMP, return_from_call) X(EXIT, JUMP, end_thread) X(BPT, INT, break_point) \
    X(LEPC, INT, read_address) X(NOP, INT, no_effect) X(YIELD, INT, no_effect) X(NANOSLEEP, INT, no_effect) \
    X(MEMBAR, INT, no_effect) X(FENCE, INT, no_effect) X(ERRBAR, INT, no_effect) \
    X(CGAERRBAR, INT, no_effect) X(CCTL, INT, no_effect) X(PMTRIG, INT, no_effect) \
    X(ACQBULK, INT, no_effect) X(PREEXIT, INT, no_effect) X(UBLKPF, INT, no_effect) \
    X(UTMACMDFLUSH, INT, no_effect) \
    /* meetings.c */ \
    X(BSSY, INT, note_lanes) X(BSYNC, INT, rejoin_lanes) X(BREAK, INT, release_lanes) X(BMOV, INT, move) \
    X(WARPSYNC, INT, sync_warp) X(ENDCOLLECTIVE, INT, end_collective) X(BAR, BARRIER, sync_block) \
    X(B2R, SPECIAL, read_votes) X(SHFL, SHUFFLE, shuffle_lanes) X(VOTE, INT, vote_lanes) \
    X(VOTEU, INT, vote_lanes) X(MATCH, SHUFFLE, match_lanes) X(REDUX, SHUFFLE, reduce_warp) \
    X(ELECT, INT, elect_lane)
/* clang-format on */

#define X(name, op_class, function) void sass_##function(Translator *t);
MACHINE_OPCODES(X, X)
#undef X

/* reals.c: the type that the opcode's first letter and its modifiers give, and a source of it. */
Type real_type(Translator *t);
Operand take_real(Translator *t, Type type);
/* meetings.c: called after each instruction. */
void sass_expire_members(Translator *t);
/* control.c */
void take_second_guard(Translator *t);
