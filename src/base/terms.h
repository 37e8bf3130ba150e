/* A compiled expression: what expr.c writes, and evaluation.c runs. */
#pragma once

#include "base/expr.h"

/* A binary operator is its first character. */
enum { TERM_NUMBER = 'n', TERM_INDEX = 'i', TERM_TO_REAL = 'r', TERM_ELEMENT = '[' };
enum { TERM_JUMP = 'j', TERM_JUMP_UNLESS = '?', TERM_NOTHING = ' ' };
/* But for these. A comparison keeps the orders for which it holds. */
enum { TERM_COMPARE = '=', TERM_MIN = 'm', TERM_MAX = 'M', TERM_RANDOM = 'R' };
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

struct Term {
    char kind;
    bool is_real;
    /* Of a number; for TERM_TO_REAL, how far down the stack to convert; a jump's goal. */
    Number value;
    const char *at;
    const ExprArray *array;
};
