/* What all kinds of advice need: finding the lines to suspect, naming their arrays, and judging a
 * repair. */
#pragma once

#include "advice/advice.h"
#include "advice/miniature.h"

typedef struct {
    Arena *arena;
    const FinishedLaunch *finished;
    const Kernel *kernel;
    const LineCounts *lines;
    Miniature miniature;
} Inquiry;

/* Looks for one kind of flaw. If there is one, it fills in all of the advice but its kind, and
 * returns true. */
typedef bool FlawFinder(Inquiry *inquiry, Advice *advice);

/* Roughly the share of the launch's time that the instruction may waste in one way. */
typedef double WasteOf(Inquiry *inquiry, int pc);

/* The instructions that waste time, on the lines that waste the most. */
typedef struct {
    LIST(int) pcs;
    int worst;    /* the worst pc of the worst line */
    double waste; /* of them all */
} Suspects;

/* Gives the advice its places. Returns false if the waste is too small for an experiment. */
bool inquiry_suspects(Inquiry *inquiry, WasteOf *waste_of, Suspects *suspects, Advice *advice);
/* The same, with the waste of each pc given. */
bool inquiry_suspects_among(Inquiry *inquiry, const double *waste, Suspects *suspects,
                            Advice *advice);
/* Whether the speedup still counts, with the cost of the launch added before and after. */
bool inquiry_is_worth_a_word(const Inquiry *inquiry, double speedup);
/* A relief that rewrites the accesses of the suspects. */
Relief inquiry_rewrite(Inquiry *inquiry, const Suspects *suspects, AccessRewrite *rewrite);
/* Sets the advice's speedup by an experiment, or to a bound if there can be none. Returns whether
 * that is worth a word. `suspects` is null for a flaw of the whole launch. Advice that `is_bound`
 * must say so by now, since a bound allows for the experiment's error. */
bool inquiry_try(Inquiry *inquiry, const Suspects *suspects, const Relief *relief, Advice *advice);
/* Sets the advice's speedup to a bound, and returns whether that is worth a word. */
bool inquiry_bound(Inquiry *inquiry, double speedup, Advice *advice);

/* Each gives a share of the launch's time: that of so many cycles of one SM, that of so many passes
 * of a class's pipe, and that of the instruction's own issues and stalls. */
double inquiry_share_of_cycles(const Inquiry *inquiry, double cycles);
double inquiry_share_of_passes(const Inquiry *inquiry, OpClass op_class, int64_t passes);
double inquiry_share_of_instruction(const Inquiry *inquiry, int pc);

static inline const Observation *inquiry_seen(Inquiry *inquiry, int pc) {
    return &miniature_survey(&inquiry->miniature)->of[pc];
}
/* The text of the instruction's line of source; empty if that is not known. */
Span source_text_at(const Kernel *kernel, int pc);
/* The instruction whose line is to blame for the one at `pc`, which is nearly always that one. */
int blamed_instruction(const Kernel *kernel, int pc);
/* Whether two instructions, each of the timed kernel or of its PTX, come from one line. */
bool instructions_share_line(const Instruction *a, const Instruction *b);
