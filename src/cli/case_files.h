/* Finds what `check` has to run: every scenario file under some paths. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *path;
    bool is_in_folder; /* was found in a folder, so it is skipped if it is a preset or a theme */
    int problem;       /* for a folder that cannot be read, the errno */
} CaseFile;

typedef struct {
    Arena arena;
    LIST(CaseFile) files;
    Names folders; /* that have been read, by device and inode */
} CaseFiles;

void case_files_add(CaseFiles *cases, const char *path);
