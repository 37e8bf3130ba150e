/* libiberty's demangler, which is declared here because its header has a different path on each
 * system. Where there is no libiberty, cxx_demangler.c defines it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WITH_PARAMETERS = 1 << 0, WITHOUT_RETURN_TYPE = 1 << 6 };

typedef void DemangledText(const char *text, size_t length, void *context);

/* Gives the name to `add` in pieces. Returns 0 if it is no mangled name. */
int cplus_demangle_v3_callback(const char *mangled, int options, DemangledText *add, void *context);
