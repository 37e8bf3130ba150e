#include "isa/types.h"

#include "isa/narrow_floats.h"

#include <inttypes.h>
#include <stdlib.h>

Type type_named(Span name) {
    for (int type = PRED; type < TYPE_COUNT; type++)
        if (span_is(name, type_name((Type)type)))
            return (Type)type;
    return NO_TYPE;
}

uint64_t type_number_to_bits(Type type, Number number, bool is_real) {
    if (type == F32)
        return f32_bits(is_real ? (float)number.real : (float)number.integer);
    if (type == F64)
        return f64_bits(is_real ? number.real : (double)number.integer);
    if (is_narrow(type)) {
        double value =
            is_real ? number.real : (double)(int64_t)integer_to_odd(number.integer, true);
        return (uint64_t)narrow_from_float(element_type(type), round_to_odd(value, 0),
                                           ROUND_NEAREST) *
               (is_pair(type) ? 0x10001 : 1);
    }
    if (!is_real)
        return extend(type, (uint64_t)number.integer);
    return extend(type, number.real >= 0x1p63 ? INT64_MAX
                                              : (uint64_t)(int64_t)fmax(number.real, -0x1p63));
}

double type_bits_to_double(Type type, uint64_t bits) {
    type = element_type(type);
    if (is_narrow(type))
        return narrow_to_float(type, (uint32_t)bits);
    if (is_float(type))
        return type == F32 ? as_f32(bits) : as_f64(bits);
    return is_signed(type) ? (double)(int64_t)extend(type, bits) : (double)extend(type, bits);
}

double type_nearest_value(Type type, double value) {
    return type_bits_to_double(type, type_number_to_bits(type, (Number){.real = value}, true));
}

Phrase type_bits_to_text(Type type, uint64_t bits) {
    if (is_pair(type))
        return phrase("%s|%s", type_bits_to_text(element_type(type), bits).text,
                      type_bits_to_text(element_type(type), bits >> 16).text);
    if (is_signed(type))
        return phrase("%" PRId64, (int64_t)extend(type, bits));
    if (!is_float(type))
        return phrase("%" PRIu64, extend(type, bits));
    double value = type_bits_to_double(type, bits);
    if (isnan(value))
        return phrase(has_bit(bits, type_bits(type) - 1) ? "-nan" : "nan");
    if (value == floor(value) && fabs(value) < 1e15)
        return phrase("%.0f", value);
    for (int digits = type == F64 ? 15 : type == F32 ? 6 : 3;; digits++) {
        Phrase text = phrase("%.*g", digits, value);
        if (digits == 17 ||
            (type == F32 ? strtof(text.text, NULL)
                         : type_nearest_value(type, strtod(text.text, NULL))) == value)
            return text;
    }
}

Phrase type_bits_to_short_text(Type type, uint64_t bits, int width) {
    Phrase text = type_bits_to_text(type, bits);
    for (int digits = 7; digits > 0 && (int)strlen(text.text) > width; digits--)
        text = phrase("%.*g", digits, type_bits_to_double(type, bits));
    return text;
}
