/* Writes small SASS listings from a shorthand, so that tests of machine code need no toolkit. */
#pragma once

#include "support.h"

#define LISTING_HEAD                                                                               \
    ".target sm_75\n.section .nv.info\n//----- nvinfo : EIATTR_REGCOUNT\n.word index@(k)\n"        \
    ".word 0x40\n.section .text.k\nk:\n"
/* One warp on the toy GPU runs the kernel that listing_write_kernel wrote, with the array x. */
#define LISTING_SCENARIO                                                                           \
    "[gpu]\ndivergence = independent\n[array.x]\nlength = 64\n[kernel]\nthreads = 32\n"            \
    "args = x\nmachine_code = k.sass\nfile = k.ptx\n"

/* The listing of `code`, which has an instruction or a label on each line. After its `;` an
 * instruction has its stall count, and then any of: y for the yield bit, rN to raise scoreboard
 * barrier N until the result is in, sN to raise it until the sources are read, and wN to wait for
 * it. */
char *listing_from_shorthand(const char *code);
/* Writes the listing as k.sass, and the PTX that gives its parameters as k.ptx. */
void listing_write_kernel(const char *listing);
