#include "host/source.h"

#include "base/bits.h"
#include "base/limits.h"
#include "base/names.h"
#include "host/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

BundledKind bundled_kind(const BundledFile *file) {
    if (!text_ends_with(file->path, ".ini"))
        return BUNDLED_OTHER;
    if (starts_with(file->path, "themes/"))
        return BUNDLED_THEME;
    return starts_with(file->path, "scenarios/gpus/") ? BUNDLED_GPU : BUNDLED_LESSON;
}

Phrase bundled_name(const BundledFile *file) {
    const char *name = path_name(file->path);
    size_t digits = strspn(name, "0123456789");
    if (name[digits] == '-')
        name += digits + 1;
    return phrase("%.*s", (int)strcspn(name, "."), name);
}

static bool has_utf16_mark(const void *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

static void refuse_other_encodings(ErrorContext *errors, const Source *source,
                                   const unsigned char *bytes, size_t size) {
    Span start = {source, source->text, 0};
    bool every_other =
        size >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
    if (has_utf16_mark(bytes, size) || every_other)
        error_raise(errors, start, "this file is UTF-16; save it as UTF-8");
    if (memchr(bytes, 0, size))
        error_raise(errors, start, "this is a binary file, not text: it holds a NUL byte");
}

Source *source_from_bytes(ErrorContext *errors, const char *name, const void *bytes, size_t size) {
    Source *source = NEW(errors->arena, Source, 1);
    *source = (Source){.name = arena_string(errors->arena, name, strlen(name)),
                       .text = NEW(errors->arena, char, size + 1),
                       .is_file = true};
    refuse_other_encodings(errors, source, bytes, size);
    const char *in = bytes, *end = in + size;
    char *out = source->text;
    while (in < end) {
        if (end - in >= 3 && starts_with(in, "\ufeff")) {
            in += 3;
        } else if (end - in >= 2 && starts_with(in, "\u00a0")) {
            in += 2; /* the no-break space of text pasted from a web page */
            *out++ = ' ';
        } else if (*in == '\r') {
            /* Before a line feed, carriage returns belong to it; alone, each ends a line. */
            const char *run = in;
            while (in < end && *in == '\r')
                in++;
            for (; run < in && (in == end || *in != '\n'); run++)
                *out++ = '\n';
        } else {
            *out++ = *in++;
        }
    }
    const char *bad = source->text;
    mbsrtowcs(NEW(errors->arena, wchar_t, size + 1), &bad, size + 1, &(mbstate_t){0});
    if (bad)
        error_raise(errors, (Span){source, bad, 1},
                    "this text is not UTF-8; save the file as UTF-8");
    if (span_trim(span_of(source)).length == 0)
        error_raise(errors, span_of(source), "this file is empty");
    return source;
}

static Source *source_from_bundle(ErrorContext *errors, const BundledFile *file) {
    Source *source = source_from_bytes(errors, file->path, file->bytes, file->size);
    source->bundled = true;
    return source;
}

/* Returns why the file cannot be read, or null. */
static const char *read_file(Arena *arena, const char *path, char **bytes, size_t *size) {
    /* Opening a pipe that nobody writes must not hang. */
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return strerror(errno);
    fcntl(file, F_SETFL, 0);
    struct stat status = {0};
    fstat(file, &status);
    size_t room =
        (S_ISREG(status.st_mode) ? (size_t)MIN(status.st_size, MAX_FILE_BYTES) : MAX_FILE_BYTES) +
        1;
    *bytes = NEW(arena, char, room);
    ssize_t got = 0;
    while (*size < room && (got = read(file, *bytes + *size, room - *size)) > 0)
        *size += (size_t)got;
    const char *problem = S_ISDIR(status.st_mode)  ? "it is a folder (a directory), not a file"
                          : got < 0                ? strerror(errno)
                          : *size > MAX_FILE_BYTES ? "it is larger than the limit of 16 MiB"
                                                   : NULL;
    close(file);
    return problem;
}

/* Leaves the bytes as they are if they are no valid UTF-16. */
static void decode_utf16(Arena *arena, char **bytes, size_t *size) {
    size_t left = *size, room = 2 * left;
    char *from = *bytes, *decoded = NEW(arena, char, room), *to = decoded;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return;
    if (iconv(decoder, &from, &left, &to, &room) == 0) {
        *bytes = decoded;
        *size = (size_t)(to - decoded);
    }
    iconv_close(decoder);
}

typedef enum { READ_STRICTLY, READ_LENIENTLY, READ_AS_DATA } Leniency;

static Source *read_source(ErrorContext *errors, Span path, Leniency leniency) {
    const char *full = path_resolve(errors->arena, path);
    if (path.source && path.source->bundled)
        for (const BundledFile *file = bundled_files; file->path; file++)
            if (strcmp(file->path, full) == 0)
                return source_from_bundle(errors, file);
    char *bytes = NULL;
    size_t size = 0;
    /* Only the command line may name a pipe or a device, whose reading could block for ever. */
    struct stat status;
    bool is_special = path.source && stat(full, &status) == 0 && !S_ISREG(status.st_mode) &&
                      !S_ISDIR(status.st_mode);
    const char *problem =
        is_special ? "it is not a regular file" : read_file(errors->arena, full, &bytes, &size);
    if (problem && !path.source)
        error_raise(errors, (Span){.source = &(Source){.name = full}}, "cannot read it: %s",
                    problem);
    if (problem)
        error_raise(errors, path, "cannot read '%s': %s%s", full, problem, error_quotes_hint(path));
    if (leniency == READ_AS_DATA && has_utf16_mark(bytes, size))
        decode_utf16(errors->arena, &bytes, &size);
    /* A NUL shows UTF-16 or a binary file, which is refused as it is. */
    bool is_lenient = leniency != READ_STRICTLY && size && !memchr(bytes, 0, size);
    for (size_t at = 0, length = 0; is_lenient && at < size; at += length) {
        length = isascii(bytes[at]) ? 1 : mbrlen(bytes + at, size - at, &(mbstate_t){0});
        if (length > size - at)
            bytes[at] = bytes[at] == '\xa0' ? ' ' : '?'; /* the no-break space of Windows */
        length = length > size - at ? 1 : MAX(length, 1);
    }
    return source_from_bytes(errors, full, bytes, size);
}

Source *source_read(ErrorContext *errors, Span path) {
    return read_source(errors, path, READ_STRICTLY);
}

Source *source_read_leniently(ErrorContext *errors, Span path) {
    return read_source(errors, path, READ_LENIENTLY);
}

Source *source_read_data(ErrorContext *errors, Span path) {
    return read_source(errors, path, READ_AS_DATA);
}

/* "NVIDIA GeForce RTX 4090" as "rtx4090": the letters and digits, with no maker and no brand. */
static Phrase model_name(Span typed) {
    static const char *const brands[] = {"nvidia", "geforce", "tesla", "amd", "radeon"};
    Phrase name = {""};
    for (int i = 0; i < MIN(typed.length, MAX_NAME_BYTES * 2); i++)
        if (!strchr(" \t-_", typed.at[i]))
            phrase_add(&name, "%c", tolower((unsigned char)typed.at[i]));
    const char *model = name.text;
    for (size_t i = 0; i < COUNT(brands); i++)
        model += strncmp(model, brands[i], strlen(brands[i])) == 0 ? strlen(brands[i]) : 0;
    return phrase("%s", model);
}

Source *source_find(ErrorContext *errors, Span name, BundledKind kind) {
    static const char *const kinds[] = {"lesson", "GPU", "theme"};
    struct stat status;
    bool exists = stat(path_resolve(errors->arena, name), &status) == 0;
    Nearest nearest = {.typed = name};
    /* A scenario is a file first; a GPU or a theme is a bundled name first. */
    if (kind != BUNDLED_LESSON || !exists || S_ISDIR(status.st_mode)) {
        for (const BundledFile *file = bundled_files; file->path; file++) {
            if (bundled_kind(file) != kind)
                continue;
            const char *numbered = path_name(file->path);
            if (span_is(name, bundled_name(file).text) ||
                (kind == BUNDLED_GPU && !exists &&
                 strcmp(model_name(name).text,
                        model_name(span_literal(bundled_name(file).text)).text) == 0) ||
                span_is(name, phrase("%.*s", (int)strcspn(numbered, "."), numbered).text))
                return source_from_bundle(errors, file);
            nearest_offer(&nearest, bundled_name(file).text);
        }
    }
    if (!exists && !span_find(name, "/") && !span_find(name, "."))
        error_raise(errors, name, "there is no file and no bundled %s called '%.*s'%s%s",
                    kinds[kind], QUOTE(name), error_quotes_hint(name),
                    *nearest.best ? nearest_hint(&nearest).text : "; see 'warploom list'");
    return source_read(errors, name);
}
