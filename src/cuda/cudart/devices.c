/* The one device: its properties, its settings, and starting it afresh. */
#include "cuda/driver/modules.h"
#include "cuda/driver/regions.h"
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

int64_t device_capacity(void) {
    return known_or(runtime.machine.board.bytes, INT64_C(16) << 30);
}

int device_capability(void) {
    return (int)known_or(machine_capability(&runtime.machine), USUAL_CAPABILITY);
}

static int64_t bus_bits(const Machine *gpu) {
    return known_or(gpu->board.bus_bits, 256);
}

/* Programs work out the peak as twice this times the bus, and so get the preset's bandwidth. */
static int64_t memory_kilohertz(const Machine *gpu) {
    return gpu->memory.bandwidth * gpu->clock_mhz * 1000 * 8 / 2 / bus_bits(gpu);
}

static double class_rate(const Machine *gpu, OpClass op_class) {
    const Timing *timing = &gpu->classes[op_class];
    double rate = 0;
    for (int i = 0; i < timing->unit_count; i++)
        rate += ratio(unit_instances(gpu, timing->units[i]),
                      (double)unit_hold(gpu, op_class, timing->units[i]));
    return rate;
}

static int64_t double_precision_ratio(const Machine *gpu) {
    return known_or((int64_t)ratio(class_rate(gpu, CLASS_FP32), class_rate(gpu, CLASS_FP64)), 1);
}

static bool can_cooperate(const Machine *gpu) {
    Launch launch = {gpu, &(Kernel){.name = ""}, {1, 1, 1}, {1, 1, 1}, .is_cooperative = true};
    return launch_refusal(&launch, false).kind != REFUSAL_UNCOOPERATIVE;
}

typedef struct {
    int64_t value;
    int bytes, count, attribute;
    bool is_old;
} Property;

enum { MAX_PROPERTIES = 96 };

/* Up to one with no bytes. */
static void list_properties(Property list[MAX_PROPERTIES]) {
    const Machine *gpu = &runtime.machine;
    const Property all[MAX_PROPERTIES] = {
#define FIELD(type, name, attribute, value) {value, sizeof(type), 1, attribute, false},
#define OLD_FIELD(type, name, attribute, value) {value, sizeof(type), 1, attribute, true},
#define ZEROS(name, count) {0, sizeof(int), count, 0, false},
#include "cuda/cudart/properties.inc"
    };
    memcpy(list, all, sizeof all);
}

Status check_device(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

Status device_properties(void *properties, int device) {
    if (!properties || device)
        return properties ? cudaErrorInvalidDevice : cudaErrorInvalidValue;
    Property list[MAX_PROPERTIES];
    list_properties(list);
    memset(properties, 0, RUNTIME_MAJOR == 12 ? PROPERTY_BYTES_12 : PROPERTY_BYTES_13);
    snprintf(properties, NAME_BYTES, "%s", runtime.machine.name);
    int64_t offset = NAME_BYTES + IDENTIFIER_BYTES;
    for (const Property *field = list; field->bytes; field++) {
        if (field->is_old && RUNTIME_MAJOR > 12)
            continue;
        offset = round_up(offset, field->bytes);
        store_bits((uint8_t *)properties + offset, (uint64_t)field->value, field->bytes);
        offset += field->bytes * field->count;
    }
    return cudaSuccess;
}

static Status give_attribute(int *value, int attribute) {
    if (attribute < 1 || attribute > LAST_ATTRIBUTE)
        return cudaErrorInvalidValue;
    Property list[MAX_PROPERTIES];
    list_properties(list);
    const Property *field = list;
    while (field->bytes && field->attribute != attribute)
        field++;
    return GIVE(value, (int)MIN(field->value, INT32_MAX));
}

Status cudaDeviceGetAttribute(int *value, int attribute, int device) {
    return CALL_ALWAYS(device ? cudaErrorInvalidDevice : give_attribute(value, attribute));
}

void device_start(void) {
    /* A pointer from before a reset must not lead into new memory. */
    uint64_t next_address = runtime.device ? runtime.device->memory.next_address : DEVICE_BASE;
    Error error;
    device_free(runtime.device);
    if (!(runtime.device = device_new(&runtime.machine, &error)))
        out_of_memory();
    runtime.device->memory.next_address = next_address;
    runtime.heap = NULL;
    runtime.unseen = runtime.sticky = cudaSuccess;
    static const size_t limits[LIMIT_COUNT] = {DEFAULT_STACK_BYTES / STACK_GROWTH,
                                               DEFAULT_OUTPUT_BYTES,
                                               DEFAULT_HEAP_BYTES,
                                               2,
                                               2048,
                                               64,
                                               0};
    memcpy(runtime.limits, limits, sizeof limits);
    memset(&settings, 0, sizeof settings);
}

static Status reset(void) {
    wait_for_device();
    for (int kind = OBJECT_REGION; kind < OBJECT_KINDS; kind++)
        for (void *object = NULL; (object = object_any((ObjectKind)kind));)
            kind == OBJECT_REGION ? region_free(object) : object_free(object);
    device_start();
    runtime.resets++;
    restore_managed_variables();
    return cudaSuccess;
}

Status cudaDeviceReset(void) {
    Status status = CALL_ALWAYS(reset());
    call_clear_last_error();
    return status;
}

Status cudaGetDeviceCount(int *count) {
    return CALL_ALWAYS(GIVE(count, 1));
}

Status cudaGetDevice(int *device) {
    return CALL_ALWAYS(GIVE(device, 0));
}

Status cudaSetDevice(int device) {
    return CALL_ALWAYS(check_device(device));
}

static Status set_flags(unsigned flags) {
    if (flags > ALL_DEVICE_FLAGS)
        return cudaErrorInvalidValue;
    settings.flags = flags;
    return cudaSuccess;
}

Status cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    return CALL(device || !flags ? check_device(device) : set_flags(device_flags));
}

