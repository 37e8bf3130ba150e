/* What the two pictures of an access share. */
#pragma once

#include "ui/widgets/widgets.h"

enum { MAX_SEGMENTS = 512, SECTOR_CELLS = 8 };

/* A word of shared memory or a sector of global memory, and the lanes that want it. */
typedef struct {
    uint64_t number;
    Set lanes;
    int pass;
    uint8_t used;
} AccessSegment;
typedef struct {
    AccessSegment items[MAX_SEGMENTS];
    int count;
} AccessSegments;

/* In the order of their addresses. */
void access_segments_find(AccessSegments *segments, const Access *access, Set lanes, uint32_t size);
/* Each takes the rows that it needs, and returns the sentence that goes under them. */
Phrase bank_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note, const char *verb);
Phrase sector_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note,
                           const char *verb);
