#include "cuda/session/source_types.h"

#include "debug/text_form.h"
#include "host/thread_team.h"
#include "toolkit/nvcc_flags.h"
#include "toolkit/second_build.h"

#include <signal.h>

#define SOURCE_FILE "source"
#define TYPES_FILE "types"

typedef struct {
    Arena *arena;
    Error *error;
    Compilation *compilation;
    void (*work)(ErrorContext *errors, void *build);
    const char *types;
    atomic_bool has_failed;
} Build;

static void build_program(ErrorContext *errors, void *context) {
    const Build *build = context;
    build->compilation->path = nvcc_compile(errors, build->compilation);
}

static void build_types(ErrorContext *errors, void *context) {
    Build *build = context;
    build->types = second_build_types(errors->arena, *build->compilation);
}

static void *run_build(void *context) {
    Build *build = context;
    build->has_failed = !error_try(build->arena, build->error, build->work, build);
    return NULL;
}

/* The second build is given up once the first has failed or has been stopped. */
static int signal_for_second(void *context) {
    Build *first = context;
    return first->has_failed ? SIGINT : 0;
}

const char *source_types_compile_program(ErrorContext *errors, Compilation *program, bool wanted) {
    Compilation again = *program;
    Error ignored;
    Build first = {.arena = errors->arena,
                   .error = errors->error,
                   .compilation = program,
                   .work = build_program},
          second = {.arena = arena_scratch(errors->arena),
                    .error = &ignored,
                    .compilation = &again,
                    .work = build_types};
    again.watcher = (SignalSource){signal_for_second, &first};
    wanted &= !nvcc_flags_read(errors->arena, program->flags).debugs_device;
    thread_team_run(run_build, (void *const[]){&first, &second}, wanted ? 2 : 1);
    if (first.has_failed)
        error_propagate(errors);
    return second.types;
}

void source_types_pass_on(Arena *arena, const Session *session, const char *source,
                          const char *types) {
    const char *path = path_real(arena, source);
    if (path)
        session_append(session, SOURCE_FILE, path, strlen(path));
    if (types)
        session_append(session, TYPES_FILE, types, strlen(types));
}

/* The first .cu file that the PTX names in a .file directive, or null. */
static const char *source_of(Arena *arena, Span ptx) {
    for (span_cut(&ptx, ".file"); ptx.at; span_cut(&ptx, ".file")) {
        Span rest = ptx, line = span_cut(&rest, "\n");
        span_cut(&line, "\"");
        const char *path = line.at ? path_unescape(arena, span_cut(&line, "\"")) : "";
        if (nvcc_is_source(path))
            return path;
    }
    return NULL;
}

/* A Makefile's flags are not known, so its files are compiled with the user's flags alone. Such
 * types are used only where the mangled names and the sizes are those of the first build. */
DebugSource source_types_find(ErrorContext *errors, const Session *session, const Span *texts,
                              int count) {
    Arena *arena = errors->arena;
    const char *types = (const char *)session_read(arena, session, TYPES_FILE).at,
               *known = (const char *)session_read(arena, session, SOURCE_FILE).at;
    if (types)
        return (DebugSource){.info = *types ? debug_text_read(errors, span_literal(types)) : NULL};
    Paths sources = {0};
    for (int i = 0; session->folder && i < (known ? 1 : count); i++) {
        const char *source = known ? known : source_of(arena, texts[i]);
        if (source)
            *APPEND(arena, sources) = source;
    }
    return second_build_on_demand(
        arena, (Compilation){.capability = session->control->native_capability}, sources);
}
