/* Splits PTX into tokens, one at a time. A Lexer is a plain value, so a parser can look ahead
 * with a copy, or keep a copy and return to its position later. */
#pragma once

#include "base/error.h"

/* The kinds of token. Any other token is a punctuation mark, whose kind is its own character. */
enum {
    TOKEN_END = 0,
    TOKEN_WORD = 'w',
    TOKEN_DIRECTIVE = 'd',
    TOKEN_NUMBER = '0',
    TOKEN_STRING = 's'
};

typedef struct {
    ErrorContext *errors;
    const char *end;
    char kind; /* of the current token */
    Span token;
    int line;
    bool starts_line;
    const char *taken; /* where the previous token ended */
} Lexer;

Lexer lexer_start(ErrorContext *errors, Span text, int line);
/* Continues from a lexer that was kept earlier, and reports to a new error context. */
Lexer lexer_resume(ErrorContext *errors, Lexer kept);
/* Returns the current token and moves past it. */
Span lexer_take(Lexer *lexer);
/* Takes the current token if it has the given kind. */
bool lexer_accept(Lexer *lexer, char kind);
bool lexer_accept_directive(Lexer *lexer, const char *name);
/* Takes a token of the given kind, or raises the error "expected `what`". */
Span lexer_expect(Lexer *lexer, char kind, const char *what);
_Noreturn void lexer_fail(const Lexer *lexer, const char *expected);
/* The kind of the token after the current token. */
char lexer_peek(const Lexer *lexer);
/* Semicolons are optional, so the end of a line also ends a statement. */
bool lexer_at_statement_end(const Lexer *lexer);
/* Takes tokens up to a comma, a closing bracket or the statement's end. */
Span lexer_take_operand(Lexer *lexer);
/* Moves past the current opening bracket, and everything up to its matching closing bracket. */
void lexer_skip_group(Lexer *lexer);
/* If the current token is the bracket `open`, skips its group and returns a lexer at the
 * bracket. Otherwise returns a lexer at TOKEN_END. */
Lexer lexer_take_group(Lexer *lexer, char open);
