#include "scenario/array_sections.h"

#include <ctype.h>
#include <limits.h>

typedef struct {
    Span name;
    LastSettings keys;
} DraftArray;

static Type parse_type(ErrorContext *errors, Span word) {
    static const char *const names[] = {"u8",  "s8",  "u16", "s16", "u32",  "s32", "u64",
                                        "s64", "f32", "f64", "f16", "bf16", NULL};
    names_choose_word(errors, word, "type", names);
    return type_named(word);
}

/* Refuses "1,024", which would be read as 1 and the octal 024. */
static void refuse_cut_number(ErrorContext *errors, Span item, Span list) {
    if (item.at - list.at >= 2 && item.length >= 2 && isdigit((unsigned char)item.at[-2]) &&
        item.at[-1] == ',' && item.at[0] == '0' && isdigit((unsigned char)item.at[1]))
        error_raise(
            errors, item,
            "a comma separates two values; write a decimal point and nothing between thousands, or "
            "put a space after the comma");
}

static void parse_values(ErrorContext *errors, Array *array, Symbol *symbol, Span list,
                         const Names *params) {
    int64_t most = 1;
    for (int i = 0; i < list.length; i++)
        most += list.at[i] == ',' || list.at[i] == '\n';
    uint64_t *values = NEW(errors->arena, uint64_t, MIN(most, MAX_VALUES));
    for (Span lines = list; lines.at;) {
        for (Span rest = span_cut(&lines, "\n"); rest.length;) {
            Span item = span_cut(&rest, ",");
            if (array->value_count == MAX_VALUES)
                error_raise(errors, item, "this list has more values than the limit of %s",
                            phrase_number(MAX_VALUES).text);
            refuse_cut_number(errors, item, list);
            bool is_real = false;
            Number number = expr_number(errors, item, params, &is_real);
            values[array->value_count++] = type_number_to_bits(symbol->type, number, is_real);
        }
    }
    if (array->value_count == 0)
        error_raise(errors, list, "expected a list of numbers, with commas between");
    if (symbol->length == 0)
        symbol->length = array->value_count;
    if (array->value_count > symbol->length)
        error_raise(errors, list, "there are %s for an array of %s",
                    phrase_count(array->value_count, "value").text,
                    phrase_count(symbol->length, "element").text);
    array->values = values;
}

static const Expr *parse_formula(ErrorContext *errors, Span text, const Names *params,
                                 const ExprArrays *arrays) {
    Expr *expr = NEW(errors->arena, Expr, 1);
    *expr = expr_compile(errors, text, params, arrays);
    return expr;
}

static Tolerance parse_tolerance(ErrorContext *errors, Span text, const Names *params) {
    bool is_relative = text.length && span_end(text)[-1] == '%';
    text.length -= is_relative;
    double amount = setting_evaluate(errors, text, params);
    if (amount < 0)
        error_raise(errors, text, "a tolerance cannot be negative");
    return is_relative ? (Tolerance){.relative = amount / 100} : (Tolerance){.absolute = amount};
}

static void read_expectation(ErrorContext *errors, Array *array, const Symbol *symbol,
                             const Setting *const *keys, const Names *params,
                             const ExprArrays *arrays) {
    const Setting *given = keys[KEY_EXPECT] ? keys[KEY_EXPECT] : keys[KEY_EXPECT_DATA];
    if (given && symbol->space == SPACE_SHARED)
        error_raise(
            errors, given->name,
            "a shared array is gone when its block leaves, so nothing can be expected of it");
    if (keys[KEY_TOLERANCE])
        array->tolerance = parse_tolerance(errors, keys[KEY_TOLERANCE]->value, params);
    if (array->expect_file && array->expect_file->length != symbol->length)
        error_raise(errors, array->expect_file->place, "the array has %s, but '%s' has %s",
                    phrase_count(symbol->length, "element").text, array->expect_file->path,
                    phrase_number(array->expect_file->length).text);
    if (!keys[KEY_EXPECT])
        return;
    Span rest = keys[KEY_EXPECT]->value;
    array->expect = parse_formula(errors, span_cut(&rest, tolerance_sign(rest)), params, arrays);
    if (rest.at)
        array->tolerance = parse_tolerance(errors, span_trim(rest), params);
}

