/* The results of one run as a JSON object. A dot in a metric's name is a level of nesting, so
 * "l1.bytes" becomes {"l1": {"bytes": ...}}. */
#pragma once

#include "launch/metrics.h"

#include <jansson.h>

json_t *report_json(const char *title, const char *variant, const Results *results);
json_t *json_of_array(const Symbol *symbol, const uint8_t *bytes);
/* JSON has no infinity and no NaN, so those become null. */
json_t *json_of_value(MetricValue value);
