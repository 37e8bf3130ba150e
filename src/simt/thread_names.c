#include "simt/thread_names.h"

static Phrase index_text(int64_t index, const int64_t size[3]) {
    long x = (long)(index % size[0]), y = (long)(index / size[0] % size[1]),
         z = (long)(index / size[0] / size[1]);
    return size[2] > 1   ? phrase("(%ld, %ld, %ld)", x, y, z)
           : size[1] > 1 ? phrase("(%ld, %ld)", x, y)
                         : phrase("%ld", x);
}

Phrase block_name(const Launch *launch, int64_t block) {
    return index_text(block, launch->blocks);
}

Phrase thread_name(const Launch *launch, int64_t thread) {
    return index_text(thread, launch->threads);
}

Phrase thread_full_name(const Launch *launch, int64_t block, int64_t thread) {
    return phrase("thread %s of block %s", thread_name(launch, thread).text,
                  block_name(launch, block).text);
}
