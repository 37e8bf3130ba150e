/* Translates SASS integer arithmetic. SASS keeps carries in predicate registers. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_INTEGER_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X_WITH_UNIFORM_VARIANT(IADD3, INT, sass_translate_iadd3) \
    X(VIADD, INT, sass_translate_viadd) \
    X_WITH_UNIFORM_VARIANT(LEA, INT, sass_translate_lea) \
    X_WITH_UNIFORM_VARIANT(IMAD, IMUL, sass_translate_imad) \
    X(IDP, IMUL, sass_translate_idp) \
    X(IABS, INT, sass_translate_iabs) \
    X(IMNMX, INT, sass_translate_imnmx) \
    X(VIMNMX, INT, sass_translate_imnmx) \
    X(VIMNMX3, INT, sass_translate_imnmx) \
    X(VIADDMNMX, INT, sass_translate_imnmx) \
    X(VABSDIFF, INT, sass_translate_vabsdiff) \
    X(VABSDIFF4, INT, sass_translate_vabsdiff4)
/* clang-format on */

SASS_INTEGER_OPCODES(SASS_DECLARE, SASS_DECLARE)
