/* The tensor cores. A fragment lies in registers in a row, as PTX's mma has it. */
#include "isa/matrices.h"
#include "frontend/sass/translator.h"

enum { MOST_REGISTERS = 32 };

static uint8_t take_shape(Translator *t) {
    for (int shape = SHAPE_TILE + 1; shape < SHAPE_COUNT; shape++) {
        Shape size = SHAPES[shape];
        if (takes_one_of(
                t, phrase("%d%d%d %dx%dx%d", size.m, size.n, size.k, size.m, size.n, size.k).text))
            return (uint8_t)shape;
    }
    refuse_instruction(t);
}

static Form product_form(Translator *t) {
    const int integers = 1 << U8 | 1 << S8 | 1 << U4 | 1 << S4, sums = 1 << F16 | 1 << F32;
    Form form = {.shape = take_shape(t)};
    switch (*t->name.at) {
    case 'H':
        form.type = takes_type(t, sums, NO_TYPE);
        form.fourth_type = takes_type(t, sums, form.type);
        form.second_type = form.third_type = takes_type(t, 1 << BF16 | 1 << TF32, F16);
        return form;
    case 'D': form.type = form.second_type = form.third_type = form.fourth_type = F64; return form;
    case 'B':
        form.second_type = form.third_type = B1;
        form.combine = needs_one_of(t, "AND XOR") == 1 ? REDUCE_AND : REDUCE_XOR;
        needs_one_of(t, "POPC");
        break;
    default:
        form.second_type = takes_type(t, integers, NO_TYPE);
        form.third_type = takes_type(t, integers, NO_TYPE);
        form.finite = takes(t, "SAT");
    }
    form.type = form.fourth_type = S32;
    return form;
}

/* Volta's product takes several steps, each with two registers of C and of D. */
static int add_fragment(Translator *t, MatrixRole role, Operand first, int step, Operand *to) {
    Fragment fragment = fragment_of(&t->made, role);
    bool is_cut = step >= 0 && role >= MATRIX_C;
    for (int i = 0; i < fragment.registers; i++)
        to[i] = !is_cut            ? register_after(t, first, i * (1 + first.paired))
                : i / 2 == step    ? register_after(t, first, i % 2)
                : role == MATRIX_C ? literal(U32, 0)
                                   : (Operand){0};
    return fragment.registers;
}

void sass_multiply_tiles(Translator *t) {
    Form *form = &t->made.form;
    *form = product_form(t);
    t->made.opcode = OP_mma;
    int step =
        is_quad_product(&t->made)
            ? needs_one_of(t, form->type == F16 ? "STEP0 STEP1" : "STEP0 STEP1 STEP2 STEP3") - 1
            : -1;
    if (!matrix_capability(&t->made) || form->type != form->fourth_type)
        refuse_instruction(t);
    form->steps = step < 0 ? 0 : (uint8_t)type_bytes(form->type);
    Type type = form->type == F64 ? U64 : U32;
    Operand results[MOST_REGISTERS], sources[MOST_REGISTERS];
    int result_count = add_fragment(t, MATRIX_D, take_result(t, type), step, results), count = 0;
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        Word word = parse_word(take_text(t));
        int layout = place_in(word.suffix, "ROW COL"),
            usual = role == MATRIX_A ? ROW_MAJOR : COLUMN_MAJOR;
        if (word.minus || word.absolute || word.inverted ||
            (word.suffix.length && (!layout || (step < 0 && layout != usual))))
            refuse_instruction(t);
        if (role < MATRIX_C)
            *(role == MATRIX_A ? &form->layout : &form->second_layout) =
                (uint8_t)(layout ? layout : usual);
        count += add_fragment(t, role, word_value(t, word, type), step, sources + count);
    }
    become(t, OP_mma, *form, (OperandList){results, result_count}, (OperandList){sources, count});
}

void sass_move_matrix(Translator *t) {
    needs_one_of(t, "16");
    Form form = {B16, .space = SPACE_SHARED, .shape = SHAPE_TILE,
                 .transposes = needs_one_of(t, "M88 MT88") == 2};
    form.tiles = (uint8_t)(1 << takes_one_of(t, "2 4"));
    bool stores = *t->name.at == 'S';
    Operand registers[4] = {stores ? (Operand){0} : take_result(t, U32)};
    if (*t->name.at == 'M') {
        Operand tile = take_source(t, U32);
        become(t, OP_movmatrix, form, (OperandList){registers, 1}, OPERANDS(tile));
        return;
    }
    Address address = take_address(t, false);
    registers[0] = stores ? take_source(t, U32) : registers[0];
    for (int i = 1; i < form.tiles; i++)
        registers[i] = register_after(t, registers[0], i);
    OperandList tiles = {registers, form.tiles};
    become_access(t, stores ? OP_stmatrix : OP_ldmatrix, form, address,
                  stores ? NO_OPERANDS : tiles, stores ? tiles : NO_OPERANDS);
}
