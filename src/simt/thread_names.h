/* Names threads and blocks by their indices, with as many dimensions as the launch has. */
#pragma once

#include "base/error.h"
#include "simt/launch.h"

/* Each of these gives "37", "(5, 2)" or "(5, 2, 1)". `thread` counts within its block. */
Phrase block_name(const Launch *launch, int64_t block);
Phrase thread_name(const Launch *launch, int64_t thread);
/* As in "thread (5, 2) of block (1, 3)". */
Phrase thread_full_name(const Launch *launch, int64_t block, int64_t thread);
/* Without spaces or brackets, for a picture: "B37" or "B5,2". */
Phrase block_label(const Launch *launch, int64_t block);

/* These read a name, whose brackets may be left out. */
bool block_name_read(const Launch *launch, Span text, int64_t *block, Error *error);
bool thread_name_read(const Launch *launch, Span text, int64_t *thread, Error *error);

/* The index within its block of the thread in a lane of the block's warp number `warp`. */
INLINE int64_t thread_in_lane(const Launch *launch, int64_t warp, int lane) {
    return warp * launch->gpu->warp_size + lane;
}
