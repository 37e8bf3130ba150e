/* What the fuzzer feeds. The first byte of an input chooses the target, so one corpus serves all:
 * s a scenario, e an expression, k a kernel in either form, t a theme, u keys and resizes,
 * n a .npy file, c numbers as text, f a fat binary, m a listing of machine code,
 * d PTX with DWARF, i debug information as text, b a breakpoint. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void fuzz_one(const uint8_t *data, size_t size);
