/* Some files can be read in two ways. Under one heading, the rows 1,5 and 2,25 are two numbers from
 * a German spreadsheet, or four under a title. The two readings differ in their count of elements.
 * So such a file is refused, unless the scenario gives the array the length of the plain reading.
 * Each function here looks for one kind of ambiguity. */
#include "scenario/data/ambiguities.h"

#include "scenario/data/numerals.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Span place;        /* `at` is null if the file is not ambiguous in this way */
    const char *cause; /* and what the user can do about it */
} Ambiguity;

static bool names_each_column(const CsvLayout *layout, const CsvObservations *seen) {
    return seen->first_width > 1 &&
           (layout->names == seen->first_width || layout->heading_cells == seen->first_width);
}

/* The first row that would be cut in pieces, if every row can be read as one number. */
static Span first_cut_number(const CsvLayout *layout) {
    Span cut = {0}, rest = layout->body;
    for (Span row; csv_take_row(&rest, &row);) {
        row = span_trim(row);
        if (row.length && !numeral_is_number(row))
            return (Span){0};
        if (!cut.at && row.length && memchr(row.at, layout->separator, row.length))
            cut = row;
    }
    return cut;
}

/* Commas or spaces that seem to separate the cells may stand inside the numbers of one column. */
static Ambiguity marks_as_separators(const CsvLayout *layout, const CsvObservations *seen) {
    /* A heading with a cell for the index has shown what separates the cells. */
    bool is_suspect = !layout->labels && (layout->names == 1 || seen->uneven_row.at ||
                                          (seen->padded_cell.at && !seen->pads_first));
    Span place = seen->spaced_cell.at                             ? seen->spaced_cell
                 : is_suspect && !names_each_column(layout, seen) ? first_cut_number(layout)
                                                                  : (Span){0};
    return (Ambiguity){place,
                       "this may be one number, with a decimal comma or a mark between thousands; "
                       "write a decimal point, and nothing between thousands"};
}

/* The first column may be an index that counts the rows. Where pandas prints a frame, the heading
 * is indented past that index. */
static Ambiguity index_as_data(const CsvLayout *layout, const CsvObservations *seen) {
    bool lacks_name = layout->names == seen->first_width - 1 && !names_each_column(layout, seen);
    bool is_indented = layout->names && *layout->heading.at == ' ' && *layout->body.at == '0';
    bool is_index = !layout->labels && layout->names && (lacks_name || is_indented) &&
                    seen->counts_rows && seen->count > seen->rows &&
                    seen->rows > (seen->later_reals ? 1 : 2);
    return (Ambiguity){
        is_index ? seen->first_row : (Span){0},
        "the first column has no name and counts the rows; save the file with no index"};
}

/* The first row may hold the numbers that pandas gives unnamed columns, or the array's sizes. */
static Ambiguity preamble_as_data(const CsvLayout *layout, const CsvObservations *seen) {
    int64_t others = seen->count - seen->first_width;
    bool has_only_reals = others > 0 && seen->later_reals == others, counts_columns = true;
    double product = 1;
    Span rest = seen->first_row;
    for (int column = 0; rest.at && column < seen->first_width; column++) {
        Numeral numeral;
        if (layout->names == seen->first_width ||
            !numeral_read(csv_take_cell(&rest, layout->separator).text, '.', &numeral) ||
            numeral.is_real || numeral.is_negative)
            return (Ambiguity){0};
        counts_columns &= numeral.magnitude == (uint64_t)column;
        product *= (double)numeral.magnitude;
    }
    bool heads_floats = !seen->uneven_row.at && (seen->writes_floats || has_only_reals);
    bool heads_index = *layout->body.at == ' ' && seen->rows > 2 &&
                       others == (int64_t)(seen->rows - 1) * (seen->first_width + 1);
    if (!layout->heading.at && counts_columns && (heads_floats || heads_index))
        return (Ambiguity){seen->first_row,
                           "this row may be the numbers of the columns, as pandas writes "
                           "them; save the file with header=False"};
    bool has_even_rest = seen->rows > 2 && others == (int64_t)(seen->rows - 1) * seen->last_width;
    bool stands_apart = has_only_reals || (seen->uneven_row.at &&
                                           (seen->last_width > seen->first_width || has_even_rest));
    return (Ambiguity){stands_apart && others > 1 && product == (double)others ? seen->first_row
                                                                               : (Span){0},
                       "this row may be the size of the data that follows; start it with '# '"};
}

