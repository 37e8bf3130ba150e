/* A piece of an input text that remembers where it came from. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name; /* a path, or the option that gave the text */
    char *text;
    bool is_file;
    bool bundled;         /* it is built into the program */
    bool is_embedded_ptx; /* PTX from inside a program */
} Source;

typedef struct {
    const Source *source;
    const char *at;
    int length;
} Span;

/* For printf's "%.*s". A long text is cut, so that the message around it survives. */
#define QUOTE(span) ((span).length < 60 ? (span).length : 60), (span).at

Span span_of(const Source *source);
/* The text of a command-line option, or of anything else that is no file. */
Span span_from_option(Arena *arena, const char *option, const char *text);
Span span_literal(const char *text);
Span span_between(Span within, const char *from, const char *to);
const char *span_end(Span span);
Span span_trim(Span span);
bool span_equals(Span span, const char *text);
/* Ignores letter case, as Warploom does for its own keys and words. */
bool span_is(Span span, const char *word);
const char *span_find(Span span, const char *needle);
/* Takes the trimmed text before the first `separator` off `rest`. If there is no separator, it
 * takes all the text and sets `rest->at` to null. */
Span span_cut(Span *rest, const char *separator);
char *span_string(Arena *arena, Span span);
/* The text as one line, with single spaces. */
char *span_prose(Arena *arena, Span span);
int span_line(Span span);
/* Letters, digits and underscores, with no digit first. */
bool span_is_name(Span span);
