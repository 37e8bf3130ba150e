/* Turns the boxes that a command touches into spans of bytes. */
#pragma once

#include "functional/byte_box.h"

/* Leaves out the boxes that lie in pageable memory, which no two commands use at once. */
TouchedBytes byte_boxes_touched(Arena *arena, const ByteBox *boxes, int count);
