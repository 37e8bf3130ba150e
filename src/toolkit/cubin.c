#include "toolkit/cubin.h"

#include "toolkit/elf.h"
#include "toolkit/line_table.h"

/* An entry of the section .nv.info. */
typedef struct {
    uint8_t format, kind;
    uint16_t size; /* of the value that follows, if the format is FORMAT_SIZED */
} Attribute;

enum { FORMAT_SIZED = 4, ATTRIBUTE_FRAME = 0x11, ATTRIBUTE_REGISTERS = 0x2f };

static uint32_t attribute_of(Bytes cubin, Span entry, int kind) {
    Bytes symbols = elf_section(cubin, ".symtab"), names = elf_section(cubin, ".strtab"),
          rest = elf_section(cubin, ".nv.info");
    for (Attribute attribute; bytes_take(&rest, &attribute, sizeof attribute);) {
        if (attribute.format != FORMAT_SIZED)
            continue;
        struct {
            uint32_t symbol, count;
        } value;
        bytes_take(&(Bytes){rest.at, rest.size}, &value, sizeof value);
        rest = bytes_part(rest, attribute.size, UINT64_MAX);
        ElfSymbol symbol;
        Bytes row = bytes_part(symbols, value.symbol * sizeof symbol, sizeof symbol);
        bytes_take(&row, &symbol, sizeof symbol);
        Span name = elf_string(names, symbol.name);
        if (attribute.kind == kind && name.length == entry.length &&
            memcmp(name.at, entry.at, entry.length) == 0)
            return value.count;
    }
    return 0;
}

int cubin_registers(Bytes cubin, Span entry) {
    uint32_t registers = attribute_of(cubin, entry, ATTRIBUTE_REGISTERS);
    return (int)MIN(registers, UINT8_MAX);
}

int64_t cubin_frame_bytes(Bytes cubin, Span entry) {
    return attribute_of(cubin, entry, ATTRIBUTE_FRAME);
}

/* The section .note.nv.tkinfo. `file` to `options` are offsets into the texts that follow this
 * struct. */
typedef struct {
    ElfNoteHeader header;
    char owner[sizeof "NVIDIA Corp"];
    uint32_t version, file, tool, release, build, options;
} ToolNote;

/* What the script ptxas-with-lines has put after the cubin's end, between NULs. */
static Span appended_command(Bytes cubin) {
    while (cubin.size && !cubin.at[cubin.size - 1])
        cubin.size--;
    size_t start = cubin.size;
    while (start && cubin.at[start - 1])
        start--;
    Bytes last = bytes_part(cubin, start, UINT64_MAX);
    Span command = bytes_take_string(&last);
    span_cut(&command, "ptxas command: ");
    return command;
}

Span cubin_options(Bytes cubin) {
    Bytes rest = elf_section(cubin, ".note.nv.tkinfo");
    ToolNote note;
    return bytes_take(&rest, &note, sizeof note) ? elf_string(rest, note.options)
                                                 : appended_command(cubin);
}

/* The cubin keeps the PTX line by line, with an empty line for each comment, .loc and .file. One
 * line table leads from the SASS to the CUDA source, and another to the PTX. Together they give
 * each stretch between empty lines its .loc back. */
char *cubin_ptx(Arena *arena, Bytes cubin) {
    LIST(Span) lines = {0};
    Bytes rest = elf_section(cubin, ".nv_debug_ptx_txt");
    while (rest.size)
        *APPEND(arena, lines) = bytes_take_string(&rest);
    if (lines.count == 0)
        return NULL;
    LineTable of_source = line_table_read(arena, cubin, ".debug_line"),
              of_ptx = line_table_read(arena, cubin, ".nv_debug_line_sass");
    const LineRow **source_rows = NEW(arena, const LineRow *, lines.count);
    EACH (const LineRow, row, of_ptx.rows)
        if (row->line > 0 && row->line <= lines.count && !source_rows[row->line - 1])
            source_rows[row->line - 1] = line_table_find(&of_source, row);
    for (int i = lines.count - 1; i > 0; i--)
        if (lines.items[i].length && source_rows[i] &&
            (!source_rows[i - 1] || !lines.items[i - 1].length))
            source_rows[i - 1] = source_rows[i];
    for (int i = 0, depth = 0; i < lines.count; i++) {
        Span *line = &lines.items[i];
        for (int at = 0; at < line->length; at++)
            depth += (line->at[at] == '{') - (line->at[at] == '}');
        if (line->length == 0 && depth > 0 && source_rows[i])
            *line = span_literal(
                arena_format(arena, ".loc %d %d 0", source_rows[i]->file, source_rows[i]->line));
    }
    for (int i = 0; i < of_source.files.count; i++)
        *APPEND(arena, lines) =
            span_literal(arena_format(arena, ".file %d \"%s\"", i + 1, of_source.files.items[i]));
    size_t size = 1;
    EACH (const Span, line, lines)
        size += line->length + 1;
    char *text = NEW(arena, char, size), *end = text;
    EACH (const Span, line, lines) {
        end = stpncpy(end, line->at, line->length);
        *end++ = '\n';
    }
    return text;
}
