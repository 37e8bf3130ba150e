#include "launch/metrics.h"

#include "launch/array_values.h"

#include <math.h>

static const char *const TRUTHS[] = {"false", "true", NULL};
static const char *const CODE_NAMES[] = {"ptx", "machine", NULL};

#define UNKNOWN ((MetricValue){.kind = VALUE_NULL, .number = NAN, .word = "null"})

static MetricValue integer(int64_t number) {
    return (MetricValue){.kind = VALUE_INTEGER, .number = (double)number, .bits = (uint64_t)number};
}
static MetricValue real(double number) {
    return (MetricValue){.kind = VALUE_REAL, .number = number};
}
static MetricValue word(const char *text) {
    return (MetricValue){.kind = VALUE_WORD, .word = text};
}
static MetricValue truth(bool holds) {
    return (MetricValue){.kind = VALUE_TRUTH, .number = holds, .word = TRUTHS[holds]};
}

static MetricValue sum_of(const Symbol *symbol, const uint8_t *bytes) {
    double sum = array_sum(symbol, bytes);
    return is_float(symbol->type) || fabs(sum) > 0x1p53 ? real(sum) : integer((int64_t)sum);
}

MetricValue metric_value_of_element(const Symbol *symbol, const uint8_t *bytes, int64_t index) {
    Type type = symbol->type;
    uint64_t bits = extend(type, array_element_bits(symbol, bytes, index));
    return (MetricValue){.kind = is_float(type) ? VALUE_REAL : VALUE_INTEGER,
                         .number = type_bits_to_double(type, bits),
                         .bits = bits,
                         .type = type};
}

/* X(id, name, family, what it needs, value). The value is an expression in the locals of
 * metric_value. */
/* clang-format off */
#define METRICS(X) \
    X(outcome, "outcome", METRIC_SINGLE, COUNTS, word(OUTCOME_NAMES[totals->outcome])) \
    X(estimated, "estimated", METRIC_SINGLE, COUNTS, truth(results->is_estimated)) \
    X(code, "code", METRIC_SINGLE, COUNTS, word(CODE_NAMES[launch->kernel->sass != NULL])) \
    X(cycles, "cycles", METRIC_SINGLE, CLOCK, integer(totals->cycles)) \
    X(microseconds, "microseconds", METRIC_SINGLE, CLOCK, real((double)totals->cycles / (double)gpu->clock_mhz)) \
    X(launch, "launch_microseconds", METRIC_SINGLE, CLOCK, real((double)gpu->launch_ns / 1000)) \
    X(warp_instructions, "warp_instructions", METRIC_SINGLE, COUNTS, integer(counters->instructions)) \
    X(thread_instructions, "thread_instructions", METRIC_SINGLE, COUNTS, integer(totals->thread_instructions)) \
    X(ipc, "ipc", METRIC_SINGLE, CLOCK, real(ratio((double)counters->instructions, (double)totals->cycles))) \
    X(issue, "issue_utilization", METRIC_SINGLE, CLOCK, real(totals_issue_utilization(launch, totals))) \
    X(simd, "simd_efficiency", METRIC_SINGLE, COUNTS, real(totals_simd_efficiency(launch, totals))) \
    X(divergent, "divergent_branches", METRIC_SINGLE, COUNTS, integer(totals->divergent_branches)) \
    X(states, "states.*", METRIC_PER_STATE, CLOCK, integer(totals->states[metric.member])) \
    X(blocks, "occupancy.blocks_per_sm", METRIC_SINGLE, COUNTS, integer(launch_occupancy(launch).blocks)) \
    X(warps, "occupancy.warps_per_sm", METRIC_SINGLE, COUNTS, integer(resident_warps(launch))) \
    X(theoretical, "occupancy.theoretical", METRIC_SINGLE, COUNTS, real((double)resident_warps(launch) / (double)gpu->limits.warps)) \
    X(limiter, "occupancy.limiter", METRIC_SINGLE, COUNTS, word(LIMITER_NAMES[launch_occupancy(launch).limiter])) \
    X(achieved, "occupancy.achieved", METRIC_SINGLE, CLOCK, real(totals_achieved_occupancy(launch, totals))) \
    X(global_requests, "global.requests", METRIC_SINGLE, CLOCK, integer(counters->global_requests - counters->local_requests)) \
    X(global_sectors, "global.sectors", METRIC_SINGLE, CLOCK, integer(counters->global_sectors - counters->local_sectors)) \
    X(local_requests, "local.requests", METRIC_SINGLE, CLOCK, integer(counters->local_requests)) \
    X(local_sectors, "local.sectors", METRIC_SINGLE, CLOCK, integer(counters->local_sectors)) \
    X(shared_requests, "shared.requests", METRIC_SINGLE, CLOCK, integer(counters->shared_requests)) \
    X(shared_passes, "shared.passes", METRIC_SINGLE, CLOCK, integer(counters->shared_passes)) \
    X(conflicts, "shared.conflicts", METRIC_SINGLE, CLOCK, integer(counters->shared_conflicts)) \
    X(atomic_passes, "atomics.passes", METRIC_SINGLE, CLOCK, integer(counters->atomic_passes)) \
    X(atomic_unit, "atomics.utilization", METRIC_SINGLE, CLOCK, real(totals_atomic_utilization(totals))) \
    X(l1_hits, "l1.hit_rate", METRIC_SINGLE, CLOCK, real(totals_hit_rate(totals, LEVEL_L1))) \
    X(l1_bytes, "l1.bytes", METRIC_SINGLE, CLOCK, integer(totals_bytes_moved(launch, totals, LEVEL_L1))) \
    X(l2_hits, "l2.hit_rate", METRIC_SINGLE, CLOCK, real(totals_hit_rate(totals, LEVEL_L2))) \
    X(l2_bytes, "l2.bytes", METRIC_SINGLE, CLOCK, integer(totals_bytes_moved(launch, totals, LEVEL_L2))) \
    X(dram_bytes, "dram.bytes", METRIC_SINGLE, CLOCK, integer(totals_bytes_moved(launch, totals, LEVEL_DRAM))) \
    X(dram_rate, "dram.gb_per_second", METRIC_SINGLE, CLOCK, real(dram_rate(launch, totals))) \
    X(fp32, "flops.fp32", METRIC_SINGLE, COUNTS, integer(totals->flops[FLOPS_FP32])) \
    X(fp64, "flops.fp64", METRIC_SINGLE, COUNTS, integer(totals->flops[FLOPS_FP64])) \
    X(fp16, "flops.fp16", METRIC_SINGLE, COUNTS, integer(totals->flops[FLOPS_FP16])) \
    X(tensor, "flops.tensor", METRIC_SINGLE, COUNTS, integer(totals->flops[FLOPS_TENSOR])) \
    X(gflops, "gflops", METRIC_SINGLE, CLOCK, real(totals_gflops(launch, totals))) \
    X(intensity, "intensity", METRIC_SINGLE, CLOCK, real(totals_arithmetic_intensity(launch, totals))) \
    X(speedup, "speedup", METRIC_SINGLE, CLOCK, speedup(results)) \
    X(hazards, "hazards.total", METRIC_SINGLE, CHECKER, integer(results->findings->total)) \
    X(races, "hazards.race", METRIC_SINGLE, CHECKER, integer(results->findings->counts[HAZARD_RACE])) \
    X(unwritten, "hazards.uninitialized", METRIC_SINGLE, CHECKER, integer(results->findings->counts[HAZARD_UNINITIALIZED])) \
    X(barrier_hazards, "hazards.barrier", METRIC_SINGLE, CHECKER, integer(results->findings->counts[HAZARD_BARRIER])) \
    X(bounds_hazards, "hazards.bounds", METRIC_SINGLE, CHECKER, integer(results->findings->counts[HAZARD_BOUNDS])) \
    X(units, "unit.*.utilization", METRIC_PER_PIPE, CLOCK, real(totals_pipe_utilization(launch, totals, metric.member))) \
    X(sums, "array.*.sum", METRIC_PER_ARRAY, COUNTS, sum_of(&symbols[metric.member], results->arrays[metric.member])) \
    X(elements, "array.*", METRIC_PER_ELEMENT, COUNTS, metric_value_of_element(&symbols[metric.member], results->arrays[metric.member], metric.index))
