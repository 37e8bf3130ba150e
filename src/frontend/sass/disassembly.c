#include "frontend/sass/disassembly.h"

#include "base/limits.h"
#include "base/path.h"
#include "isa/sass_info.h"

#include <ctype.h>

enum { MAX_BANK_BYTES = 1 << 20 };

static const char *const NV_INFO_NAMES[NV_INFO_COUNT + 1] = {"EIATTR_REGCOUNT", "EIATTR_FRAME_SIZE",
                                                             "EIATTR_MIN_STACK_SIZE"};

typedef struct {
    ErrorContext *errors;
    Disassembly *listing;
    SassSection *section;
    enum { IN_OTHER, IN_TEXT, IN_BANK, IN_SHARED, IN_INFO } inside;
    int line, attribute;
    Span subject, label, line_comments;
    bool continues_line_comments, needs_second_word;
} ListingReader;

bool sass_take_prefix(Span *text, const char *prefix) {
    int length = (int)strlen(prefix);
    if (text->length < length || memcmp(text->at, prefix, length) != 0)
        return false;
    *text = span_trim(span_between(*text, text->at + length, span_end(*text)));
    return true;
}

static bool read_digits(Span text, int base, uint64_t *number) {
    *number = 0;
    for (int i = 0; i < text.length; i++) {
        int digit = tolower((unsigned char)text.at[i]);
        if (!(base == 16 ? isxdigit(digit) : isdigit(digit)))
            return false;
        *number = *number * base + (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return text.length > 0 && text.length <= 16;
}

bool sass_read_integer(Span text, int64_t *number) {
    bool is_negative = sass_take_prefix(&text, "-"), is_hex = sass_take_prefix(&text, "0x");
    uint64_t bits = 0;
    bool is_read = read_digits(text, is_hex ? 16 : 10, &bits);
    *number = (int64_t)(is_negative ? -bits : bits);
    return is_read;
}

static int64_t number_up_to(const ListingReader *reader, Span text, int64_t most) {
    int64_t number = 0;
    if (!sass_read_integer(text, &number) || number < 0 || number > most)
        error_raise(reader->errors, text, "expected a number up to %s", phrase_number(most).text);
    return number;
}

static void open_section(ListingReader *reader, Span rest) {
    Disassembly *listing = reader->listing;
    Span name = span_cut(&rest, ","), start = name;
    names_set(&listing->section_named, reader->errors->arena, name, listing->sections.count);
    *(reader->section = APPEND(reader->errors->arena, listing->sections)) =
        (SassSection){.name = name};
    reader->inside = sass_take_prefix(&start, ".text.")         ? IN_TEXT
                     : sass_take_prefix(&start, ".nv.constant") ? IN_BANK
                     : sass_take_prefix(&start, ".nv.shared.")  ? IN_SHARED
                     : span_equals(name, ".nv.info")            ? IN_INFO
                                                                : IN_OTHER;
    /* The line comments carry over into the new section. nvdisasm does not repeat a source line
     * when the next function starts on it, as the instances of a one-line template do. */
    reader->label = (Span){0};
}

static void add_label(ListingReader *reader, Span name) {
    Disassembly *listing = reader->listing;
    names_set(&listing->label_named, reader->errors->arena, name, listing->labels.count);
    *APPEND(reader->errors->arena, listing->labels) = (SassLabel){
        .name = name, .section = listing->sections.count - 1, .offset = reader->section->size};
    reader->label = reader->section->size ? name : (Span){0};
}

/* Reads 64 bits of an instruction's encoding from the comment that holds them. */
static uint64_t read_word(const ListingReader *reader, Span text) {
    Span rest = span_trim(text);
    uint64_t word = 0;
    if (!sass_take_prefix(&rest, "/*") || !sass_take_prefix(&rest, "0x") ||
        !read_digits(span_cut(&rest, "*/"), 16, &word))
        error_raise(
            reader->errors, text,
            "an instruction needs its two words of bits; make the listing with nvdisasm -hex");
    return word;
}

static void add_instruction(ListingReader *reader, uint64_t address, Span rest) {
    SassSection *section = reader->section;
    Span text = span_cut(&rest, ";");
    if (address != (uint64_t)section->size || text.length == 0)
        error_raise(reader->errors, text, "expected an instruction with the address 0x%x",
                    (unsigned)section->size);
    if (reader->line_comments.source)
        reader->line_comments =
            span_literal(path_unescape(reader->errors->arena, reader->line_comments));
    *APPEND(reader->errors->arena, section->lines) =
        (SassLine){.text = text,
                   .label = reader->label,
                   .line_comments = reader->line_comments,
                   .words = {read_word(reader, rest.at ? rest : text)},
                   .address = (uint32_t)address,
                   .line = reader->line};
    section->size += INSTRUCTION_BYTES;
    reader->label = (Span){0};
    reader->needs_second_word = true;
}

static void add_data(ListingReader *reader, Span text) {
    static const char *const sizes[] = {".byte", ".short", ".word", ".dword"};
    SassSection *section = reader->section;
    int64_t most = reader->inside == IN_BANK ? MAX_BANK_BYTES : MAX_SHARED_BYTES;
    if (sass_take_prefix(&text, ".zero"))
        section->size += number_up_to(reader, text, most);
    else if (sass_take_prefix(&text, ".align"))
        section->size = round_up(section->size, MAX(number_up_to(reader, text, most), 1));
    for (size_t i = 0; i < COUNT(sizes); i++) {
        Span rest = text;
        for (bool has_size = sass_take_prefix(&rest, sizes[i]); has_size && rest.at;
             section->size += 1 << i)
            *APPEND(reader->errors->arena, section->data) =
                (SassDatum){.text = span_cut(&rest, ","), .offset = section->size, .bytes = 1 << i};
    }
    if (section->size > most)
        error_raise(reader->errors, text, "this section is larger than the limit of %s",
                    phrase_bytes(most).text);
}

/* In .nv.info, an attribute is a comment with its name, a .word for its function, and a .word
 * for its value. */
static void read_attribute(ListingReader *reader, Span text) {
    if (sass_take_prefix(&text, "//-----") && sass_take_prefix(&text, "nvinfo") &&
        sass_take_prefix(&text, ":")) {
        reader->attribute = names_word_index(text, NV_INFO_NAMES);
        reader->subject = (Span){0};
    } else if (reader->attribute >= 0 && sass_take_prefix(&text, ".word")) {
        if (sass_take_prefix(&text, "index@("))
            reader->subject = span_cut(&text, ")");
        else if (reader->subject.length)
            names_set(&reader->listing->attributes[reader->attribute], reader->errors->arena,
                      reader->subject, number_up_to(reader, text, UINT32_MAX));
    }
}

/* Reads the target architecture. CUDA 13 writes ".target sm_80", and CUDA 12 may give it only in
 * the header's flags. */
static void read_chip(ListingReader *reader, Span text) {
    const char *at = span_find(text, "sm_");
    at = at                                     ? at + strlen("sm_")
         : (at = span_find(text, "EF_CUDA_SM")) ? at + strlen("EF_CUDA_SM")
                                                : NULL;
    int chip = 0;
    for (; at && at < span_end(text) && isdigit((unsigned char)*at) && chip < 1000; at++)
        chip = 10 * chip + *at - '0';
    reader->listing->chip = chip ? chip : reader->listing->chip;
}

static void read_line(ListingReader *reader, Span text) {
    Span rest = text;
    uint64_t address = 0;
    bool continues_line_comments = reader->continues_line_comments;
    reader->continues_line_comments = false;
    if (reader->needs_second_word) {
        reader->section->lines.items[reader->section->lines.count - 1].words[1] =
            read_word(reader, text);
        reader->needs_second_word = false;
    } else if (sass_take_prefix(&rest, ".section") && rest.at > text.at + strlen(".section")) {
        open_section(reader, rest);
    } else if (!reader->section) {
        if (*text.at == '.')
            read_chip(reader, text);
    } else if (reader->inside == IN_OTHER) {
        return;
    } else if (sass_take_prefix(&rest, "//##")) {
        reader->line_comments = span_between(
            text, continues_line_comments ? reader->line_comments.at : text.at, span_end(text));
        reader->continues_line_comments = true;
    } else if (text.at[text.length - 1] == ':') {
        add_label(reader, span_between(text, text.at, span_end(text) - 1));
    } else {
        bool has_address = sass_take_prefix(&rest, "/*") &&
                           read_digits(span_cut(&rest, "*/"), 16, &address) && rest.at;
        rest = has_address ? span_trim(rest) : text;
        if (reader->inside == IN_INFO)
            read_attribute(reader, rest);
        else if (reader->inside != IN_TEXT)
            add_data(reader, rest);
        else if (has_address)
            add_instruction(reader, address, rest);
    }
}

const Disassembly *disassembly_read(ErrorContext *errors, Span text) {
    Disassembly *listing = NEW(errors->arena, Disassembly, 1);
    ListingReader reader = {.errors = errors, .listing = listing, .attribute = -1};
    listing->text = text;
    for (Span rest = text; rest.at;) {
        Span line = span_cut(&rest, "\n");
        reader.line++;
        if (line.length)
            read_line(&reader, line);
    }
    if (reader.needs_second_word)
        read_word(&reader, span_between(text, span_end(text), span_end(text)));
    if (!listing->chip)
        error_raise(
            errors, text,
            "this is no listing of machine code: it names no chip, as nvdisasm does at its start");
    return listing;
}

const SassSection *disassembly_find_section(Arena *arena, const Disassembly *listing,
                                            const char *prefix, Span name) {
    const Name *found =
        names_find(&listing->section_named,
                   span_literal(arena_format(arena, "%s%.*s", prefix, name.length, name.at)));
    return found ? &listing->sections.items[found->value] : NULL;
}

const SassLabel *disassembly_find_label(const Disassembly *listing, Span name) {
    const Name *found = names_find(&listing->label_named, name);
    return found ? &listing->labels.items[found->value] : NULL;
}
