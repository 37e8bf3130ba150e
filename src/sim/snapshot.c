#include "sim/snapshot.h"

#include "sim/setup.h"

_Static_assert((int)PAGE_BYTES == (int)COPIED_PAGE_BYTES,
               "written_pages chooses the pages to copy");

size_t snapshot_span(const Sim *sim) {
    return sim->state_bytes;
}

size_t snapshot_measure(const Sim *sim) {
    return pages_measure(sim->state, sim->state_bytes, NULL) +
           pages_measure(sim->global, sim->launch->layout.global_bytes, sim->written_pages);
}

Snapshot snapshot_take(const Sim *sim) {
    return (Snapshot){
        pages_save(sim->state, sim->state_bytes, NULL),
        pages_save(sim->global, sim->launch->layout.global_bytes, sim->written_pages)};
}

void snapshot_restore(Sim *sim, const Snapshot *snapshot) {
    const Pages *saved = snapshot ? &snapshot->global : &(Pages){0};
    for (size_t page = 0, next = 0; page < (size_t)sim->launch->layout.global_bytes / PAGE_BYTES;
         page++) {
        bool is_saved = next < saved->count && saved->numbers[next] == page;
        next += is_saved;
        if (sim->written_pages[page] && !is_saved)
            refill_page(sim, page);
        sim->written_pages[page] = is_saved;
    }
    pages_restore(saved, sim->global);
    pages_clear(sim->state, sim->state_bytes);
    if (snapshot)
        pages_restore(&snapshot->state, sim->state);
    else
        start_state(sim);
}

void snapshot_free(Snapshot *snapshot) {
    pages_free(&snapshot->state);
    pages_free(&snapshot->global);
}
