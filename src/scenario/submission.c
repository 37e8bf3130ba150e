#include "scenario/submission.h"

#include "host/source.h"
#include "scenario/code_file.h"
#include "scenario/machine_code.h"
#include "toolkit/manifest.h"
#include "toolkit/tools.h"

#include <time.h>
#include <unistd.h>

static bool is_among(const char *path, const Paths *paths) {
    EACH (const char *, other, *paths)
        if (same_file(path, *other))
            return true;
    return false;
}

/* Otherwise every submission that uses the header would be refused. */
static void require_all_named(Loader *loader, Span place, const TaskHeaders *headers) {
    Arena *arena = loader->arena;
    EACH (const char *, header, headers->files) {
        Paths names = included_names(arena, *header);
        EACH (const char *, name, names) {
            const char *path = formatted(arena, "%s/%s", path_folder(arena, *header), *name);
            if (file_read(arena, path).at && !is_among(path, &headers->files))
                fail(loader, place, "'%s' includes '%s', so 'headers' must name that too", *header,
                     *name);
        }
    }
}

TaskHeaders submission_headers(Loader *loader, const Setting *setting, Inputs *inputs) {
    Arena *arena = loader->arena;
    TaskHeaders headers = {0};
    if (!setting || !setting->value.length)
        return headers;
    for (Span rest = setting->value; rest.at;) {
        Span path = span_cut(&rest, ",");
        if (!path.length)
            fail(loader, setting->value, "'headers' takes files, with commas between");
        Source *source = source_read_leniently(loader, path);
        *APPEND(arena, *inputs) = source;
        *APPEND(arena, headers.files) = source->name;
        *APPEND(arena, headers.folders) = path_folder(arena, source->name);
    }
    const Source *task = setting->value.source;
    *APPEND(arena, headers.folders) = path_folder(arena, task->is_file ? task->name : "");
    require_all_named(loader, setting->value, &headers);
    return headers;
}

/* A link on the way to the task itself is the lecturer's own. */
static bool passes_link(Arena *arena, const char *path, const char *task) {
    for (size_t end = 1; path[end - 1]; end++)
        if ((path[end] == '/' || !path[end]) && strncmp(path, task, end + 1) != 0 &&
            path_is_link(arena_string(arena, path, end)))
            return true;
    return false;
}

void submission_refuse_link(Loader *loader, const Scenario *task, const Setting *starter,
                            const char *path) {
    const char *real = path_real(loader->arena, path), *ending = strrchr(path_name(path), '.');
    if (!real || !passes_link(loader->arena, path, task->document->source->name))
        return;
    Span place = {.source = &(Source){.name = path}};
    if (scenario_reads(task, path) ||
        (starter && same_file(path, path_resolve(loader->arena, starter->value))))
        fail(loader, place, "it is a link to one of the task's own files");
    if (ending && !path_has_ending(real, ending))
        fail(loader, place, "it is a link to a file of another kind");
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
    const EntryWish *wish;
    Span entry;
} StarterLookup;

static void read_starter(Loader *loader, void *context) {
    StarterLookup *lookup = context;
    Compilation compilation = lookup->wanted->compilation;
    compilation.is_submission = false;
    Span text = code_file_read(loader, lookup->wanted->starter->value, compilation).text;
    const Module *module = module_parse(
        loader, &(ModuleText){.text = text, .line = 1, .place = text, .constants = &(Names){0}});
    lookup->entry = module_likeliest_entry(module, lookup->wish);
}

/* A starter is allowed not to compile, and its errors are not the student's. */
static Span starter_entry(Loader *loader, const TaskKernel *wanted, const EntryWish *wish) {
    StarterLookup lookup = {.wanted = wanted, .wish = wish};
    if (wanted->starter && !attempt(loader->arena, loader->error, read_starter, &lookup) &&
        loader->error->is_of_host)
        give_up(loader);
    return lookup.entry;
}

Span submission_entry(Loader *loader, const Scenario *task, const Module *module,
                      const TaskKernel *wanted) {
    EntryWish wish = {.entry = wanted->entry,
                      .like = task->model ? task->model->launch.kernel->entry : (Span){0}};
    for (Span rest = wanted->args; rest.length; span_cut(&rest, ","))
        wish.parameter_count++;
    Span entry = module_likeliest_entry(module, &wish);
    if (!entry.length && !wish.like.length) {
        wish.like = starter_entry(loader, wanted, &wish);
        entry = module_likeliest_entry(module, &wish);
    }
    if (entry.length || wanted->entry.length)
        return entry.length ? entry : wanted->entry;
    Span place = {.source = &(Source){.name = wanted->place.at}};
    if (wish.like.length)
        fail(loader, place, "it needs one kernel called '%s', with %s", plain_name(wish.like).text,
             counted(wish.parameter_count, "parameter").text);
    fail(loader, place, "it needs just one kernel with %s",
         counted(wish.parameter_count, "parameter").text);
}

void submission_require_assembler(Loader *loader, Span place, const Machine *machine) {
    cache_require_room(loader, place, cache_folder(loader, place));
    /* The comment keeps the cache from answering in the tools' place. */
    Span text = span_literal(formatted(loader->arena,
                                       ".version 7.0\n.target sm_70\n.address_size 64\n"
                                       ".visible .entry kernel() { ret; } // %d %lld\n",
                                       getpid(), (long long)time(NULL)));
    Phrase obstacle = machine_code_obstacle(machine, false);
    if (*obstacle.text)
        fail(loader, place, "%s", obstacle.text);
    assemble(loader,
             &(Assembly){
                 .place = place, .texts = &text, .count = 1, .chip = machine_capability(machine)});
}