static const Texture *parse_texture(ErrorContext *errors, Span words, const Symbol *symbol,
                                    int64_t width) {
    enum { POINT = ADDRESS_BORDER + 1, LINEAR, NORMALIZED, SCALED, BUFFER };
    static const char *const known[] = {"wrap",   "clamp",      "mirror", "border", "point",
                                        "linear", "normalized", "scaled", "buffer", NULL};
    Texture *texture = NEW(errors->arena, Texture, 1);
    *texture = (Texture){.size = {width, symbol->length / width, 1},
                         .pitch = width * type_bytes(symbol->type),
                         .type = symbol->type,
                         .channels = 1};
    int mode = ADDRESS_CLAMP;
    for (Span rest = words; rest.at;) {
        int word = names_choose_word(errors, span_cut(&rest, ","), "word for a texture", known);
        mode = word < POINT ? word : mode;
        texture->linear_filter |= word == LINEAR;
        texture->normalized_coordinates |= word == NORMALIZED;
        texture->normalized_reads |= word == SCALED;
        texture->is_buffer |= word == BUFFER;
    }
    memset(texture->address_modes, mode, sizeof texture->address_modes);
    const char *flaw =
        symbol->space == SPACE_SHARED ? "a texture lies in global memory"
        : (mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR) && !texture->normalized_coordinates
            ? "'wrap' and 'mirror' work only with 'normalized' coordinates"
            : texture_check(texture);
    if (flaw)
        error_raise(errors, words, "%s", flaw);
    return texture;
}

static int64_t parse_length(ErrorContext *errors, const Setting *length, const Names *params,
                            Type type) {
    return expr_in_range(errors, length->value, params, "length", 1,
                         MAX_ARRAY_BYTES / type_bytes(type));
}

/* An array whose file holds only the pages that `pages` lists. The others are zeros. */
static Array read_sparse_contents(ErrorContext *errors, Symbol *symbol, const Setting *const *keys,
                                  const Names *params) {
    Span place = keys[KEY_PAGES]->value;
    if (!keys[KEY_DATA] || !keys[KEY_LENGTH] || keys[KEY_EXPECT_DATA])
        error_raise(errors, place, "'pages' needs 'file' and 'length', and takes no 'expect_file'");
    Type type = keys[KEY_TYPE] ? parse_type(errors, keys[KEY_TYPE]->value) : NO_TYPE;
    Array array = {.file =
                       data_file_open(errors, keys[KEY_DATA]->value, (ArrayShape){.type = type}),
                   .pages_file = data_file_open(errors, place, (ArrayShape){.type = U32})};
    int64_t size = type_bytes(array.file->type), count = array.pages_file->length;
    symbol->is_sparse = true;
    symbol->type = array.file->type;
    symbol->length = expr_in_range(errors, keys[KEY_LENGTH]->value, params, "length", 1,
                                   MAX_SPARSE_BYTES / size);
    if (array.file->length * size != count * SNAPSHOT_PAGE_BYTES)
        error_raise(errors, place, "this lists %s of %s, but '%s' has %s",
                    phrase_count(count, "page").text, phrase_bytes(SNAPSHOT_PAGE_BYTES).text,
                    array.file->path, phrase_count(array.file->length * size, "byte").text);
    uint32_t *pages = NEW(errors->arena, uint32_t, count);
    data_file_read(errors, array.pages_file, (uint8_t *)pages);
    for (int64_t i = 0; i < count; i++)
        if ((i && pages[i] <= pages[i - 1]) ||
            (int64_t)pages[i] * SNAPSHOT_PAGE_BYTES >= symbol_bytes(symbol))
            error_raise(errors, place, "the pages must be in rising order, and lie in the array");
    array.pages = pages;
    return array;
}

/* Gives the symbol its type and length. If their keys are missing, they come from `file`, or else
 * from `expect_file`, or else from `values`. */
static Array read_contents(ErrorContext *errors, Symbol *symbol, const Setting *const *keys,
                           const Names *params) {
    ArrayShape shape = {0};
    if (keys[KEY_TYPE])
        shape.type = parse_type(errors, keys[KEY_TYPE]->value);
    if (keys[KEY_LENGTH])
        shape.length = parse_length(errors, keys[KEY_LENGTH], params, shape.type ? shape.type : U8);
    if (keys[KEY_WIDTH])
        shape.width = expr_in_range(errors, keys[KEY_WIDTH]->value, params, "width", 1,
                                    shape.length ? shape.length : MAX_ARRAY_BYTES);
    Array array = {0};
    if (keys[KEY_DATA]) {
        array.file = data_file_open(errors, keys[KEY_DATA]->value, shape);
        if (shape.length && shape.length != array.file->length)
            error_raise(errors, keys[KEY_LENGTH]->value, "the length is %s, but '%s' has %s",
                        phrase_number(shape.length).text, array.file->path,
                        phrase_count(array.file->length, "element").text);
        shape.type = array.file->type;
        shape.length = array.file->length;
    }
    if (keys[KEY_EXPECT_DATA])
        array.expect_file = data_file_open(errors, keys[KEY_EXPECT_DATA]->value, shape);
    const DataFile *given = array.file ? array.file : array.expect_file;
    symbol->type = given ? given->type : shape.type ? shape.type : F32;
    symbol->length = keys[KEY_LENGTH] ? parse_length(errors, keys[KEY_LENGTH], params, symbol->type)
                     : given          ? given->length
                                      : 0;
    if (keys[KEY_VALUES])
        parse_values(errors, &array, symbol, keys[KEY_VALUES]->value, params);
    array.width = given && given->length == symbol->length ? given->width : 0;
    return array;
}

