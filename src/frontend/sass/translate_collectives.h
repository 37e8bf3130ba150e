/* Translates the SASS for reconvergence, warp collectives and block barriers.
 *
 * The convergence barriers B0 to B15 are registers that hold masks of lanes. BSSY writes the
 * active mask to such a barrier, BSYNC waits for the lanes in the mask, and BREAK takes lanes
 * out of the mask. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_COLLECTIVE_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X(BSSY, INT, sass_translate_bssy) \
    X(BSYNC, INT, sass_translate_bsync) \
    X(BREAK, INT, sass_translate_break) \
    X(WARPSYNC, INT, sass_translate_warpsync) \
    X(ENDCOLLECTIVE, INT, sass_translate_endcollective) \
    X(BAR, BARRIER, sass_translate_bar) \
    X(B2R, SPECIAL, sass_translate_b2r) \
    X(SHFL, SHUFFLE, sass_translate_shfl) \
    X(VOTE, INT, sass_translate_vote) \
    X(VOTEU, INT, sass_translate_vote) \
    X(MATCH, SHUFFLE, sass_translate_match) \
    X(REDUX, SHUFFLE, sass_translate_redux) \
    X(ELECT, INT, sass_translate_elect)
/* clang-format on */

SASS_COLLECTIVE_OPCODES(SASS_DECLARE, SASS_DECLARE)

/* Drops the mask of a WARPSYNC.EXCLUSIVE once it no longer applies. It must be called after each
 * instruction. */
void sass_expire_exclusive_mask(SassTranslator *t);
