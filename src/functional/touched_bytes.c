/* The recorder keeps a bitmap for each page, source line and way of touching. At the end, pages
 * whose bytes form one run lose their bitmaps and join their neighbours. So a kernel that adds two
 * arrays gives three spans, and one that writes every second element gives a span for each page. */
#include "functional/touched_bytes.h"

#include "base/int_map.h"
#include "simt/lower/vector_registers.h"

#include <stdlib.h>

/* A key holds the source line plus one, the Touch, and the page, from its high bits to its low. */
enum { PAGE_BITS = 44, TOUCH_BITS = 5, MOST_LINES = (1 << (64 - PAGE_BITS - TOUCH_BITS)) - 1 };

/* The first lane of each group, which can stand for a group whose shape is known. */
enum { GROUP_LEADERS = 0x01010101 };

struct TouchRecorder {
    Observer observer;
    const Kernel *kernel;
    bool has_fence, has_system_fence;
    IntMap pages;
};

uint64_t byte_span_first_common(const ByteSpan *a, const ByteSpan *b) {
    if (!byte_span_bounds_overlap(a, b))
        return 0;
    ByteSpan part = byte_span_clip(*a, b->address, byte_span_end(b));
    EACH_UNIT (word, &part, TOUCH_WORD_BYTES) {
        Bitmask common = byte_span_word(&part, word) & byte_span_word(b, word);
        if (common)
            return word * TOUCH_WORD_BYTES + lowest_bit(common);
    }
    return 0;
}

void touched_bytes_omit(TouchedBytes *touched, const Allocation *allocation) {
    int kept = 0;
    for (int i = 0; i < touched->count; i++)
        if (!allocation_holds(allocation, touched->items[i].address))
            touched->items[kept++] = touched->items[i];
    touched->count = kept;
}

static Bitmask *page_bits(TouchRecorder *recorder, uint64_t key) {
    Bitmask *bits = int_map_get(&recorder->pages, key);
    return bits ? bits
                : int_map_set(&recorder->pages, key,
                              NEW(recorder->pages.arena, Bitmask, TOUCH_PAGE_WORDS));
}

static Touch touch_of(const TouchRecorder *recorder, const Modifiers *modifiers,
                      const Access *access) {
    Touch how = (access->loads ? TOUCH_READS : 0) | (access->stores ? TOUCH_WRITES : 0);
    if (!modifiers->order && !(access->loads && access->stores))
        return how;
    if (modifiers->order == ORDER_VOLATILE || modifiers->system_scope || recorder->has_system_fence)
        return how | TOUCH_FLAG | (access->stores ? TOUCH_RELEASES : 0);
    bool releases = access->stores && (recorder->has_fence || modifiers->order == ORDER_RELEASE);
    return how | TOUCH_ATOMIC | (releases ? TOUCH_RELEASES : 0);
}

static void note_access(void *context, const AccessEvent *event) {
    TouchRecorder *recorder = context;
    const Access *access = event->access;
    if (access->space != SPACE_GLOBAL)
        return;
    const Instruction *instruction = &recorder->kernel->code.items[event->pc];
    uint64_t line = instruction->source_line < MOST_LINES ? instruction->source_line + 1 : 0,
             site = (line << TOUCH_BITS | touch_of(recorder, &instruction->modifiers, access))
                    << PAGE_BITS,
             page = 0;
    Bitmask *bits = NULL;
    Bitmask lanes = access->lanes;
    uint64_t bytes = access->bytes;
    if (access->consecutive || access->lowest == access->highest) {
        lanes = bit(lowest_bit(lanes));
        bytes += access->highest - access->lowest;
    } else if (access->grouping != GROUPS_SCATTERED && lanes == UINT32_MAX) {
        lanes = GROUP_LEADERS;
        bytes += access->grouping == GROUPS_UNIT_STRIDE ? (GROUP_LANES - 1) * sizeof(uint32_t) : 0;
    }
    while (lanes) {
        AddressRange range = access_take_run(access->address, &lanes, bytes);
        ByteSpan run = {.address = range.address, .size = range.size};
        EACH_UNIT (word, &run, TOUCH_WORD_BYTES) {
            if (!bits || word / TOUCH_PAGE_WORDS != page) {
                page = word / TOUCH_PAGE_WORDS;
                bits = page_bits(recorder, site | page);
            }
            bits[word % TOUCH_PAGE_WORDS] |= byte_span_word(&run, word);
        }
    }
}

