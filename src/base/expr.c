#include "base/expr.h"

#include "base/bits.h"
#include "base/limits.h"
#include "base/terms.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ErrorContext *errors;
    const Names *params;
    const ExprArrays *arrays;
    const char *at, *end;
    int nesting, height, operands;
    Expr expr;
} Compiler;

/* Each level binds tighter than the one before, and a longer operator comes before any that is a
 * prefix of it. */
static const struct {
    const char *name;
    int level;
    char kind;
    int orders;
} OPERATORS[] = {{"||", 0, '|', 0},
                 {"&&", 1, '&', 0},
                 {"|", 2, '|', 0},
                 {"^", 3, '^', 0},
                 {"&", 4, '&', 0},
                 {"==", 5, TERM_COMPARE, EQUAL},
                 {"!=", 5, TERM_COMPARE, LESS | GREATER},
                 {"<<", 7, '<', 0},
                 {">>", 7, '>', 0},
                 {"<=", 6, TERM_COMPARE, LESS | EQUAL},
                 {">=", 6, TERM_COMPARE, GREATER | EQUAL},
                 {"<", 6, TERM_COMPARE, LESS},
                 {">", 6, TERM_COMPARE, GREATER},
                 {"+", 8, '+', 0},
                 {"-", 8, '-', 0},
                 {"*", 9, '*', 0},
                 {"/", 9, '/', 0},
                 {"%", 9, '%', 0}};
enum { LOGICAL_LEVELS = 2, LEVELS = 10 };

static Span rest(const Compiler *c) {
    return span_between(c->expr.text, c->at, c->end);
}

static char peek(Compiler *c) {
    while (c->at < c->end && isspace((unsigned char)*c->at))
        c->at++;
    return (char)(c->at < c->end ? *c->at : '\0');
}

/* Adds a term, and returns its index. */
static int emit(Compiler *c, char kind, bool is_real, int64_t value, const char *at) {
    c->height += kind == TERM_NUMBER || kind == TERM_INDEX                              ? 1
                 : kind == TERM_TO_REAL || kind == TERM_ELEMENT || kind == TERM_NOTHING ? 0
                                                                                        : -1;
    if (c->height > MAX_NESTING)
        error_raise(c->errors, rest(c), "this expression nests deeper than the limit of %d",
                    MAX_NESTING);
    *APPEND(c->errors->arena, c->expr.terms) = (Term){kind, is_real, {value}, at, NULL};
    return c->expr.terms.count - 1;
}

/* Returns whether the result is real. */
static bool emit_operator(Compiler *c, char kind, int orders, const char *at, bool left_real,
                          bool right_real) {
    bool is_real = left_real || right_real;
    if (is_real && !strchr("+-*/=mM", kind))
        error_raise(c->errors, span_between(c->expr.text, at, at + 1),
                    "'%c' needs integers, not decimal numbers", *at);
    if (left_real != right_real)
        emit(c, TERM_TO_REAL, true, right_real, at);
    emit(c, kind, is_real, orders, at);
    return is_real && kind != TERM_COMPARE;
}

static void emit_test(Compiler *c, int orders, bool is_real, const char *at) {
    emit(c, TERM_NUMBER, false, 0, at);
    emit_operator(c, TERM_COMPARE, orders, at, is_real, false);
}

static int emit_jump(Compiler *c, char kind) {
    c->expr.has_jumps = true;
    return emit(c, kind, false, 0, c->at);
}

static void land(Compiler *c, int jump) {
    c->expr.terms.items[jump].value.integer = c->expr.terms.count;
}

static _Noreturn void fail_unexpected(Compiler *c, const char *wanted) {
    Span text = rest(c);
    if (peek(c) == ',' && c->at + 1 < c->end && isdigit((unsigned char)c->at[1]))
        error_raise(
            c->errors, text,
            "one number is expected here: write a decimal comma as a point, and no comma between "
            "thousands");
    if (text.length == 0)
        error_raise(c->errors, text, "expected %s", wanted);
    error_raise(c->errors, text, "expected %s, not '%.*s'%s", wanted,
                QUOTE(span_cut(&(Span){text.source, text.at, text.length}, "\n")),
                error_quotes_hint(text));
}

static bool parse_number(Compiler *c) {
    Phrase digits = phrase("%.*s", MIN(rest(c).length, 400), c->at);
    char *integer_end = NULL, *real_end = NULL;
    Term term = {.kind = TERM_NUMBER, .at = c->at};
    double real = strtod(digits.text, &real_end);
    errno = 0;
    term.value.integer = strtoll(digits.text, &integer_end, 0);
    term.is_real =
        real_end > integer_end && strcspn(digits.text, ".eEpP") < (size_t)(real_end - digits.text);
    if (term.is_real ? isinf(real) : errno == ERANGE)
        error_raise(c->errors, rest(c), "overflow: this number does not fit in 64 bits");
    if (!term.is_real && isdigit((unsigned char)*integer_end))
        error_raise(c->errors, rest(c),
                    "a number that starts with 0 is octal, as in C; drop the 0");
    if (term.is_real)
        term.value.real = real;
    if (real_end == digits.text)
        fail_unexpected(c, "a number");
    c->at += (term.is_real ? real_end : integer_end) - digits.text;
    if (term.is_real && c->at < c->end && *c->at == 'f')
        c->at++;
    emit(c, TERM_NUMBER, term.is_real, term.value.integer, term.at);
    return term.is_real;
}

