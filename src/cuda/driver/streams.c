#include "cuda/driver/streams.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/messages.h"

/* The values of cudaStreamLegacy and cudaStreamPerThread. */
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };
enum { FIRST_SYNC_POLICY = 1, LAST_SYNC_POLICY = 4 };

CudaStream stream_make(unsigned flags, int priority) {
    static int streams;
    return (CudaStream){.channel = queue_new_channel(!(flags & STREAM_NON_BLOCKING)),
                        .number = ++streams,
                        .flags = flags,
                        .priority = CLAMP(priority, STREAM_GREATEST_PRIORITY, 0)};
}

CudaStream *stream_find(CudaStream *handle) {
    static CudaStream legacy;
    static _Thread_local CudaStream per_thread;
    uint64_t address = handle                                     ? address_of(handle)
                       : cuda_context.call.has_per_thread_default ? PER_THREAD_HANDLE
                                                                  : LEGACY_HANDLE;
    legacy.channel = queue_legacy_channel();
    if (address == PER_THREAD_HANDLE && !per_thread.channel)
        per_thread = stream_make(0, 0);
    return address == LEGACY_HANDLE       ? &legacy
           : address == PER_THREAD_HANDLE ? &per_thread
                                          : object_find(OBJECT_STREAM, address);
}

CudaError stream_create(CudaStream **handle, unsigned flags, int priority) {
    if (!handle || flags > STREAM_NON_BLOCKING)
        return cudaErrorInvalidValue;
    CudaStream *stream = object_new(OBJECT_STREAM, sizeof *stream, 0, 0),
               made = stream_make(flags, priority);
    made.object = stream->object;
    *stream = made;
    return RETURN_THROUGH(handle, stream);
}

static CudaError check_stream_on_host(const CudaStream *stream) {
    return stream ? capture_forbid_stream(stream) : cudaErrorInvalidResourceHandle;
}

CudaError stream_synchronize(CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_stream_on_host(stream);
    return status ? status : queue_wait_for_stream(stream);
}

CudaError stream_query(CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    CudaError status = check_stream_on_host(stream);
    return status                                            ? status
           : backlog_query(backlog_is_past, stream->channel) ? queue_query(queue_frontier(stream))
                                                             : queue_not_ready();
}

CudaError stream_get_attribute(CudaStream *handle, int attribute, CudaLaunchAttributeValue *value) {
    const CudaStream *stream = stream_find(handle);
    if (!stream || !value)
        return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    switch (attribute) {
    case LAUNCH_WINDOW: value->accessPolicyWindow = (CudaAccessPolicyWindow){0}; break;
    case LAUNCH_SYNC_POLICY: value->syncPolicy = MAX(stream->sync_policy, FIRST_SYNC_POLICY); break;
    case LAUNCH_PRIORITY: value->priority = stream->priority; break;
    default: return message_unsupported("for this attribute");
    }
    return cudaSuccess;
}

CudaError stream_set_attribute(CudaStream *handle, int attribute,
                               const CudaLaunchAttributeValue *value) {
    CudaStream *stream = stream_find(handle);
    if (!stream || !value)
        return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    switch (attribute) {
    case LAUNCH_WINDOW:
        return value->accessPolicyWindow.num_bytes
                   ? message_refuse(cudaErrorInvalidValue,
                                    "the device's accessPolicyMaxWindowSize is 0, since no line "
                                    "persists in Warploom's L2")
                   : cudaSuccess;
    case LAUNCH_SYNC_POLICY:
        if (value->syncPolicy < FIRST_SYNC_POLICY || value->syncPolicy > LAST_SYNC_POLICY)
            return cudaErrorInvalidValue;
        stream->sync_policy = value->syncPolicy;
        break;
    case LAUNCH_PRIORITY:
        stream->priority = CLAMP(value->priority, STREAM_GREATEST_PRIORITY, 0);
        break;
    default: return message_unsupported("for this attribute");
    }
    return cudaSuccess;
}

CudaError stream_copy_attributes(CudaStream *to, CudaStream *from) {
    if (!(to = stream_find(to)) || !(from = stream_find(from)))
        return cudaErrorInvalidResourceHandle;
    to->priority = from->priority;
    to->sync_policy = from->sync_policy;
    return cudaSuccess;
}

/* The function may tell any thread that the stream has come so far, so it counts as a wait. But the
 * host spends no time on that. */
CudaError stream_run_host_function(CudaStream *stream, const void *arguments) {
    HostOperation host = *(const HostOperation *)arguments;
    CudaError fault = cuda_context.pending_error;
    RuntimeCall call = cuda_context.call;
    queue_submit(stream, &(Command){0});
    queue_make_known(queue_frontier(stream));
    context_leave();
    if (host.callback)
        host.callback(host.handle, fault, host.data);
    else if (!fault)
        host.function(host.data);
    context_enter(call.name);
    cuda_context.call = call;
    return cudaSuccess;
}

CudaError stream_add_host_function(HostOperation host) {
    if (!host.function && !host.callback)
        return cudaErrorInvalidValue;
    const CudaStream *stream = stream_find(host.handle);
    CudaError status = stream && host.callback ? capture_forbid_stream(stream) : cudaSuccess;
    return status
               ? status
               : operation_issue(host.handle, OPERATION(NODE_HOST, stream_run_host_function, host));
}
