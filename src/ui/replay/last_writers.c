/* Finds the thread that last wrote an array element.
 *
 * A record for every element would be larger than the arrays, and every checkpoint would have to
 * hold it. So we replay the run instead, in ever longer windows that go back from the current
 * cycle, and observe the stores until one hits the element. The journal knows between which cycles
 * each part of memory was written, so an input array needs no replay at all, and an output array
 * seldom needs a long one. The stores to neighbouring elements are kept too, since the user will
 * probably select those next.
 *
 * For example, at cycle 2,000 we replay the last 256 cycles, then the 1,024 before those, then the
 * rest, and stop after the first window that holds a store to the element. */
#include "ui/replay/last_writers.h"

#include "timing/inspect.h"
#include "ui/replay/replay.h"

enum { FIRST_WINDOW = 256 };

static ElementWrite write_of(const AccessEvent *event, int lane) {
    return (ElementWrite){.cycle = event->cycle + 1,
                          .block = event->block,
                          .warp = event->warp,
                          .lane = lane,
                          .pc = event->pc};
}

static void note_access(void *context, const AccessEvent *event) {
    LastWriters *writers = context;
    const DataArray *array = writers->array;
    const Access *access = event->access;
    if (!access->stores || access->space != array->space ||
        (writers->block >= 0 && event->block != writers->block))
        return;
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        if (address < array->address)
            continue;
        int64_t last = data_array_index(array, address + access->bytes - 1) - writers->first;
        for (int64_t i = MAX(0, data_array_index(array, address) - writers->first);
             i <= MIN(last, WRITERS_KEPT - 1); i++)
            if (writers->last[i].cycle <= event->cycle + 1)
                writers->last[i] = write_of(event, lane);
    }
}

/* When the shared memory of the warp's block may have been written: from the block's first issue to
 * its last memory access. Also gives the block's index. */
static WriteInterval written_in_block(const Replay *run, int sm, int slot, int64_t *block) {
    WriteInterval written = {0};
    EACH_BIT (member, sim_block(run->sim, sm, slot / block_warps(run->launch)).slots) {
        const WarpNotes *notes = journal_warp(&run->journal, sm, member);
        if (!notes)
            continue;
        *block = notes->block;
        written.first = MIN(written.first ? written.first : NEVER, notes->first_issue + 1);
        written.last = MAX(written.last, MAX(notes->shared.cycle, notes->global.cycle) + 1);
    }
    return written;
}

/* Replays the cycles from `from` up to `to`, and notes their stores. */
static bool observe_stores(Replay *run, Cycle from, Cycle to, ProgressHook progress) {
    return from >= to ||
           replay_observe(run, from, to - 1,
                          &(Observer){.context = &run->writers, .access = note_access}, progress);
}

bool last_writers_find(Replay *run, int sm, int slot, const DataArray *array, int64_t element,
                       ProgressHook progress) {
    LastWriters *writers = &run->writers;
    Cycle now = sim_cycle(run->sim);
    int64_t first = element / WRITERS_KEPT * WRITERS_KEPT, block = -1,
            size = type_bytes(array->type);
    uint64_t address = array->address + element * size;
    WriteInterval written = array->space == SPACE_SHARED
                                ? written_in_block(run, sm, slot, &block)
                                : journal_written(&run->journal, address, address + size);
    /* The element can have been written only from `begin` up to `end`. */
    Cycle begin = MAX(written.first - 1, 0), end = MIN(written.last, now + 1);
    const ElementWrite *found = &writers->last[element - first];
    if (writers->array != array || writers->block != block || writers->first != first ||
        found->cycle > now + 1 || (begin < end && (writers->from > end || writers->to < begin)))
        *writers =
            (LastWriters){.array = array, .block = block, .first = first, .from = end, .to = end};
    if (begin >= end)
        return true;
    run->history.home = now;
    bool goes_on = observe_stores(run, writers->to, end, progress);
    writers->to = MAX(writers->to, end);
    for (Cycle window = FIRST_WINDOW; goes_on && !found->cycle && begin < writers->from;
         window *= 4) {
        Cycle from = MAX(writers->from - window, begin);
        goes_on = observe_stores(run, from, writers->from, progress);
        writers->from = from;
    }
    run->history.home = 0;
    if (!goes_on)
        writers->array = NULL;
    return goes_on && replay_seek(run, now, progress);
}

const ElementWrite *last_writers_get(const LastWriters *writers, const DataArray *array,
                                     int64_t element) {
    int64_t index = element - writers->first;
    bool is_known = writers->array == array && index >= 0 && index < WRITERS_KEPT;
    return is_known && writers->last[index].cycle ? &writers->last[index] : NULL;
}

uint64_t last_writers_value(const Replay *run, AddressRange element) {
    const Allocation *allocation = memory_nearest(&sim_device(run->sim)->memory, element.address);
    uint64_t value = 0;
    memcpy(&value, allocation->bytes + (element.address - allocation->address),
           MIN(element.size, sizeof value));
    return value;
}

/* The search for the stores to one element of global memory. */
typedef struct {
    const Replay *run;
    AddressRange element;
    int64_t block; /* whose stores count, or -1 for all */
    ElementWrite last;
    uint64_t value;
} StoreSearch;

static void watch_store(void *context, const AccessEvent *event) {
    StoreSearch *search = context;
    const Access *access = event->access;
    if (!access->stores || access->space != SPACE_GLOBAL ||
        (search->block >= 0 && event->block != search->block))
        return;
    Bitmask lanes = access_lanes_at(access, search->element);
    if (lanes)
        search->last = write_of(event, highest_bit(lanes));
}

static void note_value(void *context, const BlockEvent *event) {
    StoreSearch *search = context;
    if (event->kind == BLOCK_LEAVES)
        search->value = last_writers_value(search->run, search->element);
}

bool last_writers_find_block(Replay *run, AddressRange element, int64_t end, BlockWrite *found,
                             ProgressHook progress) {
    StoreSearch search = {
        .run = run, .element = element, .block = -1, .value = last_writers_value(run, element)};
    Observer observer = {.context = &search, .access = watch_store, .block = note_value};
    bool is_whole = focus_search(run, 0, end, &observer, &(bool){false}, progress);
    *found =
        (BlockWrite){.block = search.last.cycle ? search.last.block : -1, .value = search.value};
    return is_whole;
}

bool last_writers_find_in_block(Replay *run, AddressRange element, int64_t block,
                                ElementWrite *found, ProgressHook progress) {
    StoreSearch search = {.run = run, .element = element, .block = block};
    bool is_whole =
        replay_search_block(run, block, &(Observer){.context = &search, .access = watch_store},
                            &(bool){false}, progress);
    *found = search.last;
    return is_whole;
}
