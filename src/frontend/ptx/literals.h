/* Evaluates PTX's numeric literals, and constant expressions over named numbers. */
#pragma once

#include "isa/types.h"

/* The bits of the literal or expression `text` as a value of `type`. */
uint64_t ptx_constant_bits(ErrorContext *errors, Span text, const Names *names, Type type);
/* Whether the text is a float that is written as its bits, such as 0f3F800000. */
bool ptx_is_float_bits(Span text);
