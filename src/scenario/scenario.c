#include "scenario/scenario.h"

#include "frontend/ptx/module.h"
#include "scenario/code_file.h"
#include "scenario/machine_code.h"
#include "scenario/submission.h"
#include "simt/refusal.h"
#include "toolkit/cubin.h"

#include <stdlib.h>

enum { LAYERS = 3 };

const char SUBMIT_EMPTY_KERNEL[] = "idle", SUBMIT_MODEL[] = "model";

static Layer assignment_layer(ErrorContext *errors, Assignments assignments) {
    Layer layer = {0};
    for (int i = 0; i < assignments.count; i++) {
        Setting setting = setting_parse_assignment(
            errors, span_from_option(errors->arena, "--set", assignments.items[i]));
        int at = 0;
        while (at < layer.count &&
               strcmp(setting_name(&layer.items[at]).text, setting_name(&setting).text) != 0)
            at++;
        *(at < layer.count ? &layer.items[at] : APPEND(errors->arena, layer)) = setting;
    }
    return layer;
}

static void parse_size(ErrorContext *errors, const Setting *setting, const Names *params,
                       int64_t most, int64_t size[3]) {
    size[0] = size[1] = size[2] = 1;
    Span rest = setting ? setting->value : (Span){0};
    for (int axis = 0; rest.at; axis++) {
        if (axis == 3)
            error_raise(errors, rest, "%s has at most three sizes: x, y, z", setting->key->name);
        if (axis > 0 && *rest.at == '0')
            error_raise(
                errors, rest,
                "a comma separates x, y and z; write no comma between thousands, and no decimal "
                "comma");
        size[axis] =
            expr_in_range(errors, span_cut(&rest, ","), params, setting->key->name, 1, most);
        if (volume(size) > most)
            error_raise(errors, setting->value, "there are more %s than the limit of %s",
                        setting->key->name, phrase_number(most).text);
    }
}

static int64_t number_or(ErrorContext *errors, const Setting *setting, const Names *params,
                         int64_t low, int64_t high, int64_t otherwise) {
    return setting ? expr_in_range(errors, setting->value, params, setting->key->name, low, high)
                   : otherwise;
}

static Span value_or(const Setting *setting, Span otherwise) {
    return setting ? setting->value : otherwise;
}

/* A scenario's kernel counts as having asked for all the shared memory that it is given. */
static void check_fit(ErrorContext *errors, const Launch *launch, const Setting *const *keys) {
    static const KeyKind causes[] = {[REFUSAL_BLOCK] = KEY_THREADS,
                                     [REFUSAL_GRID] = KEY_BLOCKS,
                                     [REFUSAL_BOUNDS] = KEY_THREADS,
                                     [REFUSAL_REGISTERS] = KEY_REGISTERS,
                                     [REFUSAL_SHARED] = KEY_SHARED_BYTES,
                                     [REFUSAL_COOPERATIVE] = KEY_BLOCKS,
                                     [REFUSAL_UNCOOPERATIVE] = KEY_COOPERATIVE};
    Refusal refusal = launch_refusal(launch, true);
    if (refusal.kind)
        error_raise(errors,
                    refusal.place.at ? refusal.place
                                     : value_or(keys[causes[refusal.kind]], launch->place),
                    "%s", refusal.reason.text);
}

/* Short code in a later layer replaces a file together with what was said about that file. */
static Span module_key(const LastSettings *last, KeyKind kind) {
    bool applies = last->of[KEY_FILE] || last->layer_of[kind] >= last->layer_of[KEY_CODE];
    return value_or(applies ? last->of[kind] : NULL, (Span){0});
}

static CodeFile read_code(ErrorContext *errors, Scenario *scenario, Span path,
                          Compilation compilation) {
    CodeFile file = code_file_read(errors, path, compilation);
    *APPEND(errors->arena, scenario->inputs) = file.source;
    return file;
}

