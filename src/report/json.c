#include "report/json.h"

#include "host/allocation.h"
#include "host/spool.h"

#include <stdlib.h>
#include <string.h>

json_t *json_of_text(const char *text) {
    char *clean = allocation_clean_text(text);
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

enum { INDENT = 2, LAYOUT = JSON_INDENT(INDENT) | JSON_REAL_PRECISION(15) };

void json_print(FILE *out, json_t *value) {
    json_dumpf(value, out, LAYOUT);
    fputc('\n', out);
    json_decref(value);
}

void json_print_item(FILE *out, const json_t *item, int index, int depth) {
    char *text = json_dumps(item, LAYOUT), *rest = text;
    if (!text)
        allocation_fail();
    fputc(index ? ',' : '[', out);
    while (rest)
        fprintf(out, "\n%*s%s", INDENT * (depth + 1), "", strsep(&rest, "\n"));
    free(text);
}

void json_end_list(FILE *out, int count, int depth) {
    if (count)
        fprintf(out, "\n%*s]\n", INDENT * depth, "");
    else
        fputs("[]\n", out);
}

void json_print_spool(FILE *out, FILE *spool) {
    int count = 0;
    EACH_SPOOLED (value, spool)
        json_print_item(out, value, count++, 0);
    json_end_list(out, count, 0);
}
