/* INI files, read with inih. Every name and value points into the file, for exact error places. */
#pragma once

#include "base/error.h"

typedef struct {
    Span key;
    Span value; /* with its continuation lines; comments in it are blanked */
    int line;   /* where the value starts */
} IniEntry;

typedef struct {
    Span name;
    LIST(IniEntry) entries;
} IniSection;

typedef LIST(IniSection) IniFile;

/* `is_prose` names the keys in whose values " ;" starts no comment. */
IniFile ini_read(ErrorContext *errors, Source *source, bool (*is_prose)(Span section, Span key));
