/* A compiled expression: what expr.c writes, and evaluation.c runs. */
#pragma once

#include "base/expr.h"

/* The kinds of term. The kind of a binary operator is its first character. */
enum { TERM_NUMBER = 'n', TERM_INDEX = 'i', TERM_TO_REAL = 'r', TERM_ELEMENT = '[' };
enum { TERM_JUMP = 'j', TERM_JUMP_UNLESS = '?', TERM_NOTHING = ' ' };
/* These operators have kinds of their own. A comparison's value is the set of orders for which it
 * holds. */
enum { TERM_COMPARE = '=', TERM_MIN = 'm', TERM_MAX = 'M', TERM_RANDOM = 'R' };
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

struct Term {
    char kind;
    bool is_real;
    /* The number itself; or how far down the stack TERM_TO_REAL converts; or where a jump goes. */
    Number value;
    const char *at; /* in the text, for errors */
    const ExprArray *array;
};
