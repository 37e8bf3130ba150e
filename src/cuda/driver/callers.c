#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr1 */
#include "cuda/driver/callers.h"

#include "toolkit/host_lines.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>

enum { MOST_FRAMES = 64 };

HostCall callers_locate(Arena *arena, const void *return_address) {
    Dl_info symbol;
    struct link_map *object = NULL;
    if (!dladdr1(return_address, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return (HostCall){0};
    char *path = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
    /* The byte before a return address belongs to the call. */
    HostCall call = {.binary = arena_format(arena, "%s", path ? path : symbol.dli_fname),
                     .address = address_of(return_address) - 1 - object->l_addr};
    free(path);
    return call;
}

static const SourceLocation *quote(Arena *arena, HostLine place) {
    SourceLocation *source_line = NEW(arena, SourceLocation, 1);
    *source_line = (SourceLocation){.file = path_name(place.path), .line = place.line};
    const char *text = (const char *)file_read(arena, place.path).at;
    Span rest = text ? span_literal(text) : (Span){0};
    for (int line = 1; line <= place.line; line++)
        source_line->text = rest.at ? span_cut(&rest, "\n") : span_literal("");
    return source_line;
}

const SourceLocation *callers_find_line(Arena *arena) {
    void *frames[MOST_FRAMES];
    int count = cuda_context.session.folder ? backtrace(frames, MOST_FRAMES) : 0;
    const char *own = callers_locate(arena, &cuda_context).binary;
    for (int i = 0; i < count; i++) {
        HostCall call = callers_locate(arena, frames[i]);
        if (!call.binary || (own && strcmp(call.binary, own) == 0))
            continue;
        HostLine place =
            host_lines_find(arena, cuda_context.session.folder, call.binary, call.address);
        if (place.path)
            return quote(arena, place);
    }
    return NULL;
}
