#include "scenario/code_file.h"

#include "host/source.h"

CodeFile code_file_read(Loader *loader, Span path, Compilation compilation) {
    const char *full = path_resolve(loader->arena, path);
    if (!is_cuda_source(full)) {
        const Source *source = source_read(loader, path);
        return (CodeFile){source, span_of(source), {0}};
    }
    Source *source = NEW(loader->arena, Source, 1);
    *source = (Source){full, "", .is_file = true};
    compilation.place = path.source && !compilation.is_submission ? path : (Span){.source = source};
    compilation.path = full;
    if (!compilation.capability)
        compilation.capability = USUAL_CAPABILITY;
    Bytes fatbin = file_read(loader->arena, nvcc_compile(loader, &compilation));
    Images images = fatbin_read(loader, fatbin, compilation.capability,
                                arena_string(loader->arena, full, path_name(full) - full));
    if (!images.ptx)
        fail_for_host(loader, compilation.place, "with these flags nvcc keeps no PTX of '%s'",
                      full);
    /* nvcc knew the file by a name of ours. */
    Source *ptx = NEW(loader->arena, Source, 1);
    *ptx = *images.ptx;
    ptx->name = formatted(loader->arena, "%s (PTX)", full);
    return (CodeFile){source, span_of(ptx), images.cubin};
}
