/* Prints C source that defines PACKED_DEFAULT_GPU. Our libcudart reads no presets, and uses those
 * bytes in a program that runs with no `exec` above it. */
#include "cuda/session/packed_gpu.h"
#include "host/allocation.h"
#include "scenario/scenario.h"

int main(void) {
    Arena arena = allocation_arena();
    Assignments preset = {.items = (const char *[]){"gpu.preset=" DEFAULT_PRESET}, .count = 1};
    GpuConfig gpu;
    Error error;
    if (!gpu_config_from_settings(&arena, NULL, preset, &gpu, &error)) {
        error_print(stderr, &error);
        return 1;
    }
    Bytes packed = packed_gpu_write(&arena, gpu);
    puts("#include \"cuda/session/packed_gpu.h\"\nconst uint8_t PACKED_DEFAULT_GPU[] = {");
    for (size_t i = 0; i < packed.size; i++)
        printf("%d,%s", packed.at[i], i % 32 == 31 ? "\n" : "");
    puts("};");
    arena_free(&arena);
    return 0;
}
