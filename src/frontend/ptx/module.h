/* The PTX front end. A module is one PTX text, or several texts that are linked, and is parsed
 * once. A kernel is built from the module only when it is asked for, so a kernel that cannot be
 * read does not stop the other kernels.
 *
 * The "short form" is PTX with no directives or declarations, as scenario files hold it. It is a
 * module whose whole text is the body of its only kernel. */
#pragma once

#include "base/path.h"
#include "debug/debug_info.h"
#include "isa/kernel.h"

typedef struct {
    Span text;
    int line;   /* the line on which the text starts */
    Span place; /* for errors about the text as a whole */
    /* The constants and variables that count as declared before the text, as with a compiler's
     * -D and -include. */
    const Names *constants;
    Symbols variables;
    const Span *linked; /* separately compiled texts, each with its own Source */
    int linked_count;
    const Paths *quotable;    /* the only source files whose lines may be shown; null for any */
    const char *compiler_log; /* what nvcc printed when it made the text, or null */
    DebugSource debug;        /* a text that was built with -G needs none */
} PtxModuleText;

typedef struct PtxModule PtxModule;

const PtxModule *ptx_module_parse(ErrorContext *errors, const PtxModuleText *text);
bool ptx_module_is_short_form(const PtxModule *module);
/* Builds a kernel. `entry` is a plain or a mangled name, or is empty if the module has just one
 * kernel. The texts of its source files go in the arena of the module. */
const Kernel *ptx_module_kernel(ErrorContext *errors, const PtxModule *module, Span entry);

/* The mangled name of the kernel whose address in the module's code is `address`, or else an empty
 * span. */
Span ptx_module_entry_at(const PtxModule *module, uint64_t address);

/* What a grader knows about the kernel that a student was asked to write. */
typedef struct {
    Span entry; /* the name that it must have, or empty */
    Span like;  /* the mangled name of a kernel that does the same work, or empty */
    int parameter_count;
} EntryHints;

/* The mangled name of the kernel that fits the hints best. The name is empty if no kernel fits,
 * or if several fit equally well. */
Span ptx_module_likeliest_entry(const PtxModule *module, const EntryHints *hints);
/* Returns a kernel with no code, which exists so that the linker can place a variable on a
 * device. Its symbols are the variable, whose index goes to `symbol`, and the variables that the
 * initializer points at. Returns null if the module defines no such variable. */
const Kernel *ptx_module_variable(ErrorContext *errors, const PtxModule *module, Span name,
                                  int *symbol);
