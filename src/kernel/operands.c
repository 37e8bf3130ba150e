/* Registers, constants and addresses as operands. */
#include "kernel/parser.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

Operand constant(Type type, uint64_t value) {
    return (Operand){.kind = OPERAND_CONSTANT, .type = type, .value = value};
}

/* 0f3F800000 and 0d3FF0000000000000 give a float's bits. */
static Type parse_float_bits(Span text, uint64_t *bits) {
    if (text.length < 3 || *text.at != '0')
        return NO_TYPE;
    Type type = strchr("fF", text.at[1]) ? F32 : strchr("dD", text.at[1]) ? F64 : NO_TYPE;
    char *end = NULL;
    *bits = strtoull(text.at + 2, &end, 16);
    return text.length == 2 + 2 * type_bytes(type) && end == span_end(text) ? type : NO_TYPE;
}

/* Unlike an expression, a lone literal may use all 64 bits, and PTX's 0b and U. */
static bool parse_literal(Span text, int64_t *value) {
    bool negative = *text.at == '-';
    const char *digits = text.at + negative;
    if (!isdigit((unsigned char)*digits))
        return false;
    bool binary = digits[0] == '0' && digits[1] && strchr("bB", digits[1]);
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(binary ? digits + 2 : digits, &end, binary ? 2 : 0);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return errno == 0 && end + (*end == 'U') == span_end(text);
}

uint64_t parse_constant(Parser *parser, Span text, Type type) {
    Number number = {0};
    bool is_real = false;
    uint64_t bits = 0;
    Type spelled = parse_float_bits(text, &bits);
    if (spelled && type_bytes(spelled) == type_bytes(type))
        return bits;
    if (spelled) {
        number.real = bits_to_double(spelled, bits);
        is_real = true;
    } else if (!parse_literal(text, &number.integer)) {
        number = expr_number(parser->loader, text, parser->kernel->params, &is_real);
    }
    if (is_real && (type == B32 || type == B64))
        type = type == B32 ? F32 : F64;
    if (is_float(type))
        return number_to_bits(type, number, is_real);
    if (is_real)
        fail(parser->loader, text, "a value of type %s is an integer, not '%.*s'", type_name(type),
             QUOTE(text));
    if (type == PRED)
        return number.integer != 0;
    int width = type_bits(type);
    if (width < 64 &&
        (number.integer >= (int64_t)bit(width) || number.integer < -(int64_t)bit(width - 1)))
        fail(parser->loader, text, "overflow: '%.*s' does not fit in %s", QUOTE(text),
             type_name(type));
    return (uint64_t)number.integer;
}

int64_t parse_integer(Parser *parser, Lexer *lexer, const char *what, int64_t low, int64_t high) {
    return expr_in_range(parser->loader, lexer_take_operand(lexer), parser->kernel->params, what,
                         low, high);
}

static bool at_constant(Parser *parser) {
    const Lexer *lexer = &parser->lexer;
    if (lexer->kind != TOKEN_WORD)
        return true;
    return names_find(parser->kernel->params, lexer->token) &&
           find_register(parser, lexer->token) < 0 && !find_variable(parser, lexer->token);
}

static Operand register_operand(int index, Type type) {
    return (Operand){.kind = OPERAND_REGISTER, .type = type, .index = index};
}

static Operand parse_name(Parser *parser, Type type) {
    Span name = lexer_take(&parser->lexer);
    int known = find_register(parser, name);
    if (known >= 0)
        return register_operand(known, type);
    Special special = special_named(name);
    if (special != SPECIAL_COUNT)
        return (Operand){.kind = OPERAND_SPECIAL, .type = type, .index = special};
    Variable *variable = find_variable(parser, name);
    if (variable)
        return variable_address(parser, variable);
    const Array *array = layout_find(parser->kernel->layout, name);
    if (array && parser->lexer.kind == '[')
        fail(parser->loader, name,
             "only ld, st and atom reach into an array; load '%s[...]' into a register first",
             array->name);
    if (array)
        return constant(U64, array->address);
    if (names_find(&parser->function_names, name))
        fail(parser->loader, name, "pointers to functions, such as '%s', are not supported",
             plain_name(name).text);
    return register_operand(use_register(parser, name), type);
}

static bool at_offset(const Lexer *lexer) {
    return !lexer->starts_line && (lexer->kind == '+' || lexer->kind == '-');
}

static int64_t parse_offset(Parser *parser) {
    if (!at_offset(&parser->lexer))
        return 0;
    Span text = lexer_take_operand(&parser->lexer);
    for (int i = 0, depth = 0; i < text.length; i++) {
        depth += (text.at[i] == '(') - (text.at[i] == ')');
        if (depth == 0 && strchr("<>&|^", text.at[i]))
            fail(parser->loader, text,
                 "an address only adds a constant to a register; put the constant in parentheses");
    }
    return expr_in_range(parser->loader, text, parser->kernel->params, "an offset", INT32_MIN,
                         INT32_MAX);
}

