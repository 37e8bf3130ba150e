/* UTF-8 text: decoding, width on a terminal, and making it safe to print. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Sets the locale so that text decodes as UTF-8. Returns whether the user's own locale is UTF-8. */
bool text_start(void);

/* Takes one character. Control characters and bad bytes come back as '?', tabs and line ends as
 * spaces. */
wchar_t text_next(const char **text);
int text_character_width(wchar_t character);
int text_width(const char *text);

/* Prints text that a user wrote, so that it cannot act on a terminal. */
void text_print(FILE *out, const char *text);
/* As text_print, padded to a width. A negative width pads on the right, as in printf. */
void text_print_padded(FILE *out, const char *text, int width);
/* Prints text as the content of an XML element or attribute. */
void text_print_xml(FILE *out, const char *text);
void text_print_xml_character(FILE *out, wchar_t character);
/* Prints a paragraph, broken at spaces. */
void text_print_wrapped(FILE *out, const char *text, int indent, int width);
/* Returns a copy that is safe to print, which the caller frees; null if there is no memory. */
char *text_clean(const char *text);

/* The bytes of `text` that fill one line of `width` columns, ending at a space where it can. */
size_t text_line_length(const char *text, int width);

/* A short text that is passed by value. What does not fit is cut. */
typedef struct {
    char text[512];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF(1);
void phrase_add(Phrase *to, const char *format, ...) PRINTF(2);
/* 1234567 as "1,234,567". */
Phrase phrase_number(int64_t number);
/* So many significant digits, but all of the whole part: "0.574", "31.2", "3,261". */
Phrase phrase_figure(double figure, int digits);
/* "1 warp", "2 warps", "2 passes". */
Phrase phrase_count(int64_t number, const char *noun);
/* "96 bytes", "1.5 KiB". */
Phrase phrase_bytes(int64_t bytes);
/* "76%", or "<1%". It is "0%" or "100%" only if the share is exactly 0 or 1. */
Phrase phrase_percent(double share);

bool text_ends_with(const char *text, const char *ending);
/* Replaces each `part` of the text with something that is no longer. */
void text_shorten(char *text, const char *part, const char *replacement);
