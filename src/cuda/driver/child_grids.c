#include "cuda/driver/child_grids.h"

#include "cuda/driver/launching.h"
#include "cuda/driver/mailbox.h"
#include "cuda/driver/memcpy.h"
#include "cuda/driver/parent_races.h"
#include "cuda/driver/streams.h"
#include "host/allocation.h"

#include <stdlib.h>

/* The queue's streams on which children run. At most so many overlap. */
enum { MAX_BRANCHES = 64 };

/* A grid that has ended, but is not complete. Kernels may launch each other to any depth, so these
 * form a stack on the heap. */
typedef struct OpenGrid {
    struct OpenGrid *parent;
    const struct OpenGrid *racing; /* the nearest ancestor that may still run beside it, or null */
    Arena arena;
    const CudaFunction *function;
    DeviceCalls calls;
    ParentLog *log; /* or null */
    /* It goes through the calls twice, and takes the tail launches in the second round. */
    int position;
    CommandClock ended, complete; /* the grid's own command; and that with all its calls so far */
    /* Of the grid's streams and events, what the next command that uses one must follow. */
    LIST(CommandClock) clocks;
    Names clocks_by_handle;
    int last_stream; /* the index in `clocks` for the call that is under way */
} OpenGrid;

/* The grid whose call is being carried out. */
static const OpenGrid *caller;

/* A branch whose last command the new one follows anyway, or else a new branch, or else any. */
static CudaStream *branch_after(const CommandClock *after) {
    static CudaStream branches[MAX_BRANCHES];
    static int count, next;
    for (int i = 0; i < count; i++) {
        Channel *channel = branches[i].channel;
        if (command_clock_covers(after,
                                 (CommandId){.channel = channel, .tick = channel->submitted}))
            return &branches[i];
    }
    if (count == MAX_BRANCHES)
        return &branches[next = (next + 1) % MAX_BRANCHES];
    branches[count] = stream_make(STREAM_NON_BLOCKING, 0);
    branches[count].is_of_kernel = true;
    return &branches[count++];
}

/* `owner` tells apart the streams that share a handle. */
static int clock_index(OpenGrid *grid, uint64_t handle, uint64_t owner) {
    const uint64_t key[] = {handle, owner};
    int index = (int)names_intern(&grid->clocks_by_handle, &grid->arena, key, sizeof key,
                                  grid->clocks.count);
    if (index == grid->clocks.count)
        command_clock_join(APPEND(&grid->arena, grid->clocks), &grid->ended);
    return index;
}

static int stream_index(OpenGrid *grid, const DeviceCall *call) {
    switch (call->stream) {
    case DEVICE_STREAM_FIRE_AND_FORGET: return clock_index(grid, call->stream, grid->position);
    case DEVICE_STREAM_PER_THREAD: return clock_index(grid, call->stream, call->thread);
    default:
        return call->stream < DEVICE_STREAM_PER_THREAD
                   ? clock_index(grid, 0, call->thread >> DEVICE_CALL_THREAD_BITS)
                   : clock_index(grid, call->stream, 0);
    }
}

/* A tail launch, which is taken in the second round, follows all of the grid that makes it. */
static const OpenGrid *racing_ancestor(const OpenGrid *grid) {
    return !grid || (grid->log && grid->position <= grid->calls.count) ? grid : grid->racing;
}

static OpenGrid *open_grid(OpenGrid *parent, CudaFunction *function, const CudaStream *stream) {
    OpenGrid *grid = allocation_zeroed(1, sizeof *grid);
    *grid = (OpenGrid){.parent = parent,
                       .racing = racing_ancestor(parent),
                       .arena = allocation_arena(),
                       .function = function};
    grid->log = function->parent_log;
    function->parent_log = NULL;
    grid->calls = mailbox_collect(&grid->arena, function);
    command_clock_join(&grid->ended, queue_frontier(stream));
    command_clock_join(&grid->complete, &grid->ended);
    return grid;
}

static void finish_call(OpenGrid *grid, const CommandClock *done) {
    command_clock_join(&grid->clocks.items[grid->last_stream], done);
    command_clock_join(&grid->complete, done);
}

/* Returns the grid's parent. */
static OpenGrid *close_grid(OpenGrid *grid) {
    OpenGrid *parent = grid->parent;
    if (parent)
        finish_call(parent, &grid->complete);
    EACH (CommandClock, clock, grid->clocks)
        command_clock_clear(clock);
    command_clock_clear(&grid->ended);
    command_clock_clear(&grid->complete);
    parent_log_free(grid->log);
    arena_free(&grid->arena);
    free(grid);
    return parent;
}

