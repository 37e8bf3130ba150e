/* The results of one run, for people and for programs. */
#pragma once

#include "scenario/scenario.h"

#include <jansson.h>

void report_text(FILE *out, const Scenario *scenario, const Results *results, bool unicode);
void report_array(FILE *out, const Array *array);
/* As a preset that has every key. */
void gpu_keys_print(FILE *out, const GpuConfig *gpu);

json_t *report_json(const char *title, const char *variant, const Results *results);
json_t *json_of_array(const Symbol *symbol, const uint8_t *bytes);
json_t *json_of_value(MetricValue value);
/* Any text, made valid UTF-8. */
json_t *json_of_text(const char *text);
/* Takes over the value. */
void json_print(FILE *out, json_t *value);
/* A list that goes out item by item, laid out as json_print would do it, `depth` levels deep. */
void json_print_item(FILE *out, const json_t *item, int index, int depth);
void json_end_list(FILE *out, int count, int depth);