static bool parse_choice(Compiler *c);

static void expect_mark(Compiler *c, char mark) {
    if (peek(c) != mark)
        fail_unexpected(c, phrase("'%c'", mark).text);
    c->at++;
}

/* min(a, b), max(a, b), random(seed) from 0 up to 1, and random(seed, n) from 0 to n - 1. */
static bool parse_call(Compiler *c, Span name) {
    bool is_random = c->arrays && span_equals(name, "random");
    if (!is_random && !span_equals(name, "min") && !span_equals(name, "max"))
        error_raise(
            c->errors, name,
            "there is no function '%.*s'; there are min and max, and in 'fill' and 'expect' random",
            QUOTE(name));
    expect_mark(c, '(');
    bool is_real = parse_choice(c);
    if (is_random) {
        c->expr.uses_index = true;
        emit(c, TERM_INDEX, false, 0, name.at);
        is_real = emit_operator(c, TERM_RANDOM, 0, name.at, is_real, false);
    }
    if (is_random && peek(c) == ')') {
        emit(c, TERM_NUMBER, false, INT64_C(1) << 53, name.at);
        emit(c, TERM_TO_REAL, true, 0, name.at);
        is_real = emit_operator(c, '/', 0, name.at, false, true);
    } else {
        expect_mark(c, ',');
        char kind = (char)(is_random ? '%' : span_equals(name, "min") ? TERM_MIN : TERM_MAX);
        is_real = emit_operator(c, kind, 0, name.at, is_real, parse_choice(c));
    }
    expect_mark(c, ')');
    return is_real;
}

static bool parse_element(Compiler *c, Span name) {
    const Name *known = names_find(&c->arrays->by_name, name);
    if (!known)
        error_raise(c->errors, name,
                    "there is no array '%.*s' here; a fill can use only those before its own",
                    QUOTE(name));
    ExprArray *array = c->arrays->list.items[known->value];
    expect_mark(c, '[');
    if (parse_choice(c))
        error_raise(c->errors, name, "an index is an integer, not a decimal number");
    expect_mark(c, ']');
    int place = emit(c, TERM_ELEMENT, array->is_real, 0, name.at);
    c->expr.terms.items[place].array = array;
    array->is_used = true;
    return array->is_real;
}

static bool parse_name(Compiler *c) {
    const char *start = c->at;
    while (c->at < c->end && (isalnum((unsigned char)*c->at) || *c->at == '_'))
        c->at++;
    Span name = span_between(c->expr.text, start, c->at);
    Name *param = names_find(c->params, name);
    if (c->arrays && span_equals(name, "i")) {
        c->expr.uses_index = true;
        emit(c, TERM_INDEX, false, 0, start);
    } else if (param && peek(c) != '(') {
        param->used = true;
        emit(c, TERM_NUMBER, false, param->value, start);
    } else if (peek(c) == '(') {
        return parse_call(c, name);
    } else if (c->arrays && peek(c) == '[') {
        return parse_element(c, name);
    } else {
        Nearest nearest = {.typed = name};
        nearest_offer_all(&nearest, c->params);
        error_raise(c->errors, name, "'%.*s' is not a number or a name in [params]%s", QUOTE(name),
                    nearest_hint(&nearest).text);
    }
    return false;
}

static void nest(Compiler *c) {
    if (c->nesting++ > MAX_NESTING)
        error_raise(c->errors, rest(c), "this expression nests deeper than the limit of %d",
                    MAX_NESTING);
}

/* unary = ("+" | "-" | "~" | "!") unary | "(" choice ")" | number | name. Returns whether it is
 * real. */
static bool parse_unary(Compiler *c) {
    nest(c);
    char first = peek(c);
    const char *at = c->at;
    bool is_real = false;
    if (first == '!') {
        c->at++;
        emit_test(c, EQUAL, parse_unary(c), at);
    } else if (first && strchr("+-~", first)) {
        c->at++;
        is_real = parse_unary(c);
        emit(c, TERM_NUMBER, false, first == '+' ? 1 : -1, at);
        emit_operator(c, first == '~' ? '^' : '*', 0, at, is_real, false);
    } else if (first == '(') {
        c->at++;
        is_real = parse_choice(c);
        expect_mark(c, ')');
    } else if (c->operands++ == MAX_EXPRESSION_TERMS) {
        error_raise(c->errors, rest(c), "this expression has more terms than the limit of %d",
                    MAX_EXPRESSION_TERMS);
    } else if (isdigit((unsigned char)first) || first == '.') {
        is_real = parse_number(c);
    } else if (isalpha((unsigned char)first) || first == '_') {
        is_real = parse_name(c);
    } else {
        fail_unexpected(c, "a number");
    }
    c->nesting--;
    return is_real;
}

