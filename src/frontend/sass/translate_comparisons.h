/* Translates the SASS comparisons, and the minimum and maximum of floats. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_COMPARISON_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X_WITH_UNIFORM_VARIANT(ISETP, INT, sass_translate_isetp) \
    X(FSETP, INT, sass_translate_float_compare) \
    X(FSET, INT, sass_translate_float_compare) \
    X(DSETP, FP64, sass_translate_float_compare) \
    X(HSETP2, FP16, sass_translate_float_compare) \
    X(HSET2, FP16, sass_translate_float_compare) \
    X(FMNMX, INT, sass_translate_fmnmx) \
    X(HMNMX2, INT, sass_translate_fmnmx) \
    X(FCHK, SFU, sass_translate_fchk)
/* clang-format on */

SASS_COMPARISON_OPCODES(SASS_DECLARE, SASS_DECLARE)
