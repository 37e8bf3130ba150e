#include "cuda/driver/launching.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/buffers.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/child_grids.h"
#include "cuda/driver/kernel_commands.h"
#include "cuda/driver/launch_errors.h"
#include "cuda/driver/launch_messages.h"
#include "cuda/driver/launch_recording.h"
#include "cuda/driver/mailbox.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/parent_races.h"
#include "cuda/driver/printf_buffer.h"
#include "cuda/driver/private_memory.h"
#include "cuda/driver/streams.h"
#include "cuda/driver/waiting_launches.h"
#include "host/allocation.h"
#include "host/crashes.h"
#include "host/progress_bar.h"
#include "launch/repeats.h"
#include "report/summary.h"
#include "simt/link.h"
#include "simt/refusal.h"

#include <math.h>
#include <stdlib.h>

/* The warp instructions of all launches of the process. */
static int64_t instructions_so_far;
static Repeats repeats;

static FunctionSeries *series_of(CudaFunction *function, const Launch *launch) {
    Phrase key = phrase("%s %ld", summary_launch_shape(launch).text, (long)launch->shared_bytes);
    const Name *known = names_find(&function->series_by_shape, span_literal(key.text));
    if (known)
        return function->series.items[known->value];
    names_set(&function->series_by_shape, &cuda_context.arena,
              span_literal(arena_format(&cuda_context.arena, "%s", key.text)),
              function->series.count);
    FunctionSeries *series = NEW(&cuda_context.arena, FunctionSeries, 1);
    series->timing.arena = &cuda_context.arena;
    series->scenario = "";
    return *APPEND(&cuda_context.arena, function->series) = series;
}

/* If the program is ended during a launch, `exec` can name the kernel. */
static void note_running_kernel(const char *name) {
    ControlBlock *control = cuda_context.session.control;
    snprintf(control->running_kernel, sizeof control->running_kernel, "%.255s", name);
}

/* What the progress hook of one engine shows. */
typedef struct {
    ProgressBar *bar;
    const char *activity;
    const char *kernel;
} LaunchProgress;

static bool show_progress(void *context, double share, __attribute__((unused)) Cycle cycle) {
    const LaunchProgress *progress = context;
    ControlBlock *control = cuda_context.session.control;
    if (control->is_stopped) {
        progress_bar_clear(progress->bar);
        crashes_kill_self();
    }
    /* Another process of the session may have ended a launch, and cleared the name. */
    if (!*control->running_kernel)
        note_running_kernel(progress->kernel);
    if (progress_bar_is_due(progress->bar))
        progress_bar_show(progress->bar, share,
                          phrase("%s %s", progress->activity, progress->kernel).text);
    return true;
}

static void run_engines(ErrorContext *errors, void *context) {
    LaunchJob *job = context;
    CudaFunction *function = job->function;
    function->advice_memo.arena = &cuda_context.arena;
    const SessionSettings *settings = &cuda_context.session.control->settings;
    LaunchProgress running = {.bar = &job->progress_bar,
                              .activity = "running",
                              .kernel = function->kernel->name},
                   timing = {.bar = &job->progress_bar,
                             .activity = "timing",
                             .kernel = function->kernel->name};
    LaunchRequest request = {.device = cuda_context.device,
                             .code = &function->code,
                             .launch = job->launch,
                             .series = &job->series->timing,
                             .budget = settings->budget,
                             .earlier_instructions = instructions_so_far,
                             .threads = settings->threads,
                             .checks_hazards = !settings->skips_hazards,
                             .gives_advice = true,
                             .advice_memo = &function->advice_memo,
                             .touched = job->touched,
                             .polls = job->polls,
                             .progress = {show_progress, &running},
                             .timing_progress = {show_progress, &timing}};
    if (function->sass_kernel) {
        Launch *sass_launch = NEW(errors->arena, Launch, 1);
        *sass_launch = launch_with_kernel(errors->arena, job->launch, function->sass_kernel);
        request.sass_launch = sass_launch;
        request.sass_code = &function->sass_code;
    }
    job->results = repeats_run(errors, &repeats, &request);
    instructions_so_far += job->results.ptx_instructions;
}

