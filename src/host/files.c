#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

char *formatted(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void text_shorten(char *text, const char *part, const char *replacement) {
    while ((text = strstr(text, part))) {
        const char *rest = text + strlen(part);
        for (const char *at = replacement; *at; at++)
            *text++ = *at;
        memmove(text, rest, strlen(rest) + 1);
    }
}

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
    return length ? arena_string(arena, path, length - (length > 1)) : formatted(arena, ".");
}

char *path_real(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? formatted(arena, "%s", real) : NULL;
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
    return formatted(arena, "%.*s%.*s", (int)(path_name(from) - from), from, path.length, path.at);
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

bool path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

Bytes file_read(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (Bytes){0};
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (!S_ISREG(status.st_mode))
        return (Bytes){0};
    uint8_t *bytes = NEW(arena, uint8_t, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return (Bytes){0};
    size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return (Bytes){bytes, size};
}

bool file_close(FILE *file) {
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

bool folder_make(Arena *arena, const char *path) {
    char *inside = formatted(arena, "%s/.", path);
    for (char *slash = strchr(inside + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(inside, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    errno = ENOENT;
    return *path && access(inside, W_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_folder(void) {
    const char *named = getenv("TMPDIR");
    return named && *named == '/' ? named : "/tmp";
}