static void read_written(ErrorContext *errors, Array *array, const Symbol *symbol, Span value) {
    if (symbol->space != SPACE_GLOBAL)
        error_raise(errors, value, "'written' is for global arrays");
    array->has_unwritten_bytes = !span_equals(value, "yes");
    if (!array->has_unwritten_bytes || span_equals(value, "no"))
        return;
    int64_t length = divide_up(array->file ? array->file->length * type_bytes(symbol->type)
                                           : symbol_bytes(symbol),
                               CHAR_BIT);
    array->written_file = data_file_open(errors, value, (ArrayShape){.type = U8, .length = length});
    if (array->written_file->length != length)
        error_raise(errors, value, "a bit for each byte of the array makes %s, but '%s' has %s",
                    phrase_count(length, "element").text, array->written_file->path,
                    phrase_number(array->written_file->length).text);
}

static Array add_array(ErrorContext *errors, Symbols *symbols, const DraftArray *draft,
                       const Names *params, ExprArrays *earlier) {
    static const char *const spaces[] = {"global", "shared", NULL};
    const Setting *const *keys = draft->keys.of;
    if (names_find(params, draft->name))
        error_raise(errors, draft->name, "'%.*s' is a parameter, so it cannot also be an array",
                    QUOTE(draft->name));
    if (!keys[KEY_LENGTH] && !keys[KEY_VALUES] && !keys[KEY_DATA] && !keys[KEY_EXPECT_DATA]) {
        Nearest nearest = {.typed = draft->name};
        nearest_offer_all(&nearest, &symbols->by_name);
        error_raise(errors, draft->name, "array '%.*s' has no length%s", QUOTE(draft->name),
                    nearest_hint(&nearest).text);
    }
    Symbol symbol = {.declared = draft->name, .space = SPACE_GLOBAL};
    Array array =
        (keys[KEY_PAGES] ? read_sparse_contents : read_contents)(errors, &symbol, keys, params);
    symbol.is_filled = keys[KEY_FILL] || keys[KEY_VALUES] || keys[KEY_DATA];
    if (keys[KEY_SPACE] && names_choose_word(errors, keys[KEY_SPACE]->value, "space", spaces))
        symbol.space = SPACE_SHARED;
    if (keys[KEY_ADDRESS])
        symbol.address = (uint64_t)expr_in_range(errors, keys[KEY_ADDRESS]->value, params,
                                                 "address", GLOBAL_BASE, GLOBAL_END);
    if (keys[KEY_WRITTEN])
        read_written(errors, &array, &symbol, keys[KEY_WRITTEN]->value);
    if (keys[KEY_WIDTH])
        array.width =
            expr_in_range(errors, keys[KEY_WIDTH]->value, params, "width", 1, symbol.length);
    if (keys[KEY_WIDTH] && symbol.length % array.width)
        error_raise(errors, keys[KEY_WIDTH]->value, "%s do not make whole rows of this width",
                    phrase_count(symbol.length, "element").text);
    if (keys[KEY_TEXTURE])
        array.texture = parse_texture(errors, keys[KEY_TEXTURE]->value, &symbol,
                                      array.width ? array.width : symbol.length);
    array.fill =
        keys[KEY_FILL] ? parse_formula(errors, keys[KEY_FILL]->value, params, earlier) : NULL;
    array.start = NEW(errors->arena, ExprArray, 1);
    *array.start = (ExprArray){.length = symbol.length, .is_real = is_float(symbol.type)};
    names_set(&earlier->by_name, errors->arena, draft->name, earlier->list.count);
    *APPEND(errors->arena, earlier->list) = array.start;
    int index = symbols_add(errors, symbols, symbol, type_bytes(symbol.type));
    if (keys[KEY_SYMBOL])
        symbols->list.items[index].stands_for = keys[KEY_SYMBOL]->value;
    return array;
}

