#include "toolkit/include_policy.h"

#include "host/file_facts.h"

#include <ctype.h>
#include <string.h>

static _Noreturn void refuse(ErrorContext *errors, const Compilation *compilation,
                             const char *deed) {
    Phrase allowed = {""};
    EACH (const char *, header, compilation->headers.files)
        phrase_add(&allowed, "%s%s", *allowed.text ? ", " : ", and ", path_name(*header));
    error_raise(errors, (Span){.source = &(Source){.name = compilation->path}},
                "it %s, but a submission may use only the toolkit's and the system's headers%s",
                deed, allowed.text);
}

/* The text with no blanks, and with its continued lines joined. */
static const char *without_blanks(Arena *arena, Bytes text) {
    char *result = NEW(arena, char, text.size + 1), *end = result;
    for (size_t i = 0; i < text.size; i++) {
        bool ends_line = text.at[i] == '\n' || text.at[i] == '\r';
        if (ends_line && end > result && end[-1] == '\\') {
            end--;
            i += text.at[i] == '\r' && text.at[i + 1] == '\n';
        } else if (ends_line || (text.at[i] && !isspace(text.at[i]))) {
            *end++ = (char)(ends_line ? '\n' : text.at[i]);
        }
    }
    *end = '\0';
    return result;
}

/* No macro can spell a directive, but comments may stand before it and inside it. */
void include_policy_check_text(ErrorContext *errors, const Compilation *compilation, Bytes text) {
    const char *start = without_blanks(errors->arena, text);
    for (const char *at = start; (at = strpbrk(at, "#%")); at++) {
        const char *name = at + 1 + (*at == '%' && at[1] == ':');
        bool starts_line = at == start || at[-1] == '\n' || at[-1] == '\xbf' /* a BOM's end */ ||
                           (at - start >= 2 && strncmp(at - 2, "*/", 2) == 0);
        while (starts_line && strncmp(name, "/*", 2) == 0 && strstr(name + 2, "*/"))
            name = strstr(name + 2, "*/") + 2;
        if (starts_line && strncmp(name, "embed", strlen("embed")) == 0)
            refuse(errors, compilation, "uses #embed");
    }
}

void include_policy_check_headers(ErrorContext *errors, const Compilation *compilation,
                                  const IncludeTrace *trace) {
    EACH (const char *, header, trace->headers)
        if (!include_trace_is_system(trace, *header) &&
            !file_is_among(*header, &compilation->headers.files))
            refuse(errors, compilation, phrase("includes '%s'", path_name(*header)).text);
}
