/* Finds the first error among all that nvcc and its tools print. */
#pragma once

#include "base/error.h"

typedef struct {
    Span file; /* empty if the error has no place in a source */
    int line;
    Span message;
    bool is_of_front_end; /* nvcc's C++ front end has refused the source */
} Diagnostic;

Diagnostic diagnostic_first(const char *messages);
/* The error points at `place` if the diagnostic names no file. */
void diagnostic_set_error(Arena *arena, Error *error, Span place, const Diagnostic *diagnostic);
