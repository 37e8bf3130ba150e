/* From a checked scenario to a run: a device of its own, its arrays filled, its kernel launched. */
#include "scenario/scenario.h"

#include "gpu/written.h"
#include "simt/link.h"

static void refill(const Allocation *allocation, int64_t from, int64_t to) {
    const Array *array = allocation->context;
    int size = type_bytes(array->symbol->type);
    Error none; /* the same fill succeeded when the run was made */
    array_fill(array, from / size, to / size, &none);
}

static void bind_texture(ErrorContext *errors, Memory *memory, Allocation *allocation,
                         Texture texture) {
    texture.address = allocation->address;
    const Allocation *object = texture_create(memory, &texture);
    if (!object)
        error_raise_no_memory(errors);
    allocation->texture = object->address;
}

static void fill_arrays(ErrorContext *errors, Scenario *scenario) {
    Launch *launch = &scenario->launch;
    const Kernel *kernel = launch->kernel;
    launch->addresses = link_kernel(errors, &scenario->device->memory, kernel);
    uint8_t *shared = NEW(errors->arena, uint8_t, kernel->symbols.shared_bytes);
    launch->shared_contents = shared;
    for (int i = 0; i < scenario->arrays.count; i++) {
        Array *array = &scenario->arrays.items[i];
        if (array->symbol->space == SPACE_SHARED) {
            array->bytes = shared + array->symbol->offset;
            symbol_initialize(kernel, launch->addresses, array->symbol, array->bytes);
        } else {
            Allocation *allocation =
                memory_nearest(&scenario->device->memory, launch->addresses[i]);
            array->bytes = memory_writable(&scenario->device->memory, allocation, 0,
                                           array->file ? allocation->size : 0);
            if (array->fill || array->values) {
                allocation->refill = refill;
                allocation->context = array;
            }
            if (array->texture)
                bind_texture(errors, &scenario->device->memory, allocation, *array->texture);
        }
        array_start(errors, array);
    }
}

static void run_model(ErrorContext *errors, Scenario *scenario, bool is_timed) {
    Results *results = NEW(errors->arena, Results, 1);
    if (!scenario_run(scenario->model,
                      (LaunchRequest){.budget = is_timed ? NEVER : 0, .threads = 1}, results,
                      errors->error))
        error_propagate(errors);
    if (results->totals.outcome != OUTCOME_FINISHED)
        error_raise(errors, scenario->model->launch.place, "the model does not finish (%s): %s",
                    OUTCOME_NAMES[results->totals.outcome], results->message);
    scenario->model_results = results;
}

static void prepare(ErrorContext *errors, Scenario *scenario, bool is_timed) {
    if (scenario->model)
        run_model(errors, scenario, is_timed);
    Launch *launch = &scenario->launch;
    scenario->lowered = lower_kernel(errors->arena, launch->kernel);
    scenario->device = device_new(launch->gpu, errors->error);
    if (!scenario->device ||
        (is_timed && !sim_fits(scenario->device, &scenario->lowered, launch, errors->error)))
        error_propagate(errors);
    fill_arrays(errors, scenario);
    launch->parameters =
        arguments_pack(errors->arena, scenario->arguments, launch->kernel, launch->addresses);
}

static void start(ErrorContext *errors, void *context) {
    Scenario *scenario = context;
    prepare(errors, scenario, true);
    scenario->lines = NEW(errors->arena, LineCounts, scenario->lowered.length);
    scenario->sim = sim_new(scenario->device, &scenario->lowered, &scenario->launch, errors->error);
    if (!scenario->sim)
        error_propagate(errors);
}

Sim *scenario_start(Scenario *scenario, Error *error) {
    return error_try(&scenario->arena, error, start, scenario) ? scenario->sim : NULL;
}

Results scenario_results(const Scenario *scenario) {
    Results results = results_from_sim(scenario->sim, &scenario->arrays, scenario->lines);
    results.findings = scenario->findings;
    results.model = scenario->model_results;
    return results;
}

typedef struct {
    Scenario *scenario;
    FunctionalJob job;
    const MemorySnapshot *before;
} Check;

/* Each check starts from the bytes that the scenario calls written. */
static void mark_unwritten(ErrorContext *errors, const Scenario *scenario) {
    for (int i = 0; i < scenario->arrays.count; i++) {
        const Array *array = &scenario->arrays.items[i];
        if (!array->has_unwritten_bytes)
            continue;
        Allocation *allocation =
            memory_nearest(&scenario->device->memory, scenario->launch.addresses[i]);
        if (!written_start_tracking(allocation))
            error_raise_no_memory(errors);
        if (array->written_file)
            data_file_read(errors, array->written_file, allocation->written);
        for (int64_t at = 0; array->written_file && at < array->written_file->length; at++)
            allocation->written_count += count_bits(
                allocation->written[at] & first_bits((int)MIN(allocation->size - 8 * at, 8)));
    }
}

/* Only PTX says which accesses are ordered, so that is what is checked. */
static void check(ErrorContext *errors, void *context) {
    Check *work = context;
    if (!work->before)
        error_raise_no_memory(errors);
    const SassInfo *sass = work->job.launch->kernel->sass;
    Launch launch;
    LoweredCode code;
    if (sass) {
        launch = launch_with_kernel(errors->arena, work->job.launch, sass->ptx);
        code = lower_kernel(errors->arena, sass->ptx);
        work->job.launch = &launch;
        work->job.code = &code;
    }
    mark_unwritten(errors, work->scenario);
    work->scenario->findings = hazards_find(errors, &work->job, work->before, false).findings;
    if (!memory_restore(work->job.memory, work->before))
        error_raise_no_memory(errors);
}

bool scenario_check(Scenario *scenario, int64_t instructions, ProgressHook progress, Error *error) {
    Memory *memory = &scenario->device->memory;
    Launch launch = scenario->launch;
    launch.max_instructions = MIN(launch.max_instructions, instructions);
    size_t saved_limit = memory->saved_limit;
    memory->saved_limit = 0;
    MemorySnapshot *before = memory_snapshot(memory);
    bool is_checked = error_try(
        &scenario->arena, error, check,
        &(Check){scenario, {memory, &scenario->lowered, &launch, NULL, 1, progress}, before});
    memory_snapshot_free(memory, before);
    memory->saved_limit = saved_limit;
    return is_checked;
}

typedef struct {
    Scenario *scenario;
    LaunchRequest request;
    Results *results;
} WholeRun;

static void run_whole(ErrorContext *errors, void *context) {
    WholeRun *job = context;
    Scenario *scenario = job->scenario;
    prepare(errors, scenario, job->request.budget > 0);
    job->request.device = scenario->device;
    job->request.code = &scenario->lowered;
    job->request.launch = &scenario->launch;
    bool checks_apart = job->request.checks_hazards && scenario->launch.kernel->sass;
    if (checks_apart && !scenario_check(scenario, INT64_MAX, job->request.progress, errors->error))
        error_propagate(errors);
    job->request.checks_hazards &= !checks_apart;
    if (job->request.checks_hazards)
        mark_unwritten(errors, scenario);
    *job->results = launch_run(errors, &job->request);
    if (checks_apart)
        job->results->findings = scenario->findings;
    job->results->arrays = &scenario->arrays;
    job->results->model = scenario->model_results;
}

bool scenario_run(Scenario *scenario, LaunchRequest request, Results *results, Error *error) {
    return error_try(&scenario->arena, error, run_whole, &(WholeRun){scenario, request, results});
}
