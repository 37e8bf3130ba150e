#include "scenario/code_file.h"

#include "base/bits.h"
#include "host/source.h"
#include "toolkit/second_build.h"

/* Browsers and editors add .txt, and students save as .cpp. Such a file would be read as PTX. */
static void refuse_misnamed_cuda(ErrorContext *errors, const Source *source) {
    static const char *const endings[] = {".cu.txt", ".cuh", ".cpp", ".cc", ".c", ".h"};
    const char *mark = strstr(source->text, "__global__");
    for (size_t i = 0; mark && i < COUNT(endings); i++)
        if (text_ends_with(source->name, endings[i]))
            error_raise(errors, (Span){.source = source, .at = mark},
                        "this is CUDA source, so the file's name must end in .cu");
}

CodeFile code_file_read(ErrorContext *errors, Span path, Compilation compilation) {
    const char *full = path_resolve(errors->arena, path);
    if (!nvcc_is_source(full)) {
        const Source *source = source_read(errors, path);
        refuse_misnamed_cuda(errors, source);
        return (CodeFile){.source = source, .text = span_of(source)};
    }
    Source *source = NEW(errors->arena, Source, 1);
    *source = (Source){.name = full, .text = "", .is_file = true};
    compilation.place = path.source && !compilation.is_submission ? path : (Span){.source = source};
    compilation.path = full;
    if (!compilation.capability)
        compilation.capability = DEFAULT_CAPABILITY;
    Bytes fatbin = file_read(errors->arena, nvcc_compile(errors, &compilation));
    FatbinContents images = fatbin_read(errors, fatbin, compilation.capability,
                                        arena_string(errors->arena, full, path_name(full) - full));
    if (!images.ptx)
        error_raise_for_host(errors, compilation.place,
                             "with these flags nvcc keeps no PTX of '%s'", full);
    /* nvcc compiled a copy under another name, so the PTX is named after the user's file here. */
    images.ptx->name = arena_format(errors->arena, "%s (PTX)", full);
    Paths sources = {0};
    if (!compilation.is_submission)
        *APPEND(errors->arena, sources) = full;
    return (CodeFile){.source = source,
                      .text = span_of(images.ptx),
                      .debug = second_build_on_demand(errors->arena, compilation, sources),
                      .cubin = images.cubin,
                      .compiler_log = compilation.log};
}
