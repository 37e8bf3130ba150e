#include "toolkit/ptxas_options.h"

#include "base/bits.h"

#include <ctype.h>
#include <string.h>

#define COMMENT "// ptxas options:"

typedef struct {
    const char *name, *short_name;
    bool takes_value;
} PtxasOption;

static const PtxasOption OPTIONS[] = {
    {"allow-expensive-optimizations", "allow-expensive-optimizations", true},
    {"def-load-cache", "dlcm", true},
    {"def-store-cache", "dscm", true},
    {"device-debug", "g", false},
    {"device-function-maxrregcount", "func-maxrregcount", true},
    {"disable-optimizer-constants", "disable-optimizer-consts", false},
    {"dont-merge-basicblocks", "no-bb-merge", false},
    {"fmad", "fmad", true},
    {"force-load-cache", "flcm", true},
    {"force-store-cache", "fscm", true},
    {"maxntid", "maxntid", true},
    {"maxrregcount", "maxrregcount", true},
    {"minnctapersm", "minnctapersm", true},
    {"Ofast-compile", "Ofc", true},
    {"opt-level", "O", true},
    {"optimize-float-atomics", "opt-fp-atomics", false},
    {"override-directive-values", "override-directive-values", false},
    {"register-usage-level", "regUsageLevel", true},
    {"return-at-end", "ret-end", false},
};

static const PtxasOption *option_named(Span name) {
    for (size_t i = 0; i < COUNT(OPTIONS); i++)
        if (span_equals(name, OPTIONS[i].name) || span_equals(name, OPTIONS[i].short_name))
            return &OPTIONS[i];
    return NULL;
}

/* Takes a name or a value. Dashes, equals signs, quotation marks and spaces lie between them. */
static Span take_word(Span *rest) {
    const char *start = rest->at, *end = span_end(*rest);
    while (start < end && strchr(" \t\r\n=-\"", *start))
        start++;
    const char *stop = start;
    while (stop < end && !strchr(" \t\r\n=\"", *stop))
        stop++;
    *rest = span_between(*rest, stop, end);
    return span_between(*rest, start, stop);
}

/* Each option is added in one spelling, as in --opt-level=1. */
static void add_known(Arena *arena, Span rest, Paths *words) {
    for (Span name; (name = take_word(&rest)).length;) {
        bool is_joined = name.length == 2 && *name.at == 'O' && isdigit((unsigned char)name.at[1]);
        if (is_joined) {
            name.length = 1;
            rest = span_between(rest, span_end(name), span_end(rest));
        }
        const PtxasOption *option = option_named(name);
        Span value = option && option->takes_value ? take_word(&rest) : span_literal("");
        if (option && option->takes_value == (value.length > 0))
            *APPEND(arena, *words) = arena_format(arena, "--%s%s%.*s", option->name,
                                                  value.length ? "=" : "", value.length, value.at);
    }
}

char *ptxas_options_attach(Arena *arena, char *ptx, Span recorded) {
    Paths words = {0};
    const char *line = "";
    add_known(arena, recorded, &words);
    EACH (const char *, word, words)
        line = arena_format(arena, "%s %s", line, *word);
    return *line ? arena_format(arena, "%s\n" COMMENT "%s\n", ptx, line) : ptx;
}

void ptxas_options_add(Arena *arena, Span ptx, Paths *command) {
    span_cut(&ptx, "\n" COMMENT);
    if (ptx.at)
        add_known(arena, span_cut(&ptx, "\n"), command);
}
