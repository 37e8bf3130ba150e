#include "base/text.h"

#include "base/bits.h"

#include <inttypes.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

bool text_start(void) {
    /* LC_CTYPE alone: numbers keep their decimal point in every locale. */
    bool utf8 = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8"); /* which every macOS has */
    return utf8;
}

static bool reorders_text(wchar_t character) {
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

wchar_t text_next(const char **text) {
    wchar_t character = 0;
    size_t length = mbrtowc(&character, *text, strnlen(*text, 4), &(mbstate_t){0});
    if (length == 0 || length > 4) {
        *text += 1;
        return '?';
    }
    *text += length;
    if (character == '\t' || character == '\n')
        return ' ';
    return iswprint((wint_t)character) && !reorders_text(character) ? character : '?';
}

int text_character_width(wchar_t character) {
    return character < 128 ? 1 : MAX(0, wcwidth(character));
}

int text_width(const char *text) {
    int width = 0;
    while (*text)
        width += text_character_width(text_next(&text));
    return width;
}

void text_print(FILE *out, const char *text) {
    while (*text)
        fprintf(out, "%lc", (wint_t)text_next(&text));
}

void text_print_padded(FILE *out, const char *text, int width) {
    int padding = MAX(0, abs(width) - text_width(text));
    fprintf(out, "%*s", width > 0 ? padding : 0, "");
    text_print(out, text);
    fprintf(out, "%*s", width < 0 ? padding : 0, "");
}

void text_print_xml_character(FILE *out, wchar_t character) {
    switch (character) {
    case '<': fputs("&lt;", out); break;
    case '>': fputs("&gt;", out); break;
    case '&': fputs("&amp;", out); break;
    case '"': fputs("&quot;", out); break;
    default: fprintf(out, "%lc", (wint_t)character);
    }
}

void text_print_xml(FILE *out, const char *text) {
    while (*text)
        text_print_xml_character(out, text_next(&text));
}

size_t text_line_length(const char *text, int width) {
    const char *at = text;
    const char *space = NULL;
    for (int used = 0; *at;) {
        const char *start = at;
        if (*at == ' ')
            space = at;
        used += text_character_width(text_next(&at));
        if (used > width && start > text)
            return (size_t)((space && space > text ? space : start) - text);
    }
    return (size_t)(at - text);
}

void text_print_wrapped(FILE *out, const char *text, int indent, int width) {
    while (*text) {
        const char *end = text + text_line_length(text, width - indent);
        fprintf(out, "%*s", indent, "");
        while (text < end)
            fprintf(out, "%lc", (wint_t)text_next(&text));
        fputc('\n', out);
        text += strspn(text, " ");
    }
}

char *text_clean(const char *text) {
    char *clean = calloc(strlen(text) + MB_LEN_MAX, 1);
    for (char *at = clean; clean && *text;)
        at += wcrtomb(at, text_next(&text), &(mbstate_t){0});
    return clean;
}

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void phrase_add(Phrase *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

Phrase phrase_number(int64_t number) {
    Phrase digits = phrase("%" PRId64, number);
    Phrase result = {""};
    char *out = result.text;
    for (size_t left = strlen(digits.text), at = 0; left > 0; at++) {
        *out++ = digits.text[at];
        if (--left % 3 == 0 && left > 0 && digits.text[at] != '-')
            *out++ = ',';
    }
    return result;
}

Phrase phrase_figure(double figure, int digits) {
    Phrase text = phrase("%.*g", digits, figure);
    return strstr(text.text, "e+") && fabs(figure) < 1e15 ? phrase_number(llround(figure)) : text;
}

Phrase phrase_count(int64_t number, const char *noun) {
    const char *plural = text_ends_with(noun, "s") || text_ends_with(noun, "ch") ? "es" : "s";
    return phrase("%s %s%s", phrase_number(number).text, noun, number == 1 ? "" : plural);
}

Phrase phrase_percent(double share) {
    if (share > 0 && share < 0.005)
        return phrase("<1%%");
    return phrase("%lld%%", share > 0.99 && share < 1 ? 99 : llround(100 * share));
}

Phrase phrase_bytes(int64_t bytes) {
    if (bytes < 10000)
        return phrase_count(bytes, "byte");
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT(units); unit++)
        size /= 1024;
    return phrase("%.*f %s", size == (double)(int64_t)size ? 0 : 1, size, units[unit]);
}

bool text_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

void text_shorten(char *text, const char *part, const char *replacement) {
    while ((text = strstr(text, part))) {
        const char *rest = text + strlen(part);
        for (const char *at = replacement; *at; at++)
            *text++ = *at;
        memmove(text, rest, strlen(rest) + 1);
    }
}
