/* The first error among all that nvcc and its tools print. */
#pragma once

#include "base/error.h"

typedef struct {
    Span file; /* empty if the error has no place in a source */
    int line;
    Span message;
    bool is_of_front_end; /* which has read the whole source, and found it wrong */
} Diagnostic;

Diagnostic diagnostic_first(const char *messages);
/* `place` is for an error with none of its own. */
void diagnostic_set_error(Arena *arena, Error *error, Span place, const Diagnostic *diagnostic);
