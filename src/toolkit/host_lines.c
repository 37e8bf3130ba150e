#include "toolkit/host_lines.h"

#include "frontend/ptx/source_files.h"
#include "host/files.h"
#include "host/process.h"
#include "host/tool_cache.h"

#include <inttypes.h>
#include <stdlib.h>

HostLine host_lines_find(Arena *arena, const char *folder, const char *binary, uint64_t address) {
    const char *answer = arena_format(arena, "%s/addr2line-%s", folder, cache_unique_tag().text),
               *const command[] = {
                   "addr2line", "--inlines", "-e", binary, arena_format(arena, "%" PRIx64, address),
                   NULL};
    Process child = {.file = *command,
                     .arguments = command,
                     .variables = (const char *const[]){NULL},
                     .log = answer};
    char *rest = process_run(arena, &child) ? NULL : (char *)file_read(arena, answer).at;
    remove(answer);
    while (rest) {
        char *path = strsep(&rest, "\n"), *colon = strrchr(path, ':');
        int line = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
        if (line <= 0)
            continue;
        *colon = '\0';
        /* nvcc writes the stubs of the kernels into files of its own. */
        if (!ptx_source_is_library(arena, path) && !text_ends_with(path, ".stub.c"))
            return (HostLine){.path = path, .line = line};
    }
    return (HostLine){0};
}