/* clang-format on */

typedef enum {
#define X(id, name, family, needs, value) METRIC_##id,
    METRICS(X)
#undef X
} MetricId;

enum { NEEDS_COUNTS, NEEDS_CLOCK, NEEDS_CHECKER };

const MetricRow METRIC_ROWS[] = {
#define X(id, text, members, needs, value)                                                         \
    {.name = (text),                                                                               \
     .family = (members),                                                                          \
     .needs_clock = NEEDS_##needs == NEEDS_CLOCK,                                                  \
     .needs_checker = NEEDS_##needs == NEEDS_CHECKER},
    METRICS(X)
#undef X
        {0},
};

static MetricId id_of(Metric metric) {
    return (MetricId)(metric.row - METRIC_ROWS);
}

static int64_t resident_warps(const Launch *launch) {
    return (int64_t)launch_occupancy(launch).blocks * block_warps(launch);
}

static double dram_rate(const Launch *launch, const Totals *totals) {
    return ratio((double)totals_bytes_moved(launch, totals, LEVEL_DRAM), (double)totals->cycles) *
           (double)launch->gpu->clock_mhz / 1000;
}

static MetricValue speedup(const Results *results) {
    return results->model
               ? real(ratio((double)results->model->totals.cycles, (double)results->totals.cycles))
               : UNKNOWN;
}

Results results_from_sim(const Sim *sim, LineCounts *lines) {
    if (lines)
        sim_line_counts(sim, lines);
    return (Results){.launch = sim_launch(sim),
                     .totals = sim_totals(sim),
                     .lines = lines,
                     .message = sim_message(sim),
                     .stopped_at = sim_stopped_at(sim),
                     .printed = sim_printed(sim),
                     .has_clock = true};
}

MetricValue metric_value(Metric metric, const Results *results) {
    if ((metric.row->needs_clock && !results->has_clock) ||
        (metric.row->needs_checker && !results->findings))
        return UNKNOWN;
    const Launch *launch = results->launch;
    const GpuConfig *gpu = launch->gpu;
    const Totals *totals = &results->totals;
    const Counters *counters = &totals->counters;
    const Symbol *symbols = launch->kernel->symbols.list.items;
    switch (id_of(metric)) {
#define X(id, name, family, needs, value)                                                          \
    case METRIC_##id: return value;
        METRICS(X)
#undef X
    }
    __builtin_unreachable();
}

const char *const *metric_words(Metric metric) {
    switch (id_of(metric)) {
    case METRIC_outcome: return OUTCOME_NAMES + OUTCOME_FINISHED;
    case METRIC_estimated: return TRUTHS;
    case METRIC_code: return CODE_NAMES;
    case METRIC_limiter: return LIMITER_NAMES;
    default: return NULL;
    }
}

Phrase metric_value_text(MetricValue value) {
    if (value.word)
        return phrase("%s", value.word);
    if (value.kind == VALUE_INTEGER)
        return type_bits_to_text(value.number < 0 ? S64 : U64, value.bits);
    Type type = is_float(value.type) ? value.type : F64;
    return type_bits_to_text(type, type_number_to_bits(type, (Number){.real = value.number}, true));
}
