#include "base/expr.h"

#include "base/bits.h"
#include "base/limits.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A binary operator is its first character. */
enum { TERM_NUMBER = 'n', TERM_INDEX = 'i', TERM_TO_REAL = 'r' };

struct Term {
    char kind;
    bool is_real;
    Number value; /* of a number; for TERM_TO_REAL, how far down the stack to convert */
    const char *at;
};

typedef struct {
    Loader *loader;
    const Names *params;
    bool has_index;
    const char *at, *end;
    int nesting, height;
    Expr expr;
} Compiler;

/* Loosest first. */
static const char *const OPERATORS[] = {"|", "^", "&", "<>", "+-", "*/%"};

static Span rest(const Compiler *c) {
    return span_between(c->expr.text, c->at, c->end);
}

static char peek(Compiler *c) {
    while (c->at < c->end && isspace((unsigned char)*c->at))
        c->at++;
    return (char)(c->at < c->end ? *c->at : '\0');
}

static void emit(Compiler *c, Term term) {
    c->height += term.kind == TERM_NUMBER || term.kind == TERM_INDEX ? 1
                 : term.kind == TERM_TO_REAL                         ? 0
                                                                     : -1;
    if (c->height > MAX_NESTING)
        fail(c->loader, rest(c), "this expression nests deeper than the limit of %d", MAX_NESTING);
    if (c->expr.terms.count == MAX_EXPRESSION_TERMS)
        fail(c->loader, rest(c), "this expression has more terms than the limit of %d",
             MAX_EXPRESSION_TERMS);
    *APPEND(c->loader->arena, c->expr.terms) = term;
}

static bool emit_operator(Compiler *c, char kind, const char *at, bool left_real, bool right_real) {
    bool is_real = left_real || right_real;
    if (is_real && !strchr("+-*/", kind))
        fail(c->loader, span_between(c->expr.text, at, at + 1),
             "'%c' needs integers, not decimal numbers", *at);
    if (left_real != right_real)
        emit(c, (Term){TERM_TO_REAL, true, {.integer = right_real}, at});
    emit(c, (Term){kind, is_real, {0}, at});
    return is_real;
}

static _Noreturn void fail_unexpected(Compiler *c, const char *wanted) {
    Span text = rest(c);
    if (peek(c) == ',' && c->at + 1 < c->end && isdigit((unsigned char)c->at[1]))
        fail(c->loader, text,
             "one number is expected here: write a decimal comma as a point, and no comma between "
             "thousands");
    if (text.length == 0)
        fail(c->loader, text, "expected %s", wanted);
    fail(c->loader, text, "expected %s, not '%.*s'%s", wanted,
         QUOTE(span_cut(&(Span){text.source, text.at, text.length}, "\n")), quotes_hint(text));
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
        fail(c->loader, rest(c), "overflow: this number does not fit in 64 bits");
    if (!term.is_real && isdigit((unsigned char)*integer_end))
        fail(c->loader, rest(c), "a number that starts with 0 is octal, as in C; drop the 0");
    if (term.is_real)
        term.value.real = real;
    if (real_end == digits.text)
        fail_unexpected(c, "a number");
    c->at += (term.is_real ? real_end : integer_end) - digits.text;
    if (term.is_real && c->at < c->end && *c->at == 'f')
        c->at++;
    emit(c, term);
    return term.is_real;
}

static void parse_name(Compiler *c) {
    const char *start = c->at;
    while (c->at < c->end && (isalnum((unsigned char)*c->at) || *c->at == '_'))
        c->at++;
    Span name = span_between(c->expr.text, start, c->at);
    Name *param = names_find(c->params, name);
    if (c->has_index && span_equals(name, "i")) {
        c->expr.uses_index = true;
        emit(c, (Term){.kind = TERM_INDEX, .at = start});
    } else if (param) {
        param->used = true;
        emit(c, (Term){TERM_NUMBER, false, {.integer = param->value}, start});
    } else {
        Nearest nearest = {.typed = name};
        nearest_offer_all(&nearest, c->params);
        fail(c->loader, name, "'%.*s' is not a number or a name in [params]%s", QUOTE(name),
             nearest_hint(&nearest).text);
    }
}

static bool parse_binary(Compiler *c, size_t level);

/* unary = ("+" | "-" | "~") unary | "(" binary ")" | number | name. Returns whether it is real. */
static bool parse_unary(Compiler *c) {
    if (c->nesting++ > MAX_NESTING)
        fail(c->loader, rest(c), "this expression nests deeper than the limit of %d", MAX_NESTING);
    char first = peek(c);
    const char *at = c->at;
    bool is_real = false;
    if (first && strchr("+-~", first)) {
        c->at++;
        is_real = parse_unary(c);
        emit(c, (Term){TERM_NUMBER, false, {.integer = first == '+' ? 1 : -1}, at});
        emit_operator(c, first == '~' ? '^' : '*', at, is_real, false);
    } else if (first == '(') {
        c->at++;
        is_real = parse_binary(c, 0);
        if (peek(c) != ')')
            fail_unexpected(c, "')'");
        c->at++;
    } else if (isdigit((unsigned char)first) || first == '.') {
        is_real = parse_number(c);
    } else if (isalpha((unsigned char)first) || first == '_') {
        parse_name(c);
    } else {
        fail_unexpected(c, "a number");
    }
    c->nesting--;
    return is_real;
}

