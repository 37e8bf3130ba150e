#include "simt/refusal.h"

#include "isa/features.h"
#include "isa/matrices.h"

#include <inttypes.h>

enum { COOPERATIVE_CAPABILITY = 60 };

#define REFUSE(why, ...) ((Refusal){.kind = REFUSAL_##why, .reason = phrase(__VA_ARGS__)})

bool refusal_can_lack(Span word) {
    return type_named(word) || opcode_named(word) != OPCODE_COUNT;
}

static bool uses_type_or_opcode(Span word, const Instruction *instruction) {
    Type type = type_named(word);
    return type ? instruction->modifiers.type == type || instruction->modifiers.second_type == type
                : instruction->opcode == opcode_named(word);
}

static Refusal check_instructions(const GpuConfig *gpu, const Kernel *kernel) {
    for (Span rest = span_literal(gpu->lacks); rest.length;) {
        Span word = span_cut(&rest, ",");
        EACH (const Instruction, at, kernel->code)
            if (uses_type_or_opcode(word, at))
                return (Refusal){
                    .kind = REFUSAL_KERNEL,
                    .place = at->text,
                    .reason = phrase("the %s has no %.*s instructions%s", gpu->name, QUOTE(word),
                                     type_named(word) == F64 ? " (double precision)" : "")};
    }
    return (Refusal){0};
}

static Refusal check_features(const GpuConfig *gpu, const Kernel *kernel) {
    int capability = gpu_capability(gpu);
    EACH (const Instruction, at, kernel->code) {
        Feature feature = feature_of(at);
        if (capability && capability < feature.capability)
            return (Refusal){
                .kind = REFUSAL_KERNEL,
                .place = at->text,
                .reason = phrase("the %s has no %s: that takes compute capability %d.%d, and it "
                                 "has %s",
                                 gpu->name, feature.name, feature.capability / 10,
                                 feature.capability % 10, gpu->capability)};
        if ((at->effects & WARP_MATRIX) && gpu->warp_size != MATRIX_LANES)
            return (Refusal){
                .kind = REFUSAL_KERNEL,
                .place = at->text,
                .reason = phrase("tensor cores need warps of %d threads, and the %s has %" PRId64,
                                 MATRIX_LANES, gpu->name, gpu->warp_size)};
    }
    return (Refusal){0};
}

static int64_t constant_bytes(const Kernel *kernel) {
    int64_t bytes = 0;
    EACH (const Symbol, symbol, kernel->symbols.list)
        bytes += symbol->is_constant ? symbol_bytes(symbol) : 0;
    return bytes;
}

static bool is_over(int64_t value, int64_t limit) {
    return limit && value > limit;
}

static Refusal check_kernel(const GpuConfig *gpu, const Kernel *kernel) {
    const struct {
        const char *what, *key;
        int64_t bytes, limit;
    } sizes[] = {
        {"static shared memory", "block_shared", kernel->symbols.shared_bytes,
         gpu->launch.block_shared},
        {"parameters", "parameter_bytes", kernel->parameter_bytes, gpu->launch.parameter_bytes},
        {"constant memory", "constant_bytes", constant_bytes(kernel), gpu->launch.constant_bytes},
        {"local memory for a thread", "local_bytes", kernel->local_bytes, gpu->launch.local_bytes},
    };
    for (size_t i = 0; i < COUNT(sizes); i++)
        if (is_over(sizes[i].bytes, sizes[i].limit))
            return REFUSE(KERNEL,
                          "the kernel's %" PRId64 " bytes of %s are over the %s's limit of %" PRId64
                          " (limits.%s)%s",
                          sizes[i].bytes, sizes[i].what, gpu->name, sizes[i].limit, sizes[i].key,
                          i == 0 && gpu->launch.shared_opt_in ? "; more has to be dynamic" : "");
    if (is_over(kernel->barriers, gpu->launch.barriers))
        return REFUSE(
            KERNEL, "the kernel uses barrier %d, and the %s has only %s (limits.barriers)",
            kernel->barriers - 1, gpu->name, phrase_count(gpu->launch.barriers, "barrier").text);
    Refusal refusal = check_instructions(gpu, kernel);
    return refusal.kind ? refusal : check_features(gpu, kernel);
}

/* Each size is checked against a limit before any two are multiplied, so no product overflows. */
static Refusal check_block(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    const int64_t *threads = launch->threads, most = gpu->limits.block_threads;
    for (int axis = 0; axis < 3; axis++)
        if (threads[axis] < 1)
            return REFUSE(BLOCK, "a block has %" PRId64 " threads in %c, and needs at least 1",
                          threads[axis], 'x' + axis);
    for (int64_t axis = 0, count = 1; axis < 3; count *= threads[axis++])
        if (threads[axis] > most / count)
            return REFUSE(BLOCK,
                          "a block of %.0f threads is over the limit of %" PRId64
                          " (limits.block_threads)",
                          (double)threads[0] * (double)threads[1] * (double)threads[2], most);
    if (is_over(threads[2], gpu->launch.block_z))
        return REFUSE(BLOCK,
                      "a block of %" PRId64 " threads in z is over the %s's limit of %" PRId64
                      " (limits.block_z)",
                      threads[2], gpu->name, gpu->launch.block_z);
    return (Refusal){0};
}

