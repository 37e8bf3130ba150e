#include "ui/widgets/access_segments.h"

void access_segments_find(AccessSegments *segments, const Access *access, Bitmask lanes,
                          uint32_t size) {
    segments->count = 0;
    EACH_BIT (lane, lanes) {
        for (uint64_t byte = access->address[lane]; byte < access->address[lane] + access->bytes;
             byte++) {
            int at = 0;
            while (at < segments->count && segments->items[at].number < byte / size)
                at++;
            if (at == segments->count || segments->items[at].number != byte / size) {
                if (segments->count == MAX_SEGMENTS)
                    return;
                memmove(segments->items + at + 1, segments->items + at,
                        (size_t)(segments->count++ - at) * sizeof(AccessSegment));
                segments->items[at] = (AccessSegment){.number = byte / size};
            }
            segments->items[at].lanes |= bit(lane);
            segments->items[at].used |= (uint8_t)(first_bits((int)divide_up(SECTOR_CELLS, size))
                                                  << (byte % size * SECTOR_CELLS / size));
        }
    }
}
