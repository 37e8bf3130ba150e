#include "cuda/driver/callers.h"

#include "host/loaded_code.h"
#include "toolkit/host_lines.h"

enum { MAX_FRAMES = 64 };

static const SourceLocation *read_source_line(Arena *arena, HostLine place) {
    SourceLocation *source_line = NEW(arena, SourceLocation, 1);
    *source_line = (SourceLocation){.file = path_name(place.path), .line = place.line};
    const char *text = (const char *)file_read(arena, place.path).at;
    Span rest = text ? span_literal(text) : (Span){0};
    for (int line = 1; line <= place.line; line++)
        source_line->text = rest.at ? span_cut(&rest, "\n") : span_literal("");
    return source_line;
}

const SourceLocation *callers_find_line(Arena *arena) {
    void *frames[MAX_FRAMES];
    int count = cuda_context.session.folder ? loaded_code_backtrace(frames, MAX_FRAMES) : 0;
    const char *our_library = loaded_code_call_site(arena, &cuda_context).binary;
    for (int i = 0; i < count; i++) {
        HostCallSite call = loaded_code_call_site(arena, frames[i]);
        if (!call.binary || (our_library && strcmp(call.binary, our_library) == 0))
            continue;
        HostLine place =
            host_lines_find(arena, cuda_context.session.folder, call.binary, call.address);
        if (place.path)
            return read_source_line(arena, place);
    }
    return NULL;
}
