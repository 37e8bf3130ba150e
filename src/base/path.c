#include "base/path.h"

#include <string.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && span_is(span_literal(dot), ending);
}

char *path_folder(Arena *arena, const char *path) {
    int length = (int)(path_name(path) - path);
    return length ? arena_string(arena, path, length - (length > 1)) : arena_format(arena, ".");
}

void paths_add_list(Arena *arena, Paths *paths, const char *list) {
    for (Span rest = list ? span_literal(list) : (Span){0}; rest.at;) {
        Span path = span_cut(&rest, ":");
        if (path.length)
            *APPEND(arena, *paths) = span_string(arena, path);
    }
}

char *path_resolve(Arena *arena, Span path) {
    bool relative = path.source && path.source->is_file && *path.at != '/';
    const char *from = relative ? path.source->name : "";
    return arena_format(arena, "%.*s%.*s", (int)(path_name(from) - from), from, path.length,
                        path.at);
}

/* ptxas splits a path at its last slash or backslash, even one that starts an escape, and the two
 * parts are joined again with a slash. So "\303\274" in a file's name comes back as "\303/274". */
static void mend_split_escape(char *path) {
    int missing = 0; /* bytes of a UTF-8 character */
    for (char *at = path; *at; at++) {
        if (*at == '/' && (at[1] == '"' || (missing == 1 && at[1] == '2')))
            *at = '\\';
        if (*at != '\\' || !at[1])
            continue;
        at++;
        missing = *at != '3' ? missing - 1 : at[1] < '4' ? 1 : at[1] < '6' ? 2 : 3;
        if (*at == '/')
            *at = '\\';
    }
}

char *path_unescape(Arena *arena, Span path) {
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    bool is_windows = span_find(path, ":\\");
    char *plain = span_string(arena, path), *out = plain;
    mend_split_escape(plain);
    for (const char *in = plain; *in; out++) {
        *out = *in++;
        if (*out != '\\')
            continue;
        int code = 0, digits = 0;
        for (; !is_windows && digits < 3 && in[digits] >= '0' && in[digits] <= '7'; digits++)
            code = 8 * code + in[digits] - '0';
        if (is_windows) {
            *out = '/';
            in += *in == '\\';
        } else if (digits) {
            *out = (char)code;
            in += digits;
        } else if (*in) {
            const char *letter = strchr(letters, *in);
            *out = *(letter ? &controls[letter - letters] : in);
            in++;
        }
    }
    *out = '\0';
    text_shorten(plain, QUOTE_STAND_IN, "\"");
    return plain;
}
