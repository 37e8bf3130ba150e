/* Room on the disk, taken before it is needed. */
#pragma once

#include <stddef.h>

/* Lengthens an open file to have at least `size` bytes. Returns 0, or an errno value. */
int disk_reserve(int file, size_t size);
