#include "host/tool_cache.h"

#include "base/bits.h"
#include "host/disk_space.h"
#include "host/file_facts.h"
#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { UNUSED_SECONDS = 7 * 24 * 60 * 60 };
/* nvcc's temporary files for a source that includes all of CUB take less than this. */
enum { ROOM_BYTES = 64 << 20 };

const char *tool_find(Arena *arena, const char *name) {
    Paths folders = {0};
    paths_add_list(arena, &folders, getenv("PATH"));
    EACH (const char *, folder, folders) {
        const char *tool = arena_format(arena, "%s/%s", *folder, name);
        if (access(tool, X_OK) == 0)
            return tool;
    }
    return NULL;
}

Phrase tool_hint(const char *name) {
    static const char usual[] = "/usr/local/cuda/bin";
    return access(phrase("%s/%s", usual, name).text, X_OK) == 0 ? phrase("; add %s", usual)
                                                                : (Phrase){""};
}

char *tool_output(Arena *arena, const char *folder, const char *const *command) {
    const char *answer = arena_format(arena, "%s/answer-%s", folder, cache_unique_tag().text);
    Process child = {.file = *command,
                     .arguments = command,
                     .variables = (const char *const[]){NULL},
                     .log = answer};
    char *text = process_run(arena, &child) ? NULL : (char *)file_read(arena, answer).at;
    remove(answer);
    return text;
}

uint64_t tool_hash(uint64_t hash, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return hash_mix(hash_mix(hash, status.st_size), status.st_mtime);
}

const char *cache_folder(ErrorContext *errors, Span place) {
    Arena *arena = errors->arena;
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const char *own = base && *base == '/'   ? arena_format(arena, "%s/warploom", base)
                      : home && *home == '/' ? arena_format(arena, "%s/.cache/warploom", home)
                                             : "";
    /* nvcc works in the cache, and puts its paths into shell commands and lists with commas. */
    if (!strpbrk(own, ",$`\"\\") && folder_make(arena, own))
        return own;
    /* We run the programs that the cache holds, so a folder in a public place must be ours alone.
     */
    const char *spare =
        arena_format(arena, "%s/warploom-cache-%u", folder_for_temporaries(), getuid());
    struct stat status;
    mkdir(spare, S_IRWXU);
    if (lstat(spare, &status) != 0 || status.st_uid != getuid() ||
        (status.st_mode & (S_IFMT | S_IRWXG | S_IRWXO)) != S_IFDIR)
        error_raise_for_host(errors, place,
                             "there is no folder for compiled programs; set XDG_CACHE_HOME to one");
    return spare;
}

void cache_require_room(ErrorContext *errors, Span place, const char *cache) {
    char *path = arena_format(errors->arena, "%s/room-XXXXXX", cache);
    int file = mkstemp(path), problem = errno;
    if (file >= 0) {
        unlink(path);
        problem = disk_reserve(file, ROOM_BYTES);
        close(file);
    }
    if (problem)
        error_raise_for_host(errors, place, "cannot write %s in '%s': %s",
                             phrase_bytes(ROOM_BYTES).text, cache, strerror(problem));
}

static void drop_unused(Arena *arena, const char *cache) {
    Paths names = {0};
    folder_list_names(arena, cache, &names);
    EACH (const char *, name, names) {
        const char *path = arena_format(arena, "%s/%s", cache, *name);
        struct stat status;
        if (**name != '.' && lstat(path, &status) == 0 &&
            status.st_mtime < time(NULL) - UNUSED_SECONDS)
            folder_remove(path);
    }
}

void cache_run_job(ErrorContext *errors, Span place, const char *cache, const char **work,
                   void (*job)(ErrorContext *, void *), void *context) {
    *work = mkdtemp(arena_format(errors->arena, "%s/work-XXXXXX", cache));
    if (!*work)
        error_raise_for_host(errors, place, "cannot write in '%s': %s", cache, strerror(errno));
    bool is_done = error_try(errors->arena, errors->error, job, context);
    folder_remove(*work);
    if (!is_done)
        error_propagate(errors);
    drop_unused(errors->arena, cache);
}

bool cache_mark_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

Phrase cache_unique_tag(void) {
    return phrase("%d-%lld", (int)getpid(), (long long)time(NULL));
}
