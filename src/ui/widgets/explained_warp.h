/* The warp that explain.c and explain_results.c describe, and the phrases that both files use. */
#pragma once

#include "timing/inspect.h"
#include "ui/replay/replay.h"

typedef struct {
    const Replay *run;
    const GpuConfig *gpu;
    const Kernel *kernel;
    int sm, slot;
    Cycle now;
    WarpInfo warp;
    bool shows_source;
} ExplainedWarp;

static inline ExplainedWarp explained_warp(const Replay *run, int sm, int slot) {
    return (ExplainedWarp){.run = run,
                           .gpu = run->launch->gpu,
                           .kernel = run->launch->kernel,
                           .sm = sm,
                           .slot = slot,
                           .now = sim_cycle(run->sim),
                           .warp = sim_warp(run->sim, sm, slot)};
}

static inline Phrase explained_opcode(const ExplainedWarp *subject, int pc) {
    return instruction_mnemonic(&subject->kernel->code.items[pc]);
}

static inline Phrase explained_line(const ExplainedWarp *subject, int pc) {
    return listing_line_name(&subject->run->listing, subject->run->listing.line_of[pc]);
}

/* Names an instruction by its CUDA line, as in "the load on line 6". */
static inline Phrase explained_source(const ExplainedWarp *subject, int pc) {
    return phrase("the %s on %s", instruction_noun(&subject->kernel->code.items[pc]),
                  explained_line(subject, pc).text);
}

/* Returns " on line 6" if the text speaks of CUDA lines, and otherwise an empty text. */
static inline Phrase explained_on_line(const ExplainedWarp *subject, int pc) {
    return subject->shows_source ? phrase(" on %s", explained_line(subject, pc).text)
                                 : (Phrase){""};
}

static inline Phrase explained_cycles_left(const ExplainedWarp *subject, Cycle until) {
    return until - subject->now > 1 ? phrase_count(until - subject->now - 1, "more cycle")
                                    : phrase("until the next cycle");
}
