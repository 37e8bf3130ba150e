#include "base/span.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

Span span_of(const Source *source) {
    return (Span){source, source->text, (int)strlen(source->text)};
}

Span span_from_option(Arena *arena, const char *option, const char *text) {
    Source *source = NEW(arena, Source, 1);
    source->name = arena_string(arena, option, strlen(option));
    source->text = arena_string(arena, text, strlen(text));
    return span_of(source);
}

Span span_literal(const char *text) {
    return (Span){NULL, text, (int)strlen(text)};
}

Span span_between(Span within, const char *from, const char *to) {
    return (Span){within.source, from, (int)(to - from)};
}

const char *span_end(Span span) {
    return span.length ? span.at + span.length : span.at;
}

Span span_trim(Span span) {
    while (span.length > 0 && isspace((unsigned char)span.at[span.length - 1]))
        span.length--;
    for (; span.length > 0 && isspace((unsigned char)*span.at); span.length--)
        span.at++;
    return span;
}

bool span_equals(Span span, const char *text) {
    return span.at && strncmp(span.at, text, span.length) == 0 && text[span.length] == '\0';
}

bool span_is(Span span, const char *word) {
    /* Tables are searched with this, and most of their rows differ in the first letter. */
    if (!span.at || (span.length && (*span.at | ' ') != (*word | ' ')))
        return false;
    return strncasecmp(span.at, word, span.length) == 0 && word[span.length] == '\0';
}

const char *span_find(Span span, const char *needle) {
    int length = (int)strlen(needle);
    for (int i = 0; i + length <= span.length; i++)
        if (span.at[i] == *needle && memcmp(span.at + i, needle, length) == 0)
            return span.at + i;
    return NULL;
}

Span span_cut(Span *rest, const char *separator) {
    Span whole = *rest;
    const char *found = span_find(whole, separator);
    if (!found) {
        *rest = (Span){whole.source, NULL, 0};
        return span_trim(whole);
    }
    *rest = span_between(whole, found + strlen(separator), span_end(whole));
    return span_trim(span_between(whole, whole.at, found));
}

char *span_string(Arena *arena, Span span) {
    return arena_string(arena, span.at ? span.at : "", span.length);
}

char *span_prose(Arena *arena, Span span) {
    span = span_trim(span);
    char *prose = NEW(arena, char, span.length + 1);
    for (int i = 0, used = 0; i < span.length; i++) {
        if (!isspace((unsigned char)span.at[i]))
            prose[used++] = span.at[i];
        else if (prose[used - 1] != ' ')
            prose[used++] = ' ';
    }
    return prose;
}

int span_line(Span span) {
    int line = 1;
    for (const char *at = span.source->text; (at = memchr(at, '\n', span.at - at)); at++)
        line++;
    return line;
}

bool span_is_name(Span span) {
    for (int i = 0; i < span.length; i++)
        if (!isalnum((unsigned char)span.at[i]) && span.at[i] != '_')
            return false;
    return span.length > 0 && !isdigit((unsigned char)*span.at);
}
