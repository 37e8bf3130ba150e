/* Turns the DWARF of one source file into the text form of debug/text_form.h. */
#pragma once

#include "base/bytes.h"
#include "base/names.h"

typedef enum { DWARF_ABBREV, DWARF_INFO, DWARF_LOC, DWARF_STR, DWARF_SECTIONS } DwarfSection;
/* As in ".debug_info", up to a null. */
extern const char *const DWARF_SECTION_NAMES[DWARF_SECTIONS + 1];

/* PTX has names where an object file has addresses. The address of `names[i]` is
 * (i + 1) << DWARF_NAME_SHIFT. */
enum { DWARF_NAME_SHIFT = 32 };

typedef struct {
    Span place; /* for errors */
    Bytes sections[DWARF_SECTIONS];
    LIST(Span) names;
    /* If this is not null, the result has only what an optimized build can use: the parameters of
     * the functions with these names, and the types of the PTX's variables. */
    const Names *kernels;
} DwarfUnit;

/* Raises an error if the DWARF is damaged, or if Warploom was built without libdwarf. */
char *dwarf_to_text(ErrorContext *errors, const DwarfUnit *unit);
