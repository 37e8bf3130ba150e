/* The loop over the cycles in which something happens. */
#include "sim/blocks.h"
#include "sim/scheduler.h"
#include "sim/waits.h"

#include <inttypes.h>
#include <stdarg.h>

const char *const STATE_NAMES[STATE_COUNT] = {
#define X(id, name, meaning) #name,
    WARP_STATES(X)
#undef X
};

const char *const STATE_MEANINGS[STATE_COUNT] = {
#define X(id, name, meaning) meaning,
    WARP_STATES(X)
#undef X
};

const char *const OUTCOME_NAMES[] = {"running", "finished", "deadlock", "fault", "limit", NULL};

static Cycle next_event(const Sim *sim) {
    const Gpu *gpu = sim->gpu;
    if (gpu->blocks_done == sim->blocks)
        return gpu->memory_idle;
    Cycle next = gpu->next_start;
    for (int group = 0; group < sim->sm_groups; group++) {
        Cycle visit = calendar_next(&gpu->visits[group], gpu->now),
              departure = calendar_next(&gpu->departures[group], gpu->now);
        next = MIN(next, MIN(visit, departure));
    }
    return next;
}

void sim_run(Sim *sim, Cycle until, int64_t instructions) {
    Gpu *gpu = sim->gpu;
    for (int64_t before = gpu->counters.instructions;
         !gpu->outcome && gpu->counters.instructions - before < instructions;) {
        Cycle now = next_event(sim);
        if (now >= until) {
            gpu->now = MAX(gpu->now, until);
            return;
        }
        if (gpu->blocks_done < sim->blocks) {
            retire_blocks(sim, now);
            start_blocks(sim, now);
            schedule_sms(sim, now);
        }
        gpu->now = now + 1;
        if (gpu->blocks_done == sim->blocks && gpu->memory_idle <= now)
            gpu->outcome = OUTCOME_FINISHED;
    }
}

void stop_run(const Seat *seat, Outcome outcome, int lane, int pc, const char *format, ...) {
    Gpu *gpu = seat->sim->gpu;
    if (gpu->outcome)
        return;
    gpu->outcome = outcome;
    gpu->stopped_at = pc;
    gpu->message =
        phrase("thread %" PRId64 " of block %" PRId64 ", %s: ", thread_of(seat, lane),
               place_of(seat)->block, instruction_place(&seat->sim->launch->program, pc).text);
    size_t used = strlen(gpu->message.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->message.text + used, sizeof gpu->message.text - used, format, arguments);
    va_end(arguments);
}

void sim_observe(Sim *sim, Observer observer) {
    sim->observer = observer;
}
Cycle sim_cycle(const Sim *sim) {
    return sim->gpu->now - 1;
}
Outcome sim_outcome(const Sim *sim) {
    return sim->gpu->outcome;
}
int64_t sim_instructions(const Sim *sim) {
    return sim->gpu->counters.instructions;
}
const char *sim_message(const Sim *sim) {
    return sim->gpu->message.text;
}
int sim_stopped_at(const Sim *sim) {
    return sim->gpu->stopped_at;
}

double sim_progress(const Sim *sim) {
    double blocks = (double)sim->gpu->blocks_done / (double)sim->blocks;
    return MAX(blocks, (double)sim_instructions(sim) / (double)sim->launch->max_instructions);
}

const Launch *sim_launch(const Sim *sim) {
    return sim->launch;
}

uint64_t sim_element(const Sim *sim, const Array *array, int64_t index) {
    int size = type_bytes(array->type);
    const uint8_t *bytes = sim->global + (array->address - GLOBAL_BASE) + index * size;
    return size == 4 ? load_bits(bytes, 4) : load_bits(bytes, size);
}
