/* Every copy and every set moves a box of rows, in memory of any kind. */
#include "cuda/driver/modules.h"
#include "cuda/driver/streams.h"
#include "cuda/driver/textures.h"
#include "gpu/written.h"

/* Where a box starts, and how the rows and the slices around it lie. */
typedef struct {
    uint64_t address;
    size_t pitch, slice_rows;
    Status problem;
    bool is_on_device; /* whatever the direction says */
} Side;

/* Stands for the legacy stream, and for a host that then waits. */
static Stream *const WAITING = (Stream *)&runtime;

static Side pitched(const void *pointer, size_t pitch) {
    return (Side){.address = address_of(pointer), .pitch = pitch};
}

static Side flat(const void *pointer) {
    return pitched(pointer, SIZE_MAX);
}

static Extent row(size_t bytes) {
    return (Extent){bytes, 1, 1};
}

static Side moved(Side side, Extent by) {
    side.address += (by.depth * side.slice_rows + by.height) * side.pitch + by.width;
    return side;
}

static Side in_symbol(const void *symbol, size_t offset) {
    Allocation *allocation = NULL;
    Side side = {.pitch = SIZE_MAX, .problem = variable_find(symbol, &allocation), true};
    if (!side.problem && offset > (size_t)allocation->size)
        side.problem = cudaErrorInvalidValue;
    side.address = side.problem ? 0 : allocation->address + offset;
    return side;
}

/* The widths are in bytes. */
static Side in_array(const TexelArray *array, Extent at, Extent box) {
    if (!array_of(array))
        return (Side){.problem = cudaErrorInvalidResourceHandle};
    Side side = {array->region->object.first, array->extent.width * array->texel_bytes,
                 MAX(array->extent.height, 1), cudaSuccess, true};
    if (at.width > side.pitch || box.width > side.pitch - at.width || at.height > side.slice_rows ||
        box.height > side.slice_rows - at.height || at.depth > array->extent.depth)
        side.problem = refuse(cudaErrorInvalidValue, "the copy does not lie within the array");
    return moved(side, at);
}

/* A copy that runs on from one row to the next. */
static Side along_array(const TexelArray *array, size_t x, size_t y) {
    Side side = in_array(array, (Extent){x, y, 0}, (Extent){0});
    side.pitch = SIZE_MAX;
    return side;
}

static bool is_empty(Extent box) {
    return box.width == 0 || box.height == 0 || box.depth == 0;
}

/* From the first byte of a box to its last; SIZE_MAX if that is beyond counting. */
static size_t span_bytes(Side side, Extent box) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(box.depth - 1, side.slice_rows, &bytes) ||
                     __builtin_add_overflow(bytes, box.height - 1, &bytes) ||
                     __builtin_mul_overflow(bytes, side.pitch, &bytes) ||
                     __builtin_add_overflow(bytes, box.width, &bytes);
    return overflows ? SIZE_MAX : bytes;
}

static Status locate(Side side, Extent box, bool is_target, uint8_t **bytes) {
    const char *role = is_target ? "destination" : "source";
    Allocation *allocation = allocation_at(side.address);
    *bytes = pointer_to(side.address);
    if (box.width > side.pitch || (box.depth > 1 && box.height > side.slice_rows))
        return refuse(cudaErrorInvalidPitchValue, "a row of %zu bytes is wider than the %s's pitch",
                      box.width, role);
    if (side.pitch > MAX_COPY_PITCH && side.pitch != SIZE_MAX && box.height * box.depth > 1)
        return refuse(cudaErrorInvalidPitchValue, "the %s's pitch is over the limit of %s", role,
                      counted(MAX_COPY_PITCH, "byte").text);
    if (!allocation && (side.is_on_device || is_device_address(side.address) || !side.address))
        return refuse(cudaErrorInvalidValue, "the %s, %p, is %s", role, (void *)*bytes,
                      !side.address                     ? "null"
                      : is_device_address(side.address) ? "in no allocation; was it freed?"
                                                        : "host memory, not device memory");
    if (!allocation)
        return cudaSuccess;
    size_t offset = side.address - allocation->address, size = span_bytes(side, box);
    if (size > allocation->size - offset)
        return refuse(cudaErrorInvalidValue, "the %s has %s, not %zu", role,
                      counted(allocation->size - (int64_t)offset, "byte").text, size);
    *bytes = is_target ? memory_writable(&runtime.device->memory, allocation, (int64_t)offset,
                                         (int64_t)size)
                       : allocation->bytes + offset;
    return cudaSuccess;
}

