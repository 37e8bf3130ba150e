/* What the tests that run whole CUDA programs share. */
#pragma once

#include "support.h"

/* Runs in the programs' folder, so that the cache of compiled programs serves every test. */
#define EXEC "here=$PWD; cd \"$SOURCE/tests/programs\"; warploom exec "

static inline void assert_output(Output output, const char *expected) {
    ck_assert_msg(output.status == 0, "status %d: %.3000s", output.status, output.err);
    ASSERT_LACKS(output.err, "timed as PTX");
    ck_assert_str_eq(output.out, expected);
}
