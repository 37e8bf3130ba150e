#include "hazards/shadow.h"

ShadowPage *shadow_new_shared(Checker *checker) {
    return NEW(checker->arena, ShadowPage,
               divide_up(block_shared_bytes(checker->launch), PAGE_BYTES));
}

void shadow_refine(Checker *checker, ShadowPage *page, int shift) {
    if (page->is_per_warp)
        shift = MIN(shift, page->shift - WARP_BITS);
    for (int i = 0; i < 2 * ACCESS_KINDS; i++) {
        Epoch **epochs = &page->epochs[i / 2][i % 2], *coarse = *epochs;
        *epochs = coarse ? NEW(checker->arena, Epoch, PAGE_BYTES >> shift) : NULL;
        for (int cell = 0; coarse && cell < PAGE_BYTES >> shift; cell++) {
            int offset = cell << shift,
                lane = page->is_per_warp ? (offset >> page->stride_shift) % VREG_LANES : 0;
            Epoch epoch =
                coarse[page->is_per_warp ? shadow_row_cell(page, offset) : offset >> page->shift];
            (*epochs)[cell] = epoch ? epoch + lane : 0;
        }
    }
    page->shift = shift;
    page->is_per_warp = false;
}
