/* What a command would cost after a repair follows from the figures of the link. So each kind of
 * advice only says what it saves on one entry of the timeline. */
#include "cuda/session/program_advice.h"

#include "cuda/session/time_table.h"
#include "report/summary.h"

#include <math.h>

/* In microseconds. A smaller saving is not worth a word, whatever its share. */
#define LEAST_SAVING 10.0
/* Fewer commands than this are not "many". */
enum { MANY = 16 };

typedef struct {
    Arena *arena;
    const Timeline *timeline;
    const GpuConfig *gpu;
    TimeTable times;
    double busy; /* the microseconds in which the GPU has a command */
    AdviceList found;
} Program;

/* The microseconds that a repair saves on one entry. */
typedef double SavingOf(const GpuConfig *gpu, const TimelineEntry *entry);

/* The entries on which a repair saves anything. */
typedef struct {
    int64_t count, bytes;
    double microseconds, overhead, saved;
    double saved_in_kernels; /* of `saved` */
    SourceLocation line;     /* that saves the most */
} Savings;

static Savings savings_of(const Program *program, SavingOf *saving_of) {
    double *by_site = NEW(program->arena, double, MAX_CALL_SITES + 1), most = 0;
    Savings savings = {0};
    EACH (const TimelineEntry, entry, *program->timeline) {
        double saved = saving_of(program->gpu, entry);
        if (saved <= 0)
            continue;
        savings.count++;
        savings.bytes += entry->bytes;
        savings.microseconds += entry->microseconds;
        savings.overhead += entry->overhead;
        savings.saved += saved;
        if (entry->line.file && (by_site[entry->site] += saved) > most) {
            most = by_site[entry->site];
            savings.line = entry->line;
        }
    }
    return savings;
}

static double row_time(const Program *program, TimeRowKind row) {
    return program->times.rows[row].microseconds;
}

static double computing_time(const Program *program) {
    return row_time(program, TIME_KERNELS) + row_time(program, TIME_LIBRARIES);
}

/* Where commands overlap, a saving may be hidden behind other work. */
static void advise(Program *program, Savings savings, Advice advice) {
    double rest = fmax(program->busy - savings.saved,
                       fmin(computing_time(program) - savings.saved_in_kernels, program->busy));
    advice.array = "";
    advice.speedup = ratio(program->busy, rest);
    advice.is_bound |= -row_time(program, TIME_OVERLAP) > 0.01 * program->busy;
    advice.place_count = savings.line.file != NULL;
    *advice.places = (AdvicePlace){.file = savings.line.file, .line = savings.line.line, .pc = -1};
    if (advice.speedup >= ADVICE_LEAST_SPEEDUP && program->busy - rest >= LEAST_SAVING)
        advice_add(&program->found, advice);
}

static bool crosses_link(const TimelineEntry *entry) {
    return entry->kind == TIMELINE_COPY &&
           (entry->direction == DIRECTION_TO_GPU || entry->direction == DIRECTION_TO_HOST);
}

static double fixed_copy_time(const GpuConfig *gpu) {
    return (double)gpu->link.copy_ns / 1000;
}

/* What the entry takes beyond a pinned copy of its bytes; 0 if the GPU has no figures for that. */
static double time_beyond_pinned(const GpuConfig *gpu, const TimelineEntry *entry) {
    int64_t rate =
        entry->direction == DIRECTION_TO_HOST ? gpu->link.pinned_to_host : gpu->link.pinned_to_gpu;
    return rate ? entry->microseconds - fixed_copy_time(gpu) - (double)entry->bytes / (double)rate
                : 0;
}

static double whole_copy(__attribute__((unused)) const GpuConfig *gpu, const TimelineEntry *entry) {
    return crosses_link(entry) ? entry->microseconds : 0;
}

static void advise_on_copies(Program *program) {
    Savings copies = savings_of(program, whole_copy);
    if (2 * copies.saved < program->busy)
        return;
    advise(
        program, copies,
        (Advice){.kind = ADVICE_COPIES,
                 .is_bound = true,
                 .cause = arena_format(
                     program->arena,
                     "Copying %s between the host and the GPU takes %s, and the kernels only %s.",
                     phrase_bytes(copies.bytes).text, summary_time(copies.saved).text,
                     summary_time(computing_time(program)).text),
                 .repair = "Leave the data on the GPU between kernels, make it there if you can, "
                           "and copy back only the results."});
}

static double by_pinning(const GpuConfig *gpu, const TimelineEntry *entry) {
    return crosses_link(entry) && entry->is_pageable ? time_beyond_pinned(gpu, entry) : 0;
}

static void advise_on_pageable_copies(Program *program) {
    Savings copies = savings_of(program, by_pinning);
    advise(program, copies,
           (Advice){.kind = ADVICE_PAGEABLE_COPIES,
                    .cause = arena_format(program->arena,
                                          "Copies of %s use pageable memory, which the driver must "
                                          "copy once more on the host. They take %s.",
                                          phrase_bytes(copies.bytes).text,
                                          summary_time(copies.microseconds).text),
                    .repair = "Allocate the host's arrays with cudaMallocHost, in place of malloc, "
                              "new or a std::vector."});
}

