/* The one device: its properties, its settings, and starting it afresh. */
#include "cuda/driver/buffers.h"
#include "cuda/driver/modules.h"
#include "cuda/driver/streams.h"
#include "cuda/driver/texture_limits.h"
#include "host/allocation.h"
#include "simt/refusal.h"
#include "toolkit/nvcc.h"

enum { NAME_BYTES = 256, IDENTIFIER_BYTES = 24, LAST_ATTRIBUTE = 147 };
enum { PROPERTY_BYTES_12 = 1032, PROPERTY_BYTES_13 = 1008 };
enum { MAP_HOST = 8, ALL_DEVICE_FLAGS = 255, LAST_CACHE_PREFERENCE = 3, FOUR_BYTE_BANKS = 1 };

static struct {
    unsigned flags;
    int cache_preference;
} settings;

static int64_t known_or(int64_t figure, int64_t otherwise) {
    return figure ? figure : otherwise;
}

int64_t properties_memory_bytes(void) {
    return known_or(cuda_context.gpu.board.bytes, INT64_C(16) << 30);
}

int properties_capability(void) {
    return (int)known_or(gpu_capability(&cuda_context.gpu), DEFAULT_CAPABILITY);
}

static int64_t bus_bits(const GpuConfig *gpu) {
    return known_or(gpu->board.bus_bits, 256);
}

/* Programs work out the peak as twice this times the bus, and so get the preset's bandwidth. */
static int64_t memory_kilohertz(const GpuConfig *gpu) {
    return gpu->memory.bandwidth * gpu->clock_mhz * 1000 * 8 / 2 / bus_bits(gpu);
}

static double class_rate(const GpuConfig *gpu, OpClass op_class) {
    const ClassTiming *timing = &gpu->classes[op_class];
    double rate = 0;
    for (int i = 0; i < timing->pipe_count; i++)
        rate += ratio(gpu_pipe_instances(gpu, timing->pipes[i]),
                      (double)gpu_initiation_interval(gpu, op_class, timing->pipes[i]));
    return rate;
}

static int64_t double_precision_ratio(const GpuConfig *gpu) {
    return known_or((int64_t)ratio(class_rate(gpu, CLASS_FP32), class_rate(gpu, CLASS_FP64)), 1);
}

static bool can_cooperate(const GpuConfig *gpu) {
    Launch launch = {gpu, &(Kernel){.name = ""}, {1, 1, 1}, {1, 1, 1}, .is_cooperative = true};
    return launch_refusal(&launch, false).kind != REFUSAL_UNCOOPERATIVE;
}

typedef struct {
    int64_t value;
    int bytes, count, attribute;
    bool is_old;
} DeviceProperty;

enum { MAX_PROPERTIES = 96 };

/* Up to one with no bytes. */
static void list_properties(DeviceProperty list[MAX_PROPERTIES]) {
    const GpuConfig *gpu = &cuda_context.gpu;
    const DeviceProperty all[MAX_PROPERTIES] = {
#define FIELD(type, name, attribute, value) {value, sizeof(type), 1, attribute, false},
#define OLD_FIELD(type, name, attribute, value) {value, sizeof(type), 1, attribute, true},
#define ZEROS(name, count) {0, sizeof(int), count, 0, false},
#include "cuda/driver/properties.inc"
    };
    memcpy(list, all, sizeof all);
}

