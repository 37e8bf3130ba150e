/* Which bytes of global memory a launch reads and writes, exactly, and on which source lines. The
 * CUDA runtime needs them to find races between commands, and to migrate managed memory. */
#pragma once

#include "gpu/memory.h"
#include "isa/kernel.h"
#include "simt/observer.h"

/* How some bytes are touched, as a set of these flags. */
typedef unsigned Touch;
enum {
    TOUCH_READS = 1,
    TOUCH_WRITES = 2,
    TOUCH_ATOMIC = 4,
    TOUCH_FLAG = 8,     /* volatile, or atomic for the whole system, so meant for any onlooker */
    TOUCH_RELEASES = 16 /* a write that can tell another kernel that data is ready */
};

enum { TOUCH_PAGE_BYTES = 4096, TOUCH_WORD_BYTES = 64, TOUCH_PAGE_WORDS = 64 };

typedef struct {
    uint64_t address, size;
    /* Null if every byte is touched. Otherwise the span lies within one page, and this has a bit
     * for each byte of that page. */
    const Bitmask *bits;
    Touch how;
    int source_line; /* an index into Kernel.source_lines, or -1 */
} ByteSpan;

typedef struct {
    ByteSpan *items;
    int count;
} TouchedBytes;

INLINE uint64_t byte_span_end(const ByteSpan *span) {
    return span->address + span->size;
}

/* The part of the span that lies from `from` up to `to`, of which it must have some. */
INLINE ByteSpan byte_span_clip(ByteSpan span, uint64_t from, uint64_t to) {
    uint64_t end = MIN(byte_span_end(&span), to);
    span.address = MAX(span.address, from);
    span.size = end - span.address;
    return span;
}

/* Loops over the numbers of the aligned units of `bytes` that the span has a part of. */
#define EACH_UNIT(number, span, bytes)                                                             \
    for (uint64_t(number) = (span)->address / (bytes); (number) * (bytes) < byte_span_end(span);   \
         (number)++)

/* A bit for each touched byte of word `number` of the address space, which the span must reach. */
INLINE Bitmask byte_span_word(const ByteSpan *span, uint64_t number) {
    uint64_t start = number * TOUCH_WORD_BYTES;
    Bitmask within = first_bits((int)MIN(byte_span_end(span) - start, TOUCH_WORD_BYTES)) &
                     ~first_bits((int)(MAX(span->address, start) - start));
    return span->bits ? within & span->bits[number % TOUCH_PAGE_WORDS] : within;
}

TouchedBytes touched_bytes_copy(Arena *arena, TouchedBytes touched);
INLINE bool byte_span_bounds_overlap(const ByteSpan *a, const ByteSpan *b) {
    return a->address < byte_span_end(b) && b->address < byte_span_end(a);
}

/* The address of the first byte that both touch, or 0. */
uint64_t byte_span_first_common(const ByteSpan *a, const ByteSpan *b);

/* Takes out the spans that lie in the allocation, which may be null. */
void touched_bytes_omit(TouchedBytes *touched, const Allocation *allocation);

/* Notes the accesses of one host thread. */
typedef struct TouchRecorder TouchRecorder;

/* Puts the recorder at the end of the chain of `observers`. */
TouchRecorder *touch_recorder_new(Arena *arena, const Kernel *kernel, Observer **observers);
void touch_recorder_merge(TouchRecorder *sum, const TouchRecorder *part);
/* What has been noted. It lies in the recorder's arena. */
TouchedBytes touch_recorder_finish(const TouchRecorder *recorder);
