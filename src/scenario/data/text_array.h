/* Reads an array from numbers in text or CSV, as people and spreadsheets save them. */
#pragma once

#include "base/error.h"
#include "isa/types.h"

typedef struct {
    Type type;
    const uint8_t *bytes;
    int64_t length;
    int64_t width; /* of a row, if there are several and all are equally long; else 0 */
} TextArray;

/* `type` and `length` are what the scenario says of the array, or else NO_TYPE and 0. */
TextArray text_array_parse(ErrorContext *errors, Span text, Type type, int64_t length);
