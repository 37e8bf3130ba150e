/* Shadow memory: the epochs of the earlier accesses to each byte, kept in pages.
 *
 * A page has epochs only for the kinds of access that it has seen, and its cells are as large as
 * its accesses allow. The largest cells are for a page that warps touch only in whole rows: lane k
 * at element k, or at one member of structure k. The epoch of lane 0 then stands for all 32 lanes.
 * The first access of any other shape gives each element a cell of its own. */
#pragma once

#include "hazards/epochs.h"

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, WARP_BITS = 5, WIDEST_CELL = 16 };

struct ShadowPage {
    int shift;        /* a cell has 1 << shift bytes */
    bool is_per_warp; /* a cell holds the elements of a whole warp's access */
    int stride_shift; /* the lanes of such a cell lie 1 << stride_shift bytes apart */
    Bitmask kinds;    /* of access that have epochs here */
    Epoch *epochs[ACCESS_KINDS][2];
};

/* The pages for one block's shared memory. */
ShadowPage *shadow_new_shared(Checker *checker);

INLINE ShadowPage *shadow_page_at(Checker *checker, StateSpace space, uint64_t address) {
    uint64_t number = address >> PAGE_BITS;
    if (space == SPACE_SHARED)
        return &checker->block->shadow[number];
    ShadowPage *page = int_map_get(&checker->pages, number);
    return page ? page : int_map_set(&checker->pages, number, NEW(checker->arena, ShadowPage, 1));
}

/* The cell of a byte, in a page whose cells are per warp. A row has one for each member. */
INLINE int shadow_row_cell(const ShadowPage *page, int offset) {
    int row = offset >> (page->stride_shift + WARP_BITS),
        in_stride = offset & (int)first_bits(page->stride_shift);
    return (row << page->stride_shift | in_stride) >> (page->shift - WARP_BITS);
}

/* Splits the page's cells, so that each belongs to one lane and has at most 1 << shift bytes. */
void shadow_refine(Checker *checker, ShadowPage *page, int shift);
