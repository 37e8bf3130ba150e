/* Runs the terms of an expression on a stack. */
#include "base/bits.h"
#include "base/limits.h"
#include "base/terms.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char TOO_LARGE[] = "overflow: the result does not fit in 64 bits";
static const char BY_ZERO[] = "division by zero";

/* The functions that apply an operator return what went wrong, or null. */
static const char *apply_real(char kind, double *a, double b) {
    if (kind == '/' && b == 0)
        return BY_ZERO;
    /* fmin and fmax leave it to the host which of two zeros they give. */
    bool is_less = *a < b || (*a == b && signbit(*a));
    *a = kind == TERM_MIN   ? (is_less ? *a : b)
         : kind == TERM_MAX ? (is_less ? b : *a)
         : kind == '+'      ? *a + b
         : kind == '-'      ? *a - b
         : kind == '*'      ? *a * b
                            : *a / b;
    return isfinite(*a) ? NULL : TOO_LARGE;
}

/* 53 bits that depend only on the seed and the index. The mixing is that of SplitMix64. */
static int64_t random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = 0;
    for (int round = 0; round < 2; round++) {
        bits += ((round ? index : seed) + 1) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        bits ^= bits >> 31;
    }
    return (int64_t)(bits >> 11);
}

INLINE const char *apply_integer(char kind, int64_t *a, int64_t b) {
    switch (kind) {
    case '+': return __builtin_add_overflow(*a, b, a) ? TOO_LARGE : NULL;
    case '-': return __builtin_sub_overflow(*a, b, a) ? TOO_LARGE : NULL;
    case '*': return __builtin_mul_overflow(*a, b, a) ? TOO_LARGE : NULL;
    case TERM_MIN: *a = MIN(*a, b); return NULL;
    case TERM_MAX: *a = MAX(*a, b); return NULL;
    case TERM_RANDOM: *a = random_bits((uint64_t)*a, (uint64_t)b); return NULL;
    case '&': *a &= b; return NULL;
    case '|': *a |= b; return NULL;
    case '^': *a ^= b; return NULL;
    case '/':
    case '%':
        if (b == 0)
            return BY_ZERO;
        if (b == -1 && *a == INT64_MIN)
            return TOO_LARGE;
        *a = kind == '/' ? *a / b : *a % b;
        return NULL;
    default:
        if (b < 0 || b > 63)
            return "overflow: a shift must be by 0 to 63 bits";
        if (kind == '<')
            return __builtin_mul_overflow(*a, UINT64_C(1) << b, a) ? TOO_LARGE : NULL;
        *a >>= b;
        return NULL;
    }
}

static const char *look_up(const ExprArray *array, Number *index) {
    if (index->integer < 0 || index->integer >= array->length)
        return "this index is outside its array";
    *index = array->values[index->integer];
    return NULL;
}

/* The usual division of a fill, such as i % 100. A double holds the quotient of two such numbers
 * closely enough, and unlike an integer it can be divided in vectors. */
VECTORIZED static bool divide_small(bool wants_rest, Number *restrict a, const Number *restrict b,
                                    int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= (uint64_t)a[i].integer | (uint64_t)b[i].integer | ((uint64_t)b[i].integer - 1);
    if (bits > INT32_MAX)
        return false;
    int64_t *values = &a->integer;
    const int64_t *divisors = &b->integer;
    for (int i = 0; i < count; i++) {
        int32_t dividend = (int32_t)values[i], divisor = (int32_t)divisors[i],
                quotient = (int32_t)((double)dividend / divisor),
                rest = dividend - quotient * divisor;
        values[i] = wants_rest * rest + !wants_rest * quotient;
    }
    return true;
}

static bool apply(const Expr *expr, const Term *term, Number *a, const Number *b, int64_t first,
                  int count, Error *error) {
    const char kind = term->kind;
    const bool is_real = term->is_real;
    if ((kind == '/' || kind == '%') && !is_real && divide_small(kind == '%', a, b, count))
        return true;
    for (int i = 0; i < count && kind == TERM_COMPARE; i++) {
        bool is_less = is_real ? a[i].real < b[i].real : a[i].integer < b[i].integer,
             is_equal = is_real ? a[i].real == b[i].real : a[i].integer == b[i].integer;
        a[i].integer = (term->value.integer & (is_less ? LESS : is_equal ? EQUAL : GREATER)) != 0;
    }
    for (int i = 0; i < count && kind != TERM_COMPARE; i++) {
        const char *problem = kind == TERM_ELEMENT ? look_up(term->array, &a[i])
                              : is_real            ? apply_real(kind, &a[i].real, b[i].real)
                                        : apply_integer(kind, &a[i].integer, b[i].integer);
        if (problem) {
            error_set(error, span_between(expr->text, term->at, term->at + 1), "%s%s", problem,
                      expr->uses_index ? phrase(" at i = %" PRId64, first + i).text : "");
            return false;
        }
    }
    return true;
}

/* A term at a time for the whole batch, so that filling a large array pays little for decoding.
 * Where there are jumps, a batch has one element. */
VECTORIZED static bool evaluate_batch(const Expr *expr, int64_t first, int count, Number *values,
                                      Error *error) {
    Number stack[MAX_NESTING + 1][EXPR_BATCH];
    int top = -1;
    EACH (const Term, term, expr->terms) {
        if (term->kind == TERM_NUMBER || term->kind == TERM_INDEX) {
            Number *pushed = stack[++top];
            int64_t step = term->kind == TERM_INDEX, start = step ? first : term->value.integer;
            for (int i = 0; i < count; i++, start += step)
                pushed[i].integer = start;
        } else if (term->kind == TERM_TO_REAL) {
            Number *converted = stack[top - term->value.integer];
            for (int i = 0; i < count; i++)
                converted[i].real = (double)converted[i].integer;
        } else if (term->kind == TERM_JUMP || term->kind == TERM_JUMP_UNLESS) {
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a test is below */
            if (term->kind == TERM_JUMP || stack[top--][0].integer == 0)
                term = expr->terms.items + term->value.integer - 1;
        } else if (term->kind != TERM_NOTHING) {
            top -= term->kind != TERM_ELEMENT;
            if (!apply(expr, term, stack[top], stack[top + 1], first, count, error))
                return false;
        }
    }
    memcpy(values, stack[0], count * sizeof *values);
    return true;
}

bool expr_evaluate(const Expr *expr, int64_t first, int count, Number *values, Error *error) {
    for (int done = 0, each = expr->has_jumps ? 1 : count; done < count; done += each)
        if (!evaluate_batch(expr, first + done, each, values + done, error))
            return false;
    return true;
}

int64_t expr_period(const Expr *expr) {
    int64_t period = 1;
    const Term *end = expr->terms.items + expr->terms.count;
    EACH (const Term, term, expr->terms) {
        if (term->kind != TERM_INDEX)
            continue;
        bool is_divided = end - term > 2 && term[1].kind == TERM_NUMBER && term[2].kind == '%';
        int64_t divisor = is_divided ? term[1].value.integer : 0;
        if (divisor <= 0 || (period % divisor && divisor > INT32_MAX / period))
            return 0;
        period *= period % divisor ? divisor : 1;
    }
    return period;
}
