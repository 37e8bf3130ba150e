/* Tokens of the kernel language, one at a time. A copy of a lexer can go back to its place. */
#pragma once

#include "base/error.h"

/* Any other token is a mark, and its kind is its character. */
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
    const char *taken; /* where the token before it ended */
} Lexer;

Lexer lexer_start(ErrorContext *errors, Span text, int line);
/* A copy that was kept by another loader. */
Lexer lexer_resume(ErrorContext *errors, Lexer kept);
/* Returns the current token and moves past it. */
Span lexer_take(Lexer *lexer);
bool lexer_accept(Lexer *lexer, char kind);
bool lexer_accept_directive(Lexer *lexer, const char *name);
Span lexer_expect(Lexer *lexer, char kind, const char *what);
_Noreturn void lexer_fail(const Lexer *lexer, const char *expected);
char lexer_peek(const Lexer *lexer);
/* Semicolons are optional, so a line's end also ends a statement. */
bool lexer_at_statement_end(const Lexer *lexer);
/* Takes tokens up to a comma, a closing bracket or the statement's end. */
Span lexer_take_operand(Lexer *lexer);
/* Moves past the bracket that is current and all up to its partner. */
void lexer_skip_group(Lexer *lexer);
/* The same if the bracket is `open`. Returns a lexer at the bracket, or else one at TOKEN_END. */
Lexer lexer_take_group(Lexer *lexer, char open);
