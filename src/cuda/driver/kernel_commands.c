#include "cuda/driver/kernel_commands.h"

#include "cuda/driver/link.h"
#include "cuda/driver/managed_memory.h"
#include "gpu/written.h"
#include "host/allocation.h"

#include <math.h>

/* What a graph's node costs, as a share of a launch. Eppie/learn-cuda measured 5.25 us for a graph
 * of three kernels, and 13.55 us for their launches. */
#define GRAPH_NODE_SHARE 0.4
/* A library's kernel is taken to fill the SMs so many times. */
enum { MODELLED_WAVES = 8 };

/* A kernel whose data does not stay in L2 fetches it again, from the host's memory as from DRAM.
 * So the traffic grows by the ratio of the bytes that missed to all that the kernel touched. */
static void submit_mapped(const CudaStream *stream, const Command *command, MappedTraffic *traffic,
                          int64_t dram_bytes) {
    MappedTraffic all = {.pages.arena = traffic->pages.arena};
    EACH (const ByteSpan, span, command->touched)
        mapped_traffic_add(&all, span);
    double fetches =
        fmax(ratio((double)dram_bytes, (double)(all.read_bytes + all.written_bytes)), 1);
    int64_t read_bytes = (int64_t)(fetches * (double)traffic->read_bytes);
    double reading = link_transfer_time(DIRECTION_TO_GPU, false, read_bytes),
           writing = link_transfer_time(DIRECTION_TO_HOST, false, traffic->written_bytes),
           further = fmax(reading, writing) - command->cost.microseconds;
    Direction direction = reading >= writing ? DIRECTION_TO_GPU : DIRECTION_TO_HOST;
    if (further > 0)
        queue_submit(stream, &(Command){.entry = {.kind = TIMELINE_MAPPED,
                                                  .name = "accesses to mapped memory",
                                                  .bytes = read_bytes + traffic->written_bytes,
                                                  .direction = direction},
                                        .cost = {.microseconds = further,
                                                 .engine = link_engine(direction)}});
}

CommandId kernel_command_submit(const CudaStream *stream, Command command, int64_t dram_bytes) {
    Arena arena = allocation_arena();
    MappedTraffic traffic = {.pages.arena = &arena};
    command.call_microseconds = microseconds_of(cuda_context.gpu.launch_ns);
    command.cost.overhead =
        command.call_microseconds * (stream->is_graph_branch ? GRAPH_NODE_SHARE : 1);
    command.cost.priority = stream->priority;
    if (page_guards_have_buffers()) {
        managed_memory_use(stream, &command, &traffic);
        EACH (const ByteSpan, span, command.touched)
            if (!buffer_is_device_only(span->address) &&
                buffer_find_pinned(pointer_to(span->address)))
                mapped_traffic_add(&traffic, span);
    }
    CommandId id = queue_submit(stream, &command);
    if (traffic.pages.used)
        submit_mapped(stream, &command, &traffic, dram_bytes);
    arena_free(&arena);
    return id;
}

void kernel_command_submit_modelled(const CudaStream *stream, const ModelledCommand *modelled) {
    Arena arena = allocation_arena();
    TouchedBytes touched = byte_boxes_touched(&arena, modelled->boxes, modelled->box_count);
    EACH (const ByteSpan, span, touched) {
        Allocation *allocation = buffer_allocation_at(span->address);
        if (allocation && (span->how & TOUCH_WRITES))
            written_mark(allocation, (int64_t)(span->address - allocation->address),
                         (int64_t)span->size);
    }
    TimelineEntry entry = {.kind = TIMELINE_LIBRARY, .name = modelled->name};
    for (int i = 0; i < modelled->box_count; i++)
        if (modelled->boxes[i].how & TOUCH_WRITES)
            entry.written = modelled->boxes[i];
    kernel_command_submit(
        stream,
        (Command){.entry = entry,
                  .cost = {.microseconds = modelled->microseconds, .waves = MODELLED_WAVES},
                  .touched = queue_needs_touches(stream) ? touched : (TouchedBytes){0}},
        0);
    arena_free(&arena);
}
