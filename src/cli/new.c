#include "cli/new.h"

#include "cuda/session/packed_gpu.h"
#include "frontend/ptx/module.h"
#include "host/allocation.h"
#include "isa/features.h"
#include "scenario/code_file.h"
#include "scenario/machine_code.h"

#include <stdlib.h>

static bool takes_array(const Parameter *parameter) {
    return parameter->is_pointer || parameter->is_address || parameter->is_texture;
}

/* PTX keeps no names of parameters, so without the CUDA source they are named after their
 * positions. In a scenario `i` is the index of an element, so a parameter `i` becomes `i_`. */
static Phrase parameter_name(const Parameter *parameter, int index) {
    Span label = parameter->label;
    if (label.length && label.length <= MAX_NAME_BYTES && parameter->name.source->is_embedded_ptx)
        return phrase("%.*s%s", label.length, label.at, span_equals(label, "i") ? "_" : "");
    return phrase("%s%d",
                  takes_array(parameter)    ? "array"
                  : parameter->is_aggregate ? "struct"
                                            : "arg",
                  index + 1);
}

static bool takes_size(const Parameter *parameter) {
    return !takes_array(parameter) && !parameter->is_aggregate && !is_float(parameter->type) &&
           parameter->bytes >= 4;
}

/* The name of the scenario's size. It is the kernel's own `n` if that is an integer, and otherwise
 * a name that no parameter has. */
static Phrase size_name(const Kernel *kernel) {
    Phrase size = {"n"};
    for (int i = 0, tries = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        if (!takes_size(parameter) && strcmp(parameter_name(parameter, i).text, size.text) == 0) {
            size = phrase("size%.0d", tries++);
            i = -1;
        }
    }
    return size;
}

static bool reads_special(const Kernel *kernel, SpecialRegister first, SpecialRegister second) {
    EACH (const Instruction, at, kernel->code)
        EACH (const Operand, read, at->sources)
            if (read->kind == OPERAND_SPECIAL &&
                (read->index == (int)first || read->index == (int)second))
                return true;
    return false;
}

static void print_array(const Parameter *parameter, int index, const char *size, bool is_grid) {
    Type type = parameter->element ? element_type(parameter->element) : F32;
    if (TYPE_INFO[type].kind == 'b')
        type = (Type)(type - B8 + U8);
    printf("\n[array.%s]\n", parameter_name(parameter, index).text);
    if (parameter->is_aggregate)
        printf("; The bytes of a structure that is passed by value.\ntype = u8\nlength = %ld\n",
               (long)parameter->bytes);
    else
        printf("type = %s\nlength = %s * %s\nfill = i %% 10\n", type_name(type),
               is_grid ? size : "4", size);
    if (parameter->is_texture)
        printf("width = %s\ntexture = point, clamp\n", size);
}

static void print_kernel(const Kernel *kernel, const char *path, const char *size, bool is_grid) {
    int64_t threads = kernel->most_threads ? MIN(kernel->most_threads, 256) : 256;
    fputs("\n[kernel]\n; The path is relative to this file.\nfile = ", stdout);
    fputs(strchr(" ;#", *path) ? "./" : "", stdout);
    text_print(stdout, path);
    printf("\nentry = %.*s\n", kernel->entry.length, kernel->entry.at);
    if (is_grid)
        printf("threads = 16, %ld\nblocks = %s / 16, %s / %ld\n", (long)MAX(threads / 16, 1), size,
               size, (long)MAX(threads / 16, 1));
    else
        printf("threads = %ld\nblocks = %s / %ld\n", (long)threads, size, (long)threads);
    for (int i = 0; i < kernel->parameters.count; i++)
        printf("%s%s", i ? ", " : "args = ", parameter_name(&kernel->parameters.items[i], i).text);
    if (kernel->parameters.count)
        putchar('\n');
    if (kernel->dynamic_alignment)
        printf("shared_bytes = %ld * 8\n", (long)threads);
    if (!nvcc_is_source(path))
        puts("; 'nvcc -Xptxas -v -c' prints the registers of a thread, which may limit "
             "occupancy.\n; registers = 32");
}

static const char *chosen_preset(ErrorContext *errors, const Options *options) {
    const char *preset = NULL;
    EACH (const char *, text, options->given[OPTION_SET]) {
        Setting setting =
            setting_parse_assignment(errors, span_from_option(errors->arena, "--set", *text));
        if (!setting.key || setting.key->kind != KEY_PRESET)
            error_raise(errors, setting.name,
                        "'new' takes only --gpu; edit the scenario that it prints");
        preset = setting.value.at;
    }
    return preset;
}

