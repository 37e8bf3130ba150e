/* Hides a launch from the host's threads while they run beside it.
 *
 * The engines run a launch several times, and put memory back in between. A host that polls a flag
 * would see it rise and fall again, and its own stores near the kernel's would be lost. So the
 * launch gets copies of all buffers that the host can reach, and at its end the host gets just the
 * bytes that it has written: first the data, and then the flags. */
#pragma once

#include "functional/touched_bytes.h"

typedef struct {
    Allocation *allocation;
    uint8_t *public_bytes;
} PrivateBuffer;

typedef struct {
    Arena arena;
    LIST(PrivateBuffer) buffers;
} PrivateMemory;

/* Whether a thread of the host could be watching the kernel. */
bool private_memory_is_needed(const Kernel *kernel);
void private_memory_begin(PrivateMemory *memory);
/* Does nothing if `memory` is zeroed. */
void private_memory_end(PrivateMemory *memory, TouchedBytes touched);
