#include "frontend/ptx/literals.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* Reads a float that is written as its bits, such as 0f3F800000 or 0d3FF0000000000000. Returns
 * its type, or NO_TYPE for any other text. */
static Type parse_float_bits(Span text, uint64_t *bits) {
    if (text.length < 3 || *text.at != '0')
        return NO_TYPE;
    Type type = strchr("fF", text.at[1]) ? F32 : strchr("dD", text.at[1]) ? F64 : NO_TYPE;
    char *end = NULL;
    *bits = strtoull(text.at + 2, &end, 16);
    return text.length == 2 + 2 * type_bytes(type) && end == span_end(text) ? type : NO_TYPE;
}

bool ptx_is_float_bits(Span text) {
    return parse_float_bits(text, &(uint64_t){0});
}

/* Reads a lone integer. Unlike an expression, it may use all 64 bits, and PTX's prefix 0b and
 * suffix U. */
static bool parse_literal(Span text, int64_t *value) {
    bool negative = *text.at == '-';
    const char *digits = text.at + negative;
    if (!isdigit((unsigned char)*digits))
        return false;
    bool binary = digits[0] == '0' && digits[1] && strchr("bB", digits[1]);
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(binary ? digits + 2 : digits, &end, binary ? 2 : 0);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return errno == 0 && end + (*end == 'U') == span_end(text);
}

uint64_t ptx_constant_bits(ErrorContext *errors, Span text, const Names *names, Type type) {
    Number number = {0};
    bool is_real = false;
    uint64_t bits = 0;
    Type spelled = parse_float_bits(text, &bits);
    if (spelled && type_bytes(spelled) == type_bytes(type))
        return bits;
    if (spelled) {
        number.real = type_bits_to_double(spelled, bits);
        is_real = true;
    } else if (!parse_literal(text, &number.integer)) {
        number = expr_number(errors, text, names, &is_real);
    }
    if (is_real && (type == B32 || type == B64))
        type = type == B32 ? F32 : F64;
    if (is_float(type))
        return type_number_to_bits(type, number, is_real);
    if (is_real)
        error_raise(errors, text, "a value of type %s is an integer, not '%.*s'", type_name(type),
                    QUOTE(text));
    if (type == PRED)
        return number.integer != 0;
    int width = type_bits(type);
    if (width < 64 &&
        (number.integer >= (int64_t)bit(width) || number.integer < -(int64_t)bit(width - 1)))
        error_raise(errors, text, "overflow: '%.*s' does not fit in %s", QUOTE(text),
                    type_name(type));
    return (uint64_t)number.integer;
}