static CommandCost cost_of(const Results *results) {
    const Launch *launch = results->launch;
    const Totals *totals = &results->totals;
    if (!results->has_clock)
        return (CommandCost){0};
    double busiest =
        fmax(totals_issue_utilization(launch, totals),
             totals_pipe_utilization(launch, totals, totals_busiest_pipe(launch, totals)));
    return (CommandCost){
        .microseconds = (double)totals->cycles / (double)launch->gpu->clock_mhz,
        .waves = ratio((double)volume(launch->blocks),
                       (double)(launch->gpu->sms * launch_occupancy(launch).blocks)),
        .uses = {[THROUGHPUT_DRAM] = totals_bandwidth_utilization(launch, totals, LEVEL_DRAM, 0),
                 [THROUGHPUT_SMS] = fmin(busiest, 1)}};
}

/* Passes the results on to the queue, the user and the session. */
static void deliver_results(LaunchJob *job, CudaStream *stream) {
    const Results *results = &job->results;
    const Kernel *kernel = results->launch->kernel;
    TouchedBytes *touched = job->touched ? job->touched : &(TouchedBytes){0};
    if (stream->waiting)
        waiting_launch_mark_flags(stream->waiting, *touched);
    mailbox_omit(touched);
    /* A block of the heap that one kernel frees, malloc rightly gives to a kernel of any stream. */
    touched_bytes_omit(touched, cuda_context.heap);
    Command command = {.entry = {.kind = TIMELINE_LAUNCH,
                                 .name = kernel->name,
                                 .is_estimated = results->is_estimated,
                                 .launch = job->number},
                       .cost = cost_of(results),
                       .touched = *touched,
                       .kernel = job->launch->kernel};
    CommandId id = kernel_command_submit(
        stream, command, totals_bytes_moved(results->launch, &results->totals, LEVEL_DRAM));
    if (!kernel->sass && job->function->sass_kernel && results->has_clock &&
        results->totals.outcome == OUTCOME_FINISHED &&
        message_is_first(phrase("%p as PTX", (void *)job->function).text))
        message_print("a launch of %s is timed as PTX, since its machine code does not finish",
                      kernel->name);
    printf_buffer_add(results->printed, kernel, id);
    if (results->printed.lost && message_is_first("lost"))
        message_print("%s; cudaLimitPrintfFifoSize raises it",
                      summary_lost_output(job->launch, results->printed).text);
    launch_messages_print_findings(results, job->number);
    if (results->totals.outcome != OUTCOME_FINISHED)
        cuda_context.pending_error =
            launch_messages_print_stop(results, stream->waiting && stream->waiting->is_given_up);
    launch_recording_end(job, command.cost.microseconds);
}

/* A launch is seen to wait only while it runs, so it must be possible to undo it. */
static bool run_from_start(LaunchJob *job, Arena *arena, Error *error) {
    Memory *memory = &cuda_context.device->memory;
    PrivateMemory hidden = {0};
    mailbox_open(job->function);
    buffers_note_host_writes();
    if (private_memory_is_needed(job->launch->kernel))
        private_memory_begin(&hidden);
    launch_recording_begin(job);
    bool checks_children =
        mailbox_is_used_by(job->function) && !cuda_context.session.control->settings.skips_hazards;
    MemorySnapshot *before = NULL;
    if ((job->polls || checks_children) && !(before = memory_snapshot(memory)))
        allocation_fail();
    bool has_run = error_try(arena, error, run_engines, job);
    if (job->polls && job->polls->waits)
        waiting_launch_undo(job->polls, before);
    if (checks_children && has_run && job->results.totals.outcome == OUTCOME_FINISHED)
        job->function->parent_log = parent_log_record(job->function, job->launch, before);
    memory_snapshot_free(memory, before);
    private_memory_end(&hidden, has_run && job->touched ? *job->touched : (TouchedBytes){0});
    progress_bar_clear(&job->progress_bar);
    return has_run;
}

