/* What L2 holds of a range of addresses: lists it, puts it back on another device, or drops it. */
#pragma once

#include "gpu/device.h"

/* Each line is a number, as docs/scenarios.md describes it for `l2_lines`. */
typedef LIST(uint64_t) L2Lines;

/* Lists the lines of the ranges. It adds the dirty lines that share their sets, since those bear on
 * when a line is written back or evicted. */
L2Lines l2_contents_list(Arena *arena, const Device *device, const AddressRange *ranges, int count);
/* Fills an empty L2. Each line gets the age that it had, so the lines that were not listed need no
 * stand-ins. A line for which this L2 has no such partition or way is left out. */
void l2_contents_restore(const Device *device, const uint64_t *lines, int64_t count);
/* A hash of all that L2 holds. It leaves out when sectors have arrived, which has no bearing on a
 * device that has settled. */
uint64_t l2_contents_hash(const Device *device);
/* The dropped lines keep their places until they are evicted, but nothing hits them again. */
void l2_contents_drop(const Device *device, AddressRange range);
