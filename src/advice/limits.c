#include "advice/limits.h"

#include <math.h>

Utilization utilization_of(const FinishedLaunch *finished) {
    const Launch *launch = finished->launch;
    const Totals *totals = finished->totals;
    Utilization used = {.dram = totals_bandwidth_utilization(launch, totals, LEVEL_DRAM, 0),
                        .l2 = totals_bandwidth_utilization(launch, totals, LEVEL_L2, 0),
                        .atomics = totals_atomic_utilization(totals),
                        .issue = totals_issue_utilization(launch, totals),
                        .starts = totals_start_utilization(launch, totals)};
    used.busiest_pipe = totals_busiest_pipe(launch, totals);
    used.pipe = totals_pipe_utilization(launch, totals, used.busiest_pipe);
    return used;
}

double limits_most_speedup(const FinishedLaunch *finished) {
    Utilization used = utilization_of(finished);
    return 1 / fmax(fmax(fmax(used.dram, used.l2), fmax(used.atomics, used.starts)),
                    fmax(used.issue, used.pipe));
}

/* The class of the instructions that keep the pipe busy the longest. */
static OpClass main_class(const FinishedLaunch *finished, int pipe) {
    const GpuConfig *gpu = finished->launch->gpu;
    int64_t cycles[CLASS_COUNT] = {0};
    OpClass most = 0;
    for (int pc = 0; pc < finished->code->length; pc++) {
        OpClass op_class = finished->code->ops[pc].op_class;
        if (gpu->classes[op_class].pipe_count && gpu->classes[op_class].pipes[0] == pipe)
            cycles[op_class] +=
                finished->lines[pc].issued * gpu_initiation_interval(gpu, op_class, pipe);
        most = cycles[op_class] > cycles[most] ? op_class : most;
    }
    return most;
}

static void describe_pipe(Arena *arena, const FinishedLaunch *finished, Utilization used,
                          Advice *advice) {
    static const char *const works[CLASS_COUNT] = {[CLASS_INT] = "integer arithmetic",
                                                   [CLASS_IMUL] = "integer products",
                                                   [CLASS_FP32] = "arithmetic on floats",
                                                   [CLASS_FP64] = "arithmetic on doubles",
                                                   [CLASS_FP16] = "arithmetic on halves",
                                                   [CLASS_SFU] =
                                                       "roots and other special functions",
                                                   [CLASS_DIVIDE] = "divisions",
                                                   [CLASS_SHUFFLE] = "shuffles",
                                                   [CLASS_SHARED] = "accesses to shared memory",
                                                   [CLASS_GLOBAL] = "loads and stores",
                                                   [CLASS_BRANCH] = "branches",
                                                   [CLASS_BARRIER] = "barriers",
                                                   [CLASS_TENSOR] = "matrix products",
                                                   [CLASS_TEXTURE] = "texture fetches",
                                                   [CLASS_CONSTANT] = "loads of constants",
                                                   [CLASS_CONVERT] = "conversions",
                                                   [CLASS_MUL24] = "integer products"};
    OpClass op_class = main_class(finished, used.busiest_pipe);
    while (!works[op_class])
        op_class = CLASS_PARENTS[op_class];
    advice->cause = arena_format(arena, "The %s unit is busy %s of the time, mostly with %s.",
                                 finished->launch->gpu->pipes[used.busiest_pipe].name,
                                 phrase_percent(fmin(used.pipe, 1)).text, works[op_class]);
    advice->repair = op_class == CLASS_FP64
                         ? "Only less of that work would make the kernel faster, or floats if they "
                           "are precise enough."
                         : "Only less of that work would make the kernel faster.";
}

bool limits_describe(Arena *arena, const FinishedLaunch *finished, Advice *advice) {
    Utilization used = utilization_of(finished);
    double bandwidth = fmax(used.dram, used.l2);
    *advice = (Advice){.kind = ADVICE_AT_LIMIT, .array = "", .speedup = 1};
    if (bandwidth >= SATURATED_BANDWIDTH) {
        advice->cause = arena_format(arena, "The bandwidth of %s is %s used.",
                                     used.dram >= used.l2 ? "the card's memory" : "L2",
                                     phrase_percent(bandwidth).text);
        advice->repair = "Only moving fewer bytes would make the kernel faster: use smaller types, "
                         "or merge it with the next kernel that reads the same data.";
    } else if (used.issue >= SATURATED && used.issue >= used.pipe - 0.02) {
        advice->cause = arena_format(arena, "The schedulers issue in %s of their slots.",
                                     phrase_percent(fmin(used.issue, 1)).text);
        advice->repair = "Only fewer instructions would make the kernel faster.";
    } else if (used.pipe >= SATURATED) {
        describe_pipe(arena, finished, used, advice);
    } else if (used.starts >= SATURATED) {
        advice->cause = "Blocks end as fast as the GPU can start them.";
        advice->repair = "Only fewer blocks, each with more work, would make the kernel faster.";
    }
    return advice->cause;
}
