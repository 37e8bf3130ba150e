#include "frontend/ptx/scopes.h"

#include "frontend/ptx/declarations.h"
#include "frontend/ptx/operands.h"

#include <ctype.h>
#include <stdlib.h>

static const char *const SPECIAL_NAMES[SPECIAL_COUNT + 1] = {
#define X(id, name) name,
    SPECIALS(X)
#undef X
};

/* The value of a register that is declared but not yet used, and so has no number. */
enum { UNUSED = -1 };
enum { MAX_DECLARATIONS = 2 * MAX_REGISTERS, DECLARATION_WORK = 128 };

/* Counts one declaration against the limit on the work that inlining may cause. */
static void charge_work(PtxParser *parser, Span where) {
    parser->inlining_cost += DECLARATION_WORK;
    if (parser->inlining_cost > (int64_t)MAX_DECLARATIONS * DECLARATION_WORK)
        error_raise(parser->errors, where,
                    "with its calls expanded, this kernel is larger than the limit");
}

void ptx_open_scope(PtxParser *parser, PtxScope *parent) {
    charge_work(parser, parser->lexer.token);
    parser->scope = NEW(parser->arena, PtxScope, 1);
    parser->scope->parent = parent;
}

void ptx_declare_name(PtxParser *parser, Names *names, Span name, int64_t value) {
    charge_work(parser, name);
    const Name *earlier = names_find(names, name);
    if (earlier)
        error_raise(parser->errors, name, "'%.*s' is already defined, on line %d", QUOTE(name),
                    span_line(earlier->name));
    names_set(names, parser->arena, name, value);
}

static Names *table_of(PtxScope *scope, size_t table) {
    return (Names *)((char *)scope + table);
}

void ptx_link_name(PtxParser *parser, size_t table, Span name, int64_t value, Linkage linkage) {
    Names *names = table_of(linkage == LINKAGE_NONE     ? parser->scope
                            : linkage == LINKAGE_EXTERN ? parser->externs
                                                        : parser->linked,
                            table);
    const Name *earlier = names_find(names, name);
    /* Each translation unit that uses a template or an inline function has a copy of it. The
     * first copy is kept. */
    bool may_repeat = linkage == LINKAGE_EXTERN ||
                      (earlier && linkage != LINKAGE_NONE && earlier->name.source != name.source);
    if (!earlier || !may_repeat)
        ptx_declare_name(parser, names, name, value);
    else if (linkage == LINKAGE_VISIBLE)
        names_set(names, parser->arena, name, value);
}

const Name *ptx_find_in_scopes(const PtxScope *scope, size_t table, Span name) {
    for (; scope; scope = scope->parent) {
        const Name *found = names_find((const Names *)((const char *)scope + table), name);
        if (found)
            return found;
    }
    return NULL;
}

/* In the short form, %a and a are one register. */
static Span register_key(const PtxParser *parser, Span name) {
    return !parser->is_module && *name.at == '%' ? span_between(name, name.at + 1, span_end(name))
                                                 : name;
}

/* registers = ".reg" [".v2" | ".v4"] type name ["<" count ">"] ("," name ["<" count ">"])*
 * In scope->registers a vector's value is minus its width. In scope->ranges the upper 32 bits of
 * a value hold the width, and the lower 32 bits the count. */
void ptx_declare_registers(PtxParser *parser) {
    Lexer *lexer = &parser->lexer;
    int64_t width = lexer_accept_directive(lexer, ".v2")   ? 2
                    : lexer_accept_directive(lexer, ".v4") ? 4
                                                           : 0;
    lexer_expect(lexer, TOKEN_DIRECTIVE, "a type");
    do {
        Span name = register_key(parser, lexer_expect(lexer, TOKEN_WORD, "a register's name"));
        if (lexer_accept(lexer, '<')) {
            Span count = lexer_expect(lexer, TOKEN_NUMBER, "a count");
            ptx_declare_name(parser, &parser->scope->ranges, name,
                             width << 32 | (uint32_t)ptx_parse_constant(parser, count, U32));
            lexer_expect(lexer, '>', "'>'");
        } else {
            ptx_declare_name(parser, &parser->scope->registers, name, width ? -width : UNUSED);
        }
    } while (lexer_accept(lexer, ','));
}

int ptx_temporary_register(PtxParser *parser, const char *name) {
    if (parser->kernel.registers.count == MAX_REGISTERS)
        error_raise(parser->errors, parser->lexer.token,
                    "this kernel has more registers than the limit of %s",
                    phrase_number(MAX_REGISTERS).text);
    *APPEND(parser->arena, parser->kernel.registers) =
        (Register){.name = span_literal(name), .declared = true};
    return parser->kernel.registers.count - 1;
}

static int add_register(PtxParser *parser, PtxScope *scope, Span name, bool declared) {
    int index = ptx_temporary_register(parser, "");
    parser->kernel.registers.items[index] = (Register){.name = name, .declared = declared};
    names_set(&scope->registers, parser->arena, register_key(parser, name), index);
    return index;
}

static const Name *range_of(const PtxScope *scope, Span name) {
    Span prefix = name;
    while (prefix.length > 0 && isdigit((unsigned char)prefix.at[prefix.length - 1]))
        prefix.length--;
    const Name *range = prefix.length < name.length ? names_find(&scope->ranges, prefix) : NULL;
    return range && strtoll(span_end(prefix), NULL, 10) < (uint32_t)range->value ? range : NULL;
}

