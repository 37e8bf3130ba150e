/* Each addition of a long sum waits for the one before, and another order would round otherwise.
 * But whole numbers below 2^53 do not round at all, and many arrays of floats hold nothing else. So
 * a batch of those is added as integers, in vectors, with the same result. */
#include "scenario/sums.h"

#include <math.h>

enum { BATCH = 256 };

INLINE float float_at(const uint8_t *bytes, int64_t index) {
    float value;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

/* False, with the sum as it was, unless all are whole and small enough. */
VECTORIZED static bool add_wholes(const uint8_t *bytes, double *sum) {
    int32_t total = 0, misfits = 0;
    for (int i = 0; i < BATCH; i++) {
        float value = float_at(bytes, i);
        int32_t whole = (int32_t)(fabsf(value) < 0x1p31F / BATCH ? value : 0);
        misfits |= (float)whole != value;
        total += whole;
    }
    if (misfits || fabs(*sum) > 0x1p52 || *sum != floor(*sum))
        return false;
    *sum += total;
    return true;
}

double array_sum(const Array *array) {
    const Symbol *symbol = array->symbol;
    double sum = 0;
    int64_t i = 0;
    while (symbol->type == F32 && i + BATCH <= symbol->length &&
           add_wholes(array->bytes + i * sizeof(float), &sum))
        i += BATCH;
    double rest = sum;
    for (; symbol->type == F32 && i < symbol->length; i++)
        rest += float_at(array->bytes, i);
    for (; i < symbol->length; i++)
        rest += bits_to_double(symbol->type, array_bits(array, i));
    return rest;
}
