/* The PTX front end. A module is one text, or several that are linked, read once; a kernel is built
 * from it when it is asked for, so one that cannot be read does not stop the others. The short form
 * is a module whose whole text is the body of its one kernel. */
#pragma once

#include "base/path.h"
#include "isa/kernel.h"

typedef struct {
    Span text;
    int line;   /* on which the text starts */
    Span place; /* for errors about the text as a whole */
    /* What counts as declared before the text, as with a compiler's -D and -include. */
    const Names *constants;
    Symbols variables;
    const Span *linked; /* further texts, which were compiled apart; each has a Source of its own */
    int linked_count;
    const Paths *quotable; /* the only source files whose lines may be shown; null for any */
} PtxModuleText;

typedef struct PtxModule PtxModule;

const PtxModule *ptx_module_parse(ErrorContext *errors, const PtxModuleText *text);
bool ptx_module_is_short_form(const PtxModule *module);
/* `entry` is a plain or a mangled name, or empty if the module has just one kernel. */
const Kernel *ptx_module_kernel(ErrorContext *errors, const PtxModule *module, Span entry);

/* What is known of a kernel that someone else was to write. */
typedef struct {
    Span entry; /* the name that it must have, or empty */
    Span like;  /* the mangled name of a kernel that does the same work, or empty */
    int parameter_count;
} EntryHints;

/* The mangled name of the one kernel that fits best, or empty if there is none or a tie. */
Span ptx_module_likeliest_entry(const PtxModule *module, const EntryHints *hints);
/* A kernel with no code that names one variable, as its `symbol`, and those that it points at, for
 * link_kernel to place. Null if the module defines no such variable. */
const Kernel *ptx_module_variable(ErrorContext *errors, const PtxModule *module, Span name,
                                  int *symbol);
