/* The state that all files of the SASS front end share, and the idea behind them.
 *
 * NVIDIA names the opcodes of SASS, but does not say what they compute. PTX is documented, and
 * Warploom tests the semantics of each PTX opcode. So a SASS instruction is translated into one
 * PTX instruction, after as many hidden micro-ops as it needs. The whole still issues once. For
 * example,
 *
 *     LEA.HI.X R5, R0, R3, R1, 0x2, P0
 *
 * becomes the micro-op `shf.l t, R0, R1, 2` and the instruction `addc R5, t, R3, P0`.
 *
 * An opcode's translation function consumes the modifiers and operands that it knows, computes
 * its value with micro-ops, and assigns the value to the result. If any modifier or operand is
 * left over, the kernel is rejected, so that nothing is guessed. A uniform register is treated
 * as an ordinary register: each lane has a copy. */
#pragma once

#include "base/limits.h"
#include "frontend/sass/sass.h"

/* All register files share one numbering, which starts with R0 to R254, until the unused
 * registers are dropped. BARRIER_RESULT holds the result of BAR.RED. */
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
enum { SUB_WORD_INTEGERS = 1 << U8 | 1 << S8 | 1 << U16 | 1 << S16 };

typedef struct {
    int64_t start, size; /* in SassInfo.banks */
    const SassSection *section;
} ConstantBank;

typedef struct {
    ErrorContext *errors;
    const Disassembly *listing;
    Kernel *kernel; /* the kernel being built */
    SassInfo *sass;
    int64_t *section_starts; /* each section's address in the kernel's code, or -1 */
    ConstantBank banks[CONSTANT_BANKS];
    Operand collective_mask; /* the member mask from WARPSYNC.COLLECTIVE up to ENDCOLLECTIVE */
    Operand exclusive_mask;  /* the member mask from WARPSYNC.EXCLUSIVE up to the next collective */
    /* The number or the driver routine's address that was last put in each register. An indirect
     * CALL needs it to tell which routine it calls. */
    struct {
        uint32_t number;
        Span routine;
    } known[FIRST_UNIFORM];

    /* The remaining fields describe the instruction that is being translated. */
    const SassLine *line, *end; /* its line, and the end of its section's lines */
    int pc;
    Instruction instruction; /* the translation so far */
    /* "LDG.E R2, [R4]" has the name LDG, the modifier E, and the operands R2 and [R4]. */
    Span name, modifier_words[MAX_LINE_ITEMS], operands[MAX_LINE_ITEMS];
    Bitmask unread_modifiers; /* a bit for each modifier that is not yet consumed */
    int operand_count, next_operand, temporaries;
} SassTranslator;

/* The register with the given number. A type of 64 bits makes it a pair of registers. */
INLINE Operand sass_register(int number, Type type) {
    return (Operand){
        .kind = OPERAND_REGISTER, .type = type, .paired = type_bytes(type) == 8, .index = number};
}
/* Whether the operand is the constant `value`. */
INLINE bool operand_equals(Operand operand, uint64_t value) {
    return operand.kind == OPERAND_CONSTANT && operand.value == value;
}
/* The two registers of a pair. */
INLINE Operand sass_low_word(Operand pair) {
    return pair.paired ? sass_register(pair.index, U32) : pair;
}
INLINE Operand sass_high_word(Operand pair) {
    return sass_register(pair.index + 1, U32);
}

/* The header of each translate_*.c lists the opcodes that the file translates, as
 * X(opcode, timing class, function). X_WITH_UNIFORM_VARIANT marks an opcode that also exists with a
 * U before its name, for the uniform datapath. This macro declares the functions of such a list. */
#define SASS_DECLARE(opcode, op_class, function) void function(SassTranslator *t);
