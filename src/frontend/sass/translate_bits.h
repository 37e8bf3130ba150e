/* Translates the SASS instructions for moves, logic, shifts, bit counts and special registers. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_BIT_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X_WITH_UNIFORM_VARIANT(MOV, INT, sass_translate_mov) \
    X_WITH_UNIFORM_VARIANT(SEL, INT, sass_translate_sel) \
    X(FSEL, INT, sass_translate_sel) \
    X_WITH_UNIFORM_VARIANT(LOP3, INT, sass_translate_lop3) \
    X_WITH_UNIFORM_VARIANT(PLOP3, INT, sass_translate_plop3) \
    X_WITH_UNIFORM_VARIANT(SHF, INT, sass_translate_shf) \
    X_WITH_UNIFORM_VARIANT(PRMT, INT, sass_translate_prmt) \
    X_WITH_UNIFORM_VARIANT(POPC, POPC, sass_translate_popc) \
    X_WITH_UNIFORM_VARIANT(FLO, POPC, sass_translate_flo) \
    X_WITH_UNIFORM_VARIANT(BREV, POPC, sass_translate_brev) \
    X_WITH_UNIFORM_VARIANT(BMSK, INT, sass_translate_bmsk_sgxt) \
    X_WITH_UNIFORM_VARIANT(SGXT, INT, sass_translate_bmsk_sgxt) \
    X(R2P, INT, sass_translate_r2p) \
    X(P2R, INT, sass_translate_p2r) \
    X(R2UR, UNIFORM, sass_translate_r2ur) \
    X(S2R, SPECIAL, sass_translate_s2r) \
    X(S2UR, SPECIAL, sass_translate_s2r) \
    X(CS2R, INT, sass_translate_s2r) \
    X(BMOV, INT, sass_translate_mov)
/* clang-format on */

SASS_BIT_OPCODES(SASS_DECLARE, SASS_DECLARE)
