/* The PTX front end. A module is one text, or several that are linked, read once; a kernel is built
 * from it when it is asked for, so one that cannot be read does not stop the others. The short form
 * is a module whose whole text is the body of its one kernel. */
#pragma once

#include "host/files.h"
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
} ModuleText;

typedef struct Module Module;

const Module *module_parse(Loader *loader, const ModuleText *text);
bool module_is_short_form(const Module *module);
/* `entry` is a plain or a mangled name, or empty if the module has just one kernel. */
const Kernel *module_kernel(Loader *loader, const Module *module, Span entry);

/* What is known of a kernel that someone else was to write. */
typedef struct {
    Span entry; /* the name that it must have, or empty */
    Span like;  /* the mangled name of a kernel that does the same work, or empty */
    int parameter_count;
} EntryWish;

/* The mangled name of the one kernel that fits best, or empty if there is none or a tie. */
Span module_likeliest_entry(const Module *module, const EntryWish *wish);
/* A kernel with no code that names one variable, as its `symbol`, and those that it points at, for
 * link_kernel to place. Null if the module defines no such variable. */
const Kernel *module_variable(Loader *loader, const Module *module, Span name, int *symbol);
