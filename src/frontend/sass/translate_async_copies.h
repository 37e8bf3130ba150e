/* Translates the SASS for asynchronous copies, for the waits for them, and for mbarriers. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_ASYNC_COPY_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X(LDGSTS, GLOBAL, sass_translate_ldgsts) \
    X(LDGDEPBAR, INT, sass_translate_ldgdepbar) \
    X(DEPBAR, INT, sass_translate_depbar) \
    X(ARRIVES, SHARED, sass_translate_arrives) \
    X(SYNCS, SHARED, sass_translate_syncs) \
    X(UBLKCP, GLOBAL, sass_translate_ublkcp)
/* clang-format on */

SASS_ASYNC_COPY_OPCODES(SASS_DECLARE, SASS_DECLARE)
