/* cudaMalloc gives out new addresses, so that a pointer to freed memory faults. But a loop that
 * allocates and frees the same size again and again gets its old addresses back after its first
 * rounds, as it would from a GPU. Its launches can then be seen to repeat; see launch/repeats.h. */
#pragma once

#include "cuda/driver/context.h"

/* Does the work of cudaMalloc. */
CudaError address_reuse_allocate(void **pointer, size_t size);
/* Is called before cudaFree frees the pointer, once all commands have ended. */
void address_reuse_note_free(const void *pointer);
