#include "base/error.h"

#include "base/bits.h"

#include <stdarg.h>
#include <string.h>

enum { CONTEXT_BYTES = 70 };

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static void set_excerpt(Error *error, Span where) {
    const char *from = where.at, *to = where.at;
    while (from > where.source->text && from[-1] != '\n' && where.at - from < CONTEXT_BYTES)
        from--;
    while (from < where.at && (continues_character(*from) || *from == ' ' || *from == '\t'))
        from++;
    while (*to && *to != '\n' && to - where.at < CONTEXT_BYTES)
        to++;
    while (to > where.at && (continues_character(*to) || to[-1] == ' '))
        to--;
    error->caret = text_width(phrase("%.*s", (int)(where.at - from), from).text);
    snprintf(error->excerpt, sizeof error->excerpt, "%.*s", (int)(to - from), from);
}

static void set_error(Error *error, Span where, const char *format, va_list arguments) {
    *error = (Error){0};
    vsnprintf(error->message, sizeof error->message, format, arguments);
    snprintf(error->file, sizeof error->file, "%s", where.source ? where.source->name : "warploom");
    if (where.source && where.at) {
        error->line = where.source->is_file ? span_line(where) : 0;
        set_excerpt(error, where);
    }
}

void error_set(Error *error, Span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, where, format, arguments);
    va_end(arguments);
}

static Phrase line_label(const Error *error) {
    return error->line ? phrase(":%d: ", error->line) : phrase(": ");
}

Phrase error_summary(const Error *error) {
    return phrase("%s%s%s", error->file, line_label(error).text, error->message);
}

void error_print(FILE *out, const Error *error) {
    text_print(out, error->file);
    fputs(line_label(error).text, out);
    text_print(out, error->message);
    fputc('\n', out);
    if (*error->excerpt) {
        fputs("    ", out);
        text_print(out, error->excerpt);
        fprintf(out, "\n    %*s^\n", error->caret, "");
    }
}

void error_set_no_memory(Error *error) {
    error_set(error, (Span){0}, "out of memory");
}

void error_raise_no_memory(void *errors) {
    error_set_no_memory(((ErrorContext *)errors)->error);
    error_propagate(errors);
}

static bool catch_failure(ErrorContext *errors, void (*work)(ErrorContext *, void *),
                          void *context) {
    if (setjmp(errors->escape))
        return false;
    work(errors, context);
    return true;
}

bool error_try(Arena *arena, Error *error, void (*work)(ErrorContext *, void *), void *context) {
    ErrorContext errors = {.arena = arena, .error = error};
    OutOfMemoryHandler outer = arena->on_out_of_memory;
    arena->on_out_of_memory =
        (OutOfMemoryHandler){.leave = error_raise_no_memory, .context = &errors};
    bool succeeded = catch_failure(&errors, work, context);
    arena->on_out_of_memory = outer;
    return succeeded;
}

void error_raise(ErrorContext *errors, Span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(errors->error, where, format, arguments);
    va_end(arguments);
    error_propagate(errors);
}

void error_raise_for_host(ErrorContext *errors, Span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(errors->error, where, format, arguments);
    va_end(arguments);
    errors->error->is_of_host = true;
    error_propagate(errors);
}

void error_propagate(ErrorContext *errors) {
    longjmp(errors->escape, 1);
}

const char *error_quotes_hint(Span text) {
    static const struct {
        const char *mark, *hint;
    } strays[] = {
        {"\u201c", ": remove the curly quotes"},
        {"\u201d", ": remove the curly quotes"},
        {"\u2018", ": remove the curly quotes"},
        {"\u2019", ": remove the curly quotes"},
        {"\"", ": remove the quotes"},
        {"'", ": remove the quotes"},
        {"\u2212", ": use a plain '-' for minus"},
        {"\u2013", ": use a plain '-' for minus"},
        {"#", ": a comment after a value starts with ' ;'"},
        {";", ": a comment needs a space before its ';'"},
    };
    for (size_t i = 0; i < COUNT(strays); i++)
        if (span_find(text, strays[i].mark))
            return strays[i].hint;
    return "";
}
