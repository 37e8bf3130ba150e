#include "launch/metrics.h"

#include "launch/sums.h"

#include <math.h>

static const char *const TRUTHS[] = {"false", "true", NULL};
static const char *const CODE_NAMES[] = {"ptx", "machine", NULL};

static Value integer(int64_t number) {
    return (Value){.kind = VALUE_INTEGER, .number = (long double)number};
}
static Value real(double number) {
    return (Value){.kind = VALUE_REAL, .number = number};
}
static Value word(const char *text) {
    return (Value){.kind = VALUE_WORD, .word = text};
}
static Value truth(bool holds) {
    return (Value){.kind = VALUE_TRUTH, .number = holds, .word = TRUTHS[holds]};
}

static Value sum_of(const Array *array) {
    double sum = array_sum(array);
    return is_float(array->symbol->type) || fabs(sum) > 0x1p53 ? real(sum) : integer((int64_t)sum);
}

Value array_element(const Array *array, int64_t index) {
    uint64_t bits = extend(array->symbol->type, array_bits(array, index));
    if (is_float(array->symbol->type))
        return (Value){VALUE_REAL, bits_to_double(array->symbol->type, bits), NULL,
                       array->symbol->type};
    return (Value){VALUE_INTEGER,
                   is_signed(array->symbol->type) ? (long double)(int64_t)bits : (long double)bits,
                   NULL, array->symbol->type};
}

/* X(id, name, family, what it needs, value). */
/* clang-format off */
#define METRICS(X) \
    X(outcome, "outcome", ALONE, COUNTS, word(OUTCOME_NAMES[totals->outcome])) \
    X(estimated, "estimated", ALONE, COUNTS, truth(results->is_estimated)) \
    X(code, "code", ALONE, COUNTS, word(CODE_NAMES[launch->kernel->machine != NULL])) \
    X(cycles, "cycles", ALONE, CLOCK, integer(totals->cycles)) \
    X(microseconds, "microseconds", ALONE, CLOCK, real((double)totals->cycles / (double)machine->clock_mhz)) \
    X(launch, "launch_microseconds", ALONE, CLOCK, real((double)machine->launch_ns / 1000)) \
    X(warp_instructions, "warp_instructions", ALONE, COUNTS, integer(counters->instructions)) \
    X(thread_instructions, "thread_instructions", ALONE, COUNTS, integer(totals->thread_instructions)) \
    X(ipc, "ipc", ALONE, CLOCK, real(ratio((double)counters->instructions, (double)totals->cycles))) \
    X(issue, "issue_utilization", ALONE, CLOCK, real(issue_utilization(launch, totals))) \
    X(simd, "simd_efficiency", ALONE, COUNTS, real(simd_efficiency(launch, totals))) \
    X(divergent, "divergent_branches", ALONE, COUNTS, integer(totals->divergent_branches)) \
    X(states, "states.*", EACH_STATE, CLOCK, integer(totals->states[metric.member])) \
    X(blocks, "occupancy.blocks_per_sm", ALONE, COUNTS, integer(launch_occupancy(launch).blocks)) \
    X(warps, "occupancy.warps_per_sm", ALONE, COUNTS, integer(resident_warps(launch))) \
    X(theoretical, "occupancy.theoretical", ALONE, COUNTS, real((double)resident_warps(launch) / (double)machine->limits.warps)) \
    X(limiter, "occupancy.limiter", ALONE, COUNTS, word(LIMITER_NAMES[launch_occupancy(launch).limiter])) \
    X(achieved, "occupancy.achieved", ALONE, CLOCK, real(achieved_occupancy(launch, totals))) \
    X(global_requests, "global.requests", ALONE, CLOCK, integer(counters->global_requests)) \
    X(global_sectors, "global.sectors", ALONE, CLOCK, integer(counters->global_sectors)) \
    X(shared_requests, "shared.requests", ALONE, CLOCK, integer(counters->shared_requests)) \
    X(shared_passes, "shared.passes", ALONE, CLOCK, integer(counters->shared_passes)) \
    X(conflicts, "shared.conflicts", ALONE, CLOCK, integer(counters->shared_conflicts)) \
    X(atomic_passes, "atomics.passes", ALONE, CLOCK, integer(counters->atomic_passes)) \
    X(atomic_unit, "atomics.utilization", ALONE, CLOCK, real(atomic_utilization(totals))) \
    X(l1_hits, "l1.hit_rate", ALONE, CLOCK, real(hit_rate(totals, LEVEL_L1))) \
    X(l1_bytes, "l1.bytes", ALONE, CLOCK, integer(bytes_moved(launch, totals, LEVEL_L1))) \
    X(l2_hits, "l2.hit_rate", ALONE, CLOCK, real(hit_rate(totals, LEVEL_L2))) \
    X(l2_bytes, "l2.bytes", ALONE, CLOCK, integer(bytes_moved(launch, totals, LEVEL_L2))) \
    X(dram_bytes, "dram.bytes", ALONE, CLOCK, integer(bytes_moved(launch, totals, LEVEL_DRAM))) \
    X(dram_rate, "dram.gb_per_second", ALONE, CLOCK, real(dram_rate(launch, totals))) \
    X(fp32, "flops.fp32", ALONE, COUNTS, integer(totals->flops[FLOPS_FP32])) \
    X(fp64, "flops.fp64", ALONE, COUNTS, integer(totals->flops[FLOPS_FP64])) \
    X(fp16, "flops.fp16", ALONE, COUNTS, integer(totals->flops[FLOPS_FP16])) \
    X(tensor, "flops.tensor", ALONE, COUNTS, integer(totals->flops[FLOPS_TENSOR])) \
    X(gflops, "gflops", ALONE, CLOCK, real(gflops(launch, totals))) \
    X(intensity, "intensity", ALONE, CLOCK, real(intensity(launch, totals))) \
    X(speedup, "speedup", ALONE, CLOCK, speedup(results)) \
    X(hazards, "hazards.total", ALONE, CHECKER, integer(results->findings->total)) \
    X(races, "hazards.race", ALONE, CHECKER, integer(results->findings->counts[HAZARD_RACE])) \
    X(unwritten, "hazards.uninitialized", ALONE, CHECKER, integer(results->findings->counts[HAZARD_UNINITIALIZED])) \
    X(meetings, "hazards.barrier", ALONE, CHECKER, integer(results->findings->counts[HAZARD_BARRIER])) \
    X(strays, "hazards.bounds", ALONE, CHECKER, integer(results->findings->counts[HAZARD_BOUNDS])) \
    X(units, "unit.*.utilization", EACH_UNIT, CLOCK, real(unit_utilization(launch, totals, metric.member))) \
    X(sums, "array.*.sum", EACH_ARRAY, COUNTS, sum_of(&arrays[metric.member])) \
    X(elements, "array.*", EACH_ELEMENT, COUNTS, array_element(&arrays[metric.member], metric.index))
