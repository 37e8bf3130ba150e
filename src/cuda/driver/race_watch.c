#include "cuda/driver/race_watch.h"

#include "cuda/driver/child_grids.h"
#include "cuda/driver/program_log.h"
#include "cuda/queue/race_finder.h"
#include "host/allocation.h"
#include "report/summary.h"

#include <stdlib.h>

enum { WIDEST_NAME = 48, MOST_RACES_OF_A_COMMAND = 16 };

/* What a finding says of a command. */
typedef struct {
    WatchedCommand watched;
    TimelineEntry entry; /* with its stream and its site */
    const Kernel *kernel;
    int thread;
    bool is_in_graph, is_from_kernel;
    /* The instruction of the host's that last raced with it, which need not be told again. */
    const void *last_racer;
} DescribedCommand;

/* The check of one new command. A pair of lines is told only once for it. */
typedef struct {
    const DescribedCommand *command;
    uint64_t told[MOST_RACES_OF_A_COMMAND];
    int told_count;
} CommandCheck;

static void note_page_change(uint64_t page) {
    if (!buffer_is_device_only(page * TOUCH_PAGE_BYTES))
        page_guards_mark_stale(page, page + 1);
}

static RaceFinder finder = {.on_page_change = note_page_change};

Phrase race_watch_command_name(const TimelineEntry *entry) {
    return phrase("%s%s",
                  entry->kind == TIMELINE_LAUNCH    ? "the kernel "
                  : entry->kind == TIMELINE_LIBRARY ? ""
                                                    : "a ",
                  summary_short_name(entry->name, WIDEST_NAME).text);
}

static Phrase name_with_stream(const DescribedCommand *command) {
    Phrase name = race_watch_command_name(&command->entry);
    if (command->is_in_graph)
        phrase_add(&name, " in a graph");
    else if (command->is_from_kernel)
        phrase_add(&name, " from a kernel");
    else if (command->entry.stream)
        phrase_add(&name, " in stream %d", command->entry.stream);
    else
        phrase_add(&name, " in the default stream");
    return name;
}

static const char *verb_of(Touch how) {
    return !(how & TOUCH_WRITES) ? "reads" : how & TOUCH_READS ? "updates" : "writes";
}

/* Memory that the host cannot reach is looked up under the context's lock. */
Phrase race_watch_access_name(Touch how, uint64_t address) {
    const GuardedBuffer *buffer = page_guards_find(address);
    const Allocation *allocation = buffer ? NULL : buffer_allocation_at(address);
    AddressRange range = buffer       ? buffer->range
                         : allocation ? allocation_range(allocation)
                                      : (AddressRange){.address = address, .size = 1};
    return phrase("%s byte %s of %s of %s memory", verb_of(how),
                  phrase_number((int64_t)(address - range.address)).text,
                  phrase_count((int64_t)range.size, "byte").text,
                  !buffer          ? "device"
                  : buffer->blocks ? "managed"
                                   : "pinned");
}

static FindingSide side_of(const DescribedCommand *command, const ByteSpan *span) {
    return (FindingSide){.site = command->entry.site,
                         .kernel_line = command_source_line(command->kernel, span)};
}

static Phrase cure_of(const DescribedCommand *earlier, const DescribedCommand *later) {
    if (earlier->is_in_graph && later->is_in_graph)
        return phrase("Make one node depend on the other, or launch their graphs in one stream.");
    return phrase("%sPut both in one stream, or record an event after the first, and call "
                  "cudaStreamWaitEvent before the second.",
                  earlier->thread != later->thread ? "They come from different host threads. "
                  : !earlier->entry.stream || !later->entry.stream
                      ? "The default stream and a non-blocking one do not wait for each other. "
                      : "");
}

