/* Reads the cells of a file (csv.c) as numbers (numerals.c). A cell that is no number is an error
 * at once. What is only odd is noted, and judged at the end (ambiguities.c). */
#include "scenario/data/text_array.h"

#include "scenario/data/ambiguities.h"
#include "scenario/data/numerals.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    ErrorContext *errors;
    CsvLayout layout;
    Type type;
    uint8_t *bytes;
    CsvObservations seen;
    int width;            /* of the row so far */
    int last_cells;       /* of the row before, with the empty ones at its end */
    uint64_t first_index; /* the first row's first number */
    bool has_reals;
    Span rounded_integer; /* the first integer that f32 cannot hold exactly */
} TextArrayReader;

static _Noreturn void refuse_cell(const TextArrayReader *reader, Span text) {
    if (text.length == 0)
        error_raise(reader->errors, text,
                    "a field is empty here; write a number, or nan for a missing one");
    if (numeral_is_number(text))
        error_raise(
            reader->errors, text,
            "in '%.*s' the mark could be a decimal one or stand between thousands; write a decimal "
            "point in every number, and nothing between thousands",
            QUOTE(text));
    error_raise(reader->errors, text, "expected a number, not '%.*s'%s%s", QUOTE(text),
                csv_is_placeholder(text) ? "; put one in its place, or nan for a missing value"
                                         : "",
                reader->seen.rows == 0 ? "; if this line is a heading, start it with '# '" : "");
}

static bool read_number(const CsvLayout *layout, Span text, Numeral *numeral) {
    if (layout->decimal_mark == '.')
        return numeral_read(text, '.', numeral);
    /* A lone point among decimal commas is as unclear as a comma that no other cell explains. */
    bool has_comma = span_find(text, ",");
    bool is_clear = layout->decimal_mark ? has_comma || !span_find(text, ".") : !has_comma;
    return is_clear && numeral_read(text, layout->decimal_mark ? ',' : '.', numeral);
}

static void note_number(TextArrayReader *reader, Span text, Numeral numeral) {
    enum { FULL_DIGITS = 17 };
    CsvObservations *seen = &reader->seen;
    bool is_padded = text.length > 1 && *text.at == '0' && isdigit((unsigned char)text.at[1]);
    if (reader->width == 0) {
        reader->first_index = seen->rows ? reader->first_index : numeral.magnitude;
        seen->counts_rows &= !numeral.is_real && !numeral.is_negative && reader->first_index <= 1 &&
                             numeral.magnitude == reader->first_index + seen->rows;
        seen->pads_first |= is_padded;
    }
    if (!seen->padded_cell.at && (reader->width ? is_padded : span_equals(text, "-0")))
        seen->padded_cell = text;
    if (seen->rows && numeral.is_real) {
        seen->later_reals++;
        seen->writes_floats |= text.length >= FULL_DIGITS ||
                               (text.length > 2 && strncmp(span_end(text) - 2, ".0", 2) == 0);
    }
    reader->has_reals |= numeral.is_real;
    reader->width++;
    seen->count++;
}

static void add_number(TextArrayReader *reader, Span text, Numeral numeral) {
    uint64_t bits = 0;
    if (!numeral_to_bits(numeral, reader->type, &bits))
        error_raise(reader->errors, text, "'%.*s' %s", QUOTE(text),
                    numeral_conversion_error(numeral, reader->type).text);
    if (reader->type == F32 && !numeral.is_real && !reader->rounded_integer.at &&
        (fabsf(as_f32(bits)) >= 0x1p64F || (uint64_t)fabsf(as_f32(bits)) != numeral.magnitude))
        reader->rounded_integer = text;
    int size = type_bytes(reader->type);
    store_bits(reader->bytes + reader->seen.count * size, bits, size);
    note_number(reader, text, numeral);
}

/* Blanks separate numbers even where commas or semicolons do too, as in "1 2; 3 4". They stand
 * between thousands only if quotes, a decimal comma or a heading show that the cell is one number.
 */
