/* Translates the SASS instructions for moves, logic, shifts, bit counts and special registers. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_BIT_OPCODES(X, UNIFORM_TOO) \
    UNIFORM_TOO(MOV, INT, sass_translate_mov) \
    UNIFORM_TOO(SEL, INT, sass_translate_sel) \
    X(FSEL, INT, sass_translate_sel) \
    UNIFORM_TOO(LOP3, INT, sass_translate_lop3) \
    UNIFORM_TOO(PLOP3, INT, sass_translate_plop3) \
    UNIFORM_TOO(SHF, INT, sass_translate_shf) \
    UNIFORM_TOO(PRMT, INT, sass_translate_prmt) \
    UNIFORM_TOO(POPC, POPC, sass_translate_popc) \
    UNIFORM_TOO(FLO, POPC, sass_translate_flo) \
    UNIFORM_TOO(BREV, POPC, sass_translate_brev) \
    UNIFORM_TOO(BMSK, INT, sass_translate_bmsk_sgxt) \
    UNIFORM_TOO(SGXT, INT, sass_translate_bmsk_sgxt) \
    X(R2P, INT, sass_translate_r2p) \
    X(P2R, INT, sass_translate_p2r) \
    X(R2UR, UNIFORM, sass_translate_r2ur) \
    X(S2R, SPECIAL, sass_translate_s2r) \
    X(S2UR, SPECIAL, sass_translate_s2r) \
    X(CS2R, INT, sass_translate_s2r) \
    X(BMOV, INT, sass_translate_mov)
/* clang-format on */

SASS_BIT_OPCODES(SASS_DECLARE, SASS_DECLARE)
