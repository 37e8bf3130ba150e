#include "frontend/ptx/initializers.h"

#include "frontend/ptx/declarations.h"
#include "frontend/ptx/functions.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/statements.h"

/* pointer = (name | "generic" "(" name ")") ["+" number] */
static Operand parse_pointer(PtxParser *parser, Lexer *lexer) {
    Span name = lexer_expect(lexer, TOKEN_WORD, "a variable");
    if (span_equals(name, "generic") && lexer_accept(lexer, '(')) {
        name = lexer_expect(lexer, TOKEN_WORD, "a variable");
        lexer_expect(lexer, ')', "')'");
    }
    PtxVariable *target = ptx_find_variable(parser, name);
    const PtxFunction *function = ptx_find_function(parser, name);
    if (!target && function)
        return ptx_function_address(parser, function);
    if (!target)
        error_raise(parser->errors, name, "'%.*s' is no variable and no function", QUOTE(name));
    ptx_enter_nesting(parser, name);
    Operand pointer = ptx_variable_address(parser, target);
    parser->nesting--;
    pointer.value |= space_window(target->space);
    if (lexer->kind == '+')
        pointer.value +=
            (uint64_t)ptx_parse_integer(parser, lexer, "an offset", INT32_MIN, INT32_MAX);
    return pointer;
}

/* value = constant | pointer | mask "(" (pointer | constant) ")"
 * A mask such as 0xFF00 selects one byte of the value in the parentheses. */
static Operand parse_value(PtxParser *parser, Lexer *lexer, Type type, int *shift) {
    if (lexer->kind == TOKEN_WORD)
        return parse_pointer(parser, lexer);
    if (lexer->kind != TOKEN_NUMBER || lexer_peek(lexer) != '(')
        return operand_constant(type, ptx_parse_constant(parser, lexer_take_operand(lexer), type));
    Span word = lexer_take(lexer);
    uint64_t mask = ptx_parse_constant(parser, word, U64);
    *shift = mask ? lowest_bit(mask) : 0;
    if (*shift % 8 || mask >> *shift != UINT8_MAX || type_bytes(type) != 1)
        error_raise(parser->errors, word,
                    "a mask takes one byte for an array of bytes, as 0xFF00 does");
    Lexer inside = lexer_take_group(lexer, '(');
    inside.end = lexer->taken - 1;
    lexer_take(&inside);
    return inside.kind == TOKEN_WORD
               ? parse_pointer(parser, &inside)
               : operand_constant(U64,
                                  ptx_parse_constant(parser, lexer_take_operand(&inside), U64));
}

void ptx_initialize_variable(PtxParser *parser, const PtxVariable *variable) {
    if (variable->length > MAX_FILE_BYTES)
        error_raise(parser->errors, variable->name,
                    "a variable with an initializer is limited to %s",
                    phrase_count(MAX_FILE_BYTES, "element").text);
    int size = type_bytes(variable->type), depth = 0;
    uint8_t *contents = arena_take(parser->arena, variable->length, size);
    Lexer lexer = lexer_resume(parser->errors, variable->initializer);
    int64_t count = 0;
    do {
        while (lexer_accept(&lexer, '{'))
            depth++;
        if (count == variable->length)
            error_raise(parser->errors, lexer.token, "there are more values than '%.*s' holds",
                        QUOTE(variable->name));
        int shift = 0;
        Operand value = parse_value(parser, &lexer, variable->type, &shift);
        if (value.kind == OPERAND_ADDRESS)
            *APPEND(parser->arena,
                    parser->kernel.symbols.list.items[variable->symbol].relocations) =
                (Relocation){.offset = count * size,
                             .bytes = size,
                             .shift = shift,
                             .symbol = value.index,
                             .addend = value.value};
        store_bits(contents + count++ * size, value.value >> shift, size);
        while (depth > 0 && lexer_accept(&lexer, '}'))
            depth--;
    } while (depth > 0 && lexer_accept(&lexer, ','));
    if (depth > 0)
        lexer_fail(&lexer, "',' or '}'");
    parser->kernel.symbols.list.items[variable->symbol].contents = contents;
}
