#include "gpu/l2_contents.h"

/* The lowest bit of each part of a listed line. */
enum { TAG_AT = 32, PARTITION_AT = 26, WAY_AT = 16, DIRTY_AT = 8 };

/* A place that holds nothing. A tag of 0 would be found by the first line of device memory. */
static const CacheLine VACANT = {.tag = UINT32_MAX};

typedef void LineVisitor(void *context, CacheLine *line, int64_t partition, int64_t way);

/* Looks up each line of a short range. For a long range, it is quicker to go through all sets. */
static void visit_lines(const Device *device, AddressRange range, LineVisitor *visit,
                        void *context) {
    uint64_t first = range.address >> device->line_shift,
             count = ((range.address + range.size - 1) >> device->line_shift) - first + 1;
    bool is_short = count < (uint64_t)device->l2.sets;
    for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++) {
        Cache cache = device_l2_partition(device, partition);
        for (uint64_t i = 0; i < MIN(count, (uint64_t)cache.shape.sets); i++) {
            uint32_t from = (uint32_t)(is_short ? first + i : first);
            CacheLine *set = is_short ? cache_set(cache, from) : cache.lines + i * cache.shape.ways;
            for (int64_t way = 0; way < cache.shape.ways; way++)
                if (set[way].valid && set[way].tag - from < (is_short ? 1 : count))
                    visit(context, &set[way], partition, way);
        }
    }
}

typedef struct {
    Arena *arena;
    L2Lines *lines;
} LineListing;

static void list_line(void *context, CacheLine *line, int64_t partition, int64_t way) {
    const LineListing *listing = context;
    *APPEND(listing->arena, *listing->lines) = (uint64_t)line->tag << TAG_AT |
                                               partition << PARTITION_AT | way << WAY_AT |
                                               line->dirty << DIRTY_AT | line->valid;
}

void l2_contents_list(Arena *arena, const Device *device, AddressRange range, L2Lines *lines) {
    visit_lines(device, range, list_line, &(LineListing){.arena = arena, .lines = lines});
}

typedef struct {
    CacheLine line;
    uint32_t partition, way;
} ListedLine;

static ListedLine unpack(uint64_t number) {
    return (ListedLine){.line = {.tag = (uint32_t)(number >> TAG_AT),
                                 .valid = (uint8_t)number,
                                 .dirty = (uint8_t)(number >> DIRTY_AT)},
                        .partition = (uint32_t)number >> PARTITION_AT,
                        .way = (uint32_t)(number & first_bits(PARTITION_AT)) >> WAY_AT};
}

static CacheLine *set_of(const Device *device, ListedLine listed) {
    return cache_set(device_l2_partition(device, listed.partition), listed.line.tag);
}

void l2_contents_add_younger_dirty(Arena *arena, const Device *device, L2Lines *lines) {
    int count = device->gpu.dirty_ways ? lines->count : 0;
    bool *is_listed = NEW(arena, bool, device_l2_bytes(device) / sizeof(CacheLine));
    for (int i = 0; i < count; i++) {
        ListedLine listed = unpack(lines->items[i]);
        is_listed[set_of(device, listed) + listed.way - device->l2_lines] = true;
    }
    for (int i = 0; i < count; i++) {
        ListedLine listed = unpack(lines->items[i]);
        for (uint32_t way = 0; listed.line.dirty && way < listed.way; way++) {
            CacheLine *younger = set_of(device, listed) + way;
            if (younger->dirty && !is_listed[younger - device->l2_lines])
                list_line(&(LineListing){.arena = arena, .lines = lines}, younger, listed.partition,
                          way);
            is_listed[younger - device->l2_lines] = true;
        }
    }
}

void l2_contents_restore(const Device *device, const uint64_t *lines, int64_t count) {
    if (!device->l2.sets)
        return;
    for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++)
        for (int64_t way = 0; way < device->l2.ways; way++)
            cache_set(device_l2_partition(device, partition), 0)[way] = VACANT;
    for (const uint64_t *line = lines; line < lines + count; line++) {
        ListedLine listed = unpack(*line);
        if (listed.partition < device->gpu.l2.partitions && listed.way < device->l2.ways)
            set_of(device, listed)[listed.way] = listed.line;
    }
}

/* A sum lets the host work on many lines at once. */
uint64_t l2_contents_hash(const Device *device) {
    uint64_t sum = 1;
    for (size_t i = 0, count = device_l2_bytes(device) / sizeof(CacheLine); i < count; i++) {
        const CacheLine *line = &device->l2_lines[i];
        sum += hash_mix(i * GOLDEN_RATIO_64,
                        (uint64_t)line->tag << TAG_AT | line->dirty << DIRTY_AT | line->valid);
    }
    return sum;
}

static void drop_line(void *context, CacheLine *line, int64_t partition, int64_t way) {
    (void)context, (void)partition, (void)way;
    *line = VACANT;
}

void l2_contents_drop(const Device *device, AddressRange range) {
    visit_lines(device, range, drop_line, NULL);
}