/* The operator that comes next, or -1. */
static int next_operator(Compiler *c) {
    peek(c);
    for (size_t i = 0; i < COUNT(OPERATORS); i++) {
        size_t length = strlen(OPERATORS[i].name);
        if ((size_t)(c->end - c->at) >= length && memcmp(c->at, OPERATORS[i].name, length) == 0)
            return (int)i;
    }
    return -1;
}

/* binary = operand (operator operand)*, where an operand binds one level tighter */
static bool parse_binary(Compiler *c, int level) {
    if (level == LEVELS)
        return parse_unary(c);
    bool is_real = parse_binary(c, level + 1);
    for (int i = next_operator(c); i >= 0 && OPERATORS[i].level == level; i = next_operator(c)) {
        const char *at = c->at;
        c->at += strlen(OPERATORS[i].name);
        if (level >= LOGICAL_LEVELS) {
            is_real = emit_operator(c, OPERATORS[i].kind, OPERATORS[i].orders, at, is_real,
                                    parse_binary(c, level + 1));
            continue;
        }
        /* As in C, the right side is left alone if the left one decides. */
        bool is_or = OPERATORS[i].kind == '|';
        emit_test(c, is_or ? EQUAL : LESS | GREATER, is_real, at);
        int decided = emit_jump(c, TERM_JUMP_UNLESS);
        emit_test(c, LESS | GREATER, parse_binary(c, level + 1), at);
        int done = emit_jump(c, TERM_JUMP);
        land(c, decided);
        emit(c, TERM_NUMBER, false, is_or, at);
        land(c, done);
        is_real = false;
    }
    return is_real;
}

/* choice = binary ["?" choice ":" choice] */
static bool parse_choice(Compiler *c) {
    bool is_real = parse_binary(c, 0);
    if (peek(c) != '?')
        return is_real;
    nest(c);
    emit_test(c, LESS | GREATER, is_real, c->at++);
    int otherwise = emit_jump(c, TERM_JUMP_UNLESS);
    bool first_is_real = parse_choice(c);
    int conversion = emit(c, TERM_NOTHING, false, 0, c->at), done = emit_jump(c, TERM_JUMP);
    expect_mark(c, ':');
    land(c, otherwise);
    bool second_is_real = parse_choice(c);
    if (first_is_real && !second_is_real)
        emit(c, TERM_TO_REAL, true, 0, c->at);
    if (second_is_real && !first_is_real)
        c->expr.terms.items[conversion].kind = TERM_TO_REAL;
    land(c, done);
    c->nesting--;
    return first_is_real || second_is_real;
}

Expr expr_compile(ErrorContext *errors, Span text, const Names *params, const ExprArrays *arrays) {
    Compiler c = {errors, params, arrays, text.at, span_end(text), .expr = {.text = text}};
    c.expr.is_real = parse_choice(&c);
    if (peek(&c))
        fail_unexpected(&c, "an operator or the end of the value");
    return c.expr;
}

typedef struct {
    Span text;
    const Names *params;
    Number value;
    bool is_real;
} ScalarEvaluation;

static void evaluate_once(ErrorContext *errors, void *context) {
    ScalarEvaluation *job = context;
    Expr expr = expr_compile(errors, job->text, job->params, NULL);
    job->is_real = expr.is_real;
    if (!expr_evaluate(&expr, 0, 1, &job->value, errors->error))
        error_propagate(errors);
}

Number expr_number(ErrorContext *errors, Span text, const Names *params, bool *is_real) {
    /* The terms are not kept: a list may hold a million numbers. */
    Arena scratch = {0};
    ScalarEvaluation job = {.text = text, .params = params};
    bool done = error_try(&scratch, errors->error, evaluate_once, &job);
    arena_free(&scratch);
    if (!done)
        error_propagate(errors);
    *is_real = job.is_real;
    return job.value;
}

int64_t expr_integer(ErrorContext *errors, Span text, const Names *params) {
    bool is_real = false;
    Number value = expr_number(errors, text, params, &is_real);
    if (is_real)
        error_raise(errors, text, "expected an integer, not the decimal number '%.*s'",
                    QUOTE(text));
    return value.integer;
}

int64_t expr_in_range(ErrorContext *errors, Span text, const Names *params, const char *what,
                      int64_t low, int64_t high) {
    int64_t value = expr_integer(errors, text, params);
    if (value < low || value > high)
        error_raise(errors, text,
                    "%s must be from %" PRId64 " to the limit of %" PRId64 ", not %" PRId64, what,
                    low, high, value);
    return value;
}