/* source = ["!"] register | special | (array | variable) ["+" offset] | constant */
Operand parse_source(Parser *parser, Type type) {
    bool negated = type == PRED && lexer_accept(&parser->lexer, '!');
    if (at_constant(parser))
        return constant(type,
                        parse_constant(parser, lexer_take_operand(&parser->lexer), type) ^ negated);
    Operand operand = parse_name(parser, type);
    operand.negated = negated;
    if (operand.kind == OPERAND_CONSTANT)
        operand.value += (uint64_t)parse_offset(parser);
    return operand;
}

Operand written_register(Parser *parser, int index, Type type) {
    Register *reg = &parser->program.registers.items[index];
    if (reg->writes++ == 0)
        reg->type = type;
    reg->wide |= type_bytes(type) == 8;
    reg->predicate |= type == PRED;
    return register_operand(index, type);
}

/* result = register | "_" */
Operand parse_result(Parser *parser, Type type) {
    Span name = lexer_expect(&parser->lexer, TOKEN_WORD, "a register for the result");
    if (span_equals(name, "_"))
        return (Operand){.type = type};
    return written_register(parser, use_register(parser, name), type);
}

/* base = register ["+" offset] | constant ["+" register] */
static void parse_base(Parser *parser, Instruction *instruction, Type type) {
    Lexer *lexer = &parser->lexer;
    if (!at_constant(parser)) {
        instruction->reads[0] = parse_name(parser, type);
        instruction->offset = parse_offset(parser);
    } else {
        Span text = lexer->token;
        bool adds_register = false;
        do {
            text = span_between(text, text.at, span_end(lexer_take(lexer)));
            Lexer before = *lexer;
            adds_register = lexer_accept(lexer, '+') && !at_constant(parser);
            if (!adds_register)
                *lexer = before;
        } while (!adds_register && lexer->kind != ']' && !lexer_at_statement_end(lexer));
        int64_t value = (int64_t)parse_constant(parser, text, S64);
        if (value != (int32_t)value && (adds_register || type == S32))
            fail(parser->loader, text, "overflow: an index is a signed 32-bit value");
        instruction->reads[0] =
            adds_register ? parse_name(parser, type) : constant(type, (uint64_t)value);
        instruction->offset = adds_register ? value + parse_offset(parser) : 0;
    }
    lexer_expect(lexer, ']', "']': an address is a register plus a constant");
}

static void parse_element(Parser *parser, Instruction *instruction) {
    const Layout *layout = parser->kernel->layout;
    Span name = lexer_expect(&parser->lexer, TOKEN_WORD, "an address, such as x[i]");
    Variable *variable = find_variable(parser, name);
    if (variable)
        variable_address(parser, variable);
    const Array *array = variable && variable->array >= 0 ? &layout->arrays.items[variable->array]
                                                          : layout_find(layout, name);
    if (!array) {
        Nearest nearest = {.typed = name};
        nearest_offer_all(&nearest, &layout->by_name);
        fail(parser->loader, name,
             parser->lexer.kind == '[' ? "there is no array called '%.*s'%s"
                                       : "expected an address, such as x[i], not '%.*s'%s",
             QUOTE(name), nearest_hint(&nearest).text);
    }
    Form *form = &instruction->form;
    if (form->space && form->space != array->space && form->space != SPACE_CONST)
        fail(parser->loader, name, "'%s' is in %s memory", array->name,
             array->space == SPACE_SHARED ? "shared" : "global");
    if (type_bytes(form->type) != type_bytes(array->type))
        fail(parser->loader, name,
             "'%s' holds %s values, which differ in size from this instruction's %s", array->name,
             type_name(array->type), type_name(form->type));
    form->space = array->space;
    instruction->array = (int)(array - layout->arrays.items);
    lexer_expect(&parser->lexer, '[', "'[' and an index");
    parse_base(parser, instruction, S32);
}

/* A kernel's scalar argument is known before the run, so loading it is a mov. */
static bool parse_argument(Parser *parser, Instruction *instruction, const Variable *variable) {
    if (instruction->opcode != OP_ld || instruction->form.vector || variable->argument < 0 ||
        variable->array >= 0)
        return false;
    Span name = lexer_take(&parser->lexer);
    int64_t offset = parse_offset(parser);
    if (offset < 0 ||
        offset + type_bytes(instruction->form.type) > variable->length * type_bytes(variable->type))
        fail(parser->loader, name, "this reads outside the parameter");
    lexer_expect(&parser->lexer, ']', "']'");
    instruction->opcode = OP_mov;
    instruction->argument = variable->argument;
    instruction->reads[0] =
        constant(instruction->form.type, offset < 8 ? variable->value >> (8 * offset) : 0);
    return true;
}

/* address = array "[" base "]" | "[" base "]" */
void parse_address(Parser *parser, Instruction *instruction) {
    if (!lexer_accept(&parser->lexer, '[')) {
        parse_element(parser, instruction);
        return;
    }
    Span name = parser->lexer.token;
    const Variable *variable = find_register(parser, name) < 0 ? find_variable(parser, name) : NULL;
    if (variable && parse_argument(parser, instruction, variable))
        return;
    const Array *array =
        find_register(parser, name) < 0 ? layout_find(parser->kernel->layout, name) : NULL;
    if (!instruction->form.space && (variable || array))
        instruction->form.space = variable ? variable->space : array->space;
    parse_base(parser, instruction, U64);
}
