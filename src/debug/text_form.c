#include "debug/text_form.h"

#include "base/limits.h"

#include <errno.h>
#include <stdlib.h>

/* A structure with more members than this, counted through all levels, is taken as opaque. */
enum { MAX_TYPE_PARTS = 1 << 16 };

/* A pointer whose target is looked up at the end of the unit. */
typedef struct {
    DebugType *type;
    Span target;
} PendingPointer;

typedef struct {
    ErrorContext *errors;
    Arena *arena;
    DebugInfo *info;
    Span line, rest; /* the current line, and its fields that are not yet read */
    LIST(DebugType *) types;
    LIST(PendingPointer) pointers;
    DebugScope *open[MAX_NESTING]; /* the scopes that have not yet ended */
    int depth;
    DebugVariable *variable; /* that the places which follow belong to, or null */
} TextReader;

static void require(const TextReader *reader, bool condition, const char *problem) {
    if (!condition)
        error_raise(reader->errors, reader->line, "this debug information is damaged: %s", problem);
}

static Span take_word(TextReader *reader) {
    require(reader, reader->rest.length, "a field is missing");
    return span_cut(&reader->rest, " ");
}

static int64_t number_of(const TextReader *reader, Span word, int64_t low, int64_t high) {
    Phrase digits = phrase("%.*s", QUOTE(word));
    char *end = NULL;
    errno = 0;
    int64_t number = strtoll(digits.text, &end, 10);
    require(reader, word.length && !*end && !errno && number >= low && number <= high,
            "a number is wrong");
    return number;
}

static int64_t take_number(TextReader *reader, int64_t low, int64_t high) {
    return number_of(reader, take_word(reader), low, high);
}

static const char *take_name(TextReader *reader) {
    const char *name = span_string(reader->arena, reader->rest);
    reader->rest = (Span){0};
    return name;
}

static LabelRange take_range(TextReader *reader) {
    LabelRange range = {.begin = take_word(reader)};
    range.end = take_word(reader);
    return range;
}

static DebugType *take_type(TextReader *reader) {
    return reader->types.items[take_number(reader, 1, reader->types.count) - 1];
}

static DebugType *add_type(TextReader *reader, DebugKind kind) {
    take_number(reader, reader->types.count + 1, reader->types.count + 1);
    DebugType *type = NEW(reader->arena, DebugType, 1);
    *type = (DebugType){.kind = kind, .name = ""};
    return *APPEND(reader->arena, reader->types) = type;
}

static DebugType *last_type(const TextReader *reader) {
    require(reader, reader->types.count, "no type comes before this line");
    return reader->types.items[reader->types.count - 1];
}

static void note_part(DebugType *whole, const DebugType *part) {
    whole->depth = MAX(whole->depth, part->depth + 1);
    whole->parts = MIN(whole->parts + part->parts + 1, MAX_TYPE_PARTS);
    if (whole->depth >= MAX_NESTING || whole->parts == MAX_TYPE_PARTS)
        *whole = (DebugType){.kind = DEBUG_OPAQUE, .name = whole->name, .bytes = whole->bytes};
}

static void read_unit(TextReader *reader) {
    require(reader, reader->depth == 0, "a scope has no end");
    EACH (const PendingPointer, pointer, reader->pointers) {
        reader->line = pointer->target;
        pointer->type->target =
            reader->types.items[number_of(reader, pointer->target, 1, reader->types.count) - 1];
    }
    reader->types.count = reader->pointers.count = 0;
}

static void read_opaque(TextReader *reader) {
    DebugType *type = add_type(reader, DEBUG_OPAQUE);
    type->name = take_name(reader);
}

static void read_scalar(TextReader *reader) {
    DebugType *type = add_type(reader, DEBUG_SCALAR);
    type->scalar = type_named(take_word(reader));
    require(reader, type_bits(type->scalar) >= 8 && !is_pair(type->scalar), "a type is unknown");
    type->bytes = type_bytes(type->scalar);
    type->name = take_name(reader);
}

static void read_enumerator(TextReader *reader) {
    Enumerator enumerator = {.value = take_number(reader, INT64_MIN, INT64_MAX)};
    enumerator.name = take_name(reader);
    DebugType *type = last_type(reader);
    *APPEND(reader->arena, type->enumerators) = enumerator;
}

static void read_pointer(TextReader *reader) {
    DebugType *type = add_type(reader, *reader->line.at == 'p' ? DEBUG_POINTER : DEBUG_REFERENCE);
    type->scalar = U64;
    type->bytes = type_bytes(U64);
    PendingPointer pointer = {.type = type, .target = take_word(reader)};
    *APPEND(reader->arena, reader->pointers) = pointer;
}

static void read_array(TextReader *reader) {
    DebugType *type = add_type(reader, DEBUG_ARRAY);
    type->target = take_type(reader);
    require(reader, type->target != type, "a type holds itself");
    type->length = take_number(reader, 0, MAX_SPARSE_BYTES / MAX(type->target->bytes, 1));
    type->bytes = type->length * type->target->bytes;
    note_part(type, type->target);
}

static void read_struct(TextReader *reader) {
    DebugType *type = add_type(reader, DEBUG_STRUCT);
    type->bytes = take_number(reader, 0, MAX_SPARSE_BYTES);
    type->name = take_name(reader);
}

