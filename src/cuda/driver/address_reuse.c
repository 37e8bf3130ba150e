#include "cuda/driver/address_reuse.h"

#include "cuda/driver/buffers.h"

enum { SIZES = 32, ADDRESSES_PER_SIZE = 8, FRESH_ROUNDS = 3 };

typedef struct {
    size_t size;
    int resets;     /* of the context when the addresses were given out */
    int64_t rounds; /* how often an allocation of this size has followed a free of one */
    bool has_freed; /* since the last allocation */
    uint64_t count;
    struct {
        void *pointer;
        bool is_free;
    } latest[ADDRESSES_PER_SIZE]; /* as a ring */
} SizeHistory;

static SizeHistory histories[SIZES]; /* of the latest sizes, as a ring */

static SizeHistory *history_of(size_t size) {
    static uint64_t count;
    for (SizeHistory *history = histories; history < histories + SIZES; history++)
        if (history->size == size && history->resets == cuda_context.resets)
            return history;
    SizeHistory *added = &histories[count++ % SIZES];
    *added = (SizeHistory){.size = size, .resets = cuda_context.resets};
    return added;
}

CudaError address_reuse_allocate(void **pointer, size_t size) {
    SizeHistory *history = history_of(size);
    history->rounds += history->has_freed;
    history->has_freed = false;
    for (int i = 0; pointer && history->rounds >= FRESH_ROUNDS && i < ADDRESSES_PER_SIZE; i++) {
        if (!history->latest[i].is_free)
            continue;
        CudaError status = buffer_allocate_again(history->latest[i].pointer, size);
        history->latest[i].is_free = status != cudaSuccess;
        *pointer = status ? NULL : history->latest[i].pointer;
        return status;
    }
    CudaError status = buffer_allocate(pointer, BUFFER_DEVICE, size, 0);
    if (!status && pointer && size) {
        uint64_t place = history->count++ % ADDRESSES_PER_SIZE;
        history->latest[place].pointer = *pointer;
        history->latest[place].is_free = false;
    }
    return status;
}

void address_reuse_note_free(const void *pointer) {
    const Allocation *allocation = buffer_allocation_at(address_of(pointer));
    SizeHistory *history = allocation ? history_of(allocation->size) : NULL;
    for (int i = 0; history && i < ADDRESSES_PER_SIZE; i++)
        if (history->latest[i].pointer == pointer)
            history->has_freed = history->latest[i].is_free = true;
}
