#include "toolkit/second_build.h"

#include "debug/text_form.h"
#include "frontend/ptx/debug_sections.h"
#include "host/tool_cache.h"
#include "toolkit/fatbin.h"
#include "toolkit/nvcc_flags.h"

#include <pthread.h>

typedef struct {
    Compilation compilation;
    const char *types;
} SecondBuild;

typedef struct {
    Arena *arena; /* its own, since any thread may ask */
    Compilation first;
    Paths sources;
    pthread_mutex_t lock;
    bool is_built;
    const DebugInfo *info;
} DeferredBuild;

/* The text lies in the cache beside the fat binary, and enters it by renaming. */
static void keep_in_cache(Arena *arena, const char *path, const char *types) {
    const char *draft = arena_format(arena, "%s-%s-%p", path, cache_unique_tag().text, types);
    FILE *file = fopen(draft, "we");
    if (!file)
        return;
    fputs(types, file);
    if (!file_close(file) || rename(draft, path) != 0)
        remove(draft);
}

static void build(ErrorContext *errors, void *context) {
    SecondBuild *job = context;
    Arena *arena = errors->arena;
    const char *result = nvcc_compile(errors, &job->compilation);
    Bytes fatbin = file_read(arena, result);
    const char *path = arena_format(arena, "%s-%016llx.types", result,
                                    (unsigned long long)bytes_hash(0, fatbin.at, fatbin.size));
    const char *types = cache_mark_used(path) ? (const char *)file_read(arena, path).at : NULL;
    if (!types) {
        const Source *ptx = fatbin_read(errors, fatbin, job->compilation.capability, "").ptx;
        types = ptx ? ptx_debug_text(errors, span_of(ptx), DEBUG_TYPES_ONLY) : "";
        keep_in_cache(arena, path, types);
    }
    debug_text_read(errors, span_literal(types));
    job->types = types;
}

const char *second_build_types(Arena *arena, Compilation first) {
    Arena scratch = {0};
    Error ignored;
    SecondBuild job = {.compilation = first, .types = ""};
    job.compilation.flags =
        arena_format(arena, "%s -w", nvcc_flags_for_debugging(arena, first.flags));
    job.compilation.is_program = false;
    error_try(&scratch, &ignored, build, &job);
    const char *types = arena_string(arena, job.types, strlen(job.types));
    arena_free(&scratch);
    return types;
}

static void build_all(ErrorContext *errors, void *context) {
    DeferredBuild *deferred = context;
    const char *text = "";
    EACH (const char *, source, deferred->sources) {
        deferred->first.path = *source;
        text = arena_format(errors->arena, "%s%s", text,
                            second_build_types(errors->arena, deferred->first));
    }
    if (*text)
        deferred->info = debug_text_read(errors, span_literal(text));
}

static const DebugInfo *build_once(void *context) {
    DeferredBuild *deferred = context;
    Error ignored;
    pthread_mutex_lock(&deferred->lock);
    if (!deferred->is_built)
        error_try(deferred->arena, &ignored, build_all, deferred);
    deferred->is_built = true;
    pthread_mutex_unlock(&deferred->lock);
    return deferred->info;
}

DebugSource second_build_on_demand(Arena *arena, Compilation first, Paths sources) {
    DeferredBuild *deferred = NEW(arena, DeferredBuild, 1);
    *deferred = (DeferredBuild){.arena = arena_scratch(arena),
                                .first = first,
                                .sources = sources,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    return (DebugSource){.load = build_once, .context = deferred};
}
