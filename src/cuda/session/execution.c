#include "cuda/session/execution.h"

#include "cuda/session/packed_gpu.h"
#include "cuda/session/runtime_folder.h"
#include "cuda/session/source_types.h"
#include "host/interrupts.h"
#include "host/source.h"
#include "host/this_process.h"
#include "scenario/gpu_keys.h"
#include "toolkit/nvcc.h"
#include "toolkit/nvcc_flags.h"

#include <errno.h>
#include <stdlib.h>

/* With a line table for the host's code we can name the line of a refused launch. A later -g from
 * the user overrides this flag. */
#define HOST_LINES_FLAGS "-Xcompiler=-g1"
#define PTXAS_SCRIPT "$WARPLOOM_RUNTIME/ptxas-with-lines"
/* These have the effect of -lineinfo, which nvcc and ptxas would complain of beside -G. */
#define DEVICE_LINES_FLAGS "-Xcicc=--generate-line-info --ptxas-prefix \"" PTXAS_SCRIPT "\""

typedef struct {
    Execution *execution;
    bool is_in_our_group; /* if so, the terminal's signals reach the child without our help */
} ChildWatch;

/* Returns the signal to pass on to the child, which is nvcc or the program, or 0. */
static int signal_for_child(void *context) {
    ChildWatch *watch = context;
    Execution *execution = watch->execution;
    Interrupt interrupt = interrupts_take();
    if (interrupt.signal) {
        execution->signal = interrupt.signal;
    } else if (!progress_report(execution->progress, 0, NO_CYCLE)) {
        interrupt.signal = SIGINT;
        execution->is_cancelled = true;
    }
    if (interrupt.is_from_terminal && watch->is_in_our_group)
        return 0;
    /* A shell between us and the program would not pass the signal on. */
    if (interrupt.signal && execution->session.control)
        execution->session.control->is_stopped = true;
    return interrupt.signal;
}

/* Moves the keys of [kernel] that apply to every launch into the session's settings, and returns
 * the assignments that describe the GPU. Sets `only_preset` if that is an unchanged bundled preset.
 */
static Assignments split_assignments(ErrorContext *errors, Execution *execution,
                                     Span *only_preset) {
    LIST(const char *) gpu_assignments = {0};
    *APPEND(errors->arena, gpu_assignments) = "gpu.preset=" DEFAULT_PRESET;
    *only_preset = span_literal(DEFAULT_PRESET);
    bool changes_preset = false;
    for (int i = 0; i < execution->assignments.count; i++) {
        const char *text = execution->assignments.items[i];
        Setting setting =
            setting_parse_assignment(errors, span_from_option(errors->arena, "--set", text));
        KeyKind kind = setting.key ? setting.key->kind : KEY_KINDS;
        if (kind == KEY_MAX_INSTRUCTIONS || kind == KEY_REGISTERS) {
            *(kind == KEY_REGISTERS ? &execution->settings.registers
                                    : &execution->settings.max_instructions) =
                expr_in_range(errors, setting.value, &(Names){0}, setting.key->name, 1,
                              kind == KEY_REGISTERS ? 1 << 20 : INT64_MAX);
            continue;
        }
        if (kind == KEY_MACHINE_CODE) {
            execution->settings.times_ptx = !setting_is_yes(errors, &setting);
            continue;
        }
        if (!section_describes_gpu(setting.section))
            error_raise(
                errors, setting.name,
                "a program makes its own launches, so only the GPU's keys, kernel.registers, "
                "kernel.machine_code and kernel.max_instructions can be set");
        *APPEND(errors->arena, gpu_assignments) = text;
        changes_preset |= kind != KEY_PRESET;
        *only_preset = kind == KEY_PRESET ? setting.value : *only_preset;
    }
    if (changes_preset || !source_find(errors, *only_preset, BUNDLED_GPU)->bundled)
        *only_preset = (Span){0};
    return (Assignments){.items = gpu_assignments.items, .count = gpu_assignments.count};
}

/* Builds the GPU, and returns it as the INI text for saved launches. */
static const char *build_gpu(ErrorContext *errors, Execution *execution, GpuConfig *gpu) {
    Span preset;
    if (!gpu_config_from_settings(
            errors->arena, NULL, split_assignments(errors, execution, &preset), gpu, errors->error))
        error_propagate(errors);
    if (preset.length)
        return arena_format(errors->arena, "[gpu]\npreset = %.*s\n", preset.length, preset.at);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        error_raise_no_memory(errors);
    gpu_keys_print(out, gpu);
    fclose(out);
    const char *kept = arena_string(errors->arena, text, size);
    free(text);
    return kept;
}

typedef struct {
    Compilation compilation;
    bool wants_types;
    const char *types; /* or null */
} ProgramBuild;

static void compile(ErrorContext *errors, void *context) {
    ProgramBuild *build = context;
    build->types = source_types_compile_program(errors, &build->compilation, build->wants_types);
}

static const char *runtime_variable(ErrorContext *errors) {
    return arena_format(errors->arena, "WARPLOOM_RUNTIME=%s", runtime_folder(errors));
}