/* Returns all the texts, the kernel's own first. */
static const Span *add_linked_texts(ErrorContext *errors, Scenario *scenario, Span paths,
                                    PtxModuleText *text) {
    LIST(Span) texts = {0};
    *APPEND(errors->arena, texts) = text->text;
    while (paths.length) {
        Span path = span_cut(&paths, ",");
        if (texts.count > MAX_LINKED_FILES ||
            !path_has_ending(span_string(errors->arena, path), ".ptx"))
            error_raise(errors, path, "'link' takes up to %d .ptx files, with commas between",
                        MAX_LINKED_FILES);
        Span linked = read_code(errors, scenario, path, (Compilation){0}).text;
        *APPEND(errors->arena, texts) = linked;
    }
    text->linked = texts.items + 1;
    text->linked_count = texts.count - 1;
    return texts.items;
}

static void read_launch_keys(ErrorContext *errors, const Setting *const *keys, const Names *params,
                             Launch *launch) {
    parse_size(errors, keys[KEY_THREADS], params, 1 << 20, launch->threads);
    parse_size(errors, keys[KEY_BLOCKS], params, MAX_BLOCKS, launch->blocks);
    launch->registers = number_or(errors, keys[KEY_REGISTERS], params, 0, 1 << 20, 0);
    launch->shared_bytes =
        number_or(errors, keys[KEY_SHARED_BYTES], params, 0, MAX_SHARED_BYTES, 0);
    launch->max_instructions = number_or(errors, keys[KEY_MAX_INSTRUCTIONS], params, 1, INT64_MAX,
                                         DEFAULT_MAX_INSTRUCTIONS);
    launch->stack_bytes = round_up(
        number_or(errors, keys[KEY_STACK_BYTES], params, 0, MAX_STACK_BYTES, DEFAULT_STACK_BYTES),
        FRAME_ALIGNMENT);
    launch->output_bytes = DEFAULT_OUTPUT_BYTES;
    launch->may_sync_grid = true;
    launch->is_cooperative = setting_is_yes(errors, keys[KEY_COOPERATIVE]);
}

static void build_kernel(ErrorContext *errors, Scenario *scenario, const LastSettings *last,
                         Symbols variables, const Setting *stand_in, const char *nvcc_flags) {
    const Setting *const *keys = last->of;
    const Setting *code = stand_in ? stand_in : keys[KEY_CODE] ? keys[KEY_CODE] : keys[KEY_FILE];
    const Names *params = &scenario->params.values;
    Launch *launch = &scenario->launch;
    if (!code)
        error_raise(errors, span_of(scenario->document->source),
                    "this scenario has no kernel: it needs [kernel] with 'code' or 'file'");
    launch->place = code->name;
    read_launch_keys(errors, keys, params, launch);
    PtxModuleText text = {code->value, code->line, code->name, params, .variables = variables};
    Compilation compilation = {.flags = nvcc_flags,
                               .capability = gpu_capability(&scenario->gpu),
                               .headers =
                                   submission_headers(errors, keys[KEY_HEADERS], &scenario->inputs),
                               .is_submission = stand_in && stand_in->key->kind == KEY_FILE};
    if (compilation.is_submission) {
        submission_refuse_link(errors, scenario, keys[KEY_FILE], code->value.at);
        text.quotable = submission_quotable(errors->arena, code->value.at, &compilation.headers);
    }
    CodeFile file = {0};
    if (code->key->kind != KEY_CODE) {
        file = read_code(errors, scenario, code->value, compilation);
        text.text = file.text;
        text.line = 1;
    }
    const Span *texts = add_linked_texts(errors, scenario, module_key(last, KEY_LINK), &text);
    scenario->code = text.text;
    const PtxModule *module = ptx_module_parse(errors, &text);
    Span entry = module_key(last, KEY_ENTRY), args = module_key(last, KEY_ARGS);
    if (ptx_module_is_short_form(module) && (stand_in || keys[KEY_MODEL]))
        entry = args = (Span){0};
    if (ptx_module_is_short_form(module) && (entry.length || args.length))
        error_raise(errors, entry.length ? entry : args,
                    "'entry' and 'args' are for a PTX module; the short form names its arrays and "
                    "parameters directly");
    if (compilation.is_submission && !ptx_module_is_short_form(module))
        entry = submission_entry(errors, scenario, module,
                                 &(TaskKernel){.entry = entry,
                                               .args = args,
                                               .starter = keys[KEY_FILE],
                                               .compilation = compilation,
                                               .place = code->value});
    const Setting *machine_code =
        module_key(last, KEY_MACHINE_CODE).at ? keys[KEY_MACHINE_CODE] : NULL;
    if (machine_code && (stand_in || keys[KEY_MODEL]) && span_find(machine_code->value, "."))
        error_raise(errors, machine_code->value,
                    "a listing is of one kernel, so with a model or a submission say 'yes'");
    /* The kernel that stands in while a task is checked is in the short form. */
    if (stand_in && stand_in->key->kind == KEY_CODE) {
        if (machine_code && setting_is_yes(errors, machine_code))
            submission_require_assembler(errors, machine_code->value, &scenario->gpu);
        machine_code = NULL;
    }
    const Kernel *kernel = launch->kernel = machine_code_choose(
        errors, machine_code, &scenario->gpu, ptx_module_kernel(errors, module, entry), texts,
        1 + text.linked_count, &scenario->inputs);
    if (!keys[KEY_REGISTERS])
        launch->registers =
            MIN(kernel->sass ? kernel->sass->registers : cubin_registers(file.cubin, kernel->entry),
                scenario->gpu.limits.thread_registers);
    arrays_adopt(errors->arena, &scenario->arrays, launch->kernel);
    scenario->arguments =
        arguments_parse(errors, args, code->name, launch->kernel, &scenario->arrays, params);
    check_fit(errors, launch, keys);
}