/* In a scenario, " ;" starts a comment, and a value is one line of UTF-8. */
static void refuse_unwritable_path(ErrorContext *errors, const char *path) {
    char *printed = allocation_clean_text(path);
    bool is_changed = strcmp(printed, path) != 0;
    free(printed);
    if (is_changed || strstr(path, " ;"))
        error_raise(errors, (Span){.source = &(Source){.name = path}},
                    "a scenario cannot hold this file's name; rename the file");
}

typedef struct {
    const char *preset;
    GpuConfig gpu;
    Span text; /* the PTX */
    const Kernel *kernel;
} NewKernel;

static NewKernel read_kernel(ErrorContext *errors, const Options *options, const char *preset) {
    const char *entry = option(options, OPTION_ENTRY),
               *assignment = arena_format(errors->arena, "gpu.preset=%s", preset);
    NewKernel read = {.preset = preset};
    if (!gpu_config_from_settings(errors->arena, NULL,
                                  (Assignments){.items = &assignment, .count = 1}, &read.gpu,
                                  errors->error))
        error_propagate(errors);
    Span text = read.text = code_file_read(errors, span_literal(options->operands.items[0]),
                                           (Compilation){.flags = option(options, OPTION_NVCC),
                                                         .capability = gpu_capability(&read.gpu)})
                                .text;
    const PtxModule *module = ptx_module_parse(
        errors, &(PtxModuleText){.text = text, .line = 1, .place = text, .constants = &(Names){0}});
    if (ptx_module_is_short_form(module))
        error_raise(errors, text, "this is not a PTX module: it has no .entry");
    read.kernel = ptx_module_kernel(
        errors, module, entry ? span_from_option(errors->arena, "--entry", entry) : (Span){0});
    return read;
}

static void try_machine_code(ErrorContext *errors, void *context) {
    const NewKernel *read = context;
    Setting setting = setting_parse_assignment(errors, span_literal("kernel.machine_code=yes"));
    machine_code_choose(errors, &setting, &read->gpu, read->kernel, &read->text, 1,
                        &(InputFiles){0});
}

/* `exec` times machine code wherever the GPU, the toolkit and the kernel allow it. A scenario for a
 * file of PTX is meant to need no toolkit. */
static bool has_machine_code(ErrorContext *errors, const NewKernel *read, const char *path) {
    Error obstacle;
    return nvcc_is_source(path) &&
           error_try(errors->arena, &obstacle, try_machine_code, (void *)read);
}

static void print_scenario(ErrorContext *errors, void *context) {
    const Options *options = context;
    const char *path = options->operands.items[0], *chosen = chosen_preset(errors, options);
    refuse_unwritable_path(errors, path);
    NewKernel read = read_kernel(errors, options, chosen ? chosen : DEFAULT_PRESET);
    bool needs_later_gpu = false;
    EACH (const Instruction, instruction, read.kernel->code)
        needs_later_gpu |= feature_of(instruction).capability > gpu_capability(&read.gpu);
    if (needs_later_gpu && !chosen)
        read = read_kernel(errors, options, "h100");

    const Kernel *kernel = read.kernel;
    bool is_grid = reads_special(kernel, SPECIAL_TID_Y, SPECIAL_CTAID_Y),
         is_sass = has_machine_code(errors, &read, path);
    Phrase size = size_name(kernel);
    printf("[scenario]\ntitle = %s\n\n[gpu]\npreset = ", kernel->name);
    text_print(stdout, read.preset);
    printf("\n\n[params]\n; These are guesses: give each argument its real value.\n%s = %d\n",
           size.text, is_grid ? 64 : 1024);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        Phrase name = parameter_name(parameter, i);
        if (!takes_array(parameter) && !parameter->is_aggregate &&
            strcmp(name.text, size.text) != 0)
            printf("%s = %s ; %s\n", name.text, takes_size(parameter) ? size.text : "1",
                   type_name(parameter->type));
    }
    for (int i = 0; i < kernel->parameters.count; i++)
        if (takes_array(&kernel->parameters.items[i]) || kernel->parameters.items[i].is_aggregate)
            print_array(&kernel->parameters.items[i], i, size.text, is_grid);
    print_kernel(kernel, path, size.text, is_grid);
    if (is_sass)
        puts("machine_code = yes");
}

ExitStatus command_new(const Options *options, Error *error) {
    Arena arena = {0};
    bool printed = error_try(&arena, error, print_scenario, (void *)options);
    arena_free(&arena);
    return printed ? STATUS_OK : STATUS_BAD_INPUT;
}