static void tell_race(void *context, const CommandRace *race) {
    CommandCheck *check = context;
    const DescribedCommand *earlier = (const DescribedCommand *)race->earlier;
    uint64_t lines = hash_mix(hash_mix(earlier->entry.site, race->earlier_span->source_line),
                              race->span->source_line);
    for (int i = 0; i < check->told_count; i++)
        if (check->told[i] == lines)
            return;
    if (check->told_count == MOST_RACES_OF_A_COMMAND)
        return;
    check->told[check->told_count++] = lines;
    program_log_add_finding(&(ProgramFinding){
        .kind = HAZARD_RACE,
        .message = phrase("%s %s, which %s %s, and nothing orders the two. %s",
                          name_with_stream(check->command).text,
                          race_watch_access_name(race->span->how, race->address).text,
                          name_with_stream(earlier).text, verb_of(race->earlier_span->how),
                          cure_of(earlier, check->command).text),
        .sides = {side_of(earlier, race->earlier_span), side_of(check->command, race->span)}});
}

/* A kernel that raises a flag in the host's reach can tell the host that its results are ready. */
static bool signals_host(TouchedBytes touched) {
    EACH (const ByteSpan, span, touched)
        if ((span->how & TOUCH_FLAG) && (span->how & TOUCH_WRITES) &&
            !buffer_is_device_only(span->address))
            return true;
    return false;
}

void race_watch_add(const CudaStream *stream, CommandId id, const Command *command) {
    if (command->touched.count == 0 || cuda_context.session.control->settings.skips_hazards ||
        (command->is_awaited && finder.commands == 0))
        return;
    DescribedCommand *described = allocation_zeroed(1, sizeof *described);
    *described = (DescribedCommand){.watched.id = id,
                                    .entry = command->entry,
                                    .kernel = command->kernel,
                                    .thread = cuda_context.call.thread,
                                    .is_in_graph = stream->is_graph_branch,
                                    .is_from_kernel = stream->is_of_kernel};
    described->entry.stream = stream->number;
    described->entry.site = program_log_call_site();
    CommandClock *clock = &id.channel->clock;
    page_guards_lock();
    if (stream->is_of_kernel)
        child_grids_check_parents(command);
    race_finder_acquire(&finder, command->touched, clock);
    race_finder_check(&finder, command->touched, clock, tell_race,
                      &(CommandCheck){.command = described});
    if (command->is_awaited)
        free(described);
    else
        race_finder_watch(&finder, &described->watched, command->touched);
    page_guards_unlock();
    if (signals_host(command->touched))
        race_watch_retire(clock);
}

void race_watch_retire(const CommandClock *clock) {
    page_guards_lock();
    command_clock_make_known(clock);
    race_finder_retire(&finder, clock);
    page_guards_unlock();
}

typedef struct {
    const PageTrap *trap;
    bool has_race;
} HostCheck;

static void tell_host_race(void *context, const CommandRace *race) {
    HostCheck *check = context;
    DescribedCommand *command = (DescribedCommand *)race->earlier;
    bool is_told = check->has_race || command->last_racer == check->trap->instruction;
    check->has_race = true;
    if (is_told)
        return;
    command->last_racer = check->trap->instruction;
    program_log_add_finding(&(ProgramFinding){
        .kind = HAZARD_RACE,
        .message = phrase("the host %s, which %s %s, and it has not waited for that to end. "
                          "Call cudaDeviceSynchronize or cudaStreamSynchronize first.",
                          race_watch_access_name(race->span->how, race->address).text,
                          name_with_stream(command).text, verb_of(race->earlier_span->how)),
        .sides = {side_of(command, race->earlier_span),
                  {.site = program_log_site(check->trap->instruction)}}});
}

/* A trap does not say how wide the access is, so only its first byte is checked. */
bool race_watch_check_host(const PageTrap *trap) {
    ByteSpan byte = {
        .address = trap->address, .size = 1, .how = trap->writes ? TOUCH_WRITES : TOUCH_READS};
    HostCheck check = {.trap = trap};
    race_finder_check(&finder, (TouchedBytes){.items = &byte, .count = 1}, &(CommandClock){0},
                      tell_host_race, &check);
    return check.has_race;
}

PageProtection race_watch_protection(uint64_t page) {
    Touch how = race_finder_page_touch(&finder, page);
    return how & TOUCH_WRITES ? PAGE_CLOSED : how ? PAGE_READ_ONLY : PAGE_OPEN;
}
