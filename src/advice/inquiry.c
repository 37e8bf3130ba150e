#include "advice/inquiry.h"

#include "advice/limits.h"
#include "base/path.h"

#include <math.h>

/* Suspects that waste less than this share of the time are not tried. */
#define LEAST_WASTE 0.03
/* A line is suspected if it wastes this share of what the worst line does. */
#define LEAST_SHARE_OF_WORST (1.0 / 16)

bool instructions_share_line(const Instruction *a, const Instruction *b) {
    return a->source_line == b->source_line &&
           (a->source_line >= 0 || (a->line == b->line && a->text.source == b->text.source));
}

Span source_text_at(const Kernel *kernel, int pc) {
    int line = kernel->code.items[pc].source_line;
    return line < 0 ? span_literal("") : kernel->source_lines.items[line].text;
}

static bool indexes_array(const Kernel *kernel, int pc) {
    Span text = source_text_at(kernel, pc);
    return text.length && span_find(text, "[");
}

/* If a load's value goes round a loop, nvcc may give it the line of the `for`. The computing of its
 * address then still has the right line. */
int blamed_instruction(const Kernel *kernel, int pc) {
    enum { LONGEST_SEARCH = 16 };
    Span text = source_text_at(kernel, pc), keyword = text.length ? span_cut(&text, "(") : text;
    if (!is_access(&kernel->code.items[pc]) || indexes_array(kernel, pc) ||
        !(span_equals(keyword, "for") || span_equals(keyword, "while")))
        return pc;
    for (int earlier = pc - 1; earlier >= MAX(pc - LONGEST_SEARCH, 0); earlier--)
        if (indexes_array(kernel, earlier))
            return earlier;
    return pc;
}

typedef struct {
    int blamed; /* the pc that stands for the line */
    int worst;  /* pc */
    double waste;
    bool is_placed;
} WastefulLine;

typedef LIST(WastefulLine) WastefulLines;

static WastefulLine *find_line(const Kernel *kernel, const WastefulLines *lines, int pc) {
    int blamed = blamed_instruction(kernel, pc);
    for (int i = lines->count - 1; i >= 0; i--)
        if (instructions_share_line(&kernel->code.items[lines->items[i].blamed],
                                    &kernel->code.items[blamed]))
            return &lines->items[i];
    return NULL;
}

static WastefulLine *worst_unplaced(const WastefulLines *lines) {
    WastefulLine *worst = NULL;
    EACH (WastefulLine, line, *lines)
        if (!line->is_placed && (!worst || line->waste > worst->waste))
            worst = line;
    return worst;
}

static AdvicePlace place_of(const Kernel *kernel, int pc) {
    const Instruction *instruction = &kernel->code.items[pc];
    if (instruction->source_line < 0)
        return (AdvicePlace){
            .file = path_name(instruction->text.source->name), .line = instruction->line, .pc = pc};
    const SourceLocation *source = &kernel->source_lines.items[instruction->source_line];
    return (AdvicePlace){.file = source->file, .line = source->line, .pc = pc};
}

bool inquiry_suspects(Inquiry *inquiry, WasteOf *waste_of, Suspects *suspects, Advice *advice) {
    double *waste = NEW(inquiry->arena, double, inquiry->kernel->code.count);
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        waste[pc] = inquiry->lines[pc].issued ? waste_of(inquiry, pc) : 0;
    return inquiry_suspects_among(inquiry, waste, suspects, advice);
}

bool inquiry_suspects_among(Inquiry *inquiry, const double *waste, Suspects *suspects,
                            Advice *advice) {
    const Kernel *kernel = inquiry->kernel;
    WastefulLines lines = {0};
    *suspects = (Suspects){0};
    for (int pc = 0; pc < kernel->code.count; pc++) {
        if (waste[pc] <= 0)
            continue;
        WastefulLine *line = find_line(kernel, &lines, pc);
        if (!line)
            *(line = APPEND(inquiry->arena, lines)) =
                (WastefulLine){.blamed = blamed_instruction(kernel, pc), .worst = pc};
        line->waste += waste[pc];
        line->worst = waste[pc] > waste[line->worst] ? pc : line->worst;
    }
    WastefulLine *line = worst_unplaced(&lines);
    if (!line)
        return false;
    double least = line->waste * LEAST_SHARE_OF_WORST;
    suspects->worst = line->worst;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        if (waste[pc] <= 0 || find_line(kernel, &lines, pc)->waste < least)
            continue;
        *APPEND(inquiry->arena, suspects->pcs) = pc;
        suspects->waste += waste[pc];
    }
    for (advice->place_count = 0;
         line && line->waste >= least && advice->place_count < MOST_ADVICE_PLACES;
         line = worst_unplaced(&lines)) {
        advice->places[advice->place_count++] =
            place_of(kernel, blamed_instruction(kernel, line->worst));
        line->is_placed = true;
    }
    return suspects->waste >= LEAST_WASTE;
}

