#include "report/summary.h"

#include "host/allocation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static bool serves(const GpuConfig *gpu, OpClass op_class, int pipe) {
    return gpu->classes[op_class].pipe_count > 0 && gpu->classes[op_class].pipes[0] == pipe;
}

static Phrase atomic_limit(const Totals *totals) {
    if (totals_atomic_utilization(totals) < 0.5)
        return (Phrase){""};
    return phrase("Contended atomics are the limit: updates of one address take turns, and the "
                  "busiest atomic unit works %s of the time",
                  phrase_percent(totals_atomic_utilization(totals)).text);
}

/* Says so if the pipe is busy mostly with replays, for bank conflicts, atomics or constant loads.
 * The passes that a wide access needs anyway are no replays. */
static Phrase repeat_limit(const GpuConfig *gpu, const Counters *counters, int pipe) {
    double passes = ratio((double)counters->shared_passes, (double)counters->shared_requests),
           addresses =
               ratio((double)counters->constant_passes, (double)counters->constant_requests);
    int64_t repeats = counters->shared_conflicts + counters->atomic_passes;
    if (repeats && 2 * repeats >= counters->shared_passes && serves(gpu, CLASS_SHARED, pipe))
        return phrase(counters->atomic_passes > counters->shared_conflicts
                          ? "Contended atomics are the limit: lanes on one word take turns, so a "
                            "shared access takes %.1f passes"
                          : "Bank conflicts are the limit: shared accesses average %.1f passes",
                      passes);
    if (addresses >= 2 && serves(gpu, CLASS_CONSTANT, pipe))
        return phrase("Constant memory is the limit: it serves one address at a time, a load asks "
                      "for %.1f",
                      addresses);
    return (Phrase){""};
}

static Phrase bandwidth_limit(const Launch *launch, const Totals *totals) {
    const GpuConfig *gpu = launch->gpu;
    double dram = totals_bandwidth_utilization(launch, totals, LEVEL_DRAM, 0),
           l2 = totals_bandwidth_utilization(launch, totals, LEVEL_L2, 0);
    double used = ratio((double)totals->counters.global_bytes_asked,
                        (double)(totals->counters.global_sectors * gpu->memory.sector));
    if (MAX(dram, l2) < SATURATED_BANDWIDTH)
        return (Phrase){""};
    Phrase text = phrase("%s bandwidth is the limit: it is %s used", dram >= l2 ? "Memory" : "L2",
                         phrase_percent(MAX(dram, l2)).text);
    if (l2 > dram &&
        totals->counters.traffic.lost[LEVEL_L2] > totals_bytes_moved(launch, totals, LEVEL_L2))
        phrase_add(&text, ", mostly to merge stores that fill only a part of a sector");
    else if (used < 0.7)
        phrase_add(&text, ", and the lanes want only %s of the bytes moved",
                   phrase_percent(used).text);
    else
        phrase_add(&text, ", so more warps would only queue");
    return text;
}

/* `busy` is the share of SM-cycles in which the SM holds a block. Idle SMs say nothing about the
 * pipes. */
static Phrase throughput_limit(const Launch *launch, const Totals *totals, double busy) {
    const GpuConfig *gpu = launch->gpu;
    int busiest = totals_busiest_pipe(launch, totals);
    double pipe_share = ratio(totals_pipe_utilization(launch, totals, busiest), busy),
           issue = ratio(totals_issue_utilization(launch, totals), busy);
    Phrase repeats = repeat_limit(gpu, &totals->counters, busiest);
    const char *time = busy < 0.9 ? "the SMs' busy time" : "the time";
    if (*repeats.text && pipe_share >= 0.5)
        return phrase("%s, and %s is held %s of %s", repeats.text, gpu->pipes[busiest].name,
                      phrase_percent(pipe_share).text, time);
    if (issue >= SATURATED && issue >= pipe_share - 0.02)
        return phrase("Issue is the limit: the schedulers use %s of their slots",
                      phrase_percent(MIN(issue, 1)).text);
    if (pipe_share >= SATURATED)
        return phrase("The %s unit is the limit: it is held %s of %s", gpu->pipes[busiest].name,
                      phrase_percent(pipe_share).text, time);
    return (Phrase){""};
}