Arrays arrays_build(ErrorContext *errors, const Layer *layers, int count, const Names *params,
                    Symbols *symbols) {
    LIST(DraftArray) drafts = {0};
    Names indices = {0};
    for (const Layer *layer = layers; layer < layers + count; layer++) {
        EACH (const Setting, setting, *layer) {
            if (setting->section != SECTION_ARRAY)
                continue;
            if (!names_find(&indices, setting->owner)) {
                if (drafts.count == MAX_ARRAYS)
                    error_raise(errors, setting->owner,
                                "there are more arrays than the limit of %d", MAX_ARRAYS);
                names_set(&indices, errors->arena, setting->owner, drafts.count);
                APPEND(errors->arena, drafts)->name = setting->owner;
            }
            if (setting->key)
                last_settings_add(errors,
                                  &drafts.items[names_find(&indices, setting->owner)->value].keys,
                                  layer, setting);
        }
    }
    Arrays arrays = {0};
    ExprArrays expr_arrays = {0};
    EACH (const DraftArray, draft, drafts) {
        Array array = add_array(errors, symbols, draft, params, &expr_arrays);
        *APPEND(errors->arena, arrays) = array;
    }
    for (int i = 0; i < arrays.count; i++)
        read_expectation(errors, &arrays.items[i], &symbols->list.items[i], drafts.items[i].keys.of,
                         params, &expr_arrays);
    return arrays;
}

void arrays_adopt(Arena *arena, Arrays *arrays, const Kernel *kernel) {
    for (int i = 0; i < kernel->symbols.list.count; i++)
        (i < arrays->count ? &arrays->items[i] : APPEND(arena, *arrays))->symbol =
            &kernel->symbols.list.items[i];
}

static void store_numbers(Type type, uint8_t *to, const Number *numbers, bool is_real, int count) {
    if (type == F32 && !is_real) {
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            store_bits(to + sizeof(float) * i, f32_bits((float)numbers[i].integer), sizeof(float));
        return;
    }
    for (int i = 0; i < count; i++, to += type_bytes(type))
        store_bits(to, type_number_to_bits(type, numbers[i], is_real), type_bytes(type));
}

static bool compute_elements(const Array *array, int64_t first, int64_t end, Error *error) {
    int size = type_bytes(array->symbol->type);
    for (int64_t i = first; array->values && i < end; i++)
        store_bits(array->bytes + i * size, array->values[i % array->value_count], size);
    Number numbers[EXPR_BATCH];
    for (int64_t i = first; array->fill && i < end; i += EXPR_BATCH) {
        int count = (int)MIN(EXPR_BATCH, end - i);
        if (!expr_evaluate(array->fill, i, count, numbers, error))
            return false;
        store_numbers(array->symbol->type, array->bytes + i * size, numbers, array->fill->is_real,
                      count);
    }
    return true;
}

/* Many fills are periodic, as `i % 10` is. Then only a few whole periods are computed, and the rest
 * is copied from them. */
bool array_fill(const Array *array, int64_t first, int64_t end, Error *error) {
    enum { LEAST_STRETCH = 1024 };
    if (!array->fill && !array->values)
        return true;
    int size = type_bytes(array->symbol->type);
    int64_t period = array->fill ? expr_period(array->fill) : array->value_count,
            stretch = period ? round_up(LEAST_STRETCH, period) : end - first;
    if (!compute_elements(array, first, MIN(first + stretch, end), error))
        return false;
    for (int64_t i = first + stretch; i < end; i += stretch)
        memcpy(array->bytes + i * size, array->bytes + first * size,
               (size_t)MIN(stretch, end - i) * size);
    return true;
}

void array_read_file(ErrorContext *errors, const Array *array, const DataFile *file, uint8_t *to,
                     int64_t size) {
    if (!array->pages) {
        data_file_read(errors, file, to);
        return;
    }
    Arena *scratch = arena_scratch(errors->arena);
    int64_t count = array->pages_file->length, unit = file->length * type_bytes(file->type) / count;
    uint8_t *packed = arena_take(scratch, count, unit);
    data_file_read(errors, file, packed);
    for (int64_t i = 0; i < count; i++)
        memcpy(to + array->pages[i] * unit, packed + i * unit,
               MIN(unit, size - array->pages[i] * unit));
    arena_free(scratch);
}

void array_start(ErrorContext *errors, Array *array) {
    const Symbol *symbol = array->symbol;
    if (array->file)
        array_read_file(errors, array, array->file, array->bytes, symbol_bytes(symbol));
    if (!array_fill(array, 0, symbol->length, errors->error))
        error_propagate(errors);
    if (array->expect_file) {
        array->expected = NEW(errors->arena, uint8_t, symbol_bytes(symbol));
        data_file_read(errors, array->expect_file, array->expected);
    }
    if (!array->start || !array->start->is_used)
        return;
    array->start->values = NEW(errors->arena, Number, symbol->length);
    for (int64_t i = 0; i < symbol->length; i++)
        array->start->values[i] =
            is_float(symbol->type)
                ? (Number){.real = type_bits_to_double(symbol->type, array_bits(array, i))}
                : (Number){.integer = (int64_t)extend(symbol->type, array_bits(array, i))};
}
