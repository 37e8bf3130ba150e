#include "cuda/driver/context.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/buffers.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/events.h"
#include "cuda/driver/host_clock.h"
#include "cuda/driver/ipc.h"
#include "cuda/driver/modules.h"
#include "cuda/driver/page_guards.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/properties.h"
#include "cuda/session/packed_gpu.h"
#include "host/allocation.h"
#include "host/clock.h"
#include "host/library_call.h"

#include <pthread.h>
#include <stdlib.h>

CudaContext cuda_context;

static atomic_int threads;
static bool is_inherited; /* by a fork, with no call of the runtime since */

/* The figures after the heap's are CUDA's defaults for limits that have no effect here. */
static const size_t DEFAULT_LIMITS[LIMIT_COUNT] = {[LIMIT_STACK] =
                                                       DEFAULT_STACK_BYTES / STACK_GROWTH,
                                                   [LIMIT_PRINTF] = DEFAULT_OUTPUT_BYTES,
                                                   [LIMIT_HEAP] = DEFAULT_HEAP_BYTES,
                                                   [LIMIT_SYNC_DEPTH] = 2,
                                                   [LIMIT_PENDING_LAUNCHES] = 2048,
                                                   [LIMIT_L2_FETCH] = 64};

static void start_device(void) {
    Device *old = cuda_context.device;
    /* A pointer from before a reset must not lead into new memory. */
    uint64_t next_address = old ? old->memory.next_address : DEVICE_BASE;
    Error error;
    device_free(old);
    if (!(cuda_context.device = device_new(&cuda_context.gpu, &error)))
        allocation_fail();
    cuda_context.device->memory.next_address = next_address;
    cuda_context.heap = NULL;
    cuda_context.pending_error = cuda_context.sticky_error = cudaSuccess;
    cuda_context.device_flags = cuda_context.cache_preference = 0;
    memcpy(cuda_context.limits, DEFAULT_LIMITS, sizeof DEFAULT_LIMITS);
}

static void join_session(ErrorContext *errors, void *session) {
    *(Session *)session = session_join(errors);
}

static void restart_in_child(void) {
    host_clock_restart_in_child();
    backlog_restart_in_child();
    page_guards_restart_in_child();
    program_log_restart_in_child();
    is_inherited = true;
}

/* The lock is taken if the program exits from within a call, or while another thread is in one. */
__attribute__((destructor)) static void end_context(void) {
    if (!cuda_context.device || is_inherited)
        return;
    host_clock_pause();
    if (library_call_try_enter()) {
        queue_begin_call();
        queue_drain();
        library_call_leave();
    }
    program_log_flush();
    host_clock_resume();
}

/* NVTX loads the library that this variable names; see cuda/cudart/nvtx.c. */
static void ask_for_ranges(void) {
    const char *our_library = loaded_code_call_site(&cuda_context.arena, &cuda_context).binary;
    if (cuda_context.session.control->settings.has_ranges && our_library)
        setenv("NVTX_INJECTION64_PATH", our_library, true);
}

static void create_context(void) {
    enum { BAD_INPUT = 2 };
    Session *session = &cuda_context.session;
    Error error;
    cuda_context.arena = allocation_arena();
    if (!error_try(&cuda_context.arena, &error, join_session, session)) {
        error_print(stderr, &error);
        _Exit(BAD_INPUT);
    }
    cuda_context.gpu =
        packed_gpu_read(session->folder ? session->control->packed_gpu : PACKED_DEFAULT_GPU);
    start_device();
    buffers_explain_host_faults();
    ask_for_ranges();
    pthread_atfork(NULL, NULL, restart_in_child);
}

int context_caller_count(void) {
    return threads;
}

CudaError context_enter(const char *call_name) {
    static _Thread_local int thread;
    if (!thread && !backlog_is_in_background())
        thread = ++threads;
    host_clock_pause();
    library_call_enter();
    cuda_context.call = (RuntimeCall){.name = call_name + strspn(call_name, "_"), .thread = thread};
    cuda_context.has_submitted = is_inherited = false;
    if (!cuda_context.device)
        create_context();
    queue_begin_call();
    return cuda_context.sticky_error;
}

/* On a GPU, other threads go on while one waits for its command. Here the wait would be over before
 * they got the lock, which would hide their races with it. So a thread gives way to the others
 * after each of its first few commands. */
static bool should_give_way(void) {
    enum { TIMES_OF_A_THREAD = 4, TIMES_IN_ALL = 64 };
    static _Thread_local int own_times;
    static int all_times;
    return cuda_context.has_submitted && threads > 1 && own_times < TIMES_OF_A_THREAD &&
           all_times < TIMES_IN_ALL && (++own_times, ++all_times);
}

void context_leave(void) {
    enum { GIVING_WAY_MICROSECONDS = 5000 };
    bool gives_way = should_give_way();
    ipc_end_turn();
    page_guards_set_working(false);
    page_guards_refresh();
    library_call_leave();
    if (gives_way)
        clock_sleep(GIVING_WAY_MICROSECONDS);
    host_clock_resume();
}

CudaError context_reset(void) {
    capture_abandon_all();
    queue_wait_for_device();
    for (int kind = OBJECT_BUFFER; kind < OBJECT_KINDS; kind++)
        for (void *object = NULL; (object = object_any((ObjectKind)kind));)
            kind == OBJECT_BUFFER  ? buffer_free(object)
            : kind == OBJECT_EVENT ? (void)event_destroy(object)
                                   : object_free(object);
    start_device();
    cuda_context.resets++;
    modules_restore_managed_variables();
    return cudaSuccess;
}

CudaError context_set_limit(int limit, size_t value) {
    if ((unsigned)limit >= LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    bool resizes_heap_in_use =
        limit == LIMIT_HEAP && cuda_context.heap && value != cuda_context.limits[limit];
    if (resizes_heap_in_use || (limit == LIMIT_STACK && value > MAX_LOCAL_BYTES) ||
        value > (size_t)properties_memory_bytes())
        return cudaErrorInvalidValue;
    cuda_context.limits[limit] = value;
    return cudaSuccess;
}