/* The cost of launching stays, so a repair that saves little beside it is not worth a word. */
bool inquiry_is_worth_a_word(const Inquiry *inquiry, double speedup) {
    const GpuConfig *gpu = inquiry->finished->launch->gpu;
    double cycles = (double)inquiry->finished->totals->cycles,
           launch = (double)(gpu->launch_ns * gpu->clock_mhz) / 1000;
    return speedup > 0 && (cycles + launch) / (cycles / speedup + launch) >= ADVICE_LEAST_SPEEDUP;
}

bool inquiry_bound(Inquiry *inquiry, double speedup, Advice *advice) {
    advice->speedup = speedup;
    advice->is_bound = true;
    return inquiry_is_worth_a_word(inquiry, speedup);
}

/* A miniature that was stopped may not have come to the suspects, or hardly. */
static bool miniature_shows(Inquiry *inquiry, const Suspects *suspects) {
    const Survey *survey = miniature_survey(&inquiry->miniature);
    double in_miniature = 0, in_launch = 0;
    EACH (const int, pc, suspects->pcs) {
        in_miniature += ratio((double)survey->of[*pc].issued, (double)survey->instructions);
        in_launch += ratio((double)inquiry->lines[*pc].issued,
                           (double)inquiry->finished->totals->counters.instructions);
    }
    return in_miniature >= in_launch / 4;
}

/* The more of the time a repair removes, the less sure is the rest. So a bound takes up to a fifth
 * off that rest. */
static double widened(double speedup) {
    double rest = ratio(1, speedup);
    return ratio(1, rest * (1 - fmax(1 - rest, 0) / 5));
}

Relief inquiry_rewrite(Inquiry *inquiry, const Suspects *suspects, AccessRewrite *rewrite) {
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    EACH (const int, pc, suspects->pcs)
        relief.of[*pc].rewrite = rewrite;
    return relief;
}

bool inquiry_try(Inquiry *inquiry, const Suspects *suspects, const Relief *relief, Advice *advice) {
    /* With no experiment, the waste is taken for all that a repair saves, up to this share. */
    const double most_waste = 0.95;
    const FinishedLaunch *finished = inquiry->finished;
    const Launch *launch = finished->launch;
    Utilization used = utilization_of(finished);
    /* A repair of the accesses may also win back the bandwidth that moves nothing. */
    if (relief->sector_share < 1)
        used.dram = ratio((double)totals_bytes_moved(launch, finished->totals, LEVEL_DRAM),
                          (double)launch->gpu->memory.bandwidth * (double)finished->totals->cycles);
    double most = 1 / fmax(fmax(used.dram * relief->dram_share, used.l2 * relief->l2_share),
                           fmax(used.starts * relief->start_share, 1e-3));
    if (!inquiry_is_worth_a_word(inquiry, most))
        return false;
    double speedup = !suspects || miniature_shows(inquiry, suspects)
                         ? miniature_speedup(&inquiry->miniature, relief)
                         : 0;
    if (speedup == 0 && suspects)
        return inquiry_bound(inquiry, fmin(1 / (1 - fmin(suspects->waste, most_waste)), most),
                             advice);
    advice->speedup = fmin(advice->is_bound ? widened(speedup) : speedup, most);
    return inquiry_is_worth_a_word(inquiry, speedup);
}

double inquiry_share_of_cycles(const Inquiry *inquiry, double cycles) {
    return ratio(cycles, (double)inquiry->finished->totals->counters.sm_cycles);
}

double inquiry_share_of_passes(const Inquiry *inquiry, OpClass op_class, int64_t passes) {
    const GpuConfig *gpu = inquiry->finished->launch->gpu;
    const ClassTiming *timing = &gpu->classes[op_class];
    int64_t cycles =
        timing->pipe_count ? gpu_initiation_interval(gpu, op_class, timing->pipes[0]) : 1;
    return inquiry_share_of_cycles(inquiry, (double)passes * (double)cycles);
}

double inquiry_share_of_instruction(const Inquiry *inquiry, int pc) {
    const Totals *totals = inquiry->finished->totals;
    const LineCounts *line = &inquiry->lines[pc];
    double own = (double)(line->issued + line->waits[STATE_DEPENDENCY - STATE_BARRIER] +
                          line->waits[STATE_UNIT - STATE_BARRIER]);
    return fmax(ratio(own, (double)totals->warp_cycles),
                ratio((double)line->issued, (double)totals->counters.instructions));
}
