#include "frontend/ptx/parameter_names.h"

#include "base/limits.h"

#include <ctype.h>

static bool in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* Returns the opening parenthesis after the last "__global__ ... name" that starts before
 * `limit`, or null. */
static const char *find_signature(const char *text, const char *limit, const char *name) {
    const char *found = NULL;
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, "__global__")) && (at < limit || !found); at++) {
        const char *end = at + strcspn(at, "{;");
        for (const char *word = at + 1; word + length < end; word++) {
            if (in_name(word[-1]) || strncmp(word, name, length) != 0)
                continue;
            const char *after = word + length + strspn(word + length, " \t\n");
            found = *after == '(' && *end == '{' ? after : found;
        }
    }
    return found;
}

/* Reads the parameters' names, and returns how many parameters there are. A name is the
 * parameter's last word outside brackets, comments and a default value. */
static int read_names(const char *at, Span *names, int room) {
    int count = 0;
    bool has_default = false;
    for (int depth = 0; *++at && count < room && (depth || *at != ')');) {
        const char *comment_end = *at != '/'     ? NULL
                                  : at[1] == '/' ? strchr(at, '\n')
                                  : at[1] == '*' ? strstr(at + 2, "*/")
                                                 : NULL;
        if (comment_end)
            at = comment_end + (*comment_end == '*');
        depth += (strchr("(<[", *at) != NULL) - (strchr(")>]", *at) != NULL);
        if (depth == 0 && (*at == ',' || *at == '=')) {
            has_default = *at == '=';
            count += *at == ',';
        } else if (depth == 0 && !has_default && in_name(*at)) {
            names[count] = in_name(at[-1]) ? (Span){NULL, names[count].at, names[count].length + 1}
                                           : (Span){NULL, at, 1};
        }
    }
    return count + 1;
}

void ptx_find_parameter_names(Kernel *kernel) {
    int first = 0;
    while (first < kernel->code.count && kernel->code.items[first].source_line < 0)
        first++;
    const SourceLocation *source_line =
        first < kernel->code.count
            ? &kernel->source_lines.items[kernel->code.items[first].source_line]
            : NULL;
    if (!source_line || !source_line->text.source)
        return;
    const char *heading =
        find_signature(source_line->text.source->text, span_end(source_line->text),
                       demangle_unqualified(kernel->entry).text);
    Span names[MAX_ARGUMENTS + 1] = {{0}};
    if (!heading || read_names(heading, names, COUNT(names)) != kernel->parameters.count)
        return;
    for (int i = 0; i < kernel->parameters.count; i++)
        kernel->parameters.items[i].label = span_is_name(names[i]) ? names[i] : (Span){0};
}