CudaError context_check_device(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

CudaError device_properties(void *properties, int device) {
    if (!properties || device)
        return properties ? cudaErrorInvalidDevice : cudaErrorInvalidValue;
    DeviceProperty list[MAX_PROPERTIES];
    list_properties(list);
    memset(properties, 0, RUNTIME_MAJOR == 12 ? PROPERTY_BYTES_12 : PROPERTY_BYTES_13);
    snprintf(properties, NAME_BYTES, "%s", cuda_context.gpu.name);
    int64_t offset = NAME_BYTES + IDENTIFIER_BYTES;
    for (const DeviceProperty *field = list; field->bytes; field++) {
        if (field->is_old && RUNTIME_MAJOR > 12)
            continue;
        offset = round_up(offset, field->bytes);
        store_bits((uint8_t *)properties + offset, (uint64_t)field->value, field->bytes);
        offset += field->bytes * field->count;
    }
    return cudaSuccess;
}

static CudaError give_attribute(int *value, int attribute) {
    if (attribute < 1 || attribute > LAST_ATTRIBUTE)
        return cudaErrorInvalidValue;
    DeviceProperty list[MAX_PROPERTIES];
    list_properties(list);
    const DeviceProperty *field = list;
    while (field->bytes && field->attribute != attribute)
        field++;
    return RETURN_THROUGH(value, (int)MIN(field->value, INT32_MAX));
}

CudaError cudaDeviceGetAttribute(int *value, int attribute, int device) {
    return CALL_ALWAYS(device ? cudaErrorInvalidDevice : give_attribute(value, attribute));
}

void device_start(void) {
    /* A pointer from before a reset must not lead into new memory. */
    uint64_t next_address =
        cuda_context.device ? cuda_context.device->memory.next_address : DEVICE_BASE;
    Error error;
    device_free(cuda_context.device);
    if (!(cuda_context.device = device_new(&cuda_context.gpu, &error)))
        allocation_fail();
    cuda_context.device->memory.next_address = next_address;
    cuda_context.heap = NULL;
    cuda_context.pending_error = cuda_context.sticky_error = cudaSuccess;
    static const size_t limits[LIMIT_COUNT] = {DEFAULT_STACK_BYTES / STACK_GROWTH,
                                               DEFAULT_OUTPUT_BYTES,
                                               DEFAULT_HEAP_BYTES,
                                               2,
                                               2048,
                                               64,
                                               0};
    memcpy(cuda_context.limits, limits, sizeof limits);
    memset(&settings, 0, sizeof settings);
}

static CudaError reset(void) {
    queue_wait_for_device();
    for (int kind = OBJECT_BUFFER; kind < OBJECT_KINDS; kind++)
        for (void *object = NULL; (object = object_any((ObjectKind)kind));)
            kind == OBJECT_BUFFER ? buffer_free(object) : object_free(object);
    device_start();
    cuda_context.resets++;
    restore_managed_variables();
    return cudaSuccess;
}

CudaError cudaDeviceReset(void) {
    CudaError status = CALL_ALWAYS(reset());
    call_clear_last_error();
    return status;
}

CudaError cudaGetDeviceCount(int *count) {
    return CALL_ALWAYS(RETURN_THROUGH(count, 1));
}

CudaError cudaGetDevice(int *device) {
    return CALL_ALWAYS(RETURN_THROUGH(device, 0));
}

CudaError cudaSetDevice(int device) {
    return CALL_ALWAYS(context_check_device(device));
}

static CudaError set_flags(unsigned flags) {
    if (flags > ALL_DEVICE_FLAGS)
        return cudaErrorInvalidValue;
    settings.flags = flags;
    return cudaSuccess;
}

CudaError cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    return CALL(device || !flags ? context_check_device(device) : set_flags(device_flags));
}

CudaError cudaChooseDevice(int *device, const void *properties) {
    return CALL_ALWAYS(properties ? RETURN_THROUGH(device, 0) : cudaErrorInvalidValue);
}

CudaError cudaSetDeviceFlags(unsigned flags) {
    return CALL(set_flags(flags));
}

CudaError cudaGetDeviceFlags(unsigned *flags) {
    return CALL(RETURN_THROUGH(flags, settings.flags | MAP_HOST));
}

static CudaError give_bus_id(char *text, int size) {
    if (!text || size <= 0)
        return cudaErrorInvalidValue;
    snprintf(text, size, "0000:00:00.0");
    return cudaSuccess;
}

CudaError cudaDeviceGetPCIBusId(char *text, int size, int device) {
    return CALL(device ? cudaErrorInvalidDevice : give_bus_id(text, size));
}

CudaError cudaDeviceSetLimit(int limit, size_t value) {
    return CALL(
        (unsigned)limit >= LIMIT_COUNT ? cudaErrorUnsupportedLimit
        : (limit == LIMIT_STACK && value > MAX_LOCAL_BYTES) ||
                value > (size_t)properties_memory_bytes() ||
                (limit == LIMIT_HEAP && cuda_context.heap && value != cuda_context.limits[limit])
            ? cudaErrorInvalidValue
            : (cuda_context.limits[limit] = value, cudaSuccess));
}

CudaError cudaDeviceGetLimit(size_t *value, int limit) {
    return CALL((unsigned)limit < LIMIT_COUNT ? RETURN_THROUGH(value, cuda_context.limits[limit])
                                              : cudaErrorUnsupportedLimit);
}

/* A GPU is free to ignore these preferences, and this one does. */
CudaError cudaDeviceSetCacheConfig(int preference) {
    return CALL((unsigned)preference <= LAST_CACHE_PREFERENCE
                    ? (settings.cache_preference = preference, cudaSuccess)
                    : cudaErrorInvalidValue);
}

CudaError cudaDeviceGetCacheConfig(int *preference) {
    return CALL(RETURN_THROUGH(preference, settings.cache_preference));
}

CudaError cudaDeviceSetSharedMemConfig(int preference) {
    return CALL((unsigned)preference <= 2 ? cudaSuccess : cudaErrorInvalidValue);
}

CudaError cudaDeviceGetSharedMemConfig(int *preference) {
    return CALL(RETURN_THROUGH(preference, FOUR_BYTE_BANKS));
}

CudaError cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    return CALL(device || peer ? cudaErrorInvalidDevice : RETURN_THROUGH(can, 0));
}

static int version_number(void) {
    return RUNTIME_MAJOR == 12 ? 12090 : 13000;
}

CudaError cudaRuntimeGetVersion(int *version) {
    return CALL_ALWAYS(RETURN_THROUGH(version, version_number()));
}

CudaError cudaDriverGetVersion(int *version) {
    return CALL_ALWAYS(RETURN_THROUGH(version, version_number()));
}

/* As with no profiler attached. */
CudaError cudaProfilerStart(void) {
    return CALL(cudaSuccess);
}

CudaError cudaProfilerStop(void) {
    return CALL(cudaSuccess);
}
