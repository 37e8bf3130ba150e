#include "isa/demangle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* From libiberty, whose header has another path on each system. */
int cplus_demangle_v3_callback(const char *mangled, int options,
                               void (*add)(const char *text, size_t length, void *context),
                               void *context);
enum { WITH_PARAMETERS = 1 << 0, WITHOUT_RETURN_TYPE = 1 << 6 };

/* The library takes no longer name. */
enum { MAX_MANGLED_BYTES = 1024 };

static void add_text(const char *text, size_t length, void *context) {
    phrase_add(context, "%.*s", (int)length, text);
}

/* Drops each namespace whose name starts so. */
static void drop_namespaces(char *text, const char *start) {
    for (char *at = strstr(text, start), *end = NULL; at && (end = strstr(at, "::"));
         at = strstr(at, start))
        memmove(at, end + 2, strlen(end + 2) + 1);
}

/* The namespaces and the name that start a mangled template, as "_ZN3cub4sortI" does. The library
 * gives up on the long arguments of Thrust's kernels. Empty for anything else. */
static Phrase qualified_name(const char *mangled) {
    Phrase name = {""};
    char *at = (char *)mangled + (strncmp(mangled, "_ZN", 3) == 0 ? 3 : strlen(mangled));
    while (isdigit((unsigned char)*at)) {
        size_t length = strtoul(at, &at, 10);
        length = strnlen(at, length);
        phrase_add(&name, "%s%.*s", *name.text ? "::" : "", (int)length, at);
        at += length;
    }
    return *at == 'I' ? name : (Phrase){""};
}

static Phrase demangle(Span mangled, int options) {
    char copy[MAX_MANGLED_BYTES + 1];
    Phrase name = {""};
    snprintf(copy, sizeof copy, "%.*s", mangled.length, mangled.length ? mangled.at : "");
    /* Separate compilation puts a mark of the file before what is static in it. */
    const char *own =
        strncmp(copy, "__nv_static_", strlen("__nv_static_")) == 0 ? strstr(copy, "__Z") : NULL;
    if (!cplus_demangle_v3_callback(own ? own + 1 : copy, options, add_text, &name))
        name = qualified_name(own ? own + 1 : copy);
    if (!*name.text)
        return phrase("%s", copy);
    /* Nobody typed these. The second is nvcc's, for what is static in a file. */
    drop_namespaces(name.text, "(anonymous namespace)");
    drop_namespaces(name.text, "_INTERNAL_");
    return name;
}

Phrase demangle_full(Span mangled) {
    return demangle(mangled, 0);
}

Phrase demangle_with_parameters(Span mangled) {
    return demangle(mangled, WITH_PARAMETERS | WITHOUT_RETURN_TYPE);
}

Phrase demangle_plain(Span mangled) {
    Phrase full = demangle_full(mangled), plain = {""};
    int depth = 0, used = 0;
    for (const char *at = full.text; *at; at++) {
        depth += *at == '<';
        if (depth == 0)
            plain.text[used++] = *at;
        depth -= *at == '>' && depth > 0;
    }
    return plain;
}

bool demangle_is_function_local(Span mangled) {
    return mangled.length > 3 && strncmp(mangled.at, "_ZZ", 3) == 0;
}

Phrase demangle_unqualified(Span mangled) {
    Phrase name = demangle_plain(mangled);
    const char *colon = strrchr(name.text, ':');
    return colon ? phrase("%s", colon + 1) : name;
}

Phrase demangle_variable(Span mangled) {
    return demangle_is_function_local(mangled) ? demangle_unqualified(mangled)
                                               : demangle_plain(mangled);
}