static void read_member(TextReader *reader) {
    DebugType *whole = last_type(reader);
    DebugMember member = {.type = take_type(reader)};
    require(reader, member.type != whole, "a type holds itself");
    member.offset = take_number(reader, 0, MAX_SPARSE_BYTES);
    member.first_bit = (int)take_number(reader, 0, 63);
    member.bits = (int)take_number(reader, 0, 64 - member.first_bit);
    member.name = take_name(reader);
    if (whole->kind != DEBUG_STRUCT)
        return;
    *APPEND(reader->arena, whole->members) = member;
    note_part(whole, member.type);
}

/* Each unit that uses a template has a copy of it, and the PTX reader keeps the first. */
static void add_name(IntMap *map, Span name, void *value) {
    if (!int_map_get(map, debug_name_key(name)))
        int_map_set(map, debug_name_key(name), value);
}

static void read_symbol(TextReader *reader) {
    DebugType *type = take_type(reader);
    add_name(&reader->info->symbol_types, take_word(reader), type);
}

static DebugScope *open_scope(TextReader *reader, bool is_function) {
    require(reader, is_function == (reader->depth == 0), "a scope is out of its place");
    require(reader, reader->depth < MAX_NESTING, "the scopes nest too deeply");
    DebugScope *scope = NEW(reader->arena, DebugScope, 1);
    if (!is_function)
        *APPEND(reader->arena, reader->open[reader->depth - 1]->children) = scope;
    reader->variable = NULL;
    return reader->open[reader->depth++] = scope;
}

static void read_function(TextReader *reader) {
    DebugScope *scope = open_scope(reader, true);
    add_name(&reader->info->functions, take_word(reader), scope);
    scope->file = (int)take_number(reader, 0, INT32_MAX);
    scope->function = take_name(reader);
}

static void read_block(TextReader *reader) {
    DebugScope *scope = open_scope(reader, false);
    scope->range = take_range(reader);
}

static void read_inlined(TextReader *reader) {
    read_block(reader);
    DebugScope *scope = reader->open[reader->depth - 1];
    scope->file = (int)take_number(reader, 0, INT32_MAX);
    scope->call_line = (int)take_number(reader, 0, INT32_MAX);
    scope->function = take_name(reader);
}

static void read_end(TextReader *reader) {
    require(reader, reader->depth-- > 0, "no scope is open");
    reader->variable = NULL;
}

static void read_variable(TextReader *reader) {
    DebugVariable variable = {.is_parameter = *reader->line.at == 'p', .type = take_type(reader)};
    variable.line = (int)take_number(reader, 0, INT32_MAX);
    variable.name = take_name(reader);
    DebugScope *scope = reader->depth ? reader->open[reader->depth - 1] : NULL;
    reader->variable = scope ? APPEND(reader->arena, scope->variables)
                             : APPEND(reader->arena, reader->info->globals);
    *reader->variable = variable;
}

static void read_place(TextReader *reader, DebugPlaceKind kind) {
    require(reader, reader->variable, "no variable comes before this line");
    DebugPlace place = {.kind = kind};
    if (kind != DEBUG_PLACE_CONSTANT)
        place.name = take_word(reader);
    if (kind != DEBUG_PLACE_REGISTER)
        place.number = take_number(reader, INT64_MIN, INT64_MAX);
    if (reader->rest.length)
        place.range = take_range(reader);
    *APPEND(reader->arena, reader->variable->places) = place;
}

static void read_line(TextReader *reader) {
    static const char *const places[] = {"register", "memory", "at_register", "constant", NULL};
    static const struct {
        const char *keyword;
        void (*read)(TextReader *reader);
    } kinds[] = {{"unit", read_unit},         {"opaque", read_opaque},
                 {"scalar", read_scalar},     {"enumerator", read_enumerator},
                 {"pointer", read_pointer},   {"reference", read_pointer},
                 {"array", read_array},       {"struct", read_struct},
                 {"member", read_member},     {"symbol", read_symbol},
                 {"function", read_function}, {"block", read_block},
                 {"inlined", read_inlined},   {"end", read_end},
                 {"variable", read_variable}, {"parameter", read_variable}};
    Span keyword = take_word(reader);
    int place = names_word_index(keyword, places);
    size_t kind = 0;
    while (kind < COUNT(kinds) && !span_equals(keyword, kinds[kind].keyword))
        kind++;
    require(reader, place >= 0 || kind < COUNT(kinds), "the keyword is unknown");
    if (place >= 0)
        read_place(reader, (DebugPlaceKind)place);
    else
        kinds[kind].read(reader);
    require(reader, !reader->rest.length, "there are too many fields");
}

const DebugInfo *debug_text_read(ErrorContext *errors, Span text) {
    TextReader reader = {
        .errors = errors, .arena = errors->arena, .info = NEW(errors->arena, DebugInfo, 1)};
    *reader.info = (DebugInfo){
        .text = text, .functions.arena = reader.arena, .symbol_types.arena = reader.arena};
    while (text.at) {
        Span line = span_cut(&text, "\n");
        if (!line.length)
            continue;
        reader.line = reader.rest = line;
        read_line(&reader);
    }
    read_unit(&reader);
    return reader.info;
}
