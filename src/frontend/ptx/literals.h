/* Numbers as PTX writes them, and expressions over named ones. */
#pragma once

#include "isa/types.h"

uint64_t ptx_constant_bits(ErrorContext *errors, Span text, const Names *names, Type type);
/* Whether it is a float that is spelt as its bits, as 0f3F800000 is. */
bool ptx_is_float_bits(Span text);