/* Returns the child, or null if a GPU would refuse the launch. The driver has then said why. */
static OpenGrid *launch_child(OpenGrid *grid, const DeviceCall *call, CudaStream *branch) {
    const void *stub = mailbox_stub_of(grid->function, call);
    CudaFunction *child = NULL;
    if (function_load(stub, &child))
        return NULL;
    const Kernel *kernel = child->kernel;
    void **arguments = NEW(&grid->arena, void *, kernel->parameters.count + 1);
    for (int i = 0; i < kernel->parameters.count; i++)
        arguments[i] =
            (uint8_t *)call + offsetof(DeviceCall, parameters) + kernel->parameters.items[i].offset;
    CudaLaunchConfig config = {.gridDim = call->launch.blocks,
                               .blockDim = call->launch.threads,
                               .dynamicSmemBytes = call->launch.shared_bytes};
    Operation operation = {0};
    bool has_run = !launching_describe(&config, stub, arguments, false, &operation) &&
                   !launching_run_grid(branch, operation.arguments);
    free((void *)operation.arguments);
    return has_run ? open_grid(grid, child, branch) : NULL;
}

/* A GPU does these with a kernel, which faults where the host's call would return an error. */
static void move_box(const DeviceCall *call, CudaStream *branch) {
    CopyOperand to = {.address = call->box.to, .pitch = call->box.to_pitch};
    CudaExtent box = {.width = call->box.width, .height = call->box.height, .depth = 1};
    CopyOperation copy = {.to = to,
                          .from = {.address = call->box.from, .pitch = call->box.from_pitch},
                          .box = box,
                          .direction = DEVICE_TO_DEVICE};
    SetOperation set = {.to = to, .box = box, .value = (uint8_t)call->box.from, .element_bytes = 1};
    if (call->kind == DEVICE_CALL_COPY ? memcpy_run(branch, &copy) : memcpy_run_set(branch, &set))
        cuda_context.pending_error = cudaErrorIllegalAddress;
}

/* Returns the grid that goes on: the child that the call has launched, or else `grid`. */
static OpenGrid *carry_out(OpenGrid *grid, const DeviceCall *call) {
    bool has_event = call->kind >= DEVICE_CALL_RECORD_EVENT;
    int event = has_event ? clock_index(grid, call->event, 0) : 0;
    grid->last_stream = stream_index(grid, call);
    CommandClock *clock = &grid->clocks.items[grid->last_stream];
    if (call->stream == DEVICE_STREAM_TAIL)
        command_clock_join(clock, &grid->complete);
    if (has_event) {
        CommandClock *recorded = &grid->clocks.items[event];
        if (call->kind == DEVICE_CALL_AWAIT_EVENT) {
            command_clock_join(clock, recorded);
        } else {
            command_clock_clear(recorded);
            command_clock_join(recorded, clock);
        }
        return grid;
    }
    caller = grid;
    CudaStream *branch = branch_after(clock);
    queue_follow(branch, clock);
    if (call->kind == DEVICE_CALL_LAUNCH) {
        OpenGrid *child = launch_child(grid, call, branch);
        return child ? child : grid;
    }
    move_box(call, branch);
    finish_call(grid, queue_frontier(branch));
    return grid;
}

/* The grid's next call, or null if none is left or a kernel has faulted. */
static const DeviceCall *next_call(OpenGrid *grid) {
    int count = grid->calls.count;
    while (grid->position < 2 * count && !cuda_context.pending_error) {
        bool takes_tails = grid->position >= count;
        const DeviceCall *call = grid->calls.items[grid->position++ % count];
        if (call->kind && (call->stream == DEVICE_STREAM_TAIL) == takes_tails)
            return call;
    }
    return NULL;
}

void child_grids_check_parents(const Command *command) {
    for (const OpenGrid *grid = racing_ancestor(caller); grid; grid = grid->racing)
        parent_log_check(grid->log, grid->position - 1, command);
}

void child_grids_run(const CudaStream *stream, CudaFunction *function) {
    if (!mailbox_is_used_by(function))
        return;
    OpenGrid *root = open_grid(NULL, function, stream);
    for (OpenGrid *grid = root;;) {
        const DeviceCall *call = next_call(grid);
        if (!call && grid == root)
            break;
        grid = call ? carry_out(grid, call) : close_grid(grid);
    }
    queue_follow(stream, &root->complete);
    queue_submit(stream, &(Command){0});
    caller = close_grid(root);
}
