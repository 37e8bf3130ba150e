/* Finds what `check` has to run: every variant of every scenario under some paths. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *file;
    Document *document; /* null if the file does not load; its first case owns it */
    int variant;
    bool owns_document;
    Error *error;
} Case;

typedef struct {
    Arena arena;
    LIST(Case) list;
    Words files; /* all that were read, presets and themes too */
    const char *only_variant;
} Cases;

void cases_add_path(Cases *cases, const char *path);
void cases_free(Cases *cases);