static Phrase stall_limit(const Totals *totals) {
    static const char *const causes[STATE_COUNT][2] = {
        [STATE_BARRIER] = {"Barriers are", "waiting for the slowest of their block"},
        [STATE_BRANCH] = {"Branch latency is",
                          "waiting for branches, and too few others fill the gaps"},
        [STATE_MEMORY] = {"Memory latency is",
                          "waiting for loads, and too few others fill the gaps"},
        [STATE_SHARED] = {"Shared memory is", "waiting for it, and too few others fill the gaps"},
        [STATE_DEPENDENCY] = {"Arithmetic latency is",
                              "waiting on dependencies, and too few others fill the gaps"},
        [STATE_UNIT] = {"Busy units are", "waiting for one"},
    };
    int worst = STATE_BARRIER;
    for (int state = worst; state <= STATE_UNIT; state++)
        if (totals->states[state] > totals->states[worst])
            worst = state;
    if (totals->states[worst] == 0)
        return phrase("Nothing stalls; there is too little work for all the schedulers");
    return phrase(
        "%s the limit: warps spend %s of their time %s", causes[worst][0],
        phrase_percent(ratio((double)totals->states[worst], (double)totals->warp_cycles)).text,
        causes[worst][1]);
}

Phrase summary_bottleneck(const Launch *launch, const Totals *totals) {
    const GpuConfig *gpu = launch->gpu;
    double busy =
        ratio((double)totals->counters.sm_cycles, (double)totals->cycles * (double)gpu->sms);
    Phrase text = bandwidth_limit(launch, totals);
    if (!*text.text)
        text = atomic_limit(totals);
    if (!*text.text && totals_start_utilization(launch, totals) >= SATURATED &&
        !*throughput_limit(launch, totals, 1).text)
        text = phrase("Starting blocks is the limit: they end as fast as the GPU can start them");
    if (!*text.text && busy < 0.7 && volume(launch->blocks) > 1)
        text = phrase("Idle SMs are the limit: they hold no block %s of the time, %s",
                      phrase_percent(1 - busy).text,
                      volume(launch->blocks) < gpu->sms ? "as there are fewer blocks than SMs"
                      : volume(launch->blocks) < 4 * gpu->sms * launch_occupancy(launch).blocks
                          ? "as the last wave of blocks leaves most of them empty"
                          : "as blocks finish faster than new ones start");
    if (!*text.text)
        text = throughput_limit(launch, totals, busy);
    if (!*text.text)
        text = stall_limit(totals);
    if (totals_simd_efficiency(launch, totals) < 0.7 && totals->counters.instructions > 0)
        phrase_add(&text, "; only %s of lanes do work",
                   phrase_percent(totals_simd_efficiency(launch, totals)).text);
    phrase_add(&text, ".");
    return text;
}

/* Whether a sentence of summary_bottleneck is about the flaw of the advice. */
static bool names_flaw(Phrase sentence, const Advice *advice) {
    bool leaves_sms_idle = advice->kind == ADVICE_FEW_BLOCKS || advice->kind == ADVICE_LAST_WAVE;
    return strcmp(summary_bottleneck_name(sentence.text).text,
                  leaves_sms_idle ? "Idle SMs" : ADVICE_SUBJECTS[advice->kind]) == 0;
}

/* A small grid may be meant, as in a test of one block. So a flaw that the counts show plainly goes
 * before it. */
const Advice *summary_main_advice(const Results *results) {
    const AdviceList *list = &results->advice;
    const Advice *first = list->items;
    if (!list->count)
        return NULL;
    bool is_grave = first->speedup >= ADVICE_GRAVE_SPEEDUP || first->kind == ADVICE_DEBUG_BUILD;
    if (is_grave && first->kind != ADVICE_FEW_BLOCKS)
        return first;
    Phrase by_counts = summary_bottleneck(results->launch, &results->totals);
    for (const Advice *advice = first; advice < first + list->count; advice++)
        if (names_flaw(by_counts, advice))
            return advice;
    return is_grave ? first : NULL;
}

