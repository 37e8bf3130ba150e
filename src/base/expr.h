/* C expressions over named parameters: 64-bit integers, and doubles once a decimal takes part. */
#pragma once

#include "base/names.h"

typedef union {
    int64_t integer;
    double real;
} Number;

typedef struct Term Term;

/* An array that expressions may index. Its owner gives it values only if an expression uses it. */
typedef struct {
    int64_t length;
    bool is_real, is_used;
    Number *values;
} ExprArray;

typedef struct {
    Names by_name;
    LIST(ExprArray *) list;
} ExprArrays;

typedef struct {
    Span text;
    LIST(Term) terms; /* in postfix order */
    bool is_real;
    bool uses_index, has_jumps;
} Expr;

enum { EXPR_BATCH = 128 };

/* With `arrays` the text is a formula for elements: the name `i` stands for the index that
 * expr_evaluate supplies, and `random` may be called. */
Expr expr_compile(ErrorContext *errors, Span text, const Names *params, const ExprArrays *arrays);
/* The values for `count` indices from `first`, at most EXPR_BATCH. */
bool expr_evaluate(const Expr *expr, int64_t first, int count, Number *values, Error *error);
/* A count of indices after which the values repeat: 12 for i % 4 + i % 3, or 0 for none known. */
int64_t expr_period(const Expr *expr);

Number expr_number(ErrorContext *errors, Span text, const Names *params, bool *is_real);
int64_t expr_integer(ErrorContext *errors, Span text, const Names *params);
int64_t expr_in_range(ErrorContext *errors, Span text, const Names *params, const char *what,
                      int64_t low, int64_t high);
