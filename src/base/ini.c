#include "base/ini.h"

#include "base/bits.h"
#include "base/limits.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

/* inih cuts long lines, continues any indented line, hides empty sections and strips comments
 * differently from one version to the next. So it is handed only the start of each line that holds
 * a key, and the value is taken from the file itself. */
typedef struct {
    ErrorContext *errors;
    Source *source;
    bool (*is_prose)(Span section, Span key);
    IniFile file;
    char *next;
    Span line; /* without its indent */
    int number, entries;
    IniEntry *open; /* the entry that a deeper line continues */
    int open_indent;
    bool open_is_prose, awaits_key;
    const char *problem;
} IniReader;

static Span without_comment(IniReader *reader, Span text) {
    for (int i = 0; i < text.length; i++) {
        if (text.at[i] == ';' && isspace((unsigned char)text.at[i - 1])) {
            memset(reader->source->text + (text.at + i - reader->source->text), ' ',
                   text.length - i);
            break;
        }
    }
    return span_trim(text);
}

static void start_section(IniReader *reader) {
    Span rest = span_between(reader->line, reader->line.at + 1, span_end(reader->line));
    Span name = span_cut(&rest, "]");
    rest = span_trim(rest);
    if (!rest.at)
        reader->problem = "this section header has no closing ']'";
    else if (rest.length > 0 && !strchr(";#", *rest.at))
        reader->problem = "a section header stands alone on its line";
    APPEND(reader->errors->arena, reader->file)->name = name;
    reader->open = NULL;
}

static void continue_value(IniReader *reader) {
    Span text = reader->open_is_prose ? reader->line : without_comment(reader, reader->line);
    Span *value = &reader->open->value;
    if (value->length == 0) {
        value->at = text.at;
        reader->open->line = reader->number;
    }
    *value = span_between(*value, value->at, span_end(text));
}

/* Moves to the next line, and returns how deep it is indented. */
static int advance(IniReader *reader) {
    char *start = reader->next;
    size_t length = strcspn(start, "\n");
    reader->next += length + (start[length] == '\n');
    reader->number++;
    reader->line = span_trim((Span){reader->source, start, (int)length});
    int indent = 0;
    for (const char *at = start; at < reader->line.at; at++)
        indent += *at == '\t' ? 8 - indent % 8 : 1;
    if (reader->line.length > 0 && strchr(";#", *reader->line.at)) {
        memset(start, ' ', length);
        reader->line.length = 0;
    }
    return indent;
}

/* Keys indented under their header are common, and a header is never part of a kernel or a number.
 */
static bool continues(const IniReader *reader, int indent) {
    bool is_header = *reader->line.at == '[' && span_end(reader->line)[-1] == ']';
    return reader->open && indent > reader->open_indent && (reader->open_is_prose || !is_header);
}

static char *next_key_line(char *buffer, int size, void *context) {
    IniReader *reader = context;
    if (reader->awaits_key)
        reader->problem =
            span_find(reader->line, "<") || span_find(reader->line, ">")
                ? "expected 'key = value'; a bound is written 'key = .. 100' or 'key = 100 ..'"
                : "expected 'key = value'; a line that continues a value is indented deeper than "
                  "its key";
    while (*reader->next && !reader->problem) {
        int indent = advance(reader);
        if (reader->line.length == 0)
            continue;
        if (continues(reader, indent)) {
            continue_value(reader);
        } else if (++reader->entries > MAX_ENTRIES) {
            reader->problem = "this file has more keys and sections than the limit of 500,000";
        } else if (*reader->line.at == '[') {
            start_section(reader);
        } else if (reader->file.count == 0) {
            reader->problem = "expected a section header, such as [kernel], before this line";
        } else {
            reader->open_indent = indent;
            reader->awaits_key = true;
            /* A value's first character is not needed, and padding before the '=' may be long. */
            size_t key = MIN(strcspn(reader->line.at, "=:\n"), (size_t)reader->line.length);
            Span name = span_trim((Span){NULL, reader->line.at, (int)key});
            snprintf(buffer, size, "%.*s%.1s\n", MIN(name.length, size - 3), name.at,
                     reader->line.at + key);
            return buffer;
        }
    }
    return NULL;
}

static int take_key(void *context, const char *section_name, const char *name, const char *start) {
    (void)section_name, (void)start;
    IniReader *reader = context;
    IniSection *section = &reader->file.items[reader->file.count - 1];
    Span line = reader->line;
    IniEntry *entry = APPEND(reader->errors->arena, section->entries);
    entry->key = (Span){line.source, line.at, (int)strlen(name)};
    entry->line = reader->number;
    reader->open = entry;
    reader->open_is_prose = reader->is_prose(section->name, entry->key);
    reader->awaits_key = false;
    Span value = span_between(line, line.at + strcspn(line.at, "=:") + 1, span_end(line));
    entry->value = reader->open_is_prose ? span_trim(value) : without_comment(reader, value);
    return 1;
}

IniFile ini_read(ErrorContext *errors, Source *source, bool (*is_prose)(Span section, Span key)) {
    IniReader reader = {
        .errors = errors, .source = source, .is_prose = is_prose, .next = source->text};
    ini_parse_stream(next_key_line, &reader, take_key, &reader);
    if (reader.problem)
        error_raise(errors, reader.line, "%s", reader.problem);
    return reader.file;
}
