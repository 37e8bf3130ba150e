/* Translates the SASS for tensor cores. A fragment lies in consecutive registers, in the layout
 * of PTX's mma. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_MATRIX_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X(HMMA, TENSOR, sass_translate_mma) \
    X(IMMA, TENSOR, sass_translate_mma) \
    X(DMMA, TENSOR, sass_translate_mma) \
    X(BMMA, TENSOR, sass_translate_mma) \
    X(LDSM, SHARED, sass_translate_matrix_move) \
    X(STSM, SHARED, sass_translate_matrix_move) \
    X(MOVM, SHUFFLE, sass_translate_matrix_move)
/* clang-format on */

SASS_MATRIX_OPCODES(SASS_DECLARE, SASS_DECLARE)
