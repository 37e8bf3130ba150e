/* Snapshots of global memory, against whole copies of it. */
#include "gpu/cache.h"
#include "support.h"

enum { SNAPSHOTS = 6, BYTES = 5 * SNAPSHOT_PAGE_BYTES + 100 };

static void fill_with_ones(const Allocation *allocation, int64_t from, int64_t to) {
    memset(allocation->bytes + from, 1, to - from);
}

static Allocation *allocate_ones(Memory *memory) {
    Allocation *allocation = memory_allocate(memory, BYTES);
    allocation->refill = fill_with_ones;
    fill_with_ones(allocation, 0, BYTES);
    return allocation;
}

START_TEST(a_fork_is_memory_as_it_was) {
    Random random = {_i};
    Memory memory = {0};
    Allocation *allocation = allocate_ones(&memory);
    MemorySnapshot *snapshots[SNAPSHOTS] = {0};
    uint8_t *copies = NEW(&scratch, uint8_t, SNAPSHOTS * BYTES);
    for (int step = 0; step < 400; step++) {
        size_t which = random_below(&random, SNAPSHOTS);
        int action = random_below(&random, 4), at = random_below(&random, BYTES),
            size = random_below(&random, MIN(BYTES - at, 2 * SNAPSHOT_PAGE_BYTES));
        if (action < 2) {
            memset(memory_writable(&memory, allocation, at, size), step, size);
        } else if (action == 2) {
            memory_snapshot_free(&memory, snapshots[which]);
            snapshots[which] = memory_snapshot(&memory);
            memcpy(copies + which * BYTES, allocation->bytes, BYTES);
        } else if (snapshots[which]) {
            REQUIRE(memory_restore(&memory, snapshots[which]) &&
                        memcmp(copies + which * BYTES, allocation->bytes, BYTES) == 0,
                    "step %d", step);
        }
    }
    for (int i = 0; i < SNAPSHOTS; i++)
        memory_snapshot_free(&memory, snapshots[i]);
    ck_assert_uint_eq(memory.saved_bytes, 0);
    memory_free(&memory);
}
END_TEST

START_TEST(a_page_is_copied_once_and_only_when_it_is_overwritten) {
    Memory memory = {0};
    Allocation *allocation = allocate_ones(&memory);
    MemorySnapshot *start = memory_snapshot(&memory);
    memset(memory_writable(&memory, allocation, 0, BYTES), 2, BYTES);
    MemorySnapshot *first = memory_snapshot(&memory), *second = memory_snapshot(&memory);
    ck_assert_uint_eq(memory.saved_bytes, 0);
    *memory_writable(&memory, allocation, 10, 1) = 3;
    *memory_writable(&memory, allocation, 20, 1) = 3;
    ck_assert_uint_eq(memory.saved_bytes, SNAPSHOT_PAGE_BYTES);

    memory.saved_limit = SNAPSHOT_PAGE_BYTES;
    *memory_writable(&memory, allocation, SNAPSHOT_PAGE_BYTES, 1) = 3;
    ck_assert(!memory_restore(&memory, first) && allocation->bytes[10] == 3);
    ck_assert(memory_restore(&memory, start) && allocation->bytes[10] == 1);
    memory_snapshot_free(&memory, start);
    memory_snapshot_free(&memory, first);
    memory_snapshot_free(&memory, second);
    memory_free(&memory);
}
END_TEST

START_TEST(allocations_keep_out_of_the_windows_of_other_memories) {
    Memory memory = {.next_address = space_window(SPACE_SHARED) - ALLOCATION_UNIT};
    ck_assert_uint_eq(memory_allocate(&memory, 2 * ALLOCATION_UNIT)->address >> 32, WINDOW_COUNT);
    memory_free(&memory);
}
END_TEST

START_TEST(allocations_that_live_together_share_no_cache_tags) {
    Memory memory = {.next_address = 3 * CACHE_TAG_PERIOD};
    memory_allocate(&memory, 3 * ALLOCATION_UNIT);
    memory.next_address = 7 * CACHE_TAG_PERIOD;
    ck_assert_uint_eq(memory_allocate(&memory, 1)->address,
                      7 * CACHE_TAG_PERIOD + 4 * ALLOCATION_UNIT);
    memory_free(&memory);
}
END_TEST

START_TEST(allocations_are_found_whatever_the_order_of_frees) {
    enum { SLOTS = 50 };
    Random random = {1};
    Memory memory = {0};
    Allocation *live[SLOTS] = {0};
    for (int step = 0; step < 500; step++) {
        Allocation **slot = &live[random_below(&random, SLOTS)];
        if (*slot)
            memory_release(&memory, *slot);
        *slot = *slot ? NULL : memory_allocate(&memory, 100);
        for (slot = live; slot < live + SLOTS; slot++)
            REQUIRE(!*slot || (memory_nearest(&memory, (*slot)->address + 99) == *slot &&
                               memory.allocations[(*slot)->index] == *slot &&
                               memory_writable(&memory, *slot, 0, 1)),
                    "step %d", step);
    }
    memory_free(&memory);
}
END_TEST

START_TEST(a_snapshot_of_a_pool_lists_only_what_has_changed) {
    Memory memory = {0};
    Allocation *pool = memory_allocate(&memory, INT64_C(1) << 30);
    *memory_writable(&memory, pool, 0, 1) = 1;
    MemorySnapshot *before = memory_snapshot(&memory);
    size_t empty = memory_snapshot_bytes(&memory);
    *memory_writable(&memory, pool, pool->size - 1, 1) = 2;
    ck_assert_uint_eq(memory_snapshot_bytes(&memory), empty + sizeof(void *));
    *memory_writable(&memory, pool, 0, 1) = 3;
    ck_assert(memory_restore(&memory, before));
    ck_assert(pool->bytes[0] == 1 && pool->bytes[pool->size - 1] == 0);
    memory_snapshot_free(&memory, before);
    memory_free(&memory);
}
END_TEST

SUITE("snapshots") {
    TEST(allocations_that_live_together_share_no_cache_tags);
    TEST(allocations_are_found_whatever_the_order_of_frees);
    TEST(a_snapshot_of_a_pool_lists_only_what_has_changed);
    tcase_add_loop_test(tests, a_fork_is_memory_as_it_was, 0, 4);
    TEST(a_page_is_copied_once_and_only_when_it_is_overwritten);
    TEST(allocations_keep_out_of_the_windows_of_other_memories);
}