static void add_cell(TextArrayReader *reader, CsvCell cell, Span row) {
    const CsvLayout *layout = &reader->layout;
    Numeral numeral;
    bool is_number = read_number(layout, cell.text, &numeral);
    bool has_blanks = layout->separator != ' ' && !cell.is_quoted &&
                      (memchr(cell.text.at, ' ', cell.text.length) ||
                       memchr(cell.text.at, '\t', cell.text.length));
    if (!has_blanks || (is_number && (layout->names > 1 || layout->decimal_mark == ','))) {
        if (!is_number)
            refuse_cell(reader, cell.text);
        add_number(reader, cell.text, numeral);
        return;
    }
    const char *end = span_end(cell.text);
    bool precedes_decimals = layout->separator == ',' && end < span_end(row) && *end == ',' &&
                             isdigit((unsigned char)end[1]);
    if (!reader->seen.spaced_cell.at && (is_number || precedes_decimals))
        reader->seen.spaced_cell = cell.text;
    for (Span rest = cell.text; rest.at;) {
        Span word = csv_take_cell(&rest, ' ').text;
        if (!read_number(layout, word, &numeral))
            refuse_cell(reader, word);
        add_number(reader, word, numeral);
    }
}

static void note_row(CsvObservations *seen, Span row, int width) {
    if (seen->rows++ == 0) {
        seen->first_row = row;
        seen->first_width = width;
    }
    if (!seen->uneven_row.at && width != seen->first_width)
        seen->uneven_row = row;
    seen->last_row = row;
    seen->last_width = width;
}

/* Separators at the end of a row are no cells, unless other rows have numbers there. */
static void add_row(TextArrayReader *reader, Span line) {
    const CsvLayout *layout = &reader->layout;
    Span row = span_trim(line), rest = layout->labels ? line : row;
    int spare = 0;
    for (const char *end = span_end(line); strchr(" \t", end[-1]) || end[-1] == layout->separator;
         end--) {
        spare += end[-1] == layout->separator && layout->separator != ' ';
        rest = span_between(rest, rest.at, end - 1);
    }
    for (int label = 0; label < layout->labels && rest.at; label++)
        csv_take_cell(&rest, layout->separator);
    for (reader->width = 0; rest.at;)
        add_cell(reader, csv_take_cell(&rest, layout->separator), row);
    int width = reader->width, last_width = reader->seen.last_width;
    if (width == 0 || (width + spare == reader->last_cells && width != last_width))
        error_raise(reader->errors, row,
                    "the last field of %s row is empty; write a number, or nan for a missing one",
                    width == 0 || width < last_width ? "this" : "the previous");
    reader->last_cells = width + spare;
    note_row(&reader->seen, row, width);
}

TextArray text_array_parse(ErrorContext *errors, Span text, Type type, int64_t length) {
    TextArrayReader reader = {.errors = errors,
                              .layout = csv_find_layout(errors, text),
                              .type = type ? type : F32,
                              .seen.counts_rows = true};
    CsvObservations *seen = &reader.seen;
    /* Each number takes at least a digit and a separator. */
    reader.bytes =
        NEW(errors->arena, uint8_t, ((size_t)text.length / 2 + 1) * type_bytes(reader.type));
    Span gap = {0}, rest = reader.layout.body;
    for (Span line; csv_take_row(&rest, &line);) {
        if (csv_row_is_empty(line)) {
            gap = gap.at ? gap : line;
            continue;
        }
        seen->gaps += gap.at != NULL;
        if (gap.at && (!seen->gap.at || (gap.length && !seen->gap.length)))
            seen->gap = gap;
        gap = (Span){0};
        add_row(&reader, line);
    }
    if (seen->count != length)
        ambiguities_refuse(errors, &reader.layout, seen);
    if (!type && !reader.has_reals && reader.rounded_integer.at)
        error_raise(errors, reader.rounded_integer,
                    "the default type, f32, would round '%.*s'; give the array a type, such as s64",
                    QUOTE(reader.rounded_integer));
    bool is_matrix = seen->rows > 1 && seen->first_width > 1 && !seen->uneven_row.at;
    return (TextArray){.type = reader.type,
                       .bytes = reader.bytes,
                       .length = seen->count,
                       .width = is_matrix ? seen->first_width : 0};
}
