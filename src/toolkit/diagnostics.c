#include "toolkit/diagnostics.h"

#include "base/bits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Compilers indent the source lines that they quote, or put a line number and a bar before them.
 * Such lines must never be shown, since after a #line they may come from any file. */
static bool is_quotation(const char *line) {
    return isspace((unsigned char)*line) ||
           strncmp(line + strspn(line, "0123456789"), " |", 2) == 0;
}

static const char *digits_before(const char *start, const char *end) {
    while (end > start && isdigit((unsigned char)end[-1]))
        end--;
    return end;
}

/* nvcc writes "app.cu(12): error: ...", and the host's compiler "app.cu:12:3: error: ...". The
 * place is read backwards from the mark, since a name may hold brackets and colons. */
static Diagnostic parse_line(Span line, const char *mark) {
    /* ptxas names a temporary file, which would tell the user nothing. */
    if (*mark == ';')
        return (Diagnostic){.message = span_between(line, mark + strlen("; "), span_end(line))};
    bool has_bracket = mark > line.at && mark[-1] == ')';
    const char *end = mark - has_bracket, *number = digits_before(line.at, end);
    if (*mark != ':' || number == end || number == line.at ||
        number[-1] != (has_bracket ? '(' : ':'))
        return (Diagnostic){.message = line};
    const char *outer = digits_before(line.at, number - 1);
    if (!has_bracket && outer < number - 1 && outer > line.at && outer[-1] == ':')
        number = outer;
    return (Diagnostic){.file = span_between(line, line.at, number - 1),
                        .line = (int)MIN(strtol(number, NULL, 10), INT32_MAX),
                        .message = span_between(line, mark + strlen(": "), span_end(line)),
                        .is_of_front_end = has_bracket && span_find(line, "): error")};
}

Diagnostic diagnostic_first(const char *messages) {
    /* The marks go from the surest sign of an error to a sign of any message at all. */
    static const char *const marks[] = {"undefined reference",
                                        ": error",
                                        ": fatal error",
                                        ": catastrophic error",
                                        "; error",
                                        "; fatal",
                                        "fatal ",
                                        "error",
                                        ":"};
    for (size_t i = 0; i < COUNT(marks); i++) {
        for (Span rest = span_literal(messages); rest.length;) {
            bool is_quoted = is_quotation(rest.at);
            Span line = span_cut(&rest, "\n");
            const char *mark = span_find(line, marks[i]);
            if (mark && !is_quoted)
                return parse_line(line, mark);
        }
    }
    return (Diagnostic){.message = span_literal("nvcc was stopped, or wrote no result")};
}

static Phrase library_hint(Span message) {
    static const char *const libraries[] = {"cublasLt", "cublas", "curand"};
    for (size_t i = 0; i < COUNT(libraries); i++)
        if (span_find(message, phrase("undefined reference to `%s", libraries[i]).text))
            return phrase("; add --nvcc -l%s", libraries[i]);
    return (Phrase){""};
}

void diagnostic_set_error(Arena *arena, Error *error, Span place, const Diagnostic *diagnostic) {
    Source source = {.name = span_string(arena, diagnostic->file)};
    error_set(error, diagnostic->file.length ? (Span){.source = &source} : place, "%.*s%s",
              diagnostic->message.length, diagnostic->message.at,
              library_hint(diagnostic->message).text);
    if (diagnostic->file.length)
        error->line = diagnostic->line;
}
