/* Finds the line of the user's source from which the present runtime call comes. */
#pragma once

#include "cuda/driver/context.h"
#include "isa/kernel.h"

/* The innermost line on the call stack that is in no library's header, or null. */
const SourceLocation *callers_find_line(Arena *arena);
