#include "report/junit.h"

static void write_lines(FILE *out, const char *text, bool only_first) {
    while (*text && !(only_first && *text == '\n')) {
        if (*text == '\n')
            fputc(*text++, out);
        else
            character_print_xml(out, text_next(&text));
    }
}

static void write_case(FILE *out, const CaseResult *result) {
    fputs("    <testcase classname=\"", out);
    text_print_xml(out, result->file);
    fputs("\" name=\"", out);
    text_print_xml(out, result->name);
    fprintf(out, "\" time=\"%.3f\"", result->seconds);
    if (result->verdict == VERDICT_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fputs(">\n      <failure message=\"", out);
    write_lines(out, result->details, true);
    fprintf(out, "\" type=\"%s\">", result->verdict == VERDICT_FAILED ? "expectation" : "input");
    write_lines(out, result->details, false);
    fputs("</failure>\n    </testcase>\n", out);
}

void junit_write(FILE *out, const CaseResult *cases, int count) {
    int failures = 0;
    for (int i = 0; i < count; i++)
        failures += cases[i].verdict != VERDICT_PASSED;
    Phrase counts =
        phrase("name=\"warploom\" tests=\"%d\" failures=\"%d\" errors=\"0\"", count, failures);
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
            counts.text, counts.text);
    for (int i = 0; i < count; i++)
        write_case(out, &cases[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
