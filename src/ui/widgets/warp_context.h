/* The warp that is being explained, and the phrases that all its explanations use. */
#pragma once

#include "timing/inspect.h"
#include "ui/widgets/explain.h"

typedef struct {
    const Run *run;
    const Machine *machine;
    const Kernel *kernel;
    int sm, slot;
    Cycle now;
    WarpInfo warp;
    bool in_source;
} WarpContext;

static inline WarpContext context_of(const Run *run, int sm, int slot) {
    return (WarpContext){run,  run->launch->machine, run->launch->kernel,          sm,
                         slot, sim_cycle(run->sim),  sim_warp(run->sim, sm, slot), false};
}

static inline Phrase opcode_at(const WarpContext *it, int pc) {
    return opcode_text(&it->kernel->code.items[pc]);
}

static inline Phrase line_at(const WarpContext *it, int pc) {
    return line_name(&it->run->listing, it->run->listing.line_of[pc]);
}

/* "the load on line 6" */
static inline Phrase source_of(const WarpContext *it, int pc) {
    return phrase("the %s on %s", instruction_noun(&it->kernel->code.items[pc]),
                  line_at(it, pc).text);
}

/* " on line 6", or nothing. */
static inline Phrase on_line(const WarpContext *it, int pc) {
    return it->in_source ? phrase(" on %s", line_at(it, pc).text) : (Phrase){""};
}

static inline Phrase cycles_left(const WarpContext *it, Cycle until) {
    return until - it->now > 1 ? counted(until - it->now - 1, "more cycle")
                               : phrase("until the next cycle");
}

/* explain_results.c */
/* "32 passes for bank conflicts", or nothing for a plain access. */
Phrase repeats_text(Repeats repeats);
Phrase explain_result(const WarpContext *it);
