#include "toolkit/include_trace.h"

#include "base/names.h"
#include "host/file_facts.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Paths *own_folders;
    IncludeTrace trace;
    Names seen;
    enum { IN_MESSAGES, IN_FOLDERS, IN_UNGUARDED } part;
    /* Only the first list counts, since it comes before a source can forge one. */
    bool has_folders;
} IncludeTraceReader;

static const char *after(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

static void add_header(IncludeTraceReader *reader, const char *path) {
    if (names_find(&reader->seen, span_literal(path)))
        return;
    names_set(&reader->seen, reader->arena, span_literal(path), 0);
    *APPEND(reader->arena, reader->trace.headers) = path;
}

bool include_trace_is_usual_folder(Arena *arena, const char *folder) {
    return after(folder, "/usr/include") || after(folder, "/usr/local/include") ||
           file_facts(arena_format(arena, "%s/crt/host_defines.h", folder)).exists;
}

static bool is_system_folder(const IncludeTraceReader *reader, const char *folder) {
    return include_trace_is_usual_folder(reader->arena, folder) ||
           (*folder == '/' && !file_is_among(folder, reader->own_folders));
}

/* gcc names a system header by its real path when that is shorter, so both are kept. */
static void add_folder(IncludeTraceReader *reader, const char *folder) {
    if (reader->has_folders)
        return;
    *APPEND(reader->arena, reader->trace.folders) = folder;
    const char *real = path_real(reader->arena, folder);
    if (real && is_system_folder(reader, folder)) {
        *APPEND(reader->arena, reader->trace.system_folders) = folder;
        *APPEND(reader->arena, reader->trace.system_folders) = real;
    }
}

/* Whether the line names a file. nvcc's temporary files are gone by now, so they are known by name.
 */
static bool is_path(const char *line) {
    return file_facts(line).exists || (strstr(line, "/tmpxft_") && !strstr(line, ": "));
}

/* Returns whether the line is a part of the trace. */
static bool read_line(IncludeTraceReader *reader, const char *line) {
    size_t depth = strspn(line, ".");
    const char *missing = after(line, "ignoring nonexistent directory \"");
    if (reader->part == IN_UNGUARDED && !is_path(line))
        reader->part = IN_MESSAGES;
    if (depth && line[depth] == ' ') {
        add_header(reader, line + depth + 1);
    } else if (missing && *missing) {
        add_folder(reader, arena_string(reader->arena, missing, strlen(missing) - 1));
    } else if (after(line, "#include ") && text_ends_with(line, " search starts here:")) {
        reader->part = IN_FOLDERS;
    } else if (after(line, "End of search list.")) {
        reader->part = IN_MESSAGES;
        reader->has_folders = true;
    } else if (after(line, "Multiple include guards may be useful for:")) {
        reader->part = IN_UNGUARDED;
    } else if (reader->part == IN_FOLDERS && *line == ' ') {
        add_folder(reader, line + 1);
    } else {
        return reader->part == IN_UNGUARDED || after(line, "ignoring duplicate directory ") ||
               after(line, "  as it is a non-system directory ") ||
               after(line, "clang -cc1 version ");
    }
    return true;
}

IncludeTrace include_trace_read(Arena *arena, const char *log, const Paths *own_folders) {
    char *messages = NEW(arena, char, strlen(log) + 2);
    IncludeTraceReader reader = {
        .arena = arena, .own_folders = own_folders, .trace = {.messages = messages}};
    while (*log) {
        size_t length = strcspn(log, "\n");
        const char *line = arena_string(arena, log, length);
        if (!read_line(&reader, line))
            messages = stpcpy(stpcpy(messages, line), "\n");
        log += length + (log[length] != '\0');
    }
    return reader.trace;
}

const char *path_within(const char *path, const char *folder) {
    const char *rest = after(path, folder);
    return rest && *rest == '/' && !strstr(rest, "/../") ? rest + 1 : NULL;
}

static bool lies_in_any(const char *path, const Paths *folders) {
    EACH (const char *, folder, *folders)
        if (path_within(path, *folder))
            return true;
    return false;
}

/* A link that lies in a system folder is the system's, wherever it leads. */
bool include_trace_is_system(const IncludeTrace *trace, const char *header) {
    if (lies_in_any(header, &trace->system_folders))
        return true;
    char *real = realpath(header, NULL);
    bool is_system = real && lies_in_any(real, &trace->system_folders);
    free(real);
    return is_system;
}