Phrase summary_verdict(const Results *results) {
    const Advice *advice = summary_main_advice(results);
    Phrase by_counts = summary_bottleneck(results->launch, &results->totals);
    if (!advice || names_flaw(by_counts, advice))
        return by_counts;
    const char *subject = ADVICE_SUBJECTS[advice->kind];
    Phrase cause = phrase("%s", advice->cause);
    char *first_stop = strstr(cause.text, ". ");
    if (first_stop)
        first_stop[1] = 0;
    *cause.text = (char)tolower((unsigned char)*cause.text);
    return phrase("%s %s the limit: %s", subject, text_ends_with(subject, "s") ? "are" : "is",
                  cause.text);
}

Phrase summary_bottleneck_name(const char *sentence) {
    const char *is = strstr(sentence, " is the limit"), *are = strstr(sentence, " are the limit");
    const char *end = is ? is : are ? are : sentence + strcspn(sentence, ";");
    return phrase("%.*s", (int)(end - sentence), sentence);
}

Phrase summary_short_name(const char *name, int width) {
    for (const char *colons = NULL; (int)strlen(name) > width && (colons = strstr(name, "::")) &&
                                    colons < name + strcspn(name, "<(");)
        name = colons + 2;
    return (int)strlen(name) > width ? phrase("%.*s...", width - 3, name) : phrase("%s", name);
}

static Phrase sides_text(const int64_t size[3]) {
    Phrase text = phrase("%lld", (long long)size[0]);
    for (int axis = 1; axis < (size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1); axis++)
        phrase_add(&text, "x%lld", (long long)size[axis]);
    return text;
}

Phrase summary_launch_shape(const Launch *launch) {
    return phrase("<<<%s, %s>>>", sides_text(launch->blocks).text,
                  sides_text(launch->threads).text);
}

Phrase summary_time(double microseconds) {
    return microseconds < 999.5    ? phrase("%.3g us", microseconds)
           : microseconds < 999500 ? phrase("%.3g ms", microseconds / 1e3)
                                   : phrase("%.2f s", microseconds / 1e6);
}

Phrase summary_occupancy(const Launch *launch) {
    static const char *const limits[LIMITER_COUNT] = {"warp slots", "the number of blocks",
                                                      "registers", "shared memory"};
    Occupancy occupancy = launch_occupancy(launch);
    int warps = occupancy.blocks * block_warps(launch);
    return phrase("room for %s, %s (%.4g%%), limited by %s",
                  phrase_count(occupancy.blocks, "block").text, phrase_count(warps, "warp").text,
                  round(1000.0 * warps / (double)launch->gpu->limits.warps) / 10,
                  limits[occupancy.limiter]);
}

char *summary_printf_output(Printed printed) {
    char *bytes = allocation_zeroed(printed.bytes + 1, 1),
         *text = allocation_zeroed(printed.bytes + 1, 1), *to = text;
    for (int64_t i = 0; i < printed.bytes; i++)
        bytes[i] = (char)(printed.text[i] ? printed.text[i] : '?');
    for (const char *at = bytes; *at;) {
        const char *start = at;
        wchar_t character = text_next(&at);
        if (*start == '\n' || *start == '\t')
            *to++ = *start;
        else if (character == '?' || character == ' ')
            *to++ = (char)character;
        else
            to = (char *)memcpy(to, start, at - start) + (at - start);
    }
    free(bytes);
    return text;
}

Phrase summary_lost_output(const Launch *launch, Printed printed) {
    return printed.lost
               ? phrase("%s more did not fit in the limit of %s for printf",
                        phrase_bytes(printed.lost).text, phrase_bytes(launch->output_bytes).text)
               : (Phrase){""};
}
