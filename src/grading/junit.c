#include "grading/junit.h"

#include "grading/judging.h"
#include "host/spool.h"

static void write_lines(FILE *out, const char *text, bool only_first) {
    while (*text && !(only_first && *text == '\n')) {
        if (*text == '\n')
            fputc(*text++, out);
        else
            text_print_xml_character(out, text_next(&text));
    }
}

static void write_case(FILE *out, const json_t *judged, bool names_file) {
    fputs("    <testcase classname=\"", out);
    text_print_xml(out, case_text(judged, "file"));
    fputs("\" name=\"", out);
    text_print_xml(out, names_file ? phrase("%s: ", case_text(judged, "file")).text : "");
    text_print_xml(out, case_text(judged, "name"));
    fprintf(out, "\" time=\"%.3f\"", case_number(judged, "seconds"));
    if (case_verdict(judged) == VERDICT_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fputs(">\n      <failure message=\"", out);
    write_lines(out, case_text(judged, "details"), true);
    fprintf(out, "\" type=\"%s\">",
            case_verdict(judged) == VERDICT_FAILED ? "expectation" : "input");
    write_lines(out, case_text(judged, "details"), false);
    fputs("</failure>\n    </testcase>\n", out);
}

void junit_write(FILE *out, FILE *cases, bool names_files) {
    int failures = 0, count = 0;
    EACH_SPOOLED (judged, cases) {
        count++;
        failures += case_verdict(judged) != VERDICT_PASSED;
    }
    Phrase counts =
        phrase("name=\"warploom\" tests=\"%d\" failures=\"%d\" errors=\"0\"", count, failures);
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
            counts.text, counts.text);
    EACH_SPOOLED (judged, cases)
        write_case(out, judged, names_files);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
