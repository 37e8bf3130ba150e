/* The operands of the tensor cores' instructions, whose number follows from a shape and its types.
 * An address comes first among the sources, and a stride second. */
#include "isa/matrices.h"

#include "frontend/ptx/parser.h"

static void parse_fragment(Parser *parser, Instruction *instruction, MatrixRole role,
                           bool is_result) {
    Fragment fragment = fragment_of(instruction, role);
    Type type = fragment.per_register == 1 && fragment.type != TF32 ? fragment.type
                : fragment.type == F16                              ? F16X2
                                                                    : B32;
    if (fragment.registers == 1 && parser->lexer.kind != '{')
        add_operand(parser, instruction, is_result, type);
    else
        parse_list(parser, instruction, is_result, type, fragment.registers);
}

static void comma(Parser *parser) {
    lexer_expect(&parser->lexer, ',', "','");
}

static void parse_product(Parser *parser, Instruction *product) {
    parse_fragment(parser, product, MATRIX_D, true);
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        comma(parser);
        parse_fragment(parser, product, role, false);
    }
}

static void parse_matrix_address(Parser *parser, Instruction *instruction) {
    if (parser->lexer.kind != '[')
        lexer_fail(&parser->lexer, "an address in brackets");
    parse_address(parser, instruction);
}

static void parse_fragment_move(Parser *parser, Instruction *move) {
    MatrixRole role = moved_role(move);
    if (role != MATRIX_D) {
        parse_fragment(parser, move, role, true);
        comma(parser);
    }
    parse_matrix_address(parser, move);
    Fragment fragment = fragment_of(move, role);
    bool along_rows = (move->form.layout == ROW_MAJOR) != (role == MATRIX_B);
    *APPEND(parser->arena, move->sources) =
        constant(U32, along_rows ? fragment.columns : fragment.rows);
    if (role == MATRIX_D) {
        comma(parser);
        parse_fragment(parser, move, role, false);
    }
    if (lexer_accept(&parser->lexer, ',')) {
        Operand stride = parse_source(parser, U32);
        move->sources.items[1] = stride;
    }
}

static void parse_tiles(Parser *parser, Instruction *move) {
    bool loads = move->opcode != OP_stmatrix;
    if (!loads) {
        parse_matrix_address(parser, move);
        comma(parser);
    }
    if (move->form.tiles <= 1 && parser->lexer.kind != '{')
        add_operand(parser, move, loads, B32);
    else
        parse_list(parser, move, loads, B32, MAX(move->form.tiles, 1));
    if (loads)
        comma(parser);
    if (move->opcode == OP_movmatrix)
        add_operand(parser, move, false, B32);
    else if (loads)
        parse_matrix_address(parser, move);
}

static bool has_its_modifiers(const Instruction *instruction) {
    const Form *form = &instruction->form;
    Type factor = is_product(instruction) ? form->second_type : form->type;
    if (is_product(instruction)) {
        bool any_layout = instruction->opcode == OP_wmma_mma || is_quad_product(instruction);
        return form->second_layout && (factor == B1) == (form->combine != 0) &&
               (any_layout || (form->layout == ROW_MAJOR && form->second_layout == COLUMN_MAJOR));
    }
    if (moves_fragment(instruction))
        return form->layout &&
               (type_bits(factor) >= 8 ||
                (form->layout == ROW_MAJOR) == (moved_role(instruction) == MATRIX_A));
    if (instruction->opcode == OP_movmatrix)
        return form->transposes && !form->tiles;
    return form->tiles && (!form->space || form->space == SPACE_SHARED);
}

void parse_matrix_operands(Parser *parser, Instruction *instruction) {
    Form *form = &instruction->form;
    /* With factors of f16, wmma names only the types of D and C. */
    if (instruction->opcode == OP_wmma_mma && !form->third_type) {
        form->fourth_type = form->second_type;
        form->second_type = form->third_type = F16;
    }
    if (!matrix_capability(instruction) || !has_its_modifiers(instruction) ||
        form->space > SPACE_SHARED)
        fail(parser->loader, instruction->text,
             "the PTX ISA has no '%s' with this shape, these layouts and these types",
             opcode_name(instruction->opcode).text);
    instruction->members = constant(U32, UINT32_MAX);
    if (is_product(instruction))
        parse_product(parser, instruction);
    else if (moves_fragment(instruction))
        parse_fragment_move(parser, instruction);
    else
        parse_tiles(parser, instruction);
}
