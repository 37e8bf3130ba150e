/* As a rule the input is one line that includes the user's file, which so finds its own headers
 * just as it would alone. A submission must not find what lies beside it, and some names cannot
 * stand in an #include. Then the input is a copy, under a #line with the file's name. */
#include "toolkit/nvcc_input.h"

#include "host/file_facts.h"
#include "toolkit/include_policy.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MAX_STEM_BYTES = 64 };

/* The name stays as near to the user's as is safe, since the name of the PTX comes from it. */
static const char *safe_name(Arena *arena, const char *path) {
    const char *name = path_name(path);
    char *stem = arena_string(arena, name, strlen(name) - strlen(".cu"));
    for (char *at = stem; *at; at++)
        if (isascii(*at) && !isalnum(*at) && !strchr("-+", *at))
            *at = '_';
    return arena_format(arena, "%s.cu", *stem && strlen(stem) <= MAX_STEM_BYTES ? stem : "source");
}

static bool fits_include(const char *path) {
    while (*path && *path != '"' && *path != '\\' && !iscntrl((unsigned char)*path))
        path++;
    return !*path;
}

static void print_copy(FILE *out, const char *path, Bytes text) {
    fputs("#line 1 \"", out);
    for (const char *at = path; *at; at++) {
        if (*at == '"')
            fputs(QUOTE_STAND_IN, out);
        else
            fprintf(out, isalnum((unsigned char)*at) ? "%c" : "\\%03o", (unsigned char)*at);
    }
    fputs("\"\n", out);
    size_t mark = strlen("\ufeff");
    size_t start = strncmp((const char *)text.at, "\ufeff", mark) == 0 ? mark : 0;
    fwrite(text.at + start, 1, text.size - start, out);
}

static void print_option(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s", name);
    for (; *value; value++)
        fprintf(out, "\\%c", *value);
}

static bool add_folder(Arena *arena, NvccInput *input, const char *folder) {
    if (file_is_among(folder, &input->folders))
        return false;
    *APPEND(arena, input->folders) = folder;
    return true;
}

static void print_host_options(FILE *out, Arena *arena, const Compilation *compilation,
                               NvccInput *input, bool is_copy) {
    const char *beside = path_folder(arena, compilation->path);
    fputs(INCLUDE_TRACE_FLAGS, out);
    if (compilation->is_submission)
        fputs(" -D" HAS_NO_FILE "(name)=0 -D" HAS_NO_FILE "_next(name)=0", out);
    if (*input->prefix)
        print_option(out, "-fmacro-prefix-map=", arena_format(arena, "%s=", input->prefix));
    EACH (const char *, folder, compilation->headers.folders)
        if (add_folder(arena, input, *folder))
            print_option(out, "-I", *folder);
    /* A submission may reach a header of the task by a path from its own folder. */
    if (compilation->is_submission && compilation->headers.files.count &&
        add_folder(arena, input, beside))
        print_option(out, "-idirafter ", beside);
    if (is_copy && !compilation->is_submission && add_folder(arena, input, beside))
        print_option(out, "-iquote ", beside);
}

static void require_written(ErrorContext *errors, Span place, const char *path, bool is_written) {
    if (!is_written)
        error_raise_for_host(errors, place, "cannot write '%s': %s", path, strerror(errno));
}

NvccInput nvcc_input_write(ErrorContext *errors, const Compilation *compilation, Bytes text,
                           const char *work) {
    Arena *arena = errors->arena;
    const char *here = *compilation->path == '/' ? NULL : path_real(arena, ".");
    NvccInput input = {
        .path = arena_format(arena, "%s/%s", work, safe_name(arena, compilation->path)),
        .host_options = arena_format(arena, "%s/host-options", work),
        .prefix = here ? arena_format(arena, "%s%s", here, here[1] ? "/" : "./") : ""};
    const char *whole = arena_format(arena, "%s%s", input.prefix, compilation->path);
    bool is_copy = compilation->is_submission || !fits_include(whole);

    FILE *out = fopen(input.path, "we");
    if (out && is_copy)
        print_copy(out, whole, text);
    else if (out)
        fprintf(out, "#include \"%s\"\n", whole);
    require_written(errors, compilation->place, input.path, out && file_close(out));

    if ((out = fopen(input.host_options, "we")))
        print_host_options(out, arena, compilation, &input, is_copy);
    require_written(errors, compilation->place, input.host_options, out && file_close(out));
    return input;
}

/* gcc ends its chain of "included from" lines with the input, which the user has never seen. */
const char *nvcc_input_rename_in(Arena *arena, const NvccInput *input, const char *messages) {
    char *renamed = arena_format(arena, "%s", messages), *end = renamed;
    const char *link = arena_format(arena, " from %s:1:\n", input->path);
    text_shorten(renamed, QUOTE_STAND_IN, "\"");
    for (const char *line = renamed, *next = NULL; *line; line = next) {
        next = line + strcspn(line, "\n");
        next += *next != '\0';
        if (!span_find((Span){.at = line, .length = (int)(next - line)}, link))
            end = (char *)memmove(end, line, next - line) + (next - line);
        else if (*line == ' ' && end - renamed >= 2 && end[-2] == ',')
            end[-2] = ':';
    }
    *end = '\0';
    if (*input->prefix)
        text_shorten(renamed, input->prefix, "");
    return renamed;
}
