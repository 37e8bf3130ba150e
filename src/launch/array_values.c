/* In a long sum each addition waits for the one before, and another order would round differently.
 * But integers up to 2^53 do not round at all, and many arrays of floats hold only integers. So the
 * sum uses vectors of integers for as long as it finds only integers, which gives the same result.
 */
#include "launch/array_values.h"

#include "base/limits.h"

#include <math.h>

enum { BATCH = 256, LARGEST = INT32_MAX / BATCH };
_Static_assert(MAX_ARRAY_BYTES / sizeof(float) * LARGEST <= INT64_C(1) << 53,
               "a sum must not round");

/* Avoids load_bits, whose 64 bits keep gcc from vectorizing the loop. */
INLINE float float_at(const uint8_t *bytes, int64_t index) {
    float value;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

/* Adds BATCH floats to the sum if all are small integers. Otherwise adds nothing and returns false.
 */
VECTORIZED static bool add_integers(const uint8_t *bytes, int64_t *sum) {
    int32_t total = 0, has_non_integer = 0;
    for (int i = 0; i < BATCH; i++) {
        float value = float_at(bytes, i);
        int32_t whole = (int32_t)(fabsf(value) <= LARGEST ? value : 0);
        has_non_integer |= (float)whole != value;
        total += whole;
    }
    *sum += has_non_integer ? 0 : total;
    return !has_non_integer;
}

double array_sum(const Symbol *symbol, const uint8_t *bytes) {
    int64_t i = 0, integer_sum = 0;
    while (symbol->type == F32 && i + BATCH <= symbol->length &&
           add_integers(bytes + i * sizeof(float), &integer_sum))
        i += BATCH;
    double sum = (double)integer_sum;
    for (; symbol->type == F32 && i < symbol->length; i++)
        sum += float_at(bytes, i);
    for (; i < symbol->length; i++)
        sum += type_bits_to_double(symbol->type, array_element_bits(symbol, bytes, i));
    /* Hosts differ in the sign of a NaN that they make. */
    return isnan(sum) ? NAN : sum;
}
