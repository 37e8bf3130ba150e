/* Where the stamps of races.c lie: in pages beside the memory.
 *
 * Stamps of each kind are made only for pages that need them, and are as coarse as the page's
 * accesses allow. Coarsest is a page that warps touch only by whole rows, lane k at element k. One
 * stamp, that of lane 0, then stands for all 32. The first access of any other sort gives each
 * element its own. */
#pragma once

#include "hazards/checker.h"

/* A time, an instruction and a thread, from the high bits to the low. 0 is none. */
typedef uint64_t Epoch;

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, ROW_BITS = 5, WIDEST_CELL = 16 };

struct ShadowPage {
    int shift; /* a stamp stands for 1 << shift bytes */
    bool is_per_warp;
    Set kinds; /* that have stamps */
    Epoch *epochs[ACCESS_KINDS][2];
};

ShadowPage *shadow_global_page(Checker *checker, uint64_t number);

INLINE ShadowPage *shadow_page_at(Checker *checker, StateSpace space, uint64_t address) {
    uint64_t number = address >> PAGE_BITS;
    size_t slot = number % COUNT(checker->recent_pages);
    return space == SPACE_SHARED                          ? &checker->block->shadow[number]
           : checker->recent_pages[slot].number == number ? checker->recent_pages[slot].page
                                                          : shadow_global_page(checker, number);
}

/* Afterwards a stamp is one lane's, and stands for at most 1 << shift bytes. */
void shadow_refine(Checker *checker, ShadowPage *page, int shift);
