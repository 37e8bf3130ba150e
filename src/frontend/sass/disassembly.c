#include "frontend/sass/disassembly.h"

#include "base/limits.h"
#include "host/files.h"
#include "isa/sass_info.h"

#include <ctype.h>

enum { MAX_BANK_BYTES = 1 << 20 };

static const char *const FACT_NAMES[FACT_COUNT + 1] = {"EIATTR_REGCOUNT", "EIATTR_FRAME_SIZE",
                                                       "EIATTR_MIN_STACK_SIZE"};

typedef struct {
    ErrorContext *errors;
    Disassembly *all;
    SassSection *segment;
    enum { IN_OTHER, IN_TEXT, IN_BANK, IN_SHARED, IN_INFO } inside;
    int line, fact;
    Span subject, label, places;
    bool continues_places, needs_word;
} Reading;

bool take_prefix(Span *text, const char *prefix) {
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

bool read_integer(Span text, int64_t *number) {
    bool is_negative = take_prefix(&text, "-"), is_hex = take_prefix(&text, "0x");
    uint64_t bits = 0;
    bool is_read = read_digits(text, is_hex ? 16 : 10, &bits);
    *number = (int64_t)(is_negative ? -bits : bits);
    return is_read;
}

static int64_t number_up_to(const Reading *reading, Span text, int64_t most) {
    int64_t number = 0;
    if (!read_integer(text, &number) || number < 0 || number > most)
        error_raise(reading->errors, text, "expected a number up to %s", phrase_number(most).text);
    return number;
}

static void open_segment(Reading *reading, Span rest) {
    Disassembly *all = reading->all;
    Span name = span_cut(&rest, ","), start = name;
    names_set(&all->segment_named, reading->errors->arena, name, all->segments.count);
    *(reading->segment = APPEND(reading->errors->arena, all->segments)) =
        (SassSection){.name = name};
    reading->inside = take_prefix(&start, ".text.")         ? IN_TEXT
                      : take_prefix(&start, ".nv.constant") ? IN_BANK
                      : take_prefix(&start, ".nv.shared.")  ? IN_SHARED
                      : span_equals(name, ".nv.info")       ? IN_INFO
                                                            : IN_OTHER;
    /* The places carry on, since nvdisasm does not repeat a line when the next function starts on
     * it, as the instances of a one-line template do. */
    reading->label = (Span){0};
}

static void add_label(Reading *reading, Span name) {
    Disassembly *all = reading->all;
    names_set(&all->label_named, reading->errors->arena, name, all->labels.count);
    *APPEND(reading->errors->arena, all->labels) =
        (Label){name, all->segments.count - 1, reading->segment->size};
    reading->label = reading->segment->size ? name : (Span){0};
}

/* The 64 bits in a comment. */
static uint64_t read_word(const Reading *reading, Span text) {
    Span rest = span_trim(text);
    uint64_t word = 0;
    if (!take_prefix(&rest, "/*") || !take_prefix(&rest, "0x") ||
        !read_digits(span_cut(&rest, "*/"), 16, &word))
        error_raise(
            reading->errors, text,
            "an instruction needs its two words of bits; make the listing with nvdisasm -hex");
    return word;
}

static void add_instruction(Reading *reading, uint64_t address, Span rest) {
    SassSection *segment = reading->segment;
    Span text = span_cut(&rest, ";");
    if (address != (uint64_t)segment->size || text.length == 0)
        error_raise(reading->errors, text, "expected an instruction with the address 0x%x",
                    (unsigned)segment->size);
    if (reading->places.source)
        reading->places = span_literal(path_unescape(reading->errors->arena, reading->places));
    *APPEND(reading->errors->arena, segment->lines) =
        (Line){text,
               reading->label,
               reading->places,
               {read_word(reading, rest.at ? rest : text)},
               (uint32_t)address,
               reading->line};
    segment->size += INSTRUCTION_BYTES;
    reading->label = (Span){0};
    reading->needs_word = true;
}

static void add_data(Reading *reading, Span text) {
    static const char *const sizes[] = {".byte", ".short", ".word", ".dword"};
    SassSection *segment = reading->segment;
    int64_t most = reading->inside == IN_BANK ? MAX_BANK_BYTES : MAX_SHARED_BYTES;
    if (take_prefix(&text, ".zero"))
        segment->size += number_up_to(reading, text, most);
    else if (take_prefix(&text, ".align"))
        segment->size = round_up(segment->size, MAX(number_up_to(reading, text, most), 1));
    for (size_t i = 0; i < COUNT(sizes); i++) {
        Span rest = text;
        for (bool has_size = take_prefix(&rest, sizes[i]); has_size && rest.at;
             segment->size += 1 << i)
            *APPEND(reading->errors->arena, segment->data) =
                (Datum){span_cut(&rest, ","), segment->size, 1 << i};
    }
    if (segment->size > most)
        error_raise(reading->errors, text, "this section is larger than the limit of %s",
                    phrase_bytes(most).text);
}

/* A fact is a comment with its name, a word for its function, and one for its value. */
static void read_fact(Reading *reading, Span text) {
    if (take_prefix(&text, "//-----") && take_prefix(&text, "nvinfo") && take_prefix(&text, ":")) {
        reading->fact = names_word_index(text, FACT_NAMES);
        reading->subject = (Span){0};
    } else if (reading->fact >= 0 && take_prefix(&text, ".word")) {
        if (take_prefix(&text, "index@("))
            reading->subject = span_cut(&text, ")");
        else if (reading->subject.length)
            names_set(&reading->all->facts[reading->fact], reading->errors->arena, reading->subject,
                      number_up_to(reading, text, UINT32_MAX));
    }
}

/* CUDA 13 writes ".target sm_80", and CUDA 12 may have only the header's flags. */
static void read_chip(Reading *reading, Span text) {
    const char *at = span_find(text, "sm_");
    at = at                                     ? at + strlen("sm_")
         : (at = span_find(text, "EF_CUDA_SM")) ? at + strlen("EF_CUDA_SM")
                                                : NULL;
    int chip = 0;
    for (; at && at < span_end(text) && isdigit((unsigned char)*at) && chip < 1000; at++)
        chip = 10 * chip + *at - '0';
    reading->all->chip = chip ? chip : reading->all->chip;
}

static void read_line(Reading *reading, Span text) {
    Span rest = text;
    uint64_t address = 0;
    bool continues_places = reading->continues_places;
    reading->continues_places = false;
    if (reading->needs_word) {
        reading->segment->lines.items[reading->segment->lines.count - 1].words[1] =
            read_word(reading, text);
        reading->needs_word = false;
    } else if (take_prefix(&rest, ".section") && rest.at > text.at + strlen(".section")) {
        open_segment(reading, rest);
    } else if (!reading->segment) {
        if (*text.at == '.')
            read_chip(reading, text);
    } else if (reading->inside == IN_OTHER) {
        return;
    } else if (take_prefix(&rest, "//##")) {
        reading->places =
            span_between(text, continues_places ? reading->places.at : text.at, span_end(text));
        reading->continues_places = true;
    } else if (text.at[text.length - 1] == ':') {
        add_label(reading, span_between(text, text.at, span_end(text) - 1));
    } else {
        bool has_address =
            take_prefix(&rest, "/*") && read_digits(span_cut(&rest, "*/"), 16, &address) && rest.at;
        rest = has_address ? span_trim(rest) : text;
        if (reading->inside == IN_INFO)
            read_fact(reading, rest);
        else if (reading->inside != IN_TEXT)
            add_data(reading, rest);
        else if (has_address)
            add_instruction(reading, address, rest);
    }
}

const Disassembly *disassembly_read(ErrorContext *errors, Span text) {
    Disassembly *all = NEW(errors->arena, Disassembly, 1);
    Reading reading = {errors, all, .fact = -1};
    all->text = text;
    for (Span rest = text; rest.at;) {
        Span line = span_cut(&rest, "\n");
        reading.line++;
        if (line.length)
            read_line(&reading, line);
    }
    if (reading.needs_word)
        read_word(&reading, span_between(text, span_end(text), span_end(text)));
    if (!all->chip)
        error_raise(
            errors, text,
            "this is no listing of machine code: it names no chip, as nvdisasm does at its start");
    return all;
}

const SassSection *find_segment(Arena *arena, const Disassembly *all, const char *prefix,
                                Span name) {
    const Name *found =
        names_find(&all->segment_named,
                   span_literal(arena_format(arena, "%s%.*s", prefix, name.length, name.at)));
    return found ? &all->segments.items[found->value] : NULL;
}

const Label *find_label(const Disassembly *all, Span name) {
    const Name *found = names_find(&all->label_named, name);
    return found ? &all->labels.items[found->value] : NULL;
}
