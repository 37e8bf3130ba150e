#include "cli/case_files.h"

#include "host/file_facts.h"

#include <errno.h>
#include <inttypes.h>

/* Links may lead to one folder by many ways, and it is read once. */
static bool is_new(CaseFiles *cases, FileFacts folder) {
    Span key = span_literal(
        arena_format(&cases->arena, "%" PRId64 " %" PRId64, folder.device, folder.inode));
    if (names_find(&cases->folders, key))
        return false;
    names_set(&cases->folders, &cases->arena, key, 0);
    return true;
}

static void add_folder(CaseFiles *cases, const char *folder) {
    Paths names = {0};
    int problem = folder_list_names(&cases->arena, folder, &names) ? 0 : errno;
    if (problem)
        *APPEND(&cases->arena, cases->files) =
            (CaseFile){.path = folder, .is_in_folder = true, .problem = problem};
    EACH (const char *, name, names) {
        const char *path = arena_format(&cases->arena, "%s%s%s", folder,
                                        text_ends_with(folder, "/") ? "" : "/", *name);
        FileFacts entry = file_facts(path);
        if (!entry.is_folder && text_ends_with(*name, ".ini"))
            *APPEND(&cases->arena, cases->files) = (CaseFile){.path = path, .is_in_folder = true};
        else if (entry.is_folder && strcmp(*name, "..") != 0 && is_new(cases, entry))
            add_folder(cases, path);
    }
}

void case_files_add(CaseFiles *cases, const char *path) {
    FileFacts given = file_facts(path);
    cases->folders = (Names){0};
    if (!given.is_folder)
        *APPEND(&cases->arena, cases->files) = (CaseFile){.path = path};
    else if (is_new(cases, given))
        add_folder(cases, path);
}
