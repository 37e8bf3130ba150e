/* The table is a program for a small machine, which section 6.2 of the DWARF standard defines. */
#include "toolkit/line_table.h"

#include "toolkit/elf.h"

#include <stdlib.h>

typedef struct __attribute__((packed)) {
    uint32_t bytes;
    uint16_t version;
    uint32_t header_bytes; /* after this field */
    uint8_t address_unit, is_statement;
    int8_t line_base;
    uint8_t line_range, first_special;
} LineTableHeader;

enum { EXTENDED, COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE, ADD_CONSTANT = 8, ADD_FIXED };
enum { END_SEQUENCE = 1, SET_ADDRESS, NVIDIA_INLINED_CALL = 0x90 };

typedef struct {
    Arena *arena;
    Bytes section, relocations[2]; /* without addends, and with them */
    LineTableHeader header;
    Bytes operand_counts, rest;
    LineRow row;
    bool is_inlined;
    LineTable table;
} LineProgram;

/* Reads a LEB128 number. */
static uint64_t take_number(Bytes *from, bool is_signed) {
    uint64_t number = 0;
    int shift = 0;
    uint8_t byte = 0;
    do {
        bytes_take(from, &byte, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 63);
    return is_signed && byte & 0x40 ? number | ~first_bits(shift) : number;
}

static void read_files(LineProgram *reader, Bytes rest) {
    LIST(Span) folders = {0};
    for (Span name; (name = bytes_take_string(&rest)).length;)
        *APPEND(reader->arena, folders) = name;
    for (Span name; (name = bytes_take_string(&rest)).length;) {
        uint64_t folder = take_number(&rest, false) - 1;
        Span in = folder < (uint64_t)folders.count ? folders.items[folder] : span_literal(".");
        *APPEND(reader->arena, reader->table.files) =
            arena_format(reader->arena, "%.*s/%.*s", in.length, in.at, name.length, name.at);
        take_number(&rest, false); /* the file's time */
        take_number(&rest, false); /* the file's size */
    }
}

/* Every function starts at address 0, so only the operand's relocation says which function this is.
 */
static void set_address(LineProgram *reader, Bytes operand) {
    uint64_t offset = (uint64_t)(operand.at - reader->section.at);
    bytes_take(&operand, &reader->row.address, sizeof reader->row.address);
    for (int has_addend = 0; has_addend < 2; has_addend++) {
        ElfRelocation entry = {0};
        Bytes rest = reader->relocations[has_addend];
        while (bytes_take(&rest, &entry,
                          has_addend ? sizeof entry : offsetof(ElfRelocation, addend))) {
            if (entry.offset == offset) {
                reader->row.symbol = entry.symbol;
                reader->row.address += entry.addend;
            }
        }
    }
}

static void run_extended(LineProgram *reader) {
    uint64_t size = take_number(&reader->rest, false);
    Bytes operand = bytes_part(reader->rest, 0, size);
    reader->rest = bytes_part(reader->rest, size, UINT64_MAX);
    uint8_t opcode = 0;
    bytes_take(&operand, &opcode, 1);
    if (opcode == SET_ADDRESS && operand.size)
        set_address(reader, operand);
    if (opcode == END_SEQUENCE)
        reader->row = (LineRow){.file = 1, .line = 1};
    if (opcode == END_SEQUENCE || opcode == NVIDIA_INLINED_CALL)
        reader->is_inlined = take_number(&operand, false) != 0;
}

static void advance(LineProgram *reader, uint64_t units, uint64_t lines) {
    reader->row.address += units * reader->header.address_unit;
    reader->row.line = (int)(reader->row.line + lines);
}

static void run_opcode(LineProgram *reader, uint8_t opcode) {
    const LineTableHeader *header = &reader->header;
    int special = opcode - header->first_special;
    uint16_t fixed = 0;
    if (special >= 0)
        advance(reader, special / header->line_range,
                header->line_base + special % header->line_range);
    switch (special >= 0 ? COPY : opcode) {
    case EXTENDED: run_extended(reader); break;
    case COPY:
        if (!reader->is_inlined)
            *APPEND(reader->arena, reader->table.rows) = reader->row;
        break;
    case ADVANCE_ADDRESS: advance(reader, take_number(&reader->rest, false), 0); break;
    case ADVANCE_LINE: advance(reader, 0, take_number(&reader->rest, true)); break;
    case SET_FILE: reader->row.file = (int)take_number(&reader->rest, false); break;
    case ADD_CONSTANT:
        advance(reader, (UINT8_MAX - header->first_special) / header->line_range, 0);
        break;
    case ADD_FIXED:
        bytes_take(&reader->rest, &fixed, sizeof fixed);
        reader->row.address += fixed;
        break;
    default:
        for (int i = 0; i < reader->operand_counts.at[opcode - 1]; i++)
            take_number(&reader->rest, false);
    }
}

static int compare_places(const LineRow *a, const LineRow *b) {
    return a->symbol != b->symbol ? (a->symbol > b->symbol) - (a->symbol < b->symbol)
                                  : (a->address > b->address) - (a->address < b->address);
}

static int compare_rows(const void *left, const void *right) {
    const LineRow *a = left, *b = right;
    int order = compare_places(a, b);
    return order                ? order
           : a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                                : (a->file > b->file) - (a->file < b->file);
}

LineTable line_table_read(Arena *arena, Bytes cubin, const char *section) {
    LineProgram reader = {.arena = arena,
                          .section = elf_section(cubin, section),
                          .relocations = {elf_section(cubin, phrase(".rel%s", section).text),
                                          elf_section(cubin, phrase(".rela%s", section).text)},
                          .row = {.file = 1, .line = 1}};
    const LineTableHeader *header = &reader.header;
    Bytes rest = reader.section;
    if (!bytes_take(&rest, &reader.header, sizeof *header) || header->line_range == 0 ||
        header->first_special == 0 || header->first_special > rest.size)
        return reader.table;
    reader.operand_counts = rest;
    read_files(&reader, bytes_part(rest, header->first_special - 1, UINT64_MAX));
    Bytes unit = bytes_part(reader.section, 0, sizeof header->bytes + header->bytes);
    reader.rest = bytes_part(unit, offsetof(LineTableHeader, address_unit) + header->header_bytes,
                             UINT64_MAX);
    for (uint8_t opcode = 0; bytes_take(&reader.rest, &opcode, 1);)
        run_opcode(&reader, opcode);
    if (reader.table.rows.count)
        qsort(reader.table.rows.items, reader.table.rows.count, sizeof(LineRow), compare_rows);
    return reader.table;
}

const LineRow *line_table_find(const LineTable *table, const LineRow *place) {
    int low = 0, high = table->rows.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (compare_places(&table->rows.items[middle], place) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const LineRow *row = low > 0 ? &table->rows.items[low - 1] : NULL;
    return row && row->symbol == place->symbol && row->line > 0 && row->file > 0 ? row : NULL;
}
