#include "scenario/submission.h"

#include "host/file_facts.h"
#include "host/source.h"
#include "host/tool_cache.h"
#include "scenario/code_file.h"
#include "scenario/machine_code.h"
#include "toolkit/manifest.h"

/* A task must also name the files that its headers include, or every submission that uses such a
 * header would be refused. */
static void require_all_named(ErrorContext *errors, Span place, const TaskHeaders *headers) {
    Arena *arena = errors->arena;
    EACH (const char *, header, headers->files) {
        Paths names = manifest_included_names(arena, *header);
        EACH (const char *, name, names) {
            const char *path = arena_format(arena, "%s/%s", path_folder(arena, *header), *name);
            if (file_read(arena, path).at && !file_is_among(path, &headers->files))
                error_raise(errors, place, "'%s' includes '%s', so 'headers' must name that too",
                            *header, *name);
        }
    }
}

TaskHeaders submission_headers(ErrorContext *errors, const Setting *setting, InputFiles *inputs) {
    Arena *arena = errors->arena;
    TaskHeaders headers = {0};
    if (!setting || !setting->value.length)
        return headers;
    for (Span rest = setting->value; rest.at;) {
        Span path = span_cut(&rest, ",");
        if (!path.length)
            error_raise(errors, setting->value, "'headers' takes files, with commas between");
        Source *source = source_read_leniently(errors, path);
        *APPEND(arena, *inputs) = source;
        *APPEND(arena, headers.files) = source->name;
        *APPEND(arena, headers.folders) = path_folder(arena, source->name);
    }
    const Source *task = setting->value.source;
    *APPEND(arena, headers.folders) = path_folder(arena, task->is_file ? task->name : "");
    require_all_named(errors, setting->value, &headers);
    return headers;
}

/* Whether the path goes through a symbolic link. A link that the task's path goes through too is
 * the lecturer's, and does not count. */
static bool passes_link(Arena *arena, const char *path, const char *task) {
    for (size_t end = 1; path[end - 1]; end++)
        if ((path[end] == '/' || !path[end]) && strncmp(path, task, end + 1) != 0 &&
            path_is_link(arena_string(arena, path, end)))
            return true;
    return false;
}

void submission_refuse_link(ErrorContext *errors, const Scenario *task, const Setting *starter,
                            const char *path) {
    const char *real = path_real(errors->arena, path), *ending = strrchr(path_name(path), '.');
    if (!real || !passes_link(errors->arena, path, task->document->source->name))
        return;
    Span place = {.source = &(Source){.name = path}};
    if (scenario_reads(task, path) ||
        (starter && file_is_same(path, path_resolve(errors->arena, starter->value))))
        error_raise(errors, place, "it is a link to one of the task's own files");
    if (ending && !path_has_ending(real, ending))
        error_raise(errors, place, "it is a link to a file of another kind");
}

const Paths *submission_quotable(Arena *arena, const char *path, const TaskHeaders *headers) {
    Paths *paths = NEW(arena, Paths, 1);
    *APPEND(arena, *paths) = path;
    EACH (const char *, header, headers->files)
        *APPEND(arena, *paths) = *header;
    return paths;
}

typedef struct {
    const TaskKernel *wanted;
    const EntryHints *hints;
    Span entry;
} StarterLookup;

static void read_starter(ErrorContext *errors, void *context) {
    StarterLookup *lookup = context;
    Compilation compilation = lookup->wanted->compilation;
    compilation.is_submission = false;
    Span text = code_file_read(errors, lookup->wanted->starter->value, compilation).text;
    const PtxModule *module = ptx_module_parse(
        errors, &(PtxModuleText){.text = text, .line = 1, .place = text, .constants = &(Names){0}});
    lookup->entry = ptx_module_likeliest_entry(module, lookup->hints);
}

/* The starter is the file that students begin with. It need not compile, and its errors are not the
 * student's. */
static Span starter_entry(ErrorContext *errors, const TaskKernel *wanted, const EntryHints *hints) {
    StarterLookup lookup = {.wanted = wanted, .hints = hints};
    if (wanted->starter && !error_try(errors->arena, errors->error, read_starter, &lookup) &&
        errors->error->is_of_host)
        error_propagate(errors);
    return lookup.entry;
}

Span submission_entry(ErrorContext *errors, const Scenario *task, const PtxModule *module,
                      const TaskKernel *wanted) {
    EntryHints hints = {.entry = wanted->entry,
                        .like = task->model ? task->model->launch.kernel->entry : (Span){0}};
    for (Span rest = wanted->args; rest.length; span_cut(&rest, ","))
        hints.parameter_count++;
    Span entry = ptx_module_likeliest_entry(module, &hints);
    if (!entry.length && !hints.like.length) {
        hints.like = starter_entry(errors, wanted, &hints);
        entry = ptx_module_likeliest_entry(module, &hints);
    }
    if (entry.length || wanted->entry.length)
        return entry.length ? entry : wanted->entry;
    Span place = {.source = &(Source){.name = wanted->place.at}};
    if (hints.like.length)
        error_raise(errors, place, "it needs one kernel called '%s', with %s",
                    demangle_plain(hints.like).text,
                    phrase_count(hints.parameter_count, "parameter").text);
    error_raise(errors, place, "it needs just one kernel with %s",
                phrase_count(hints.parameter_count, "parameter").text);
}

void submission_require_assembler(ErrorContext *errors, Span place, const GpuConfig *gpu) {
    cache_require_room(errors, place, cache_folder(errors, place));
    /* The comment in this PTX is new each time, so that the tools run and the cache does not
     * answer. */
    Span text = span_literal(arena_format(errors->arena,
                                          ".version 7.0\n.target sm_70\n.address_size 64\n"
                                          ".visible .entry kernel() { ret; } // %s\n",
                                          cache_unique_tag().text));
    Phrase obstacle = assembler_gpu_obstacle(gpu, false);
    if (*obstacle.text)
        error_raise(errors, place, "%s", obstacle.text);
    assembler_list_ptx(
        errors,
        &(Assembly){.place = place, .texts = &text, .count = 1, .chip = gpu_capability(gpu)});
}
