/* Assembles the DWARF that `nvcc -G` writes into PTX as `.section` directives. */
#pragma once

#include "base/error.h"

typedef enum {
    DEBUG_WHOLE,
    DEBUG_TYPES_ONLY /* what also holds for an optimized build of the same source */
} DebugExtent;

/* The debug information of one PTX text in the form of debug/text_form.h. It is empty if the text
 * has none. */
char *ptx_debug_text(ErrorContext *errors, Span ptx, DebugExtent extent);
