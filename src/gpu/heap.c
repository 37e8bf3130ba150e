/* The heap is made of units of HEAP_UNIT bytes. The units come first, then a mark for each, which
 * says how many of its bytes are in use, and then the allocator's own state, the tail. A kernel can
 * reach only the bytes that a mark counts, so an overrun or a use after free is a fault, and cannot
 * damage the marks. Each block ends in a unit with no bytes, which keeps it from its neighbour, and
 * the search for room goes on where the last ended, so that a freed block stays unused for as long
 * as it can.
 */
#include "gpu/heap.h"

enum { MARK_TAKEN = 0x80, MARK_FIRST = 0x40, MARK_BYTES = 0x1f };

typedef struct {
    int64_t next;    /* the unit at which the next search starts */
    int64_t refused; /* the fewest units that were not to be had since the last free, or 0 */
} Tail;

static int64_t pipe_count(const Allocation *heap) {
    return (heap->size - HEAP_TAIL_BYTES) / (HEAP_UNIT + 1);
}

static const uint8_t *marks_of(const Allocation *heap) {
    return heap->bytes + pipe_count(heap) * HEAP_UNIT;
}

static uint8_t *writable_marks(Memory *memory, Allocation *heap, int64_t first, int64_t count) {
    return memory_writable(memory, heap, pipe_count(heap) * HEAP_UNIT + first, count);
}

static Tail read_tail(const Allocation *heap) {
    Tail tail;
    memcpy(&tail, heap->bytes + heap->size - sizeof tail, sizeof tail);
    return tail;
}

static void write_tail(Memory *memory, Allocation *heap, Tail tail) {
    memcpy(memory_writable(memory, heap, heap->size - HEAP_TAIL_BYTES, sizeof tail), &tail,
           sizeof tail);
}

/* The first run of so many free units from `from` on, or -1. */
static int64_t find_room(const Allocation *heap, int64_t from, int64_t units) {
    const uint8_t *marks = marks_of(heap);
    for (int64_t at = from, end = pipe_count(heap), free_run = 0; at >= 0 && at < end; at++) {
        free_run = marks[at] ? 0 : free_run + 1;
        if (free_run == units)
            return at + 1 - units;
    }
    return -1;
}

uint64_t heap_malloc(Memory *memory, Allocation *heap, uint64_t bytes) {
    Tail tail = read_tail(heap);
    int64_t units = divide_up((int64_t)MIN(bytes, (uint64_t)heap->size), HEAP_UNIT) + 1;
    if (tail.refused && units >= tail.refused)
        return 0;
    int64_t first = find_room(heap, tail.next, units);
    first = first < 0 ? find_room(heap, 0, units) : first;
    write_tail(memory, heap,
               first < 0 ? (Tail){tail.next, units} : (Tail){first + units, tail.refused});
    if (first < 0)
        return 0;
    uint8_t *marks = writable_marks(memory, heap, first, units);
    for (int64_t unit = 0; unit < units; unit++)
        marks[unit] = MARK_TAKEN | CLAMP((int64_t)bytes - unit * HEAP_UNIT, 0, HEAP_UNIT);
    *marks |= MARK_FIRST;
    return heap->address + first * HEAP_UNIT;
}

int64_t heap_free(Memory *memory, Allocation *heap, uint64_t address) {
    const uint8_t *marks = marks_of(heap);
    uint64_t first = (address - heap->address) / HEAP_UNIT, end = first;
    if (address % HEAP_UNIT || first >= (uint64_t)pipe_count(heap) || !(marks[first] & MARK_FIRST))
        return -1;
    int64_t bytes = 0;
    while (end + 1 < (uint64_t)pipe_count(heap) && (marks[end] & MARK_BYTES))
        bytes += marks[end++] & MARK_BYTES;
    int64_t units = (int64_t)(end + 1 - first);
    memset(writable_marks(memory, heap, (int64_t)first, units), 0, units);
    write_tail(memory, heap, (Tail){read_tail(heap).next, 0});
    return bytes;
}

int heap_bytes_at(const Allocation *heap, uint64_t address) {
    uint64_t unit = (address - heap->address) / HEAP_UNIT;
    if (unit >= (uint64_t)pipe_count(heap) - 1)
        return 0;
    const uint8_t *mark = marks_of(heap) + unit;
    return (*mark & MARK_BYTES) < HEAP_UNIT ? *mark & MARK_BYTES
                                            : HEAP_UNIT + MIN(mark[1] & MARK_BYTES, HEAP_UNIT);
}
