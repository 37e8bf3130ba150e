#include "grading/marks.h"

#include "grading/judging.h"
#include "host/allocation.h"
#include "host/spool.h"
#include "report/json.h"
#include "report/table.h"

#include <stdlib.h>

enum { COLUMNS = 6 };

typedef struct {
    Phrase cells[COLUMNS];
} TableRow;

/* The cycles are summed over all cases, and left empty if some case has none. */
static TableRow row_of(const json_t *student) {
    const json_t *cases = json_object_get(student, "cases");
    Phrase failure = {""};
    double hazards = 0, cycles = 0;
    bool has_cycles = true;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *judged = json_array_get(cases, i);

        if (case_verdict(judged) != VERDICT_PASSED && !*failure.text)
            failure = phrase("%s: %s", case_text(judged, "name"), case_first_detail(judged).text);
        hazards = MAX(hazards, case_number(judged, "hazards"));
        cycles += case_number(judged, "cycles");
        has_cycles &= json_is_integer(json_object_get(judged, "cycles"));
    }
    return (TableRow){{phrase("%s", case_text(student, "submission")),
                       phrase("%g", case_number(student, "points")),
                       phrase("%g", case_number(student, "possible")), phrase("%g", hazards),
                       has_cycles ? phrase("%.0f", cycles) : (Phrase){""}, failure}};
}

/* The column of the first failure comes last, so it needs no fixed width. */
static void print_row(FILE *out, TableRow row, int name_width, bool as_csv) {
    char *cells[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = allocation_clean_text(row.cells[i].text);
    if (as_csv) {
        table_print_csv_row(out, &(Table){.rows = 1, .columns = COLUMNS, .cells = cells}, 0);
    } else {
        text_print_padded(out, cells[0], -name_width);
        fprintf(out, " %7s %8s %7s %11s%s%s\n", cells[1], cells[2], cells[3], cells[4],
                *cells[5] ? "  " : "", cells[5]);
    }
    for (int i = 0; i < COLUMNS; i++)
        free(cells[i]);
}

void marks_print_table(FILE *out, FILE *class, bool as_csv) {
    const TableRow headings = {
        {{"submission"}, {"points"}, {"possible"}, {"hazards"}, {"cycles"}, {"first failure"}}};
    int name_width = text_width(headings.cells[0].text);
    EACH_SPOOLED (student, class)
        name_width = MAX(name_width, text_width(row_of(student).cells[0].text));
    print_row(out, headings, name_width, as_csv);
    EACH_SPOOLED (student, class)
        print_row(out, row_of(student), name_width, as_csv);
}

void marks_print_feedback(FILE *out, FILE *class) {
    EACH_SPOOLED (student, class) {
        const json_t *cases = json_object_get(student, "cases");
        fprintf(out, "\n%s: %g of %g points\n", case_text(student, "submission"),
                case_number(student, "points"), case_number(student, "possible"));
        for (size_t i = 0; i < json_array_size(cases); i++) {
            const json_t *judged = json_array_get(cases, i);
            fprintf(out, "  %s  %s\n", case_verdict(judged) == VERDICT_PASSED ? "ok  " : "FAIL",
                    case_text(judged, "name"));
            case_print_details(out, judged, "        ");
            if (*case_text(judged, "advice"))
                fprintf(out, "        %s\n", case_text(judged, "advice"));
        }
    }
}

static json_t *gradescope_test(const json_t *judged, const char *owner) {
    return json_pack(
        "{s:s+, s:f, s:f, s:s, s:s+, s:s}", "name", owner, case_text(judged, "name"), "score",
        case_number(judged, "points"), "max_score", case_number(judged, "possible"), "status",
        case_verdict(judged) == VERDICT_PASSED ? "passed" : "failed", "output",
        case_text(judged, "details"), case_text(judged, "advice"), "output_format", "text");
}

void marks_print_gradescope(FILE *out, FILE *class) {
    int students = 0, tests = 0;
    double score = 0;
    EACH_SPOOLED (student, class) {
        students++;
        score += case_number(student, "points");
    }
    fprintf(out, "{\n  \"score\": %.15g,\n  \"tests\": ", score);
    EACH_SPOOLED (student, class) {
        const json_t *cases = json_object_get(student, "cases");
        Phrase owner = phrase(students > 1 ? "%s: " : "%.0s", case_text(student, "submission"));
        for (size_t i = 0; i < json_array_size(cases); i++) {
            json_t *test = gradescope_test(json_array_get(cases, i), owner.text);
            json_print_item(out, test, tests++, 1);
            json_decref(test);
        }
    }
    json_end_list(out, tests, 1);
    fputs("}\n", out);
}