/* binary = operand (operator operand)*, where an operand binds one level tighter */
static bool parse_binary(Compiler *c, size_t level) {
    if (level == COUNT(OPERATORS))
        return parse_unary(c);
    bool is_real = parse_binary(c, level + 1);
    while (peek(c) && strchr(OPERATORS[level], *c->at)) {
        const char *at = c->at;
        bool is_shift = *at == '<' || *at == '>';
        if (is_shift && (at + 1 == c->end || at[1] != *at))
            fail_unexpected(c, "one of + - * / % << >> & | ^");
        c->at += 1 + is_shift;
        is_real = emit_operator(c, *at, at, is_real, parse_binary(c, level + 1));
    }
    return is_real;
}

Expr expr_compile(Loader *loader, Span text, const Names *params, bool has_index) {
    Compiler c = {loader, params, has_index, text.at, span_end(text), .expr = {.text = text}};
    c.expr.is_real = parse_binary(&c, 0);
    if (peek(&c))
        fail_unexpected(&c, "an operator or the end of the value");
    return c.expr;
}

static const char OVERFLOW[] = "overflow: the result does not fit in 64 bits";
static const char BY_ZERO[] = "division by zero";

/* These return what went wrong, or null. */
static const char *apply_real(char kind, double *a, double b) {
    if (kind == '/' && b == 0)
        return BY_ZERO;
    *a = kind == '+' ? *a + b : kind == '-' ? *a - b : kind == '*' ? *a * b : *a / b;
    return isfinite(*a) ? NULL : OVERFLOW;
}

INLINE const char *apply_integer(char kind, int64_t *a, int64_t b) {
    switch (kind) {
    case '+': return __builtin_add_overflow(*a, b, a) ? OVERFLOW : NULL;
    case '-': return __builtin_sub_overflow(*a, b, a) ? OVERFLOW : NULL;
    case '*': return __builtin_mul_overflow(*a, b, a) ? OVERFLOW : NULL;
    case '&': *a &= b; return NULL;
    case '|': *a |= b; return NULL;
    case '^': *a ^= b; return NULL;
    case '/':
    case '%':
        if (b == 0)
            return BY_ZERO;
        if (b == -1 && *a == INT64_MIN)
            return OVERFLOW;
        *a = kind == '/' ? *a / b : *a % b;
        return NULL;
    default:
        if (b < 0 || b > 63)
            return "overflow: a shift must be by 0 to 63 bits";
        if (kind == '<')
            return __builtin_mul_overflow(*a, UINT64_C(1) << b, a) ? OVERFLOW : NULL;
        *a >>= b;
        return NULL;
    }
}

static bool apply(const Expr *expr, const Term *term, Number *a, const Number *b, int64_t first,
                  int count, Error *error) {
    const char kind = term->kind;
    const bool is_real = term->is_real;
    for (int i = 0; i < count; i++) {
        const char *problem = is_real ? apply_real(kind, &a[i].real, b[i].real)
                                      : apply_integer(kind, &a[i].integer, b[i].integer);
        if (problem) {
            error_set(error, span_between(expr->text, term->at, term->at + 1), "%s%s", problem,
                      expr->uses_index ? phrase(" at i = %" PRId64, first + i).text : "");
            return false;
        }
    }
    return true;
}

/* A term at a time for the whole batch, so that filling a large array pays little for decoding. */
bool expr_evaluate(const Expr *expr, int64_t first, int count, Number *values, Error *error) {
    Number stack[MAX_NESTING][EXPR_BATCH];
    int top = -1;
    EACH (const Term, term, expr->terms) {
        if (term->kind == TERM_NUMBER || term->kind == TERM_INDEX) {
            Number *pushed = stack[++top];
            for (int i = 0; i < count; i++)
                pushed[i] = term->kind == TERM_INDEX ? (Number){first + i} : term->value;
        } else if (term->kind == TERM_TO_REAL) {
            Number *converted = stack[top - term->value.integer];
            for (int i = 0; i < count; i++)
                converted[i].real = (double)converted[i].integer;
        } else {
            top--;
            if (!apply(expr, term, stack[top], stack[top + 1], first, count, error))
                return false;
        }
    }
    memcpy(values, stack[0], count * sizeof *values);
    return true;
}

typedef struct {
    Span text;
    const Names *params;
    Number value;
    bool is_real;
} Evaluation;

static void evaluate_once(Loader *loader, void *context) {
    Evaluation *job = context;
    Expr expr = expr_compile(loader, job->text, job->params, false);
    job->is_real = expr.is_real;
    if (!expr_evaluate(&expr, 0, 1, &job->value, loader->error))
        give_up(loader);
}

Number expr_number(Loader *loader, Span text, const Names *params, bool *is_real) {
    /* The terms are not kept: a list may hold a million numbers. */
    Arena scratch = {0};
    Evaluation job = {.text = text, .params = params};
    bool done = attempt(&scratch, loader->error, evaluate_once, &job);
    arena_free(&scratch);
    if (!done)
        give_up(loader);
    *is_real = job.is_real;
    return job.value;
}

int64_t expr_integer(Loader *loader, Span text, const Names *params) {
    bool is_real = false;
    Number value = expr_number(loader, text, params, &is_real);
    if (is_real)
        fail(loader, text, "expected an integer, not the decimal number '%.*s'", QUOTE(text));
    return value.integer;
}

int64_t expr_in_range(Loader *loader, Span text, const Names *params, const char *what, int64_t low,
                      int64_t high) {
    int64_t value = expr_integer(loader, text, params);
    if (value < low || value > high)
        fail(loader, text, "%s must be from %" PRId64 " to the limit of %" PRId64 ", not %" PRId64,
             what, low, high, value);
    return value;
}