TouchRecorder *touch_recorder_new(Arena *arena, const Kernel *kernel, Observer **observers) {
    TouchRecorder *recorder = NEW(arena, TouchRecorder, 1);
    *recorder = (TouchRecorder){.observer = {.context = recorder, .access = note_access},
                                .kernel = kernel,
                                .pages.arena = arena};
    EACH (const Instruction, instruction, kernel->code) {
        bool is_fence = instruction->opcode == OP_membar || instruction->opcode == OP_fence;
        recorder->has_fence |= is_fence;
        recorder->has_system_fence |= is_fence && instruction->modifiers.system_scope;
    }
    while (*observers)
        observers = &(*observers)->next;
    *observers = &recorder->observer;
    return recorder;
}

void touch_recorder_merge(TouchRecorder *sum, const TouchRecorder *part) {
    EACH (const IntMapSlot, slot, part->pages.slots) {
        const Bitmask *added = slot->value;
        Bitmask *bits = added ? page_bits(sum, slot->key) : NULL;
        for (int i = 0; bits && i < TOUCH_PAGE_WORDS; i++)
            bits[i] |= added[i];
    }
}

static ByteSpan span_of_page(const IntMapSlot *slot) {
    const Bitmask *bits = slot->value;
    int first = 0, last = TOUCH_PAGE_WORDS - 1, count = 0;
    while (!bits[first])
        first++;
    while (!bits[last])
        last--;
    for (int i = first; i <= last; i++)
        count += bits[i] == UINT64_MAX ? TOUCH_WORD_BYTES : count_bits(bits[i]);
    int from = first * TOUCH_WORD_BYTES + lowest_bit(bits[first]),
        size = last * TOUCH_WORD_BYTES + highest_bit(bits[last]) + 1 - from;
    return (ByteSpan){.address = (slot->key & first_bits(PAGE_BITS)) * TOUCH_PAGE_BYTES + from,
                      .size = size,
                      .bits = count == size ? NULL : bits,
                      .how = slot->key >> PAGE_BITS & first_bits(TOUCH_BITS),
                      .source_line = (int)(slot->key >> (PAGE_BITS + TOUCH_BITS)) - 1};
}

static int by_key(const void *left, const void *right) {
    const IntMapSlot *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static bool can_join(const ByteSpan *span, const ByteSpan *next) {
    return !span->bits && !next->bits && span->how == next->how &&
           span->source_line == next->source_line && byte_span_end(span) == next->address;
}

TouchedBytes touch_recorder_finish(const TouchRecorder *recorder) {
    Arena *arena = recorder->pages.arena;
    IntMapSlot *pages = NEW(arena, IntMapSlot, recorder->pages.used), *end = pages;
    EACH (const IntMapSlot, slot, recorder->pages.slots)
        if (slot->value)
            *end++ = *slot;
    qsort(pages, end - pages, sizeof *pages, by_key);
    LIST(ByteSpan) spans = {0};
    for (const IntMapSlot *page = pages; page < end; page++) {
        ByteSpan span = span_of_page(page);
        if (spans.count && can_join(&spans.items[spans.count - 1], &span))
            spans.items[spans.count - 1].size += span.size;
        else
            *APPEND(arena, spans) = span;
    }
    return (TouchedBytes){.items = spans.items, .count = spans.count};
}

TouchedBytes touched_bytes_copy(Arena *arena, TouchedBytes touched) {
    TouchedBytes copy = {.items = NEW(arena, ByteSpan, touched.count)};
    EACH (const ByteSpan, span, touched) {
        ByteSpan *own = &copy.items[copy.count++];
        *own = *span;
        if (span->bits)
            own->bits = memcpy(NEW(arena, Bitmask, TOUCH_PAGE_WORDS), span->bits,
                               TOUCH_PAGE_WORDS * sizeof(Bitmask));
    }
    return copy;
}