typedef struct {
    Scenario *scenario;
    Assignments assignments;
    bool is_model;
} Building;

static Scenario *build(const Document *document, int variant, Building job, Error *error);

/* What takes the place of the scenario's own kernel, or null. */
static const Setting *stand_in_of(ErrorContext *errors, const Building *job,
                                  const Setting *const *keys) {
    if (job->is_model || job->assignments.submission == SUBMIT_MODEL)
        return keys[KEY_MODEL];
    if (!job->assignments.submission)
        return keys[KEY_CODE] || keys[KEY_FILE] ? NULL : keys[KEY_MODEL];
    const char *path = job->assignments.submission;
    bool is_file = path != SUBMIT_EMPTY_KERNEL;
    Setting *setting = NEW(errors->arena, Setting, 1);
    *setting = setting_parse_assignment(
        errors, span_from_option(errors->arena, "grade",
                                 is_file ? "kernel.file=file" : "kernel.code=exit"));
    if (is_file)
        setting->name = setting->value = span_from_option(errors->arena, "grade", path);
    return setting;
}

static double points_of(ErrorContext *errors, const Setting *setting, const Names *params) {
    bool is_real = false;
    Number number = setting ? expr_number(errors, setting->value, params, &is_real) : (Number){1};
    double points = is_real ? number.real : (double)number.integer;
    if (setting && !(points >= 0 && points <= 1e6))
        error_raise(errors, setting->value, "points must be from 0 to 1,000,000");
    return points;
}

