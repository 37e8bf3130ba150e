#include "frontend/ptx/matrix_operands.h"

#include "frontend/ptx/operands.h"
#include "isa/matrices.h"

static void parse_fragment(PtxParser *parser, Instruction *instruction, MatrixRole role,
                           bool is_result) {
    Fragment fragment = fragment_of(instruction, role);
    Type type = fragment.per_register == 1 && fragment.type != TF32 ? fragment.type
                : fragment.type == F16                              ? F16X2
                                                                    : B32;
    if (fragment.registers == 1 && parser->lexer.kind != '{')
        ptx_parse_operand(parser, instruction, is_result, type);
    else
        ptx_parse_operand_list(parser, instruction, is_result, type, fragment.registers);
}

static void comma(PtxParser *parser) {
    lexer_expect(&parser->lexer, ',', "','");
}

static void parse_mma_operands(PtxParser *parser, Instruction *product) {
    parse_fragment(parser, product, MATRIX_D, true);
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        comma(parser);
        parse_fragment(parser, product, role, false);
    }
}

static void parse_wmma_move_operands(PtxParser *parser, Instruction *move) {
    MatrixRole role = wmma_moved_matrix(move);
    if (role != MATRIX_D) {
        parse_fragment(parser, move, role, true);
        comma(parser);
    }
    ptx_parse_bracketed_address(parser, move);
    Fragment fragment = fragment_of(move, role);
    bool along_rows = (move->modifiers.layout == ROW_MAJOR) != (role == MATRIX_B);
    *APPEND(parser->arena, move->sources) =
        operand_constant(U32, along_rows ? fragment.columns : fragment.rows);
    if (role == MATRIX_D) {
        comma(parser);
        parse_fragment(parser, move, role, false);
    }
    if (lexer_accept(&parser->lexer, ',')) {
        Operand stride = ptx_parse_source(parser, U32);
        move->sources.items[1] = stride;
    }
}

static void parse_tile_move_operands(PtxParser *parser, Instruction *move) {
    bool loads = move->opcode != OP_stmatrix;
    if (!loads) {
        ptx_parse_bracketed_address(parser, move);
        comma(parser);
    }
    if (move->modifiers.tiles <= 1 && parser->lexer.kind != '{')
        ptx_parse_operand(parser, move, loads, B32);
    else
        ptx_parse_operand_list(parser, move, loads, B32, MAX(move->modifiers.tiles, 1));
    if (loads)
        comma(parser);
    if (move->opcode == OP_movmatrix)
        ptx_parse_operand(parser, move, false, B32);
    else if (loads)
        ptx_parse_bracketed_address(parser, move);
}

static bool has_valid_modifiers(const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    Type factor = is_mma(instruction) ? modifiers->second_type : modifiers->type;
    if (is_mma(instruction)) {
        bool any_layout =
            instruction->opcode == OP_wmma_mma || matrix_is_quad_pair_mma(instruction);
        return modifiers->second_layout && (factor == B1) == (modifiers->combine != 0) &&
               (any_layout ||
                (modifiers->layout == ROW_MAJOR && modifiers->second_layout == COLUMN_MAJOR));
    }
    if (is_wmma_load_or_store(instruction))
        return modifiers->layout &&
               (type_bits(factor) >= 8 ||
                (modifiers->layout == ROW_MAJOR) == (wmma_moved_matrix(instruction) == MATRIX_A));
    if (instruction->opcode == OP_movmatrix)
        return modifiers->transposes && !modifiers->tiles;
    return modifiers->tiles && (!modifiers->space || modifiers->space == SPACE_SHARED);
}

void ptx_parse_matrix_operands(PtxParser *parser, Instruction *instruction) {
    Modifiers *modifiers = &instruction->modifiers;
    /* If A and B are f16, wmma.mma names only the types of D and C. */
    if (instruction->opcode == OP_wmma_mma && !modifiers->third_type) {
        modifiers->fourth_type = modifiers->second_type;
        modifiers->second_type = modifiers->third_type = F16;
    }
    if (!matrix_min_compute_capability(instruction) || !has_valid_modifiers(instruction) ||
        modifiers->space > SPACE_SHARED)
        error_raise(parser->errors, instruction->text,
                    "the PTX ISA has no '%s' with this shape, these layouts and these types",
                    opcode_name(instruction->opcode).text);
    instruction->member_mask = operand_constant(U32, UINT32_MAX);
    if (is_mma(instruction))
        parse_mma_operands(parser, instruction);
    else if (is_wmma_load_or_store(instruction))
        parse_wmma_move_operands(parser, instruction);
    else
        parse_tile_move_operands(parser, instruction);
}
