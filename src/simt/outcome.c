#include "simt/outcome.h"

#include "simt/inspect/variable_table.h"
#include "simt/thread_names.h"
#include "simt/warp.h"

#include <stdarg.h>

const char *const OUTCOME_NAMES[] = {"running", "finished", "deadlock", "fault", "limit", NULL};

static void stop(const Warp *warp, Outcome outcome, int lane, int pc, const char *format,
                 va_list arguments) {
    GridState *state = &warp->grid->state;
    if (state->outcome)
        return;
    state->outcome = outcome;
    state->stopped_at = pc;
    const Launch *launch = warp->grid->launch;
    state->message =
        phrase("%s, %s: ",
               thread_full_name(launch, warp->block->index, warp_thread_index(warp, lane)).text,
               instruction_place(launch->kernel, pc).text);
    size_t used = strlen(state->message.text);
    vsnprintf(state->message.text + used, sizeof state->message.text - used, format, arguments);
    Phrase variables = variable_summary(warp, lane, pc);
    if (*variables.text)
        phrase_add(&state->message, " (%s)", variables.text);
}

void warp_stop(const Warp *warp, Outcome outcome, int lane, int pc, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(warp, outcome, lane, pc, format, arguments);
    va_end(arguments);
}

void warp_fault(const Warp *warp, Fault fault, int lane, const char *format, ...) {
    if (!warp->grid->state.outcome)
        warp->grid->state.fault = fault;
    va_list arguments;
    va_start(arguments, format);
    stop(warp, OUTCOME_FAULT, lane, warp->top.pc, format, arguments);
    va_end(arguments);
}

void warp_stop_at_limit(const Warp *warp) {
    warp_stop(
        warp, OUTCOME_LIMIT, lowest_bit(warp->top.lanes), warp->top.pc,
        warp->grid->launch->limits_each_block
            ? "no block has ended within %s, so the kernel seems endless; if it is not, raise "
              "kernel.max_instructions"
            : "the kernel has issued its limit of %s and is still running; see max_instructions",
        phrase_count(warp->grid->launch->max_instructions, "warp instruction").text);
}
