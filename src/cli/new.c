#include "cli/new.h"

#include "frontend/ptx/module.h"
#include "host/allocation.h"
#include "isa/features.h"
#include "scenario/code_file.h"

#include <stdlib.h>

static bool takes_array(const Parameter *parameter) {
    return parameter->is_pointer || parameter->is_address || parameter->is_texture;
}

/* PTX keeps no names of parameters, so without the CUDA source they are named after their
 * positions. */
static Phrase parameter_name(const Parameter *parameter, int index) {
    Span label = parameter->label;
    bool is_free =
        label.length <= MAX_NAME_BYTES && !span_equals(label, "n") && !span_equals(label, "i");
    if (label.length && is_free && parameter->name.source->is_embedded_ptx)
        return phrase("%.*s", label.length, label.at);
    return phrase("%s%d",
                  takes_array(parameter)    ? "array"
                  : parameter->is_aggregate ? "struct"
                                            : "arg",
                  index + 1);
}

static bool reads_special(const Kernel *kernel, SpecialRegister first, SpecialRegister second) {
    EACH (const Instruction, at, kernel->code)
        EACH (const Operand, read, at->sources)
            if (read->kind == OPERAND_SPECIAL &&
                (read->index == (int)first || read->index == (int)second))
                return true;
    return false;
}

static void print_array(const Parameter *parameter, int index, const char *length) {
    Type type = parameter->element ? element_type(parameter->element) : F32;
    if (TYPE_INFO[type].kind == 'b')
        type = (Type)(type - B8 + U8);
    printf("\n[array.%s]\n", parameter_name(parameter, index).text);
    if (parameter->is_aggregate)
        printf("; The bytes of a structure that is passed by value.\ntype = u8\nlength = %ld\n",
               (long)parameter->bytes);
    else
        printf("type = %s\nlength = %s\nfill = i %% 10\n", type_name(type), length);
    if (parameter->is_texture)
        puts("width = n\ntexture = point, clamp");
}

static void print_kernel(const Kernel *kernel, const char *path, bool is_grid) {
    int64_t threads = kernel->most_threads ? MIN(kernel->most_threads, 256) : 256;
    fputs("\n[kernel]\n; The path is relative to this file.\nfile = ", stdout);
    fputs(strchr(" ;#", *path) ? "./" : "", stdout);
    text_print(stdout, path);
    printf("\nentry = %.*s\n", kernel->entry.length, kernel->entry.at);
    if (is_grid)
        printf("threads = 16, %ld\nblocks = n / 16, n / %ld\n", (long)MAX(threads / 16, 1),
               (long)MAX(threads / 16, 1));
    else
        printf("threads = %ld\nblocks = n / %ld\n", (long)threads, (long)threads);
    for (int i = 0; i < kernel->parameters.count; i++)
        printf("%s%s", i ? ", " : "args = ", parameter_name(&kernel->parameters.items[i], i).text);
    if (kernel->parameters.count)
        putchar('\n');
    if (kernel->dynamic_alignment)
        printf("shared_bytes = %ld * 8\n", (long)threads);
    if (!nvcc_is_source(path))
        puts("; 'nvcc -Xptxas -v -c' prints the registers of a thread, which may limit "
             "occupancy.\n; "
             "registers = 32");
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

static void print_scenario(ErrorContext *errors, void *context) {
    const Options *options = context;
    const char *path = options->operands.items[0], *entry = option(options, OPTION_ENTRY),
               *preset = "v100";
    Compilation compilation = {.flags = option(options, OPTION_NVCC)};
    if (options->given[OPTION_SET].count) {
        GpuConfig gpu;
        preset = chosen_preset(errors, options);
        if (!gpu_config_from_settings(errors->arena, NULL, option_assignments(options), &gpu,
                                      errors->error))
            error_propagate(errors);
        compilation.capability = gpu_capability(&gpu);
    }
    refuse_unwritable_path(errors, path);
    CodeFile file = code_file_read(errors, span_literal(path), compilation);
    Span text = file.text;
    const PtxModule *module = ptx_module_parse(
        errors, &(PtxModuleText){.text = text, .line = 1, .place = text, .constants = &(Names){0}});
    if (ptx_module_is_short_form(module))
        error_raise(errors, text, "this is not a PTX module: it has no .entry");
    const Kernel *kernel = ptx_module_kernel(
        errors, module, entry ? span_from_option(errors->arena, "--entry", entry) : (Span){0});
    EACH (const Instruction, instruction, kernel->code)
        if (feature_of(instruction).capability > 70 && !options->given[OPTION_SET].count)
            preset = "h100";

    bool is_grid = reads_special(kernel, SPECIAL_TID_Y, SPECIAL_CTAID_Y);
    printf("[scenario]\ntitle = %s\n\n[gpu]\npreset = ", kernel->name);
    text_print(stdout, preset);
    printf("\n\n[params]\n; These are guesses: give each argument its real value.\nn = %d\n",
           is_grid ? 64 : 1024);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        if (!takes_array(parameter) && !parameter->is_aggregate)
            printf("%s = %s ; %s\n", parameter_name(parameter, i).text,
                   is_float(parameter->type) || parameter->bytes < 4 ? "1" : "n",
                   type_name(parameter->type));
    }
    for (int i = 0; i < kernel->parameters.count; i++)
        if (takes_array(&kernel->parameters.items[i]) || kernel->parameters.items[i].is_aggregate)
            print_array(&kernel->parameters.items[i], i, is_grid ? "n * n" : "4 * n");
    print_kernel(kernel, path, is_grid);
}

ExitStatus command_new(const Options *options, Error *error) {
    Arena arena = {0};
    bool printed = error_try(&arena, error, print_scenario, (void *)options);
    arena_free(&arena);
    return printed ? STATUS_OK : STATUS_BAD_INPUT;
}
