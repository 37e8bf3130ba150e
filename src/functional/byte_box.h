/* The bytes that a copy, a set or a library's call touches, as rows with gaps between them. */
#pragma once

#include "functional/touched_bytes.h"

typedef struct {
    uint64_t address;
    size_t width;               /* of a row, in bytes */
    size_t rows, pitch;         /* of a slice; and the bytes from one row to the next */
    size_t slices, slice_pitch; /* 0 slices count as one */
    Touch how;
} ByteBox;

INLINE bool byte_box_holds(ByteBox box, uint64_t address) {
    if (address < box.address || !box.rows)
        return false;
    uint64_t offset = address - box.address;
    if (box.slices > 1 && box.slice_pitch)
        offset -= MIN(offset / box.slice_pitch, box.slices - 1) * box.slice_pitch;
    if (box.pitch)
        offset -= MIN(offset / box.pitch, box.rows - 1) * box.pitch;
    return offset < box.width;
}