static Refusal check_grid(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    const int64_t *blocks = launch->blocks;
    for (int64_t axis = 0, count = 1; axis < 3; count *= blocks[axis++]) {
        char name = (char)('x' + axis);
        if (blocks[axis] < 1)
            return REFUSE(GRID, "the grid has %" PRId64 " blocks in %c, and needs at least 1",
                          blocks[axis], name);
        if (is_over(blocks[axis], gpu->launch.grid[axis]))
            return REFUSE(GRID, "a grid of %s in %c is over the %s's limit of %s (limits.grid_%c)",
                          phrase_count(blocks[axis], "block").text, name, gpu->name,
                          phrase_number(gpu->launch.grid[axis]).text, name);
        if (blocks[axis] > MAX_BLOCKS / count)
            return REFUSE(GRID, "there are more blocks than the limit of %s",
                          phrase_number(MAX_BLOCKS).text);
    }
    return (Refusal){0};
}

static Refusal check_bounds(const Launch *launch) {
    const Kernel *kernel = launch->kernel;
    const int64_t *required = kernel->required_threads;
    if (required[0] && memcmp(required, launch->threads, sizeof launch->threads) != 0)
        return REFUSE(BOUNDS,
                      "the kernel was compiled for blocks of exactly %" PRId64 ", %" PRId64
                      ", %" PRId64 " threads (.reqntid)",
                      required[0], required[1], required[2]);
    if (is_over(volume(launch->threads), kernel->most_threads))
        return REFUSE(BOUNDS, "the kernel was compiled for at most %s in a block (.maxntid)",
                      phrase_count(kernel->most_threads, "thread").text);
    return (Refusal){0};
}

int64_t refusal_shared_limit(const GpuConfig *gpu, bool opts_in) {
    int64_t all = gpu->limits.shared_bytes - gpu->limits.shared_reserved;
    bool is_capped = gpu->launch.block_shared && !(opts_in && gpu->launch.shared_opt_in);
    return is_capped ? MIN(gpu->launch.block_shared, all) : all;
}

static Refusal check_shared(const Launch *launch, bool opts_in) {
    const GpuConfig *gpu = launch->gpu;
    int64_t bytes =
        kernel_static_shared_bytes(launch->kernel) + MIN((uint64_t)launch->shared_bytes, NEVER);
    if (round_up(bytes + gpu->limits.shared_reserved, gpu->limits.shared_unit) >
        gpu->limits.shared_bytes)
        return REFUSE(SHARED,
                      "a block fits on no SM: its %" PRId64
                      " bytes of shared memory are over the limit of %" PRId64
                      " (limits.shared_bytes)",
                      bytes + gpu->limits.shared_reserved, gpu->limits.shared_bytes);
    if (bytes > refusal_shared_limit(gpu, opts_in))
        return REFUSE(SHARED,
                      "a block's %" PRId64 " bytes of shared memory are over the %s's limit of "
                      "%" PRId64 " (limits.block_shared)%s",
                      bytes, gpu->name, gpu->launch.block_shared,
                      gpu->launch.shared_opt_in
                          ? "; cudaFuncAttributeMaxDynamicSharedMemorySize raises it"
                          : "");
    return (Refusal){0};
}

static Refusal check_sm_resources(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    if (launch->registers > gpu->limits.thread_registers)
        return REFUSE(REGISTERS,
                      "%" PRId64 " registers for a thread are over the limit of %" PRId64
                      " (limits.thread_registers)",
                      launch->registers, gpu->limits.thread_registers);
    Occupancy occupancy = launch_occupancy(launch);
    if (occupancy.allowed[LIMITER_WARPS] == 0)
        return REFUSE(BLOCK,
                      "a block fits on no SM: its %d warps are over the limit of %" PRId64
                      " (limits.warps)",
                      block_warps(launch), gpu->limits.warps);
    if (occupancy.allowed[LIMITER_REGISTERS] == 0)
        return REFUSE(REGISTERS,
                      "a block fits on no SM: %s with %" PRId64
                      " registers each, once rounded up, are over the limit of %" PRId64
                      " (limits.registers)",
                      phrase_count(volume(launch->threads), "thread").text, launch->registers,
                      gpu->limits.registers);
    return (Refusal){0};
}

static Refusal check_cooperation(const Launch *launch) {
    const GpuConfig *gpu = launch->gpu;
    int64_t room = gpu->sms * launch_occupancy(launch).blocks;
    if (*gpu->capability && gpu_capability(gpu) < COOPERATIVE_CAPABILITY)
        return REFUSE(UNCOOPERATIVE,
                      "the %s has no cooperative launches, which need compute capability 6.0",
                      gpu->name);
    if (volume(launch->blocks) > room)
        return REFUSE(COOPERATIVE,
                      "a cooperative launch needs all its %s at once, and the %s has room for %s",
                      phrase_count(volume(launch->blocks), "block").text, gpu->name,
                      phrase_number(room).text);
    return (Refusal){0};
}

Refusal launch_refusal(const Launch *launch, bool opts_in) {
    Refusal refusal = check_kernel(launch->gpu, kernel_ptx(launch->kernel));
    if (!refusal.kind)
        refusal = check_block(launch);
    if (!refusal.kind)
        refusal = check_grid(launch);
    if (!refusal.kind)
        refusal = check_bounds(launch);
    if (!refusal.kind)
        refusal = check_shared(launch, opts_in);
    if (!refusal.kind)
        refusal = check_sm_resources(launch);
    return refusal.kind || !launch->is_cooperative ? refusal : check_cooperation(launch);
}
