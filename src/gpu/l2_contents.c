#include "gpu/l2_contents.h"

/* The lowest bit of each part of a listed line. */
enum { TAG_AT = 32, PARTITION_AT = 26, WAY_AT = 16, DIRTY_AT = 8 };

/* A place that holds nothing. A tag of 0 would be found by the first line of device memory. */
static const CacheLine VACANT = {.tag = UINT32_MAX};

typedef struct {
    uint32_t first;
    uint64_t count;
} LineRange;

static LineRange lines_of(const Device *device, AddressRange range) {
    uint64_t first = range.address >> device->line_shift,
             last = (range.address + range.size - 1) >> device->line_shift;
    return (LineRange){.first = (uint32_t)first, .count = last - first + 1};
}

static bool is_in(LineRange range, const CacheLine *line) {
    return line->tag - range.first < range.count;
}

typedef void LineVisitor(void *context, CacheLine *line, int64_t partition, int64_t way);

/* Visits the valid lines of each set that the range can use, and some of them more than once. For a
 * long range, it is quicker to go through all sets. */
static void visit_sets(const Device *device, LineRange range, LineVisitor *visit, void *context) {
    bool is_short = range.count < (uint64_t)device->l2.sets;
    for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++) {
        Cache cache = device_l2_partition(device, partition);
        for (uint32_t i = 0; i < MIN(range.count, (uint64_t)cache.shape.sets); i++) {
            CacheLine *set =
                is_short ? cache_set(cache, range.first + i) : cache.lines + i * cache.shape.ways;
            for (int64_t way = 0; way < cache.shape.ways; way++)
                if (set[way].valid)
                    visit(context, &set[way], partition, way);
        }
    }
}

typedef struct {
    Arena *arena;
    const Device *device;
    LineRange range;
    bool *is_listed; /* for each place in L2 */
    L2Lines lines;
} LineListing;

static void list_line(void *context, CacheLine *line, int64_t partition, int64_t way) {
    LineListing *listing = context;
    bool *is_listed = &listing->is_listed[line - listing->device->l2_lines];
    if (*is_listed ||
        !(is_in(listing->range, line) || (line->dirty && listing->device->gpu.dirty_ways)))
        return;
    *is_listed = true;
    *APPEND(listing->arena, listing->lines) = (uint64_t)line->tag << TAG_AT |
                                              partition << PARTITION_AT | way << WAY_AT |
                                              line->dirty << DIRTY_AT | line->valid;
}

L2Lines l2_contents_list(Arena *arena, const Device *device, const AddressRange *ranges,
                         int count) {
    LineListing listing = {.arena = arena,
                           .device = device,
                           .is_listed =
                               NEW(arena, bool, device_l2_bytes(device) / sizeof(CacheLine))};
    for (int i = 0; i < count; i++) {
        listing.range = lines_of(device, ranges[i]);
        visit_sets(device, listing.range, list_line, &listing);
    }
    return listing.lines;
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

void l2_contents_restore(const Device *device, const uint64_t *lines, int64_t count) {
    if (!device->l2.sets)
        return;
    for (int64_t partition = 0; partition < device->gpu.l2.partitions; partition++)
        for (int64_t way = 0; way < device->l2.ways; way++)
            cache_set(device_l2_partition(device, partition), 0)[way] = VACANT;
    for (const uint64_t *line = lines; line < lines + count; line++) {
        ListedLine listed = unpack(*line);
        if (listed.partition < device->gpu.l2.partitions && listed.way < device->l2.ways)
            cache_set(device_l2_partition(device, listed.partition), listed.line.tag)[listed.way] =
                listed.line;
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
    (void)partition, (void)way;
    if (is_in(*(const LineRange *)context, line))
        *line = VACANT;
}

void l2_contents_drop(const Device *device, AddressRange range) {
    LineRange lines = lines_of(device, range);
    visit_sets(device, lines, drop_line, &lines);
}
