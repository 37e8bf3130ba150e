#include "ui/state/knobs.h"

#include "ui/state/scenario_diff.h"

#include <inttypes.h>

enum { GPU_KNOBS = 5 };

int knob_count(const Replay *run) {
    return run->scenario->params.settings.count + GPU_KNOBS;
}

static Knob number_knob(Phrase key, int64_t number) {
    return (Knob){
        .kind = KNOB_NUMBER, .key = key, .value = phrase("%" PRId64, number), .number = number};
}

Knob knob_at(const Replay *run, int index) {
    const Params *params = &run->scenario->params;
    const Launch *launch = run->launch;
    const GpuConfig *gpu = launch->gpu;
    if (index < params->settings.count) {
        Span name = params->settings.items[index].name;
        return number_knob(phrase("params.%.*s", QUOTE(name)),
                           names_find(&params->values, name)->value);
    }
    switch (index - params->settings.count) {
    case 0:
        return (Knob){.kind = KNOB_THREADS,
                      .key = {"kernel.threads"},
                      .value = scenario_diff_size_text(launch->threads),
                      .number = launch->threads[0]};
    case 1: return number_knob(phrase("gpu.schedulers"), gpu->schedulers);
    case 2:
        return (Knob){.kind = KNOB_POLICY,
                      .key = {"gpu.policy"},
                      .value = phrase("%s", POLICY_NAMES[gpu->policy]),
                      .number = gpu->policy};
    case 3: return number_knob(phrase("memory.latency"), gpu->memory.latency);
    default:
        return (Knob){.kind = KNOB_GPU, .key = {"gpu.preset"}, .value = phrase("%s", gpu->name)};
    }
}