/* The innermost scope that declares the name, or null. */
static PtxScope *find_declaration(const PtxParser *parser, Span name, int64_t *value) {
    Span key = register_key(parser, name);
    for (PtxScope *scope = parser->scope; scope; scope = scope->parent) {
        const Name *found = names_find(&scope->registers, key);
        const Name *range = found ? NULL : range_of(scope, key);
        *value = found                         ? found->value
                 : range && range->value >> 32 ? -(range->value >> 32)
                                               : UNUSED;
        if (found || range)
            return scope;
    }
    return NULL;
}

int ptx_vector_width(const PtxParser *parser, Span name) {
    int64_t value = 0;
    return find_declaration(parser, name, &value) && value < UNUSED ? (int)-value : 0;
}

int ptx_vector_component(PtxParser *parser, Span name, int component) {
    int64_t value = 0;
    PtxScope *scope = find_declaration(parser, name, &value);
    Phrase full = phrase("%.*s.%c", name.length, name.at, "xyzw"[component]);
    const Name *found =
        names_find(&scope->registers, register_key(parser, span_literal(full.text)));
    return found ? (int)found->value
                 : add_register(parser, scope,
                                span_literal(span_string(parser->arena, span_literal(full.text))),
                                true);
}

static int find_component(PtxParser *parser, Span name) {
    static const char letters[] = "xyzwrgba";
    Span vector = span_between(name, name.at, span_end(name) - 2);
    const char *letter = strchr(letters, span_end(name)[-1]);
    int component = letter ? (int)(letter - letters) % 4 : MAX_VECTOR;
    return component < ptx_vector_width(parser, vector)
               ? ptx_vector_component(parser, vector, component)
               : -1;
}

int ptx_find_register(PtxParser *parser, Span name) {
    if (name.length > 2 && span_end(name)[-2] == '.')
        return find_component(parser, name);
    int64_t value = 0;
    PtxScope *scope = find_declaration(parser, name, &value);
    if (scope && value < UNUSED)
        error_raise(parser->errors, name,
                    "'%.*s' is a vector; name one of its parts, such as %.*s.x", QUOTE(name),
                    QUOTE(name));
    return !scope ? -1 : value == UNUSED ? add_register(parser, scope, name, true) : (int)value;
}

SpecialRegister ptx_special_register_named(Span name) {
    int index = names_word_index(name, SPECIAL_NAMES);
    return index < 0 ? SPECIAL_COUNT : (SpecialRegister)index;
}

void ptx_reject_name_in_use(PtxParser *parser, Span name, const char *use) {
    Span key = register_key(parser, name);
    const char *other =
        names_find(parser->constants, key) ? "a parameter"
        : symbols_find(&parser->kernel.symbols, key) >= 0 || ptx_find_variable(parser, key)
            ? "an array"
        : ptx_special_register_named(name) != SPECIAL_COUNT ? "a special register"
        : PTX_FIND_IN_SCOPES(parser->scope, labels, key)    ? "a label"
                                                            : NULL;
    if (other)
        error_raise(parser->errors, name, "'%.*s' is %s, so it cannot also be %s", QUOTE(name),
                    other, use);
}

static void offer_special_registers(Nearest *nearest) {
    for (int i = 0; i < SPECIAL_COUNT; i++)
        nearest_offer(nearest, SPECIAL_NAMES[i]);
}

static _Noreturn void fail_unwritten(PtxParser *parser, Span name) {
    Nearest nearest = {.typed = name};
    EACH (const Register, reg, parser->kernel.registers)
        if (reg->writes)
            nearest_offer_span(&nearest, reg->name);
    offer_special_registers(&nearest);
    nearest_offer_all(&nearest, parser->constants);
    nearest_offer_all(&nearest, &parser->kernel.symbols.by_name);
    error_raise(parser->errors, name, "'%.*s' is read, but no line writes it%s", QUOTE(name),
                nearest_hint(&nearest).text);
}

int ptx_use_register(PtxParser *parser, Span name) {
    int index = ptx_find_register(parser, name);
    if (index >= 0)
        return index;
    ptx_reject_name_in_use(parser, name, "a register");
    if (span_find(name, ".")) {
        Nearest nearest = {.typed = name};
        offer_special_registers(&nearest);
        error_raise(parser->errors, name,
                    "'%.*s' is no special register, and other names hold no dots%s", QUOTE(name),
                    nearest_hint(&nearest).text);
    }
    return add_register(parser, parser->body, name, false);
}

int ptx_hidden_register(PtxParser *parser, const char *name) {
    const Name *found = names_find(&parser->hidden->registers, span_literal(name));
    return found ? (int)found->value
                 : add_register(parser, parser->hidden, span_literal(name), true);
}

void ptx_check_registers(PtxParser *parser) {
    const Kernel *kernel = &parser->kernel;
    EACH (const Register, reg, kernel->registers)
        if (!reg->declared && reg->writes == 0)
            fail_unwritten(parser, reg->name);
    EACH (const Instruction, instruction, kernel->code) {
        for (int i = 0; i < instruction_read_count(instruction); i++) {
            const Operand *read = instruction_operand(instruction, i);
            const Register *reg =
                read->kind == OPERAND_REGISTER ? &kernel->registers.items[read->index] : NULL;
            if (reg && read->type == PRED && reg->writes && !reg->is_predicate)
                error_raise(parser->errors, instruction->text,
                            "'%.*s' holds a number, not a predicate; make one with setp",
                            QUOTE(reg->name));
        }
    }
}
