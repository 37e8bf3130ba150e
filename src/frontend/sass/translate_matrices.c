#include "frontend/sass/translate_matrices.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"
#include "frontend/sass/translate_memory.h"
#include "isa/matrices.h"

enum { MAX_MMA_REGISTERS = 32 };

static uint8_t take_shape(SassTranslator *t) {
    for (int shape = SHAPE_TILE + 1; shape < SHAPE_COUNT; shape++) {
        MatrixShape size = SHAPES[shape];
        if (sass_accept_one_of(
                t, phrase("%d%d%d %dx%dx%d", size.m, size.n, size.k, size.m, size.n, size.k).text))
            return (uint8_t)shape;
    }
    sass_reject(t);
}

/* The first letter of HMMA, DMMA, BMMA or IMMA gives the inputs: halves, doubles, bits or
 * integers. */
static Modifiers mma_modifiers(SassTranslator *t) {
    const int integers = 1 << U8 | 1 << S8 | 1 << U4 | 1 << S4, sums = 1 << F16 | 1 << F32;
    Modifiers modifiers = {.shape = take_shape(t)};
    switch (*t->name.at) {
    case 'H':
        modifiers.type = sass_accept_type(t, sums, NO_TYPE);
        modifiers.fourth_type = sass_accept_type(t, sums, modifiers.type);
        modifiers.second_type = modifiers.third_type =
            sass_accept_type(t, 1 << BF16 | 1 << TF32, F16);
        return modifiers;
    case 'D':
        modifiers.type = modifiers.second_type = modifiers.third_type = modifiers.fourth_type = F64;
        return modifiers;
    case 'B':
        modifiers.second_type = modifiers.third_type = B1;
        modifiers.combine = sass_expect_one_of(t, "AND XOR") == 1 ? REDUCE_AND : REDUCE_XOR;
        sass_expect_one_of(t, "POPC");
        break;
    default:
        modifiers.second_type = sass_accept_type(t, integers, NO_TYPE);
        modifiers.third_type = sass_accept_type(t, integers, NO_TYPE);
        modifiers.satfinite = sass_accept(t, "SAT");
    }
    modifiers.type = modifiers.fourth_type = S32;
    return modifiers;
}

/* Writes a fragment's registers to `to`, and returns their number. Volta's HMMA takes several
 * steps, each with two registers of C and of D. `step` is -1 for any other mma. */
static int add_fragment(SassTranslator *t, MatrixRole role, Operand first, int step, Operand *to) {
    Fragment fragment = fragment_of(&t->instruction, role);
    bool is_cut = step >= 0 && role >= MATRIX_C;
    for (int i = 0; i < fragment.registers; i++)
        to[i] = !is_cut            ? sass_register_after(t, first, i * (1 + first.paired))
                : i / 2 == step    ? sass_register_after(t, first, i % 2)
                : role == MATRIX_C ? operand_constant(U32, 0)
                                   : (Operand){0};
    return fragment.registers;
}

void sass_translate_mma(SassTranslator *t) {
    Modifiers *modifiers = &t->instruction.modifiers;
    *modifiers = mma_modifiers(t);
    t->instruction.opcode = OP_mma;
    int step = matrix_is_quad_pair_mma(&t->instruction)
                   ? sass_expect_one_of(t, modifiers->type == F16 ? "STEP0 STEP1"
                                                                  : "STEP0 STEP1 STEP2 STEP3") -
                         1
                   : -1;
    if (!matrix_min_compute_capability(&t->instruction) ||
        modifiers->type != modifiers->fourth_type)
        sass_reject(t);
    modifiers->steps = step < 0 ? 0 : (uint8_t)type_bytes(modifiers->type);
    Type type = modifiers->type == F64 ? U64 : U32;
    Operand results[MAX_MMA_REGISTERS], sources[MAX_MMA_REGISTERS];
    int result_count = add_fragment(t, MATRIX_D, sass_take_result(t, type), step, results),
        count = 0;
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        OperandText written = sass_split_operand(sass_take_text(t));
        int layout = sass_word_position(written.suffix, "ROW COL"),
            usual = role == MATRIX_A ? ROW_MAJOR : COLUMN_MAJOR;
        if (written.minus || written.absolute || written.inverted ||
            (written.suffix.length && (!layout || (step < 0 && layout != usual))))
            sass_reject(t);
        if (role < MATRIX_C)
            *(role == MATRIX_A ? &modifiers->layout : &modifiers->second_layout) =
                (uint8_t)(layout ? layout : usual);
        count += add_fragment(t, role, sass_operand_value(t, written, type), step, sources + count);
    }
    sass_emit(t, OP_mma, *modifiers, (OperandList){results, result_count},
              (OperandList){sources, count});
}

/* LDSM, STSM and MOVM are ldmatrix, stmatrix and movmatrix. */
void sass_translate_matrix_move(SassTranslator *t) {
    sass_expect_one_of(t, "16");
    Modifiers modifiers = {.type = B16,
                           .space = SPACE_SHARED,
                           .shape = SHAPE_TILE,
                           .transposes = sass_expect_one_of(t, "M88 MT88") == 2};
    modifiers.tiles = (uint8_t)(1 << sass_accept_one_of(t, "2 4"));
    bool stores = *t->name.at == 'S';
    Operand registers[4] = {stores ? (Operand){0} : sass_take_result(t, U32)};
    if (*t->name.at == 'M') {
        Operand tile = sass_take_source(t, U32);
        sass_emit(t, OP_movmatrix, modifiers, (OperandList){registers, 1}, OPERANDS(tile));
        return;
    }
    SassAddress address = sass_take_address(t, false);
    registers[0] = stores ? sass_take_source(t, U32) : registers[0];
    for (int i = 1; i < modifiers.tiles; i++)
        registers[i] = sass_register_after(t, registers[0], i);
    OperandList tiles = {registers, modifiers.tiles};
    sass_emit_access(t, stores ? OP_stmatrix : OP_ldmatrix, modifiers, address,
                     stores ? NO_OPERANDS : tiles, stores ? tiles : NO_OPERANDS);
}
