#include "frontend/ptx/lexer.h"

#include <ctype.h>
#include <string.h>

static bool in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static bool starts(const Lexer *lexer, const char *at, const char pair[2]) {
    return lexer->end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static const char *skip_block_comment(Lexer *lexer, const char *start) {
    const char *at = start + 2;
    for (; !starts(lexer, at, "*/"); at++) {
        if (at >= lexer->end)
            error_raise(lexer->errors, span_between(lexer->token, start, start + 2),
                        "this comment has no end");
        lexer->line += *at == '\n';
    }
    return at + 2;
}

static const char *skip_blanks(Lexer *lexer, const char *at) {
    while (at < lexer->end) {
        bool line_comment =
            starts(lexer, at, "//") || (lexer->starts_line && (*at == '#' || *at == ';'));
        if (line_comment) {
            while (at < lexer->end && *at != '\n')
                at++;
        } else if (starts(lexer, at, "/*")) {
            at = skip_block_comment(lexer, at);
        } else if (isspace((unsigned char)*at)) {
            lexer->line += *at == '\n';
            lexer->starts_line |= *at++ == '\n';
        } else {
            break;
        }
    }
    return at;
}

static char kind_at(const Lexer *lexer, const char *at) {
    if (at == lexer->end)
        return TOKEN_END;
    char next = (char)(at + 1 < lexer->end ? at[1] : '\0');
    if (isdigit((unsigned char)*at) || (*at == '.' && isdigit((unsigned char)next)))
        return TOKEN_NUMBER;
    if (in_name(*at) || (*at == '%' && in_name(next)))
        return TOKEN_WORD;
    if (*at == '.' && in_name(next))
        return TOKEN_DIRECTIVE;
    if (*at == '"')
        return TOKEN_STRING;
    if (!ispunct((unsigned char)*at)) {
        Span text = span_between(lexer->token, at, at + (lexer->end - at < 3 ? 1 : 3));
        error_raise(lexer->errors, text, "kernel code is plain ASCII outside its comments%s",
                    error_quotes_hint(text));
    }
    return *at;
}

static const char *token_end(const Lexer *lexer, const char *start) {
    const char *at = start + (lexer->kind != TOKEN_END);
    for (; at < lexer->end; at++) {
        bool more = false;
        switch (lexer->kind) {
        case TOKEN_WORD:
            more = in_name(*at) || *at == '.' || starts(lexer, at, "::") ||
                   starts(lexer, at - 1, "::");
            break;
        case TOKEN_DIRECTIVE: more = in_name(*at); break;
        case TOKEN_NUMBER:
            more = in_name(*at) || *at == '.' ||
                   (strchr("+-", *at) && strchr("eEpP", at[-1]) &&
                    (!isalpha((unsigned char)start[1]) || strchr("eE", start[1]) ||
                     strchr("pP", at[-1])));
            break;
        case TOKEN_STRING: more = *at != '\n' && (at == start + 1 || at[-1] != '"'); break;
        default: break;
        }
        if (!more)
            break;
    }
    return at;
}

static void advance(Lexer *lexer, bool starts_line) {
    lexer->taken = span_end(lexer->token);
    lexer->starts_line = starts_line;
    const char *start = skip_blanks(lexer, lexer->taken);
    lexer->kind = kind_at(lexer, start);
    lexer->token = span_between(lexer->token, start, token_end(lexer, start));
}

Lexer lexer_start(ErrorContext *errors, Span text, int line) {
    Lexer lexer = {
        .errors = errors, .end = span_end(text), .token = {text.source, text.at, 0}, .line = line};
    advance(&lexer, true);
    return lexer;
}

Lexer lexer_resume(ErrorContext *errors, Lexer kept) {
    kept.errors = errors;
    return kept;
}

Span lexer_take(Lexer *lexer) {
    Span token = lexer->token;
    advance(lexer, false);
    return token;
}

bool lexer_accept(Lexer *lexer, char kind) {
    bool found = lexer->kind == kind;
    if (found)
        lexer_take(lexer);
    return found;
}

bool lexer_accept_directive(Lexer *lexer, const char *name) {
    return lexer->kind == TOKEN_DIRECTIVE && span_is(lexer->token, name) &&
           lexer_accept(lexer, TOKEN_DIRECTIVE);
}

void lexer_fail(const Lexer *lexer, const char *expected) {
    if (lexer->kind == TOKEN_END)
        error_raise(lexer->errors, span_between(lexer->token, lexer->taken, lexer->taken),
                    "expected %s before the end of the code", expected);
    error_raise(lexer->errors, lexer->token, "expected %s, not '%.*s'", expected,
                QUOTE(lexer->token));
}

Span lexer_expect(Lexer *lexer, char kind, const char *what) {
    if (lexer->kind != kind)
        lexer_fail(lexer, what);
    return lexer_take(lexer);
}

char lexer_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_take(&ahead);
    return ahead.kind;
}

bool lexer_at_statement_end(const Lexer *lexer) {
    return lexer->starts_line || lexer->kind == TOKEN_END || lexer->kind == ';' ||
           lexer->kind == '}';
}

Span lexer_take_operand(Lexer *lexer) {
    Span first = lexer->token;
    if (strchr(",;]}", lexer->kind))
        lexer_fail(lexer, "an operand");
    do
        lexer_take(lexer);
    while (!lexer_at_statement_end(lexer) && lexer->kind != ',' && lexer->kind != ']');
    return span_between(first, first.at, lexer->taken);
}

void lexer_skip_group(Lexer *lexer) {
    Span start = lexer->token;
    char open = lexer->kind, close = open == '(' ? ')' : '}';
    int depth = 0;
    do {
        if (lexer->kind == TOKEN_END)
            error_raise(lexer->errors, start, "this '%c' has no closing '%c'", open, close);
        depth += (lexer->kind == open) - (lexer->kind == close);
        lexer_take(lexer);
    } while (depth > 0);
}

Lexer lexer_take_group(Lexer *lexer, char open) {
    Lexer start = *lexer;
    if (lexer->kind != open)
        return (Lexer){0};
    lexer_skip_group(lexer);
    return start;
}
