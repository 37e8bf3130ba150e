/* Gives a kernel's symbols their addresses on a device. */
#pragma once

#include "simt/launch.h"

/* A global symbol gets its allocation and its first contents when the first kernel that names it is
 * linked; later kernels find it there. Returns an address for each symbol. The loader's arena must
 * last as long as the memory. */
const uint64_t *link_kernel(ErrorContext *errors, Memory *memory, const Kernel *kernel);
/* Writes the symbol's first contents into its zeroed bytes. */
void symbol_initialize(const Kernel *kernel, const uint64_t *addresses, const Symbol *symbol,
                       uint8_t *bytes);

INLINE uint64_t symbol_base(const Kernel *kernel, const uint64_t *addresses, int symbol) {
    return symbol == DYNAMIC_SHARED ? (uint64_t)kernel->dynamic_shared : addresses[symbol];
}

/* The same launch with a kernel's other form: its PTX, or machine code of that. */
Launch launch_with_kernel(Arena *arena, const Launch *launch, const Kernel *kernel);
