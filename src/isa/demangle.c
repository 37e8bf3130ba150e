#include "isa/demangle.h"

#include "host/demangler.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* libiberty refuses names that are longer than this limit. */
enum { MAX_MANGLED_BYTES = 1024 };

static void add_text(const char *text, size_t length, void *context) {
    phrase_add(context, "%.*s", (int)length, text);
}

/* Removes from `text` each namespace whose name begins with `start`. */
static void drop_namespaces(char *text, const char *start) {
    for (char *at = strstr(text, start), *end = NULL; at && (end = strstr(at, "::"));
         at = strstr(at, start))
        memmove(at, end + 2, strlen(end + 2) + 1);
}

/* Reads only the namespaces and the name at the start of a mangled template, such as
 * "_ZN3cub4sortI". This is the fallback for Thrust's kernels, whose template arguments are too
 * long for libiberty. Returns an empty name for anything but a template in a namespace. */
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
    /* Separate compilation puts a prefix that identifies the file before each static name. */
    const char *own =
        strncmp(copy, "__nv_static_", strlen("__nv_static_")) == 0 ? strstr(copy, "__Z") : NULL;
    if (!cplus_demangle_v3_callback(own ? own + 1 : copy, options, add_text, &name))
        name = qualified_name(own ? own + 1 : copy);
    if (!*name.text)
        return phrase("%s", copy);
    /* The author typed neither of these namespaces. nvcc adds _INTERNAL_ around static names. */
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