/* clang-format on */

typedef enum {
#define X(id, name, family, needs, value) METRIC_##id,
    METRICS(X)
#undef X
} MetricId;

enum { NEEDS_COUNTS, NEEDS_CLOCK, NEEDS_CHECKER };

const MetricRow METRIC_ROWS[] = {
#define X(id, name, family, needs, value)                                                          \
    {name, family, NEEDS_##needs == NEEDS_CLOCK, NEEDS_##needs == NEEDS_CHECKER},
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
    return ratio((double)bytes_moved(launch, totals, LEVEL_DRAM), (double)totals->cycles) *
           (double)launch->machine->clock_mhz / 1000;
}

static Value speedup(const Results *results) {
    return results->model
               ? real(ratio((double)results->model->totals.cycles, (double)results->totals.cycles))
               : (Value){.kind = VALUE_NULL, .number = NAN, .word = "null"};
}

Results results_of(const Sim *sim, const Arrays *arrays, LineCounts *lines) {
    if (lines)
        sim_line_counts(sim, lines);
    return (Results){sim_launch(sim),
                     arrays,
                     sim_totals(sim),
                     lines,
                     sim_message(sim),
                     sim_stopped_at(sim),
                     .printed = sim_printed(sim),
                     .has_clock = true};
}

Value metric_value(Metric metric, const Results *results) {
    if ((metric_needs_clock(metric) && !results->has_clock) ||
        (metric.row->needs_checker && !results->findings))
        return (Value){.kind = VALUE_NULL, .number = NAN, .word = "null"};
    const Launch *launch = results->launch;
    const Machine *machine = launch->machine;
    const Totals *totals = &results->totals;
    const Counters *counters = &totals->counters;
    const Array *arrays = results->arrays ? results->arrays->items : NULL;
    switch (id_of(metric)) {
#define X(id, name, family, needs, value)                                                          \
    case METRIC_##id: return value;
        METRICS(X)
#undef X
    }
    __builtin_unreachable();
}

bool metric_needs_clock(Metric metric) {
    return metric.row->needs_clock;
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

Phrase value_text(Value value) {
    if (value.word)
        return phrase("%s", value.word);
    if (value.kind == VALUE_INTEGER)
        return phrase("%.0Lf", value.number);
    Type type = is_float(value.type) ? value.type : F64;
    return bits_to_text(type, number_to_bits(type, (Number){.real = (double)value.number}, true));
}
