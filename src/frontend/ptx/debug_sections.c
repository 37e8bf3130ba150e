#include "frontend/ptx/debug_sections.h"

#include "debug/dwarf.h"
#include "frontend/ptx/lexer.h"
#include "isa/types.h"

#include <stdlib.h>

/* A value that is a name, and is filled in once all labels are known. */
typedef struct {
    int section, at, bytes;
    Span name;
} Fixup;

typedef struct {
    Arena *arena;
    Lexer lexer;
    LIST(uint8_t) sections[DWARF_SECTIONS];
    LIST(Fixup) fixups;
    Names labels; /* of the sections, with their offsets */
    Names kernels;
} SectionReader;

static uint64_t take_number(Lexer *lexer) {
    return strtoull(lexer_expect(lexer, TOKEN_NUMBER, "a number").at, NULL, 0);
}

/* value = ["-"] number | (name | section) ["+" number | "-" name]
 *
 * A section's name stands for its start, and so for 0. A label less another label is an offset in
 * a function, for which the first label is enough. */
static void read_value(SectionReader *reader, int section, int bytes) {
    Lexer *lexer = &reader->lexer;
    uint64_t value = 0;
    if (lexer->kind == TOKEN_WORD)
        *APPEND(reader->arena, reader->fixups) = (Fixup){.section = section,
                                                         .at = reader->sections[section].count,
                                                         .bytes = bytes,
                                                         .name = lexer->token};
    if (lexer_accept(lexer, TOKEN_WORD) || lexer_accept(lexer, TOKEN_DIRECTIVE)) {
        if (lexer_accept(lexer, '+'))
            value = take_number(lexer);
        else if (lexer_accept(lexer, '-'))
            lexer_take(lexer);
    } else {
        value = lexer_accept(lexer, '-') ? -take_number(lexer) : take_number(lexer);
    }
    for (int i = 0; i < bytes; i++)
        *APPEND(reader->arena, reader->sections[section]) = (uint8_t)(value >> 8 * i);
}

/* section = "{" (label ":" | width value ("," value)*)* "}" */
static void read_section(SectionReader *reader, int section) {
    static const char *const widths[] = {".b8", ".b16", ".b32", ".b64", NULL};
    Lexer *lexer = &reader->lexer;
    lexer_expect(lexer, '{', "'{'");
    while (!lexer_accept(lexer, '}')) {
        if (lexer->kind == TOKEN_WORD) {
            names_set(&reader->labels, reader->arena, lexer_take(lexer),
                      reader->sections[section].count);
            lexer_expect(lexer, ':', "':'");
            continue;
        }
        int width = names_choose_word(lexer->errors, lexer_expect(lexer, TOKEN_DIRECTIVE, "data"),
                                      "directive", widths);
        do
            read_value(reader, section, 1 << width);
        while (lexer_accept(lexer, ','));
    }
}

static void apply_fixups(SectionReader *reader, DwarfUnit *unit) {
    EACH (const Fixup, fixup, reader->fixups) {
        const Name *label = names_find(&reader->labels, fixup->name);
        if (!label)
            *APPEND(reader->arena, unit->names) = fixup->name;
        uint64_t value =
            label ? (uint64_t)label->value : (uint64_t)unit->names.count << DWARF_NAME_SHIFT;
        uint8_t *at = reader->sections[fixup->section].items + fixup->at;
        store_bits(at, load_bits(at, fixup->bytes) + value, fixup->bytes);
    }
}

char *ptx_debug_text(ErrorContext *errors, Span ptx, DebugExtent extent) {
    SectionReader reader = {.arena = errors->arena, .lexer = lexer_start(errors, ptx, 1)};
    DwarfUnit unit = {.kernels = extent == DEBUG_TYPES_ONLY ? &reader.kernels : NULL};
    for (Lexer *lexer = &reader.lexer; lexer->kind != TOKEN_END;) {
        Span word = lexer_take(lexer);
        if (span_equals(word, ".entry") && lexer->kind == TOKEN_WORD)
            names_set(&reader.kernels, reader.arena, lexer->token, 0);
        int section = span_equals(word, ".section")
                          ? names_word_index(lexer->token, DWARF_SECTION_NAMES)
                          : -1;
        if (section < 0)
            continue;
        unit.place = lexer_take(lexer);
        read_section(&reader, section);
    }
    if (!reader.sections[DWARF_INFO].count)
        return arena_string(errors->arena, "", 0);
    apply_fixups(&reader, &unit);
    for (int i = 0; i < DWARF_SECTIONS; i++)
        unit.sections[i] = (Bytes){reader.sections[i].items, reader.sections[i].count};
    return dwarf_to_text(errors, &unit);
}