static uint8_t *row_of(uint8_t *bytes, Side side, size_t y, size_t z) {
    return bytes + (z * side.slice_rows + y) * side.pitch;
}

static void note_box_written(Side to, Extent box) {
    Allocation *target = allocation_at(to.address);
    if (target)
        note_written(target, (int64_t)(to.address - target->address), (int64_t)span_bytes(to, box));
}

/* A copy of bytes that nobody has written leaves them unwritten. */
static void note_box_copied(Side to, Side from, Extent box) {
    Allocation *target = allocation_at(to.address);
    const Allocation *source = allocation_at(from.address);
    if (!target || !source || !has_unwritten(source)) {
        note_box_written(to, box);
        return;
    }
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            written_copy(target, (int64_t)(moved(to, (Extent){0, y, z}).address - target->address),
                         source,
                         (int64_t)(moved(from, (Extent){0, y, z}).address - source->address),
                         (int64_t)box.width);
}

static bool lives_on_device(uint64_t address) {
    const Region *region = object_find(OBJECT_REGION, address);
    return region ? region->kind < REGION_PINNED : is_device_address(address);
}

static double volume_of(Extent box) {
    return (double)box.width * (double)box.height * (double)box.depth;
}

static Status copy(Side to, Side from, Extent box, int direction, Stream *handle) {
    Stream *stream = stream_of(handle == WAITING ? NULL : handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (to.problem || from.problem)
        return to.problem ? to.problem : from.problem;
    bool to_device = direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE,
         from_device = direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
    if (direction != ANY_DIRECTION &&
        ((unsigned)direction > ANY_DIRECTION || to.is_on_device > to_device ||
         from.is_on_device > from_device))
        return refuse(cudaErrorInvalidMemcpyDirection, "this copy cannot go in that direction");
    if (handle == WAITING && wait_for_stream(stream))
        return runtime.sticky;
    if (is_empty(box) || runtime.unseen)
        return cudaSuccess;
    to.is_on_device |= to_device;
    from.is_on_device |= from_device;
    uint8_t *target = NULL, *source = NULL;
    Status status = locate(to, box, true, &target);
    if (status || (status = locate(from, box, false, &source)))
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memmove(row_of(target, to, y, z), row_of(source, from, y, z), box.width);
    note_box_copied(to, from, box);
    stream_copy(stream,
                lives_on_device(to.address) * HOST_TO_DEVICE +
                    lives_on_device(from.address) * DEVICE_TO_HOST,
                volume_of(box));
    return handle == WAITING ? wait_for_stream(stream) : cudaSuccess;
}

static Status set(Side to, int value, Extent box, Stream *handle) {
    Stream *stream = stream_of(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (is_empty(box) || runtime.unseen)
        return cudaSuccess;
    uint8_t *target = NULL;
    to.is_on_device = true;
    Status status = locate(to, box, true, &target);
    if (status)
        return status;
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memset(row_of(target, to, y, z), value, box.width);
    note_box_written(to, box);
    stream_copy(stream, DEVICE_TO_DEVICE, volume_of(box) / 2); /* it reads nothing */
    return cudaSuccess;
}

static Side in_volume(PitchedPointer pointer) {
    return (Side){.address = address_of(pointer.ptr), pointer.pitch, pointer.ysize};
}

static Side side_3d(const TexelArray *array, PitchedPointer pointer, Extent at, Extent box) {
    if (!array == !pointer.ptr)
        return (Side){.problem = cudaErrorInvalidValue};
    at.width *= array && array_of(array) ? array->texel_bytes : 1;
    return array ? in_array(array, at, box) : moved(in_volume(pointer), at);
}

static Status copy_3d(const Copy3D *what, Stream *stream) {
    if (!what)
        return cudaErrorInvalidValue;
    const TexelArray *array = array_of(what->dstArray ? what->dstArray : what->srcArray);
    Extent box = what->extent;
    box.width *= array ? array->texel_bytes : 1;
    return copy(side_3d(what->dstArray, what->dstPtr, what->dstPos, box),
                side_3d(what->srcArray, what->srcPtr, what->srcPos, box), box, what->kind, stream);
}

/* Defines a call and its Async twin from their parameters, with `waits` for the stream of the
 * first. `work` uses `stream`. */
#define TWINS(name, waits, work, ...)                                                              \
    Status name(__VA_ARGS__) {                                                                     \
        Stream *stream = waits;                                                                    \
        return CALL(work);                                                                         \
    }                                                                                              \
    Status name##Async(__VA_ARGS__, Stream *stream) {                                              \
        return CALL(work);                                                                         \
    }                                                                                              \
    ALSO(name, ptds);                                                                              \
    ALSO(name##Async, ptsz)

TWINS(cudaMemcpy, WAITING, copy(flat(to), flat(from), row(size), direction, stream), void *to,
      const void *from, size_t size, int direction);

TWINS(cudaMemcpy2D, WAITING,
      copy(pitched(to, to_pitch), pitched(from, from_pitch), (Extent){width, height, 1}, direction,
           stream),
      void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
      int direction);

TWINS(cudaMemcpy3D, WAITING, copy_3d(copy, stream), const Copy3D *copy);

TWINS(cudaMemcpyToSymbol, WAITING,
      copy(in_symbol(symbol, offset), flat(from), row(size), direction, stream), const void *symbol,
      const void *from, size_t size, size_t offset, int direction);

TWINS(cudaMemcpyFromSymbol, WAITING,
      copy(flat(to), in_symbol(symbol, offset), row(size), direction, stream), void *to,
      const void *symbol, size_t size, size_t offset, int direction);

TWINS(cudaMemcpy2DToArray, WAITING,
      copy(in_array(to, (Extent){x, y, 0}, (Extent){width, height, 1}), pitched(from, pitch),
           (Extent){width, height, 1}, direction, stream),
      TexelArray *to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
      size_t height, int direction);

TWINS(cudaMemcpy2DFromArray, WAITING,
      copy(pitched(to, pitch), in_array(from, (Extent){x, y, 0}, (Extent){width, height, 1}),
           (Extent){width, height, 1}, direction, stream),
      void *to, size_t pitch, const TexelArray *from, size_t x, size_t y, size_t width,
      size_t height, int direction);

TWINS(cudaMemcpyToArray, WAITING,
      copy(along_array(to, x, y), flat(from), row(size), direction, stream), TexelArray *to,
      size_t x, size_t y, const void *from, size_t size, int direction);

TWINS(cudaMemcpyFromArray, WAITING,
      copy(flat(to), along_array(from, x, y), row(size), direction, stream), void *to,
      const TexelArray *from, size_t x, size_t y, size_t size, int direction);

TWINS(cudaMemset, NULL, set(flat(to), value, row(size), stream), void *to, int value, size_t size);

TWINS(cudaMemset2D, NULL, set(pitched(to, pitch), value, (Extent){width, height, 1}, stream),
      void *to, size_t pitch, int value, size_t width, size_t height);

TWINS(cudaMemset3D, NULL, set(in_volume(to), value, extent, stream), PitchedPointer to, int value,
      Extent extent);

Status cudaMemcpy2DArrayToArray(TexelArray *to, size_t to_x, size_t to_y, const TexelArray *from,
                                size_t from_x, size_t from_y, size_t width, size_t height,
                                int direction) {
    Extent box = {width, height, 1};
    return CALL(copy(in_array(to, (Extent){to_x, to_y, 0}, box),
                     in_array(from, (Extent){from_x, from_y, 0}, box), box, direction, WAITING));
}
ALSO(cudaMemcpy2DArrayToArray, ptds);

Status cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                           Stream *stream) {
    return CALL(check_device(to_device) || check_device(from_device)
                    ? cudaErrorInvalidDevice
                    : copy(flat(to), flat(from), row(size), DEVICE_TO_DEVICE, stream));
}

Status cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size, WAITING);
}
