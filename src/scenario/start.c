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

static void bind_texture(Loader *loader, Memory *memory, Allocation *allocation, Texture texture) {
    texture.address = allocation->address;
    const Allocation *object = texture_create(memory, &texture);
    if (!object)
        fail_for_memory(loader);
    allocation->texture = object->address;
}

static void fill_arrays(Loader *loader, Scenario *scenario) {
    Launch *launch = &scenario->launch;
    const Kernel *kernel = launch->kernel;
    launch->addresses = link_kernel(loader, &scenario->device->memory, kernel);
    uint8_t *shared = NEW(loader->arena, uint8_t, kernel->symbols.shared_bytes);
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
                bind_texture(loader, &scenario->device->memory, allocation, *array->texture);
        }
        array_start(loader, array);
    }
}

static void run_model(Loader *loader, Scenario *scenario, bool is_timed) {
    Results *results = NEW(loader->arena, Results, 1);
    if (!scenario_run(scenario->model, (RunRequest){.budget = is_timed ? NEVER : 0, .threads = 1},
                      results, loader->error))
        give_up(loader);
    if (results->totals.outcome != OUTCOME_FINISHED)
        fail(loader, scenario->model->launch.place, "the model does not finish (%s): %s",
             OUTCOME_NAMES[results->totals.outcome], results->message);
    scenario->of_model = results;
}

static void prepare(Loader *loader, Scenario *scenario, bool is_timed) {
    if (scenario->model)
        run_model(loader, scenario, is_timed);
    Launch *launch = &scenario->launch;
    scenario->lowered = lower_kernel(loader->arena, launch->kernel);
    scenario->device = device_new(launch->machine, loader->error);
    if (!scenario->device ||
        (is_timed && !sim_fits(scenario->device, &scenario->lowered, launch, loader->error)))
        give_up(loader);
    fill_arrays(loader, scenario);
    launch->parameters =
        arguments_pack(loader->arena, scenario->arguments, launch->kernel, launch->addresses);
}

static void start(Loader *loader, void *context) {
    Scenario *scenario = context;
    prepare(loader, scenario, true);
    scenario->lines = NEW(loader->arena, LineCounts, scenario->lowered.length);
    scenario->sim = sim_new(scenario->device, &scenario->lowered, &scenario->launch, loader->error);
    if (!scenario->sim)
        give_up(loader);
}

Sim *scenario_start(Scenario *scenario, Error *error) {
    return attempt(&scenario->arena, error, start, scenario) ? scenario->sim : NULL;
}

Results scenario_results(const Scenario *scenario) {
    Results results = results_of(scenario->sim, &scenario->arrays, scenario->lines);
    results.findings = scenario->findings;
    results.model = scenario->of_model;
    return results;
}

typedef struct {
    Scenario *scenario;
    ValuesJob job;
    const Fork *before;
} Check;

/* Each check starts from the bytes that the scenario calls written. */
static void mark_unwritten(Loader *loader, const Scenario *scenario) {
    for (int i = 0; i < scenario->arrays.count; i++) {
        const Array *array = &scenario->arrays.items[i];
        if (!array->has_unwritten_bytes)
            continue;
        Allocation *allocation =
            memory_nearest(&scenario->device->memory, scenario->launch.addresses[i]);
        if (!start_unwritten(allocation))
            fail_for_memory(loader);
        if (array->written_file)
            data_read(loader, array->written_file, allocation->written);
        for (int64_t at = 0; array->written_file && at < array->written_file->length; at++)
            allocation->written_count += count_bits(
                allocation->written[at] & first_bits((int)MIN(allocation->size - 8 * at, 8)));
    }
}

/* Only PTX says which accesses are ordered, so that is what is checked. */
static void check(Loader *loader, void *context) {
    Check *work = context;
    if (!work->before)
        fail_for_memory(loader);
    const MachineCode *machine = work->job.launch->kernel->machine;
    Launch launch;
    Code code;
    if (machine) {
        launch = launch_as(loader->arena, work->job.launch, machine->ptx);
        code = lower_kernel(loader->arena, machine->ptx);
        work->job.launch = &launch;
        work->job.code = &code;
    }
    mark_unwritten(loader, work->scenario);
    work->scenario->findings = find_hazards(loader, &work->job, work->before, false).findings;
    if (!memory_restore(work->job.memory, work->before))
        fail_for_memory(loader);
}

bool scenario_check(Scenario *scenario, int64_t instructions, ProgressHook progress, Error *error) {
    Memory *memory = &scenario->device->memory;
    Launch launch = scenario->launch;
    launch.max_instructions = MIN(launch.max_instructions, instructions);
    size_t saved_limit = memory->saved_limit;
    memory->saved_limit = 0;
    Fork *before = memory_fork(memory);
    bool is_checked = attempt(
        &scenario->arena, error, check,
        &(Check){scenario, {memory, &scenario->lowered, &launch, NULL, 1, progress}, before});
    fork_free(memory, before);
    memory->saved_limit = saved_limit;
    return is_checked;
}

typedef struct {
    Scenario *scenario;
    RunRequest request;
    Results *results;
} WholeRun;

static void run_whole(Loader *loader, void *context) {
    WholeRun *job = context;
    Scenario *scenario = job->scenario;
    prepare(loader, scenario, job->request.budget > 0);
    job->request.device = scenario->device;
    job->request.code = &scenario->lowered;
    job->request.launch = &scenario->launch;
    bool checks_apart = job->request.checks_hazards && scenario->launch.kernel->machine;
    if (checks_apart && !scenario_check(scenario, INT64_MAX, job->request.progress, loader->error))
        give_up(loader);
    job->request.checks_hazards &= !checks_apart;
    if (job->request.checks_hazards)
        mark_unwritten(loader, scenario);
    *job->results = run_launch(loader, &job->request);
    if (checks_apart)
        job->results->findings = scenario->findings;
    job->results->arrays = &scenario->arrays;
    job->results->model = scenario->of_model;
}

bool scenario_run(Scenario *scenario, RunRequest request, Results *results, Error *error) {
    return attempt(&scenario->arena, error, run_whole, &(WholeRun){scenario, request, results});
}
