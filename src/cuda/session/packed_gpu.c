#include "cuda/session/packed_gpu.h"

#include <string.h>

/* The address of each of the configuration's texts in turn, and then null. */
static const char **text_field(GpuConfig *gpu, int index) {
    const char **const fixed[] = {&gpu->name, &gpu->about, &gpu->lacks, &gpu->capability};
    int pipe = index - (int)COUNT(fixed);
    return pipe < 0 ? fixed[index] : pipe < gpu->pipe_count ? &gpu->pipes[pipe].name : NULL;
}

Bytes packed_gpu_write(Arena *arena, GpuConfig gpu) {
    size_t size = sizeof gpu;
    for (int i = 0; text_field(&gpu, i); i++)
        size += strlen(*text_field(&gpu, i)) + 1;
    char *packed = NEW(arena, char, size), *end = packed + sizeof gpu;
    for (int i = 0; text_field(&gpu, i); i++) {
        end = stpcpy(end, *text_field(&gpu, i)) + 1;
        *text_field(&gpu, i) = NULL;
    }
    return (Bytes){memcpy(packed, &gpu, sizeof gpu), size};
}

GpuConfig packed_gpu_read(const uint8_t *packed) {
    GpuConfig gpu;
    const char *text = (const char *)packed + sizeof gpu;
    memcpy(&gpu, packed, sizeof gpu);
    for (int i = 0; text_field(&gpu, i); i++, text += strlen(text) + 1)
        *text_field(&gpu, i) = text;
    return gpu;
}