/* The heading may name more or fewer columns than the rows have. A title in prose is exempt, since
 * its words and commas say nothing about the columns. */
static Ambiguity heading_mismatch(const CsvLayout *layout, const CsvObservations *seen) {
    bool is_prose = layout->separator == ' ' ||
                    (span_find(layout->heading, ", ") && !span_find(seen->first_row, ", "));
    return (Ambiguity){layout->names > 1 && !is_prose && !names_each_column(layout, seen)
                           ? seen->first_row
                           : (Span){0},
                       "this row has more or fewer numbers than the heading has names; give each "
                       "column one name and one number, with a decimal point"};
}

/* A list may be broken into lines anywhere, but the rows of a table are equally long. A short last
 * row passes, since a list with a fixed count of numbers to the line ends in one. */
static Ambiguity missing_cells(const CsvLayout *layout, const CsvObservations *seen) {
    bool is_list = layout->separator == ' ' || span_find(seen->first_row, ", ") ||
                   span_end(seen->first_row)[-1] == layout->separator;
    bool ends_short = seen->uneven_row.at == seen->last_row.at &&
                      seen->last_width < seen->first_width && layout->decimal_mark == '.' &&
                      seen->last_row.at[-1] != '\t';
    return (Ambiguity){
        names_each_column(layout, seen) || !(is_list || ends_short) ? seen->uneven_row : (Span){0},
        "this row has more or fewer numbers than the first; give every row the same count"};
}

static bool is_one_word(Span line) {
    line = span_trim(line);
    return line.length && isalnum((unsigned char)line.at[*line.at == '"']) &&
           (int)strcspn(line.at, " \t,;:/=\n") >= line.length;
}

/* A spreadsheet saves an empty cell of a single column as an empty line. */
static Ambiguity missing_rows(const CsvLayout *layout, const CsvObservations *seen) {
    bool is_column = seen->count == seen->rows,
         is_double_spaced = seen->gaps > 1 && seen->gaps == seen->rows - 1;
    const char *name = layout->body.source->name;
    bool is_from_sheet = text_ends_with(name, ".csv") || text_ends_with(name, ".CSV");
    Span gap = seen->gap, below = layout->below_heading;
    if (below.at && (is_column ? is_from_sheet && is_one_word(layout->heading) && !is_double_spaced
                               : layout->names == seen->first_width && span_trim(below).length))
        gap = below;
    bool has_cells = span_trim(gap).length ||
                     (is_column && !is_double_spaced && (is_from_sheet || layout->names == 1));
    return (Ambiguity){
        has_cells ? gap : (Span){0},
        "this row is empty, so values may be missing; fill it, with nan if need be, or remove it"};
}

/* Above a single column, a second line of one word may be a bad value under the real heading. */
static Ambiguity word_as_heading(const CsvLayout *layout, const CsvObservations *seen) {
    bool is_suspect =
        seen->count == seen->rows && is_one_word(layout->title) && is_one_word(layout->heading);
    return (Ambiguity){
        is_suspect ? layout->heading : (Span){0},
        "this word may be a bad value under the heading; put a number in its place, or "
        "start the line with '# '"};
}

void ambiguities_refuse(ErrorContext *errors, const CsvLayout *layout,
                        const CsvObservations *seen) {
    static Ambiguity (*const checks[])(const CsvLayout *, const CsvObservations *) = {
        marks_as_separators, index_as_data,   preamble_as_data, heading_mismatch,
        missing_cells,       word_as_heading, missing_rows};
    for (size_t i = 0; i < COUNT(checks); i++) {
        Ambiguity ambiguity = checks[i](layout, seen);
        if (ambiguity.place.at)
            error_raise(errors, ambiguity.place,
                        "%s. If the file is right as it is, give the array 'length = %" PRId64 "'",
                        ambiguity.cause, seen->count);
    }
}
