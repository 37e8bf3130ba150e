#include "scenario/scenario.h"

#include "host/files.h"
#include "host/source.h"
#include "scenario/kernel_section.h"

#include <stdlib.h>

enum { LAYERS = 3 };

const char SUBMIT_EMPTY_KERNEL[] = "idle", SUBMIT_MODEL[] = "model";

typedef struct {
    Scenario *scenario;
    Assignments assignments;
    bool is_model;
} ScenarioBuild;

static Scenario *build(const Document *document, int variant, ScenarioBuild job, Error *error);

/* The setting whose kernel takes the place of the scenario's own: the model solution, a submission
 * or the empty kernel. Null if the scenario's own kernel runs. */
static const Setting *substitute_of(ErrorContext *errors, const ScenarioBuild *job,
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
    double points = setting ? setting_evaluate(errors, setting->value, params) : 1;
    if (setting && !(points >= 0 && points <= 1e6))
        error_raise(errors, setting->value, "points must be from 0 to 1,000,000");
    return points;
}

static void build_scenario(ErrorContext *errors, void *context) {
    const ScenarioBuild *job = context;
    Scenario *scenario = job->scenario;
    const Document *document = scenario->document;
    Layer layers[LAYERS] = {document->layer, scenario->variant->layer,
                            assignments_parse(errors, job->assignments)};
    LastSettings last = {0};
    for (const Layer *layer = layers; layer < layers + LAYERS; layer++)
        EACH (const Setting, setting, *layer)
            if (setting->section == SECTION_KERNEL || setting->section == SECTION_SCENARIO)
                last_settings_add(errors, &last, layer, setting);

    scenario->title = span_prose(
        errors->arena,
        setting_value_or(last.of[KEY_TITLE], span_literal(path_name(document->source->name))));
    scenario->about =
        span_prose(errors->arena, setting_value_or(last.of[KEY_ABOUT], span_literal("")));
    *APPEND(errors->arena, scenario->inputs) = document->source;
    scenario->params = params_resolve(errors, layers, LAYERS);
    const Names *params = &scenario->params.values;
    scenario->gpu = gpu_sections_build(errors, layers, LAYERS, params, &scenario->inputs);
    scenario->launch.gpu = &scenario->gpu;
    Symbols variables = {0};
    scenario->arrays = arrays_build(errors, layers, LAYERS, params, &variables);
    scenario->points = points_of(errors, last.of[KEY_POINTS], params);
    if (last.of[KEY_TRACE] && last.of[KEY_TRACE]->value.length)
        *APPEND(errors->arena, scenario->inputs) = scenario->trace =
            source_read(errors, last.of[KEY_TRACE]->value);
    if (last.of[KEY_MODEL] && !job->is_model &&
        !(scenario->model = build(
              document, (int)(scenario->variant - document->variants.items),
              (ScenarioBuild){.assignments = job->assignments, .is_model = true}, errors->error)))
        error_propagate(errors);
    const Setting *substitute = substitute_of(errors, job, last.of);
    kernel_section_build(errors, scenario, &last, variables, substitute,
                         job->assignments.nvcc_flags);
    /* A variant does not inherit the file's [expect]. */
    int is_variant = scenario->variant != document->variants.items;
    scenario->expectations = expectations_build(errors, layers + is_variant, LAYERS - is_variant,
                                                &scenario->launch, params);
    /* A parameter that this kernel does not use may be there for the model or for a submission. */
    if (!substitute && !last.of[KEY_MODEL])
        params_refuse_unused(errors, &scenario->params);
}

static Scenario *build(const Document *document, int variant, ScenarioBuild job, Error *error) {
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
    return build(document, variant, (ScenarioBuild){.assignments = assignments}, error);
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
            (array->pages_file && file_is_same(path, array->pages_file->path)) ||
            (array->expect_file && file_is_same(path, array->expect_file->path)))
            return true;
    if ((scenario->l2_lines && file_is_same(path, scenario->l2_lines->path)) ||
        (scenario->model && scenario_reads(scenario->model, path)))
        return true;
    EACH (const Source *const, input, scenario->inputs)
        if (!(*input)->bundled && file_is_same(path, (*input)->name))
            return true;
    return false;
}
