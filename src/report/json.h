/* Makes JSON strings, and prints JSON in the one layout that all commands use. */
#pragma once

#include <jansson.h>

/* Takes any text, and makes it valid UTF-8. */
json_t *json_of_text(const char *text);
/* Prints the value and frees it. */
void json_print(FILE *out, json_t *value);
/* These two print a list item by item, laid out as json_print would do it `depth` levels deep. */
void json_print_item(FILE *out, const json_t *item, int index, int depth);
void json_end_list(FILE *out, int count, int depth);
/* Prints the values of a spool (host/spool.h) as one list. */
void json_print_spool(FILE *out, FILE *spool);
