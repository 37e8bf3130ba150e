#include "toolkit/nvcc_flags.h"

#include "host/file_facts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Options files may name each other in a cycle. Past this limit they are left to nvcc, which
 * reports that. */
enum { MAX_OPTIONS_FILES = 64 };

typedef struct {
    Arena *arena;
    NvccFlags line;
    int files_read;
} NvccFlagsReader;

void nvcc_flags_split(Arena *arena, CommandWords *arguments, const char *text) {
    if (!text)
        return;
    char *word = NEW(arena, char, strlen(text) + 1), *end = word;
    int quote = 0;
    for (const char *at = text;; at++) {
        if (!*at || (!quote && isspace((unsigned char)*at))) {
            if (end > word) {
                *APPEND(arena, *arguments) = word;
                word = ++end;
            }
            if (!*at)
                return;
        } else if (*at == '\\' && at[1]) {
            *end++ = *++at;
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else {
            *end++ = *at;
        }
    }
}

/* Whether the word is the option with either name, alone or with "=VALUE". */
static bool is_option(const char *word, const char *short_name, const char *long_name) {
    Span name = {.at = word, .length = (int)strcspn(word, "=")};
    return span_equals(name, short_name) || span_equals(name, long_name);
}

/* Whether the next word is a flag for another tool, as after -Xcompiler or --ptxas-options. */
static bool passes_next_on(const char *word) {
    return (strncmp(word, "-X", 2) == 0 && !strchr(word, '=')) || text_ends_with(word, "-options");
}

static void add_name(NvccFlagsReader *reader, const char *name, bool is_system) {
    bool is_joined = name[0] == '-' && name[1] && strchr("ILl", name[1]);
    bool is_folder = is_joined && name[1] != 'l';
    name += is_joined ? 2 + (name[2] == ':') : 0;
    if (!*name || *name == '-')
        return;
    *APPEND(reader->arena, reader->line.names) = name;
    if (!is_system && (is_folder || file_facts(name).is_folder))
        *APPEND(reader->arena, reader->line.folders) = name;
}

/* A path may stand anywhere in a flag, as in -Xlinker=-T,script or -Xcompiler @file. */
static void add_names(NvccFlagsReader *reader, const char *word, bool is_system) {
    static const char separators[] = "=,@ ";
    const char *value = strchr(word, '=');
    add_name(reader, *word == '-' && value ? value + 1 : word, is_system);
    for (const char *at = strpbrk(word, separators) ? word : ""; *at; at += *at != '\0') {
        size_t length = strcspn(at, separators);
        add_name(reader, arena_string(reader->arena, at, length), is_system);
        at += length;
    }
}

static void read_text(NvccFlagsReader *reader, const char *text);

static void read_options_files(NvccFlagsReader *reader, const char *paths) {
    for (Span rest = span_literal(paths); rest.at;) {
        const char *path = span_string(reader->arena, span_cut(&rest, ","));
        const char *text = reader->files_read++ < MAX_OPTIONS_FILES
                               ? (const char *)file_read(reader->arena, path).at
                               : NULL;
        add_name(reader, path, false);
        if (text)
            read_text(reader, text);
        else
            *APPEND(reader->arena, reader->line.all) =
                arena_format(reader->arena, "-optf=%s", path);
    }
}

static void read_text(NvccFlagsReader *reader, const char *text) {
    NvccFlags *line = &reader->line;
    CommandWords words = {0};
    nvcc_flags_split(reader->arena, &words, text);
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i], *before = i ? words.items[i - 1] : "";
        const char *equals = strchr(word, '=');
        const char *value = equals ? equals + 1 : i + 1 < words.count ? words.items[i + 1] : "";
        bool is_for_nvcc = !passes_next_on(before);
        if (is_for_nvcc && *value && is_option(word, "-optf", "--options-file")) {
            read_options_files(reader, value);
            i += !equals;
            continue;
        }
        if (is_for_nvcc && is_option(word, "-arch", "--gpu-architecture")) {
            line->names_target = true;
            line->native_at = strcmp(value, "native") == 0 ? line->all.count + !equals : -1;
        }
        line->names_target |= is_for_nvcc && is_option(word, "-gencode", "--generate-code");
        line->debugs_device |= is_for_nvcc && is_option(word, "-G", "--device-debug");
        add_names(reader, word,
                  is_option(*word == '-' ? word : before, "-isystem", "--system-include"));
        *APPEND(reader->arena, line->all) = word;
    }
}

NvccFlags nvcc_flags_read(Arena *arena, const char *flags) {
    NvccFlagsReader reader = {.arena = arena, .line = {.native_at = -1}};
    nvcc_flags_split(arena, &reader.line.given, flags);
    read_text(&reader, getenv("NVCC_PREPEND_FLAGS"));
    read_text(&reader, flags);
    read_text(&reader, getenv("NVCC_APPEND_FLAGS"));
    return reader.line;
}

const char *nvcc_flags_for_debugging(Arena *arena, const char *flags) {
    return nvcc_flags_read(arena, flags).debugs_device
               ? flags
               : arena_format(arena, "%s -G", flags ? flags : "");
}

const char *nvcc_flags_for_speed(Arena *arena, const char *flags) {
    const char *kept = NULL;
    for (Span rest = flags ? span_literal(flags) : (Span){0}; rest.at;) {
        const char *word = span_string(arena, span_cut(&rest, " "));
        if (*word && !is_option(word, "-G", "--device-debug"))
            kept = kept ? arena_format(arena, "%s %s", kept, word) : word;
    }
    return kept;
}
