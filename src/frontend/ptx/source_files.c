#include "frontend/ptx/source_files.h"

#include "host/files.h"
#include "host/source.h"

#include <fnmatch.h>

/* Folders that hold only a library's headers, on any host. */
static const char *const LIBRARY_FOLDERS[] = {
    "/usr/include/*",
    "*/sysroot/usr/include/*",
    "*/include/c++/*",
    "*/lib*/gcc/*/include/*",
    "*/lib*/clang/*/include/*",
    "*/MSVC/*/include/*",
    "*/targets/*-linux/include/*",
    "*/NVIDIA GPU Computing Toolkit/*",
    "*-packages/nvidia/*/include/*",
    "*/include/cccl/*",
    "*/include/cub/*",
    "*/include/thrust/*",
    "*/include/cuda/std/*",
    "*/include/cuda/__*",
    "*/cub/cub/*",
    "*/thrust/thrust/*",
    NULL,
};

/* The CUDA toolkit's headers that hold device code. A user's file may have such a name too, so
 * these patterns count only for a file that does not exist on this host. */
static const char *const TOOLKIT_HEADERS[] = {
    "*/bin/../include/*",
    "/usr/local/cuda*/include/*",
    "*/include/crt/*",
    "*/include/cooperative_groups[./]*",
    "*/include/cuda/[!.]*[!hp]",
    "*/include/sm_[0-9][0-9]_*",
    "*/include/device_*functions.h*",
    "*/include/cuda_[bf][fp][0-9]*.h*",
    "*/include/cuda_awbarrier*",
    "*/include/cuda_pipeline*",
    "*/include/cuda_device_runtime_api.h",
    "*/include/cuComplex.h",
    "*/include/curand*.h",
    "*/include/surface_*.h",
    "*/include/texture_*.h",
    "*/include/vector_functions.h*",
    "*/include/vector_types.h",
    NULL,
};

static bool matches_any(const char *path, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, path, 0) != 0)
        patterns++;
    return *patterns;
}

static bool is_in_installed_toolkit(Arena *arena, const char *path) {
    for (const char *slash = path; (slash = strstr(slash, "include/")); slash++)
        if (!strstr(slash, "/../") &&
            path_real(arena, arena_format(arena, "%.*sinclude/crt/host_defines.h",
                                          (int)(slash - path), path)))
            return true;
    return false;
}

bool ptx_source_is_library(Arena *arena, const char *path) {
    return matches_any(path, LIBRARY_FOLDERS) ||
           (path_real(arena, path) ? is_in_installed_toolkit(arena, path)
                                   : matches_any(path, TOOLKIT_HEADERS));
}

typedef struct {
    Span path, text;
} SourceLookup;

static void read_source(ErrorContext *errors, void *context) {
    SourceLookup *lookup = context;
    lookup->text = span_of(source_read_leniently(errors, lookup->path));
}

/* The file's text, or an empty span if the file cannot be read. */
static Span text_at(Arena *arena, Span path) {
    SourceLookup lookup = {.path = path};
    Error ignored;
    error_try(arena, &ignored, read_source, &lookup);
    return lookup.text;
}

/* Only files named like C++ sources are read, so that a module cannot make Warploom print just
 * any file. */
static bool is_source_name(const char *path) {
    static const char *const endings[] = {".cu",  ".cuh", ".h",   ".hh",  ".hpp",
                                          ".hxx", ".c",   ".cc",  ".cpp", ".cxx",
                                          ".inc", ".inl", ".ipp", ".tpp", NULL};
    const char *ending = strrchr(path, '.');
    return ending && names_word_index(span_literal(ending), endings) >= 0;
}

static Span find_text(Arena *arena, Span path, const Paths *quotable) {
    if (quotable) {
        EACH (const char *, allowed, *quotable)
            if (file_is_same(*allowed, path.at))
                return text_at(arena, span_literal(*allowed));
        return (Span){0};
    }
    if (!is_source_name(path.at))
        return (Span){0};
    /* A source file usually travels with its PTX file, so the PTX's folder is tried first. PTX
     * that has just come out of a compiler has no folder, so there the full path is tried first. */
    Span beside = span_between(path, path_name(path.at), span_end(path));
    Span text = text_at(arena, path.source->is_embedded_ptx ? path : beside);
    return text.at ? text : text_at(arena, path.source->is_embedded_ptx ? beside : path);
}

static Span text_of_file(SourceTexts *texts, Span path) {
    int64_t index =
        names_intern(&texts->indices, texts->arena, path.at, path.length, texts->texts.count);
    if (index == texts->texts.count) {
        Span text = find_text(texts->arena, path, texts->quotable);
        *APPEND(texts->arena, texts->texts) = text;
    }
    return texts->texts.items[index];
}

void ptx_source_load_lines(SourceTexts *texts, Kernel *kernel, const Span *files) {
    const char *path = NULL;
    Span rest = {0};
    int lines_read = 0;
    EACH (SourceLocation, source_line, kernel->source_lines) {
        if (source_line->file != path) {
            path = source_line->file;
            while (files->at != path)
                files++;
            rest = text_of_file(texts, *files);
            lines_read = 0;
        }
        source_line->file = path_name(path);
        while (lines_read < source_line->line && rest.at) {
            const char *start = rest.at;
            Span text = span_cut(&rest, "\n");
            if (++lines_read == source_line->line) {
                source_line->indent = (int)(text.at - start);
                source_line->text = text;
            }
        }
    }
}