static ProgramBuild compile_program(ErrorContext *errors, Execution *execution, int capability) {
    const char *flags = execution->assignments.nvcc_flags;
    Compilation compilation = {
        .path = execution->command[0],
        .flags = arena_format(errors->arena,
                              HOST_LINES_FLAGS " --ptxas-prefix '\"" PTXAS_SCRIPT "\"' %s",
                              flags ? flags : ""),
        .variable = runtime_variable(errors),
        .capability = capability,
        .is_program = true,
        .watcher = {signal_for_child, &(ChildWatch){.execution = execution}}};
    ProgramBuild build = {.compilation = compilation,
                          .wants_types = *execution->settings.saving.folder != '\0'};
    bool is_compiled = error_try(errors->arena, errors->error, compile, &build);
    for (Span rest = span_literal(build.compilation.log ? build.compilation.log : "");
         execution->has_terminal && rest.length;) {
        const char *start = rest.at;
        Span line = span_cut(&rest, "\n");
        text_print(stderr, line.length ? span_string(errors->arena,
                                                     span_between(line, start, span_end(line)))
                                       : "");
        fputc('\n', stderr);
    }
    if (!is_compiled)
        error_propagate(errors);
    return build;
}

static const char *variable_or_empty(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static const char *const *make_environment(ErrorContext *errors, const Execution *execution) {
    Arena *arena = errors->arena;
    const char *runtime = runtime_folder(errors), *path = variable_or_empty("LD_LIBRARY_PATH"),
               *user_flags = execution->assignments.nvcc_flags;
    const char *const variables[] = {
        arena_format(arena, SESSION_VARIABLE "=%s", execution->session.folder),
        runtime_variable(errors),
        arena_format(arena, "LD_LIBRARY_PATH=%s%s%s", runtime, *path ? ":" : "", path),
        arena_format(arena, "NVCC_PREPEND_FLAGS=" HOST_LINES_FLAGS " %s",
                     variable_or_empty("NVCC_PREPEND_FLAGS")),
        arena_format(arena, "NVCC_APPEND_FLAGS=%s %s " LINKING_FLAGS " " DEVICE_LINES_FLAGS,
                     variable_or_empty("NVCC_APPEND_FLAGS"), user_flags ? user_flags : ""),
        NULL};
    return memcpy((void *)NEW(arena, const char *, COUNT(variables)), (const void *)variables,
                  sizeof variables);
}

static TargetChooser target_chooser(Arena *arena, const Execution *execution) {
    NvccFlags flags = nvcc_flags_read(arena, execution->assignments.nvcc_flags);
    if (flags.names_target)
        return flags.native_at < 0 ? TARGET_BY_USER : TARGET_BY_WARPLOOM;
    return nvcc_is_source(execution->command[0]) ? TARGET_BY_WARPLOOM : TARGET_BY_BUILD;
}

static void run(ErrorContext *errors, void *context) {
    Execution *execution = context;
    GpuConfig gpu;
    const char *gpu_section = build_gpu(errors, execution, &gpu), *name = execution->command[0];
    int capability = gpu_capability(&gpu) ? gpu_capability(&gpu) : DEFAULT_CAPABILITY;
    /* Compilers look here last, so our cuBLAS and cuRAND serve only a toolkit that has none. */
    this_process_append_folder("LIBRARY_PATH", runtime_folder(errors));
    this_process_append_folder("C_INCLUDE_PATH", runtime_folder(errors));
    this_process_append_folder("CPLUS_INCLUDE_PATH", runtime_folder(errors));
    ProgramBuild build = nvcc_is_source(name) ? compile_program(errors, execution, capability)
                                              : (ProgramBuild){.compilation.path = name};
    Compilation program = build.compilation;
    execution->gpu = gpu.name;
    session_create(errors, &execution->session, &execution->settings, &gpu, gpu_section);
    execution->session.control->native_capability = capability;
    execution->session.control->target_chooser = target_chooser(errors->arena, execution);
    if (program.log)
        session_keep_compiler_log(errors, &execution->session, program.log);
    if (nvcc_is_source(name))
        source_types_pass_on(errors->arena, &execution->session, name, build.types);
    char *saving = execution->session.control->settings.saving.folder;
    if (strcmp(saving, ".") == 0)
        snprintf(saving, PATH_MAX, "%s", execution->session.folder);
    ChildWatch watch = {.execution = execution, .is_in_our_group = execution->has_terminal};
    Process child = {.file = program.path,
                     .arguments = execution->command,
                     .variables = make_environment(errors, execution),
                     .log = execution->has_terminal ? NULL
                                                    : arena_format(errors->arena, "%s/output",
                                                                   execution->session.folder),
                     .watcher = {signal_for_child, &watch}};
    fflush(NULL);
    execution->status = process_run(errors->arena, &child);
    if (execution->status < 0)
        error_raise(errors, (Span){0}, "cannot run '%s': %s%s", name, strerror(errno),
                    errno == ENOENT && this_process_may_execute(name)
                        ? phrase("; for the file here, write ./%s", name).text
                        : "");
    Bytes output = child.log ? file_read(errors->arena, child.log) : (Bytes){0};
    execution->output = output.at ? (const char *)output.at : "";
}

void execution_run(ErrorContext *errors, Execution *execution) {
    interrupts_catch();
    bool has_run = error_try(errors->arena, errors->error, run, execution);
    interrupts_release();
    int late_signal = interrupts_take().signal;
    execution->signal = late_signal ? late_signal : execution->signal;
    if (!has_run)
        error_propagate(errors);
}