static void keep_waiting(const LaunchJob *job, CudaStream *stream) {
    if (!stream->waiting)
        stream->waiting = waiting_launch_new(job->number);
    WaitingLaunch *waiting = stream->waiting;
    if (waiting->is_live)
        return;
    poll_watch_clear(&waiting->polls);
    waiting->polls = *job->polls;
    *job->polls = (PollWatch){0};
    waiting->was_saved = job->is_saved;
    waiting->is_live = waiting->is_due = job->function->has_run_live && waiting->polls.has_stored;
}

/* With no races to find and no migrations to time, they serve only to show the host a kernel's
 * stores in order. */
static bool needs_touches(const Launch *launch, const CudaStream *stream) {
    const SessionSettings *settings = &cuda_context.session.control->settings;
    return queue_needs_touches(stream) && (settings->budget || !settings->skips_hazards ||
                                           private_memory_is_needed(launch->kernel));
}

static CudaError run_launch(CudaFunction *function, const Launch *launch, CudaStream *stream) {
    WaitingLaunch *waiting = stream->waiting;
    PollWatch polls = {0};
    TouchedBytes touched = {0};
    LaunchJob job = {.function = function,
                     .launch = launch,
                     .series = series_of(function, launch),
                     .number = waiting ? waiting->number : ++cuda_context.session.control->launches,
                     .is_retried = waiting,
                     .was_saved = waiting && waiting->was_saved,
                     .progress_bar = progress_bar_start()};
    job.touched = needs_touches(launch, stream) ? &touched : NULL;
    if (!stream->is_of_kernel && !(waiting && waiting->is_given_up) &&
        poll_watch_is_needed(&function->code))
        job.polls = &polls;
    Arena arena = {0};
    Error error;
    note_running_kernel(launch->kernel->name);
    bool has_run = waiting && waiting->is_live ? waiting_launch_resume(waiting, &job, &error)
                                               : run_from_start(&job, &arena, &error);
    note_running_kernel("");
    bool waits = job.polls && job.polls->waits;
    if (waits)
        keep_waiting(&job, stream);
    else if (has_run)
        deliver_results(&job, stream);
    poll_watch_clear(&polls);
    memory_snapshot_free(&cuda_context.device->memory, job.before);
    arena_free(&arena);
    return waits     ? cudaErrorNotReady
           : has_run ? cudaSuccess
                     : function_mark_unrunnable(function, cudaErrorLaunchOutOfResources, &error);
}

/* Returns the error with which a GPU would refuse the launch. */
static CudaError check_launch(CudaFunction *function, const Launch *launch) {
    static const CudaError statuses[] = {[REFUSAL_BLOCK] = cudaErrorInvalidConfiguration,
                                         [REFUSAL_GRID] = cudaErrorInvalidConfiguration,
                                         [REFUSAL_BOUNDS] = cudaErrorInvalidValue,
                                         [REFUSAL_REGISTERS] = cudaErrorLaunchOutOfResources,
                                         [REFUSAL_SHARED] = cudaErrorInvalidValue,
                                         [REFUSAL_COOPERATIVE] = cudaErrorCooperativeLaunchTooLarge,
                                         [REFUSAL_UNCOOPERATIVE] = cudaErrorNotSupported};
    Refusal refusal = launch_refusal(launch, function->max_dynamic_shared >= 0);
    if (refusal.kind == REFUSAL_KERNEL) {
        Error error;
        error_set(&error, refusal.place, "%s; choose another GPU with --gpu", refusal.reason.text);
        return function_mark_unrunnable(function, cudaErrorNoKernelImageForDevice, &error);
    }
    if (!refusal.kind && launch->shared_bytes > function_max_dynamic_shared(function))
        refusal =
            (Refusal){.kind = REFUSAL_SHARED,
                      .reason = phrase(
                          "it asks for more shared memory than cudaFuncSetAttribute allowed it")};
    if (refusal.kind && message_is_first(phrase("%p %d", (void *)function, refusal.kind).text))
        message_print("the launch of %s gives %s: %s", launch->kernel->name,
                      message_error_name(statuses[refusal.kind]), refusal.reason.text);
    return statuses[refusal.kind];
}