/* A copy is small if its fixed cost is most of its time. */
static double by_merging_copies(const GpuConfig *gpu, const TimelineEntry *entry) {
    return crosses_link(entry) && entry->microseconds < 2 * fixed_copy_time(gpu)
               ? fixed_copy_time(gpu)
               : 0;
}

static void advise_on_small_copies(Program *program) {
    Savings copies = savings_of(program, by_merging_copies);
    if (copies.count < MANY)
        return;
    copies.saved -= fixed_copy_time(program->gpu);
    advise(program, copies,
           (Advice){.kind = ADVICE_SMALL_COPIES,
                    .is_bound = true,
                    .cause = arena_format(
                        program->arena,
                        "%s copies move only %s each on average, but any copy takes at least %s.",
                        phrase_number(copies.count).text,
                        phrase_bytes(copies.bytes / copies.count).text,
                        summary_time(fixed_copy_time(program->gpu)).text),
                    .repair = "Gather the data in one array, and copy it all at once. Copy a flag "
                              "or a sum back only every few steps."});
}

/* In a pipeline of many pieces, only the longest stage takes time. */
static void advise_on_overlap(Program *program) {
    double to_gpu = row_time(program, TIME_PINNED_TO_GPU) + row_time(program, TIME_PAGEABLE_TO_GPU),
           to_host =
               row_time(program, TIME_PINNED_TO_HOST) + row_time(program, TIME_PAGEABLE_TO_HOST),
           link = program->gpu->link.copy_engines == 1 ? to_gpu + to_host : fmax(to_gpu, to_host),
           stages = to_gpu + to_host + computing_time(program),
           hidden = -row_time(program, TIME_OVERLAP);
    Savings copies = savings_of(program, whole_copy);
    copies.saved = stages - fmax(link, computing_time(program)) - hidden;
    if (hidden > copies.saved ||
        copies.microseconds < MANY * (double)copies.count * fixed_copy_time(program->gpu))
        return;
    advise(program, copies,
           (Advice){.kind = ADVICE_OVERLAP,
                    .is_bound = true,
                    .cause = arena_format(
                        program->arena,
                        "The copies to the GPU (%s), the kernels (%s) and the copies back (%s) "
                        "mostly take turns, though the GPU can copy while it computes.",
                        summary_time(to_gpu).text, summary_time(computing_time(program)).text,
                        summary_time(to_host).text),
                    .repair = "Cut the data into pieces, and give each piece a stream with its "
                              "cudaMemcpyAsync, its kernel and its copy back. The host's arrays "
                              "must come from cudaMallocHost."});
}

static double by_prefetching(const GpuConfig *gpu, const TimelineEntry *entry) {
    return entry->kind == TIMELINE_MIGRATION ? time_beyond_pinned(gpu, entry) : 0;
}

static void advise_on_migrations(Program *program) {
    Savings migrations = savings_of(program, by_prefetching);
    advise(program, migrations,
           (Advice){.kind = ADVICE_MIGRATIONS,
                    .cause = arena_format(program->arena,
                                          "Page faults move %s of managed memory, which takes %s.",
                                          phrase_bytes(migrations.bytes).text,
                                          summary_time(migrations.microseconds).text),
                    .repair = "Call cudaMemPrefetchAsync before the other side uses an array, or "
                              "use cudaMalloc and cudaMemcpy. Do not touch an array on the host "
                              "between kernels."});
}

/* Launches that leave most of the GPU idle could also run side by side, as the blocks of one. */
static double by_merging_launches(__attribute__((unused)) const GpuConfig *gpu,
                                  const TimelineEntry *entry) {
    return entry->kind == TIMELINE_LAUNCH && entry->microseconds < 4 * entry->overhead
               ? entry->overhead + entry->microseconds - entry->full_load
               : 0;
}

static void advise_on_small_launches(Program *program) {
    Savings launches = savings_of(program, by_merging_launches);
    if (launches.count < MANY)
        return;
    double overhead = launches.overhead / (double)launches.count;
    launches.saved_in_kernels = launches.saved - launches.overhead;
    launches.saved -= overhead;
    advise(program, launches,
           (Advice){.kind = ADVICE_SMALL_LAUNCHES,
                    .is_bound = true,
                    .cause = arena_format(
                        program->arena, "%s run for only %s each, and each costs %s to launch.",
                        phrase_count(launches.count, "launch").text,
                        summary_time(launches.microseconds / (double)launches.count).text,
                        summary_time(overhead).text),
                    .repair = "Give each launch more work: merge kernels, or move the host's loop "
                              "into the kernel. Or capture the launches in a CUDA graph."});
}

AdviceList program_advice_find(Arena *arena, const Timeline *timeline, const GpuConfig *gpu) {
    Program program = {
        .arena = arena, .timeline = timeline, .gpu = gpu, .times = time_table_of(timeline)};
    program.busy = program.times.microseconds - row_time(&program, TIME_WAITING);
    if (computing_time(&program) > 0) {
        advise_on_copies(&program);
        advise_on_pageable_copies(&program);
        advise_on_small_copies(&program);
        advise_on_overlap(&program);
        advise_on_migrations(&program);
        advise_on_small_launches(&program);
    }
    return program.found;
}