static void build_scenario(ErrorContext *errors, void *context) {
    const Building *job = context;
    Scenario *scenario = job->scenario;
    const Document *document = scenario->document;
    Layer layers[LAYERS] = {document->layer, scenario->variant->layer,
                            assignment_layer(errors, job->assignments)};
    LastSettings last = {0};
    for (const Layer *layer = layers; layer < layers + LAYERS; layer++)
        EACH (const Setting, setting, *layer)
            if (setting->section == SECTION_KERNEL || setting->section == SECTION_SCENARIO)
                last_settings_add(errors, &last, layer, setting);
    const char *slash = strrchr(document->source->name, '/');
    scenario->title = span_prose(
        errors->arena,
        value_or(last.of[KEY_TITLE], span_literal(slash ? slash + 1 : document->source->name)));
    scenario->about = span_prose(errors->arena, value_or(last.of[KEY_ABOUT], span_literal("")));
    *APPEND(errors->arena, scenario->inputs) = document->source;
    scenario->params = params_resolve(errors, layers, LAYERS);
    const Names *params = &scenario->params.values;
    scenario->gpu = gpu_sections_build(errors, layers, LAYERS, params, &scenario->inputs);
    scenario->launch.gpu = &scenario->gpu;
    Symbols variables = {0};
    scenario->arrays = arrays_build(errors, layers, LAYERS, params, &variables);
    scenario->points = points_of(errors, last.of[KEY_POINTS], params);
    if (last.of[KEY_MODEL] && !job->is_model &&
        !(scenario->model = build(document, (int)(scenario->variant - document->variants.items),
                                  (Building){NULL, job->assignments, true}, errors->error)))
        error_propagate(errors);
    const Setting *stand_in = stand_in_of(errors, job, last.of);
    build_kernel(errors, scenario, &last, variables, stand_in, job->assignments.nvcc_flags);
    int inherits_nothing = scenario->variant != document->variants.items;
    scenario->expectations = expectations_build(
        errors, layers + inherits_nothing, LAYERS - inherits_nothing, &scenario->launch, params);
    /* Another kernel may use the rest. */
    if (!stand_in && !last.of[KEY_MODEL])
        params_refuse_unused(errors, &scenario->params);
}

static Scenario *build(const Document *document, int variant, Building job, Error *error) {
    Scenario *scenario = job.scenario = calloc(1, sizeof *scenario);
    if (!scenario) {
        error_set_no_memory(error);
        return NULL;
    }
    scenario->document = document;
    scenario->variant = &document->variants.items[variant];
    if (error_try(&scenario->arena, error, build_scenario, &job))
        return scenario;
    scenario_free(scenario);
    return NULL;
}

Scenario *scenario_build(const Document *document, int variant, Assignments assignments,
                         Error *error) {
    return build(document, variant, (Building){NULL, assignments, false}, error);
}

const Array *scenario_array(const Scenario *scenario, Span name) {
    int index = symbols_find(&scenario->launch.kernel->symbols, name);
    return index < 0 ? NULL : &scenario->arrays.items[index];
}

void scenario_free(Scenario *scenario) {
    if (!scenario)
        return;
    scenario_free(scenario->model);
    sim_free(scenario->sim);
    device_free(scenario->device);
    arena_free(&scenario->arena);
    free(scenario);
}

bool scenario_reads(const Scenario *scenario, const char *path) {
    EACH (const Array, array, scenario->arrays)
        if ((array->file && file_is_same(path, array->file->path)) ||
            (array->written_file && file_is_same(path, array->written_file->path)) ||
            (array->expect_file && file_is_same(path, array->expect_file->path)))
            return true;
    if (scenario->model && scenario_reads(scenario->model, path))
        return true;
    for (int i = 0; i < scenario->inputs.count; i++)
        if (!scenario->inputs.items[i]->bundled &&
            file_is_same(path, scenario->inputs.items[i]->name))
            return true;
    return false;
}

typedef struct {
    const Document *document;
    Assignments assignments;
    GpuConfig *gpu;
} MachineJob;

static void build_machine(ErrorContext *errors, void *context) {
    const MachineJob *job = context;
    Layer layers[] = {job->document ? job->document->layer : (Layer){0},
                      assignment_layer(errors, job->assignments)};
    for (int i = 0; i < layers[1].count; i++)
        if (!section_describes_gpu(layers[1].items[i].section))
            error_raise(errors, layers[1].items[i].name, "this is not a key of the machine");
    *job->gpu = gpu_sections_build(errors, layers, COUNT(layers), &(Names){0}, &(InputFiles){0});
}

bool gpu_config_from_settings(Arena *arena, const Document *document, Assignments assignments,
                              GpuConfig *gpu, Error *error) {
    return error_try(arena, error, build_machine, &(MachineJob){document, assignments, gpu});
}