static Launch launch_of(const CudaFunction *function, const LaunchOperation *operation) {
    Launch launch = function_default_launch(function);
    const Dim3 *blocks = &operation->blocks, *threads = &operation->threads;
    memcpy(launch.blocks, (int64_t[]){blocks->x, blocks->y, blocks->z}, sizeof launch.blocks);
    memcpy(launch.threads, (int64_t[]){threads->x, threads->y, threads->z}, sizeof launch.threads);
    launch.shared_bytes = (int64_t)MIN(operation->shared_bytes, INT32_MAX);
    launch.is_cooperative = launch.may_sync_grid = operation->is_cooperative;
    launch.parameters = operation->parameters;
    return launch;
}

/* After a fault that the host has not seen yet, a GPU accepts launches but runs none. */
CudaError launching_run_grid(CudaStream *stream, const LaunchOperation *operation) {
    CudaFunction *function = NULL;
    if (stream->waiting && !waiting_launch_takes_turn(stream->waiting))
        return cudaErrorNotReady;
    CudaError status = function_load(operation->stub, &function);
    if (!status && !cuda_context.pending_error) {
        Launch launch = launch_of(function, operation);
        function_fit_stacks(&launch);
        status = run_launch(function, &launch, stream);
    }
    if (status != cudaErrorNotReady) {
        waiting_launch_free(stream->waiting);
        stream->waiting = NULL;
    }
    return status;
}

CudaError launching_run(CudaStream *stream, const void *arguments) {
    const LaunchOperation *operation = arguments;
    CudaError status = launching_run_grid(stream, operation);
    if (!status && !cuda_context.pending_error)
        child_grids_run(stream, object_find(OBJECT_FUNCTION, address_of(operation->stub)));
    return status;
}

CudaError launching_describe(const CudaLaunchConfig *config, const void *stub, void **arguments,
                             bool is_cooperative, Operation *operation) {
    CudaFunction *function = NULL;
    CudaError status = function_load(stub, &function);
    if (status)
        return status;
    LaunchOperation shape = {.stub = stub,
                             .blocks = config->gridDim,
                             .threads = config->blockDim,
                             .shared_bytes = config->dynamicSmemBytes,
                             .is_cooperative = is_cooperative};
    Launch launch = launch_of(function, &shape);
    const Kernel *kernel = launch.kernel;
    if (!arguments && kernel->parameters.count)
        return cudaErrorInvalidValue;
    if ((status = check_launch(function, &launch)))
        return status;
    size_t size = sizeof shape + kernel->parameter_bytes + 1;
    LaunchOperation *described = calloc(size, 1);
    if (!described)
        return cudaErrorMemoryAllocation;
    *described = shape;
    for (int i = 0; i < kernel->parameters.count; i++)
        memcpy(described->parameters + kernel->parameters.items[i].offset, arguments[i],
               kernel->parameters.items[i].bytes);
    *operation = (Operation){
        .type = NODE_KERNEL, .run = launching_run, .arguments = described, .size = size};
    return cudaSuccess;
}

static CudaError try_launch(const CudaLaunchConfig *config, const void *stub, void **arguments,
                            bool is_cooperative) {
    const CudaStream *stream = stream_find(config->stream);
    const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
    Operation operation = {0};
    CudaError status = stream
                           ? launching_describe(config, stub, arguments, is_cooperative, &operation)
                           : cudaErrorInvalidResourceHandle;
    status = status ? status : operation_issue(config->stream, operation);
    free((void *)operation.arguments);
    if (!status && blocking && strcmp(blocking, "1") == 0 && !capture_has_stream(stream))
        queue_wait_for_stream(stream);
    return status;
}

CudaError launching_submit(const CudaLaunchConfig *config, const void *stub, void **arguments,
                           bool is_cooperative, const void *chevrons) {
    const CudaFunction *function = object_find(OBJECT_FUNCTION, address_of(stub));
    Phrase name = !function          ? phrase("a function that is no kernel")
                  : function->kernel ? phrase("%s", function->kernel->name)
                                     : demangle_plain(function->name);
    cuda_context.call.chevrons = chevrons;
    note_running_kernel(name.text);
    CudaError status = try_launch(config, stub, arguments, is_cooperative);
    note_running_kernel("");
    /* A kernel that Warploom cannot run is no fault of the program's. */
    if (status && !(function && function->problem))
        launch_errors_note(name.text, status, chevrons);
    return status;
}
