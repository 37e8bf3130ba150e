/* Errors in input, with their place, and a way to leave any depth of calls when one is found. */
#pragma once

#include "base/span.h"
#include "base/text.h"

#include <setjmp.h>

/* An error holds copies, so it outlives the text that it is about. */
typedef struct {
    char file[1024];
    int line; /* 0 for a file as a whole, or an option */
    char message[1024];
    char excerpt[256];
    int caret;       /* the column in the excerpt */
    bool is_of_host; /* a tool is missing or the disk is full; the input is not to blame */
} Error;

void error_set(Error *error, Span where, const char *format, ...) PRINTF(3);
void error_set_no_memory(Error *error);
/* "file:line: message" */
Phrase error_summary(const Error *error);
void error_print(FILE *out, const Error *error);

/* What work needs that may fail: where it allocates, and where its error goes. */
typedef struct {
    Arena *arena;
    Error *error;
    jmp_buf escape;
} ErrorContext;

/* Runs `work`, and returns false if the work raises an error or finds no memory. All that it
 * allocates belongs to the arena. */
bool error_try(Arena *arena, Error *error, void (*work)(ErrorContext *, void *), void *context);
_Noreturn void error_raise(ErrorContext *errors, Span where, const char *format, ...) PRINTF(3);
_Noreturn void error_raise_for_host(ErrorContext *errors, Span where, const char *format, ...)
    PRINTF(3);
_Noreturn void error_raise_no_memory(void *errors);
/* Raises the error that is already set. */
_Noreturn void error_propagate(ErrorContext *errors);

/* Words to add to a message about text that holds quotation marks or other stray characters. */
const char *error_quotes_hint(Span text);
