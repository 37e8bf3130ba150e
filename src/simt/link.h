/* Gives a kernel's symbols their addresses on a device. */
#pragma once

#include "simt/launch.h"

/* Returns an address for each symbol. A global symbol gets its allocation and its initial contents
 * when the first kernel that names it is linked, and later kernels find it there. The arena of
 * `errors` must last as long as the memory. */
const uint64_t *link_kernel(ErrorContext *errors, Memory *memory, const Kernel *kernel);
/* Writes the symbol's initial contents into `bytes`, which must be zeroed. */
void symbol_initialize(const Kernel *kernel, const uint64_t *addresses, const Symbol *symbol,
                       uint8_t *bytes);

INLINE uint64_t symbol_base(const Kernel *kernel, const uint64_t *addresses, int symbol) {
    return symbol == DYNAMIC_SHARED ? (uint64_t)kernel->dynamic_shared : addresses[symbol];
}

/* Returns a copy of the launch that runs the same kernel in its other form: SASS for PTX, or PTX
 * for SASS. */
Launch launch_with_kernel(Arena *arena, const Launch *launch, const Kernel *kernel);
