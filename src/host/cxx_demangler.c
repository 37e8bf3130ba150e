/* Stands in for libiberty's demangler on systems that have only that of the C++ library, such as
 * macOS. That one always gives the whole declaration, "void scale<int>(int*)", so this cuts off the
 * parts that were not asked for. */
#include "host/demangler.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): it is the C++ ABI's name */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static int depth_change(char character) {
    return (strchr("<({", character) != NULL) - (strchr(">)}", character) != NULL);
}

/* The name starts after the last space that is outside all brackets and before the parameters. */
static const char *skip_return_type(const char *text) {
    const char *name = text;
    int depth = 0;
    for (const char *at = text; *at; depth += depth_change(*at++)) {
        bool starts_word = at == name || at[-1] == ':';
        if (depth == 0 && (starts_word ? strncmp(at, "operator", 8) == 0 : *at == '('))
            break;
        name = depth == 0 && *at == ' ' ? at + 1 : name;
    }
    return name;
}

/* A variable has none, though its name may hold those of its function: "scale(int*)::tile". */
static size_t length_before_parameters(const char *name) {
    const char *at = strrchr(name, ')');
    if (!at || strpbrk(at, ":>}"))
        return strlen(name);
    for (int depth = 1; depth && at > name;) {
        at--;
        depth += (*at == ')') - (*at == '(');
    }
    return (size_t)(at - name);
}

int cplus_demangle_v3_callback(const char *mangled, int options, DemangledText *add,
                               void *context) {
    /* __cxa_demangle also reads the names of types, and would take a kernel "f" for "float". */
    char *text = strncmp(mangled, "_Z", 2) == 0 ? __cxa_demangle(mangled, NULL, NULL, NULL) : NULL;
    if (!text)
        return false;
    const char *name = skip_return_type(text);
    add(name, options & WITH_PARAMETERS ? strlen(name) : length_before_parameters(name), context);
    free(text);
    return true;
}