Status cudaChooseDevice(int *device, const void *properties) {
    return CALL_ALWAYS(properties ? GIVE(device, 0) : cudaErrorInvalidValue);
}

Status cudaSetDeviceFlags(unsigned flags) {
    return CALL(set_flags(flags));
}

Status cudaGetDeviceFlags(unsigned *flags) {
    return CALL(GIVE(flags, settings.flags | MAP_HOST));
}

static Status give_bus_id(char *text, int size) {
    if (!text || size <= 0)
        return cudaErrorInvalidValue;
    snprintf(text, size, "0000:00:00.0");
    return cudaSuccess;
}

Status cudaDeviceGetPCIBusId(char *text, int size, int device) {
    return CALL(device ? cudaErrorInvalidDevice : give_bus_id(text, size));
}

Status cudaDeviceSetLimit(int limit, size_t value) {
    return CALL((unsigned)limit >= LIMIT_COUNT ? cudaErrorUnsupportedLimit
                : (limit == LIMIT_STACK && value > MAX_LOCAL_BYTES) ||
                        value > (size_t)device_capacity() ||
                        (limit == LIMIT_HEAP && runtime.heap && value != runtime.limits[limit])
                    ? cudaErrorInvalidValue
                    : (runtime.limits[limit] = value, cudaSuccess));
}

Status cudaDeviceGetLimit(size_t *value, int limit) {
    return CALL((unsigned)limit < LIMIT_COUNT ? GIVE(value, runtime.limits[limit])
                                              : cudaErrorUnsupportedLimit);
}

/* A GPU is free to ignore these preferences, and this one does. */
Status cudaDeviceSetCacheConfig(int preference) {
    return CALL((unsigned)preference <= LAST_CACHE_PREFERENCE
                    ? (settings.cache_preference = preference, cudaSuccess)
                    : cudaErrorInvalidValue);
}

Status cudaDeviceGetCacheConfig(int *preference) {
    return CALL(GIVE(preference, settings.cache_preference));
}

Status cudaDeviceSetSharedMemConfig(int preference) {
    return CALL((unsigned)preference <= 2 ? cudaSuccess : cudaErrorInvalidValue);
}

Status cudaDeviceGetSharedMemConfig(int *preference) {
    return CALL(GIVE(preference, FOUR_BYTE_BANKS));
}

Status cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    return CALL(device || peer ? cudaErrorInvalidDevice : GIVE(can, 0));
}

static int version_number(void) {
    return RUNTIME_MAJOR == 12 ? 12090 : 13000;
}

Status cudaRuntimeGetVersion(int *version) {
    return CALL_ALWAYS(GIVE(version, version_number()));
}

Status cudaDriverGetVersion(int *version) {
    return CALL_ALWAYS(GIVE(version, version_number()));
}

/* As with no profiler attached. */
Status cudaProfilerStart(void) {
    return CALL(cudaSuccess);
}

Status cudaProfilerStop(void) {
    return CALL(cudaSuccess);
}
