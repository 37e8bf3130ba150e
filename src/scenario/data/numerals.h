/* One number of a data file: how text writes it, and whether an array's type can hold it. */
#pragma once

#include "isa/types.h"

/* Holds every value of every type exactly. */
typedef struct {
    bool is_real;
    bool is_negative;   /* of an integer */
    uint64_t magnitude; /* of an integer */
    double real;
} Numeral;

/* False unless all the text is one number whose decimal mark is `mark`, a point or a comma. The
 * other mark, a space or an apostrophe may stand between thousands. */
bool numeral_read(Span text, char mark, Numeral *numeral);
/* Whether the text is one number with either decimal mark. */
bool numeral_is_number(Span text);
Numeral numeral_from_bits(Type type, uint64_t bits);
/* False if that changes the value by more than a float type's rounding. */
bool numeral_to_bits(Numeral numeral, Type type, uint64_t *bits);
/* Does that for each element, and returns how many it has converted before one failed. */
int64_t numerals_convert(Type stored, const uint8_t *from, Type type, uint8_t *to, int64_t count);
/* Why numeral_to_bits has failed, as the rest of a sentence that starts with the number. */
Phrase numeral_conversion_error(Numeral numeral, Type type);
