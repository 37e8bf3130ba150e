#include "hazards/shadow.h"

ShadowPage *shadow_new_shared(Checker *checker) {
    return NEW(checker->arena, ShadowPage,
               divide_up(block_shared_bytes(checker->launch), PAGE_BYTES));
}

ShadowPage *shadow_global_page(Checker *checker, uint64_t number) {
    size_t slot = number % COUNT(checker->recent_pages);
    int64_t index = names_intern(&checker->pages, checker->arena, &number, sizeof number,
                                 checker->page_list.count);
    if (index == checker->page_list.count)
        *APPEND(checker->arena, checker->page_list) = NEW(checker->arena, ShadowPage, 1);
    checker->recent_pages[slot].number = number;
    return checker->recent_pages[slot].page = checker->page_list.items[index];
}

void shadow_refine(Checker *checker, ShadowPage *page, int shift) {
    int element_shift = page->is_per_warp ? page->shift - WARP_BITS : page->shift;
    if (page->is_per_warp)
        shift = MIN(shift, element_shift);
    for (int i = 0; i < 2 * ACCESS_KINDS; i++) {
        Epoch **epochs = &page->epochs[i / 2][i % 2], *coarse = *epochs;
        *epochs = coarse ? NEW(checker->arena, Epoch, PAGE_BYTES >> shift) : NULL;
        for (int cell = 0; coarse && cell < PAGE_BYTES >> shift; cell++) {
            Epoch epoch = coarse[cell >> (page->shift - shift)];
            int lane = page->is_per_warp ? (cell >> (element_shift - shift)) % VREG_LANES : 0;
            (*epochs)[cell] = epoch ? epoch + lane : 0;
        }
    }
    page->shift = shift;
    page->is_per_warp = false;
}
