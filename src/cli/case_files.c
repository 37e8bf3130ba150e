#include "cli/case_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_folder(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISDIR(status->st_mode);
}

/* Links may lead to one folder by many ways, and it is read once. */
static bool is_new(CaseFiles *cases, const struct stat *status) {
    Span key = span_literal(arena_format(&cases->arena, "%ju %ju", (uintmax_t)status->st_dev,
                                         (uintmax_t)status->st_ino));
    if (names_find(&cases->folders, key))
        return false;
    names_set(&cases->folders, &cases->arena, key, 0);
    return true;
}

static void add_folder(CaseFiles *cases, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort), problem = errno;
    if (count < 0)
        *APPEND(&cases->arena, cases->files) = (CaseFile){folder, true, problem};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name,
                   *path = arena_format(&cases->arena, "%s%s%s", folder,
                                        text_ends_with(folder, "/") ? "" : "/", name);
        struct stat status;
        if (!is_folder(path, &status) && text_ends_with(name, ".ini"))
            *APPEND(&cases->arena, cases->files) = (CaseFile){path, true, 0};
        else if (is_folder(path, &status) && strcmp(name, "..") != 0 && is_new(cases, &status))
            add_folder(cases, path);
        free(entries[i]);
    }
    free((void *)entries);
}

void case_files_add(CaseFiles *cases, const char *path) {
    struct stat status;
    cases->folders = (Names){0};
    if (!is_folder(path, &status))
        *APPEND(&cases->arena, cases->files) = (CaseFile){path, false, 0};
    else if (is_new(cases, &status))
        add_folder(cases, path);
}
